package result

import (
	"slices"
	"strings"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/export"
	"github.com/loeve-fda/loeve/internal/spec"
	"github.com/loeve-fda/loeve/internal/tree"
)

// meansWhole reports whether a field stands for a result that is itself a dataset.
func meansWhole(a *spec.Analysis, field string) bool {
	return (field == "" || field == "values") && member(a.Result, "kind") != nil
}

// Chainable refuses a field that no result of the analysis could give as a dataset. The field ""
// means the result as a whole, which must have a kind.
func Chainable(a *spec.Analysis, field string) error {
	whole := meansWhole(a, "")
	if meansWhole(a, field) || slices.ContainsFunc(described(a, field), isChainable) {
		return nil
	}
	choices := strings.Join(describedPaths(a, isChainable), ", ")
	switch {
	case choices == "" && !whole:
		return fault.At("#", "the result of %s has no field that can be an input", a.Name)
	case field == "":
		return fault.At("#", "the result of %s is not a dataset as a whole: set field to one of %s", a.Name, choices)
	case whole:
		choices += ", or leave it out"
	}
	return fault.At("#", "%s is not a field of %s that can be an input: set field to one of %s", fault.Quote(field), a.Name, choices)
}

// Dataset returns a field of a result as a valid dataset, which may share its numbers. Functions
// become curves or surfaces, one a row. Scores become series, one row a component.
func Dataset(a *spec.Analysis, res tree.Object, field string) (*dataset.Dataset, error) {
	if err := Chainable(a, field); err != nil {
		return nil, err
	}
	d := new(dataset.Dataset)
	var err error
	if meansWhole(a, field) {
		err = whole(a, res, d)
	} else {
		d, err = part(a, res, field)
	}
	if err != nil {
		return nil, err
	}
	if err := d.Validate(""); err != nil {
		return nil, fault.At("#", "the result does not make a valid dataset: its %s", strings.TrimPrefix(err.Error(), "/"))
	}
	return d, nil
}

func whole(a *spec.Analysis, res tree.Object, d *dataset.Dataset) error {
	if _, found := res.Get("values"); !found {
		return absent(a, res, "values")
	}
	return tree.Into(res, d)
}

func part(a *spec.Analysis, res tree.Object, field string) (*dataset.Dataset, error) {
	s, err := find(a, res, field)
	if err != nil {
		return nil, err
	}
	l, err := s.array()
	switch {
	case err != nil:
		return nil, err
	case len(l.data) == 0:
		return nil, fault.At("#", "the field %s is empty in this result", fault.Quote(field))
	case l.kind == string(dataset.Series):
		return l.series(), nil
	}
	d, last := l.rows(), l.axes[len(l.axes)-1]
	if d.Axes = l.surfaceAxes(last); d.Axes != nil {
		d.Kind = dataset.Surfaces
	} else if d.Kind, d.Grid = dataset.Curves, last.Numbers; d.Grid == nil || l.kind == "" {
		return nil, fault.At("#", "the field %s does not hold functions on a grid in this result", fault.Quote(field))
	}
	return d, nil
}

// rows returns the numbers with the last axis along the rows, and the names of the rows.
func (l labelled) rows() *dataset.Dataset {
	cols := l.axes[len(l.axes)-1].Len
	d := &dataset.Dataset{Values: array.Matrix{Rows: len(l.data) / cols, Cols: cols, Data: l.data}}
	if len(l.axes) == 2 {
		d.IDs, d.Labels = l.axes[0].Text, l.classes(l.axes[0])
	}
	return d
}

func isTime(axis export.Axis) bool { return strings.HasSuffix(axis.Name, "time") }
func isIDs(axis export.Axis) bool  { return strings.HasSuffix(axis.Name, "ids") }

// series lays the observations along the rows: the times if there are any, and else the curves.
func (l labelled) series() *dataset.Dataset {
	if len(l.axes) == 2 && !isTime(l.axes[1]) && l.axes[1].Name != "lead" && (isTime(l.axes[0]) || isIDs(l.axes[0])) {
		l.data = array.Matrix{Rows: l.axes[0].Len, Cols: l.axes[1].Len, Data: l.data}.Transpose().Data
		l.axes = []export.Axis{l.axes[1], l.axes[0]}
	}
	d, along := l.rows(), l.axes[len(l.axes)-1]
	d.Kind = dataset.Series
	if isTime(along) || along.Name == "lead" {
		period, _ := l.lookUp("period").(int64)
		d.Time, d.Period = dataset.Timeline{Numbers: along.Numbers, Stamps: along.Text}, int(period)
	}
	if isIDs(along) { // curves that are named by their dates lend them to their scores
		d.ColumnIDs = along.Text
		if d.Time.Stamps = along.Text; d.Validate("") != nil {
			d.Time.Stamps = nil
		}
	}
	return d
}
