package table

import (
	"fmt"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/table/cell"
	"github.com/loeve-fda/loeve/internal/format/table/option"
)

// seriesUnderGrid reads a table that has its times in the header. It returns nothing if the header's
// grid only numbers the columns.
func (r *reader) seriesUnderGrid(ro roles) (*dataset.Dataset, error) {
	_, families := r.headerFamilies(ro, fewestPoints)
	named := ro.id != nil || len(ro.free) > 0 && ro.free[0].kind() == words
	if !slices.ContainsFunc(families, func(f *family) bool {
		return f.kind == dates || f.kind == months || ro.prefix != "" || named && f.form == form{kind: numbers}
	}) {
		return nil, nil
	}
	g, err := r.headerGrid(ro)
	if err != nil {
		return nil, err
	}
	if first := r.firstOutside(ro, g); g.kind == months && first != nil && first.kind() == numbers {
		return r.joinYears(first, g)
	}
	return r.seriesByRow(ro, g)
}

func (r *reader) seriesByRow(ro roles, g headerGrid) (*dataset.Dataset, error) {
	rows, err := r.wideRows(ro, g)
	if err != nil {
		return nil, err
	}
	values, err := r.loadValues(g.columns)
	if err != nil {
		return nil, err
	}
	byTime := records{times: times{g.stamps, g.points}, width: values.Rows, each: rowsOf(values.Transpose())}
	byTime.place = func(j int) string { return "column " + fault.Quote(g.columns[j].name) }
	if g.stamps != nil {
		if err := r.applyZone(g.stamps, names{}, byTime.place); err != nil {
			return nil, err
		}
	}
	d, err := r.placeOnAxis(byTime)
	if err == nil {
		d.Names = rows.Names
	}
	return d, err
}

// joinYears makes one monthly series of a row for each year.
func (r *reader) joinYears(year *column, g headerGrid) (*dataset.Dataset, error) {
	if g.points[len(g.points)-1] > 12 {
		return nil, option.Ask("layout", "the months run past December, so it is not clear in which year each lies; put them in calendar order, or", "wide")
	}
	r.use("time", year)
	years, err := r.loadYears(year)
	if err != nil {
		return nil, err
	}
	values, err := r.loadValues(g.columns)
	if err != nil {
		return nil, err
	}
	var stamps []cell.Stamp
	for _, start := range years {
		for _, month := range g.points {
			stamps = append(stamps, startOfMonth(monthOf(start)+int64(month)-1))
		}
	}
	d, err := r.placeOnAxis(records{
		times: times{stamps: stamps}, width: 1, each: rowsOf(array.Matrix{Rows: len(stamps), Cols: 1, Data: values.Data}),
		place: func(i int) string {
			return fmt.Sprintf("%s, column %s", r.rowName(i/values.Cols), fault.Quote(g.columns[i%values.Cols].name))
		},
	})
	if err == nil {
		d.IDs = []string{"value"}
	}
	return d, err
}

func rowsOf(m array.Matrix) func(visit func(int, array.Matrix) error) error {
	return func(visit func(int, array.Matrix) error) error { return visit(0, m) }
}
