package table

import (
	"cmp"
	"fmt"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/table/cell"
	"github.com/loeve-fda/loeve/internal/format/table/option"
)

var errNoValues = fault.At("#", "every value in the file is missing")

// settleAbsent asks what to do if most of the days or steps are absent, as a mistyped year makes them.
func (r *reader) settleAbsent(present, count int, what string) error {
	if r.settle("absent", cmp.Or(r.opts.Absent, "keep")); r.opts.Absent == "" && 2*present < count {
		return option.Choose("absent", fmt.Sprintf("the times span %d %s, but most have no row; unless a time is mistyped", count, what))
	}
	return nil
}

func (r *reader) warnAbsentCurves(ids []string) {
	if len(ids) > 0 {
		r.warn("absent_curves", "absent", "left %s empty, having no row: %s", fault.Count(len(ids), "curve"), quoted(ids))
	}
}

// dropEmptyCurves leaves out the curves that have no value at all.
func (r *reader) dropEmptyCurves(d *dataset.Dataset) (*dataset.Dataset, error) {
	var kept, empty []int
	for i := range d.Rows() {
		values := d.Values.Row
		if d.Kind == dataset.SparseCurves {
			values = func(i int) []float64 { _, y := d.Points.Curve(i); return y }
		}
		if hasValue(values(i)) {
			kept = append(kept, i)
		} else {
			empty = append(empty, i)
		}
	}
	if kept == nil {
		return nil, errNoValues
	}
	if empty != nil {
		r.warn("empty_curves", "", "left out %s with no value: %s", fault.Count(len(empty), "curve"), d.NameAll(empty))
	}
	return pickRows(d, kept), nil
}

// withAbsentDays gives each day that has no row a curve of nulls, so that later ones keep their place.
func (r *reader) withAbsentDays(d *dataset.Dataset, days []cell.Stamp) (*dataset.Dataset, error) {
	if !allMidnight(days) || stepsOf(days).months {
		return d, nil
	}
	place := func(day cell.Stamp) int { return int((day.Wall() - days[0].Wall()) / cell.Day) }
	count := place(days[len(days)-1]) + 1
	if err := r.settleAbsent(len(days), count, "days"); err != nil {
		return nil, err
	}
	if r.opts.Absent == "drop" {
		return r.dropEmptyCurves(d)
	}
	if err := r.checkSize(count, d.Values.Cols); err != nil || count == len(days) {
		return d, err
	}
	full := &dataset.Dataset{Kind: d.Kind, Grid: d.Grid, Values: missingMatrix(count, d.Values.Cols)}
	var absent []string
	for i, next := 0, 0; i < count; i++ {
		id, label := days[0].Add(int64(i)*cell.Day).Date(), ""
		if place(days[next]) == i {
			if copy(full.Values.Row(i), d.Values.Row(next)); d.Labels != nil {
				label = d.Labels[next]
			}
			next++
		} else {
			absent = append(absent, id)
		}
		if full.IDs = append(full.IDs, id); d.Labels != nil {
			full.Labels = append(full.Labels, label)
		}
	}
	r.warnAbsentCurves(absent)
	return full, nil
}
