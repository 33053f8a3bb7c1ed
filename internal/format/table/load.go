package table

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/table/sheet"
	"github.com/loeve-fda/loeve/internal/parallel"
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
	return r.eachCellWith(col, wanted, func() func(int, []byte) bool { return read })
}

// eachCellWith is [reader.eachCell] for a read that remembers things: each run of rows gets a new one.
func (r *reader) eachCellWith(col *column, wanted string, newRead func() func(row int, text []byte) bool) error {
	return r.sheet.Each(r.ctx, r.sheet.Split(r.body), func(c *sheet.Cursor) error {
		read := newRead()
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

// streamValues passes the given columns of the rows to visit, in order and a few blocks at a time, with
// the first of their rows. The next blocks are loaded meanwhile.
func (r *reader) streamValues(columns []*column, visit func(first int, values array.Matrix) error) error {
	const blocksHeld = 12
	l, err := r.newLoader(columns)
	if err != nil {
		return err
	}
	var loading, loaded array.Matrix
	first := 0 // of the loaded rows
	for parts := range slices.Chunk(r.sheet.Split(r.body), blocksHeld) {
		rows := parts[len(parts)-1].Hi - parts[0].Lo
		var loadErr error // which is later in the file than an error of visit
		err := parallel.For(r.ctx, 2, func(task int) error {
			if task == 1 {
				return visit(first, loaded)
			}
			if loadErr = r.checkSize(rows, len(columns)); loadErr == nil {
				loadErr = l.load(parts, loading.Resize(rows, len(columns)))
			}
			return nil
		})
		if err = cmp.Or(err, loadErr); err != nil {
			return err
		}
		first, loading, loaded = first+loaded.Rows, loaded, loading
	}
	return visit(first, loaded)
}
