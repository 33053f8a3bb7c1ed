package table

import (
	"cmp"
	"fmt"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/fault"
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
