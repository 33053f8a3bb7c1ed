package table

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/fault"
)

// readLong reads a measurement from each row, or from each filled cell of a wide table.
func (r *reader) readLong(ro roles) (*dataset.Dataset, error) {
	timed := ro
	if timed.guessTime(); (timed.time == nil || ro.prefix != "") && ro.value == nil && r.hasGrid(ro) {
		return r.wideAsSparse(ro)
	}
	d, err := r.loadMeasurements(ro)
	if err == nil {
		d, err = r.dropEmptyCurves(d)
	}
	if err != nil {
		return nil, err
	}
	if repeats := r.warnRepeatedTimes(d); !repeats && sharesTimes(d.Points) {
		grid, _ := d.Points.Curve(0)
		values := array.Matrix{Rows: d.Rows(), Cols: len(grid), Data: d.Points.Y}
		return &dataset.Dataset{Kind: dataset.Curves, Grid: slices.Clone(grid), Values: values, Names: d.Names}, nil
	}
	d.Points = withoutMissing(d.Points)
	return d, nil
}

func (r *reader) wideAsSparse(ro roles) (*dataset.Dataset, error) {
	wide, err := r.wideCurves(ro)
	if err == nil {
		wide, err = r.dropEmptyCurves(wide)
	}
	if err != nil {
		return nil, err
	}
	d := &dataset.Dataset{Kind: dataset.SparseCurves, Names: wide.Names}
	for i := range wide.Rows() {
		appendValues(&d.Points, wide.Grid, wide.Values.Row(i))
	}
	return d, nil
}

// loadMeasurements returns a sparse curve for each id, with its missing values still in it.
func (r *reader) loadMeasurements(ro roles) (*dataset.Dataset, error) {
	if err := r.needTime(&ro); err != nil {
		return nil, err
	}
	if others := where(ro.free, func(c *column) bool { return !oneOf(c.name, valueNames) }); ro.id == nil && len(ro.free)+len(ro.value) > 1 {
		return nil, askColumn("id", others)
	}
	column, err := r.oneValue(&ro)
	if err != nil {
		return nil, err
	}
	ids, times, err := r.loadKeys(ro)
	if err != nil {
		return nil, err
	}
	values, err := r.loadValues(column)
	if err != nil {
		return nil, err
	}
	d := &dataset.Dataset{Kind: dataset.SparseCurves, Points: gather(ids, times, values.Data), IDs: ids.list}
	d.Labels, err = r.loadLabels(ro.labels, ids.list, ids.group)
	return d, err
}

// gather groups the rows by id, and sorts each group by time. Dates become days since the group's first.
func gather(ids names, times times, values []float64) dataset.Points {
	p := dataset.Points{T: make([]float64, len(values)), Y: make([]float64, len(values)), Ends: make([]int, ids.groups())}
	for row := range values {
		p.Ends[ids.group(row)]++
	}
	for id, start := 0, 0; id < len(p.Ends); id++ {
		p.Ends[id], start = start, start+p.Ends[id] // each moves to its group's end as the group fills
	}
	rows := make([]int32, len(values))
	for row := range values {
		rows[p.Ends[ids.group(row)]] = int32(row)
		p.Ends[ids.group(row)]++
	}
	start := 0
	for _, end := range p.Ends {
		slices.SortFunc(rows[start:end], func(a, b int32) int { return cmp.Or(times.compare(int(a), int(b)), cmp.Compare(a, b)) })
		for j := start; j < end; j++ {
			if p.Y[j] = values[rows[j]]; times.stamps == nil {
				p.T[j] = times.numbers[rows[j]]
			} else {
				p.T[j] = daysBetween(times.stamps[rows[start]], times.stamps[rows[j]])
			}
		}
		start = end
	}
	return p
}

// warnRepeatedTimes reports whether any curve has two rows at one time.
func (r *reader) warnRepeatedTimes(d *dataset.Dataset) bool {
	var repeats []string
	for i := range d.Rows() {
		t, _ := d.Points.Curve(i)
		for j := 1; j < len(t); j++ {
			if t[j] == t[j-1] {
				repeats = append(repeats, fmt.Sprintf("%s at %v", nameIn(d.IDs, i), t[j]))
				break
			}
		}
	}
	if repeats != nil {
		r.warn("repeated_times", "", "kept all the values that share an id and a time: %s", fault.List(repeats))
	}
	return repeats != nil
}

func sharesTimes(p dataset.Points) bool {
	first, _ := p.Curve(0)
	for i := range p.Ends {
		if t, _ := p.Curve(i); !slices.Equal(t, first) {
			return false
		}
	}
	return len(first) >= 2
}

// withoutMissing reuses the memory of the points.
func withoutMissing(p dataset.Points) dataset.Points {
	kept := dataset.Points{T: p.T[:0], Y: p.Y[:0]}
	for i := range p.Ends {
		t, y := p.Curve(i)
		appendValues(&kept, t, y)
	}
	return kept
}

// appendValues adds a curve without its missing values.
func appendValues(p *dataset.Points, t, y []float64) {
	for j, v := range y {
		if isValue(v) {
			p.T, p.Y = append(p.T, t[j]), append(p.Y, v)
		}
	}
	p.Ends = append(p.Ends, len(p.T))
}
