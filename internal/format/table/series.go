package table

import (
	"cmp"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/table/sheet"
)

// readSeries reads a series from each column, from the rows of each id, or from each row.
func (r *reader) readSeries(ro roles) (*dataset.Dataset, error) {
	d, err := r.seriesOf(ro)
	if err != nil {
		return nil, err
	}
	if d.Period = cmp.Or(r.opts.Period, d.Period); d.Period > 0 {
		r.settle("period", d.Period)
	}
	return d, nil
}

func (r *reader) seriesOf(ro roles) (*dataset.Dataset, error) {
	timed := ro
	timed.guessTime()
	if (timed.time == nil || ro.prefix != "") && ro.value == nil && r.hasGrid(ro) {
		if d, err := r.seriesUnderGrid(ro); d != nil || err != nil {
			return d, err
		}
	}
	if ro.prefix != "" || timed.time == nil && r.opts.ID != nil {
		return nil, r.askTime(&ro)
	}
	if timed.id != nil && timed.time != nil && (r.opts.ID != nil || len(timed.value) < 2) {
		return r.seriesByID(timed)
	}
	return r.seriesByColumn(timed)
}

func (r *reader) seriesByID(ro roles) (*dataset.Dataset, error) {
	column, err := r.oneValue(&ro)
	if err != nil {
		return nil, err
	}
	d, ids, err := r.timedSeries(ro, column)
	if err != nil {
		return nil, err
	}
	if d.IDs = ids.list; d.IDs == nil {
		d.IDs = namesOf(column)
	}
	d.Labels, err = r.loadLabels(ro.labels, ids.list, ids.group)
	return d, err
}

func (r *reader) seriesByColumn(ro roles) (d *dataset.Dataset, err error) {
	if err := r.opts.Without("series in columns", "labels"); err != nil {
		return nil, err
	}
	columns, err := r.allValues(&ro)
	if err != nil {
		return nil, err
	}
	if ro.value != nil {
		r.use("value", columns...)
	}
	if ro.id = nil; ro.time != nil {
		d, _, err = r.timedSeries(ro, columns)
	} else {
		d, err = r.untimedSeries(columns)
	}
	if err != nil {
		return nil, err
	}
	d.IDs, err = idsOf(columns)
	return d, err
}

func (r *reader) timedSeries(ro roles, columns []*column) (*dataset.Dataset, names, error) {
	ro.idGroups = true
	ids, t, err := r.loadKeys(ro)
	if err != nil {
		return nil, ids, err
	}
	d, err := r.placeOnAxis(records{
		ids: ids, times: t, width: len(columns), place: r.rowName,
		each: func(visit func(int, array.Matrix) error) error { return r.streamValues(columns, visit) },
	})
	return d, ids, err
}

func (r *reader) untimedSeries(columns []*column) (*dataset.Dataset, error) {
	values, err := r.loadValues(columns)
	if err == nil {
		values, err = r.withEmptyRows(values)
	}
	return &dataset.Dataset{Kind: dataset.Series, Values: values.Transpose()}, err
}

// withEmptyRows makes a gap of each empty row between the values of a table of one column. In a wider
// table such a row is more often a divider, but with no times to tell, leaving it out needs a warning.
func (r *reader) withEmptyRows(values array.Matrix) (array.Matrix, error) {
	first, err := r.row(0)
	if err != nil {
		return values, err
	}
	last, err := r.row(values.Rows - 1)
	length := last.Number - first.Number + 1
	if err = cmp.Or(err, r.checkSize(length, 1)); err != nil || length == values.Rows || r.opts.Absent == "drop" {
		return values, err
	}
	if len(r.columns) > 1 {
		r.warn("empty_rows", "", "left out %s between the values: write NA in them if they are gaps", fault.Count(length-values.Rows, "empty row"))
		return values, nil
	}
	r.warn("absent_steps", "absent", "read %s between the values as missing", fault.Count(length-values.Rows, "empty row"))
	spaced := missingMatrix(length, 1)
	return spaced, r.sheet.Each(r.ctx, r.sheet.Split(r.body), func(c *sheet.Cursor) error {
		for c.NextRow() {
			spaced.Data[c.Number-first.Number] = values.Data[c.Index-r.body.Lo]
		}
		return nil
	})
}
