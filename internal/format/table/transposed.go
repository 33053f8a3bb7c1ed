package table

import (
	"fmt"
	"slices"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/table/option"
)

// readTransposed reads a curve from each column, on the grid in the column called time, or else the first.
func (r *reader) readTransposed(ro roles) (*dataset.Dataset, error) {
	if first := r.columns[0]; ro.time == nil && ro.prefix == "" {
		if c := ro.called(timeNames...); c != nil && c.name != "T" && !oneOf(first.name, timeNames) {
			ro.time = []*column{ro.take(c)}
		} else if !first.counts && !slices.Contains(ro.value, first) {
			ro.time = []*column{ro.take(first)}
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
	return &dataset.Dataset{Kind: dataset.Curves, Grid: g.points, Values: pickRows(byTime, g.from).Values.Transpose(), Names: dataset.Names{IDs: ids}}, err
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
