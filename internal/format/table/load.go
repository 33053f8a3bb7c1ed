package table

import (
	"fmt"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/table/sheet"
)

// row returns a row of data, counted from 0.
func (r *reader) row(i int) (sheet.Row, error) {
	rows, err := r.sheet.Rows(sheet.Span{Lo: r.body.Lo + i, Hi: r.body.Lo + i + 1})
	if err != nil {
		return sheet.Row{}, err
	}
	return rows[0], nil
}

// rowName returns a row of data as a message names it.
func (r *reader) rowName(i int) string {
	row, err := r.row(i)
	if err != nil {
		return "a row"
	}
	return fmt.Sprintf("row %d", row.Number)
}

// eachCell passes every cell of a column to read, in parallel, and refuses the first that read
// rejects as not being what is wanted.
func (r *reader) eachCell(col *column, wanted string, read func(row int, text []byte) bool) error {
	return r.sheet.Each(r.ctx, r.sheet.Split(r.body), func(c *sheet.Cursor) error {
		for text := range c.Column(col.at) {
			if !read(c.Index-r.body.Lo, text) {
				return fault.At("#", "row %d, column %s holds %s, which is not %s: correct it or remove the row, since only values may be missing",
					c.Number, fault.Quote(col.name), fault.Quote(string(text)), wanted)
			}
		}
		return nil
	})
}

// loadValues reads the given columns of every row, in the given order.
func (r *reader) loadValues(columns []*column) (array.Matrix, error) {
	if err := r.checkSize(r.body.Len(), len(columns)); err != nil {
		return array.Matrix{}, err
	}
	values := array.New(r.body.Len(), len(columns))
	l, err := r.newLoader(columns)
	if err == nil {
		err = l.load(r.sheet.Split(r.body), values)
	}
	return values, err
}

// streamValues passes the given columns of each row to visit, in order, holding only a few blocks.
func (r *reader) streamValues(columns []*column, visit func(row int, values []float64) error) error {
	const blocksHeld = 16
	l, err := r.newLoader(columns)
	if err != nil {
		return err
	}
	batch := array.Matrix{Cols: len(columns)}
	for parts := range slices.Chunk(r.sheet.Split(r.body), blocksHeld) {
		first := parts[0].Lo
		batch.Rows = parts[len(parts)-1].Hi - first
		if err := r.checkSize(batch.Rows, batch.Cols); err != nil {
			return err
		}
		batch.Data = slices.Grow(batch.Data[:0], batch.Rows*batch.Cols)[:batch.Rows*batch.Cols]
		if err := l.load(parts, batch); err != nil {
			return err
		}
		for i := range batch.Rows {
			if err := visit(first-r.body.Lo+i, batch.Row(i)); err != nil {
				return err
			}
		}
	}
	return nil
}
