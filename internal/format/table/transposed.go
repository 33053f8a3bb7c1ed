package table

import (
	"fmt"
	"slices"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/table/option"
)

// readTransposed reads a curve from each column.
func (r *reader) readTransposed(ro roles) (*dataset.Dataset, error) {
	if ro.time == nil && ro.prefix == "" {
		if c := r.gridColumn(ro); c != nil {
			ro.time = []*column{ro.take(c)}
		}
	}
	if len(ro.time) != 1 {
		return nil, r.askTime(&ro)
	}
	g, err := r.columnGrid(ro.time[0])
	if err != nil {
		return nil, err
	}
	columns, err := r.allValues(&ro)
	if err != nil {
		return nil, err
	}
	if ro.value != nil {
		r.use("value", columns...)
	}
	byTime := &dataset.Dataset{Kind: dataset.Curves}
	if byTime.Values, err = r.loadValues(columns); err != nil {
		return nil, err
	}
	ids, err := idsOf(columns)
	return &dataset.Dataset{Kind: dataset.Curves, Grid: g.points, Values: pickRows(byTime, g.from).Values.Transpose(), IDs: ids}, err
}

// axisNames are what a column of grid points is often called. They only raise a doubt.
var axisNames = []string{"age", "day", "week", "month", "year", "hour", "minute", "x", "grid", "depth", "wavelength", "wavenumber", "frequency"}

// gridColumn returns the column called time, or else the first. It returns nil if the first only counts,
// is named like the curves after it, or is less like a grid than another.
func (r *reader) gridColumn(ro roles) *column {
	first := r.columns[0]
	free := slices.Contains(ro.free, first)
	switch c := ro.called(timeNames...); {
	case free && (oneOf(first.name, timeNames) || oneOf(first.name, axisNames)):
		return first
	case c != nil && c.name != "T":
		return c
	case !free, len(r.columns) > 1 && shapedAlike(first.name, r.columns[1].name):
		return nil
	case first.kind() == numbers && !first.nameless && ro.called(axisNames...) != nil:
		return nil
	}
	return first
}

// columnGrid reads a column as a header is read, but every cell must belong to the grid.
func (r *reader) columnGrid(c *column) (grid, error) {
	r.use("time", c)
	loaded, err := r.loadTexts([]*column{c})
	if err != nil {
		return grid{}, err
	}
	texts := loaded.texts()
	largest := slices.MaxFunc(append(familiesOf(texts), &family{}), func(a, b *family) int { return len(a.members) - len(b.members) })
	for row, text := range texts {
		if row == len(largest.members) || largest.members[row].at != row {
			cause := fmt.Sprintf("%s, column %s holds %s, which is not a point of the grid", r.rowName(row), fault.Quote(c.name), fault.Quote(text))
			return grid{}, option.Refuse("time", "%s: correct it, or name the column of times", cause)
		}
	}
	return r.readGrid(largest, r.rowName)
}
