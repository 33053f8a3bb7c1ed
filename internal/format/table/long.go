package table

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/parallel"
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
	if err := r.holdKeys(r.body.Len()); err != nil { // to sort the rows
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
	d := &dataset.Dataset{Kind: dataset.SparseCurves, IDs: ids.list}
	if d.Points, err = gather(r.ctx, ids, times, values.Data); err != nil {
		return nil, err
	}
	d.Labels, err = r.loadLabels(ro.labels, ids.list, ids.group)
	return d, err
}

// gather groups the rows by id, and sorts each group by time. Dates become days since the group's first.
func gather(ctx context.Context, ids names, times times, values []float64) (dataset.Points, error) {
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
	if times.stamps != nil {
		return p, fillInOrder(ctx, p, rows, times.stamps, values, daysBetween)
	}
	return p, fillInOrder(ctx, p, rows, times.numbers, values, func(_, t float64) float64 { return t })
}

// fillInOrder fills each curve from its stretch of rows, by time and in a tie by row.
func fillInOrder[T cmp.Ordered](ctx context.Context, p dataset.Points, rows []int32, times []T, values []float64, since func(first, t T) float64) error {
	type measurement struct {
		time T
		row  int32
	}
	const valuesPerTask = 1 << 14
	return parallel.Ranges(ctx, len(p.Ends), 1+valuesPerTask*len(p.Ends)/(1+len(rows)), func(lo, hi int) {
		var curve []measurement
		for id := lo; id < hi; id++ {
			t, y := p.Curve(id)
			curve = slices.Grow(curve[:0], len(t))
			for _, row := range rows[p.Ends[id]-len(t) : p.Ends[id]] {
				curve = append(curve, measurement{times[row], row})
			}
			slices.SortFunc(curve, func(a, b measurement) int {
				if a.time == b.time {
					return cmp.Compare(a.row, b.row)
				}
				return cmp.Compare(a.time, b.time)
			})
			for j, m := range curve {
				t[j], y[j] = since(curve[0].time, m.time), values[m.row]
			}
		}
	})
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
