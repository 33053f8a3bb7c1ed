package table

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/table/cell"
	"github.com/loeve-fda/loeve/internal/format/table/option"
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
		for c.NextRow() {
			if text := c.CellAt(col.at); !read(c.Index-r.body.Lo, text) {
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

// loader reads columns of values, and checks that no row has text outside the table's columns.
type loader struct {
	*reader
	notation notation
	wanted   []*column
	targets  []int // for each place in a row: its place among the wanted, or unwanted, or outside
	reach    int   // how many cells a row needs, to have all the wanted

	mu         sync.Mutex
	firstShort int // the number of the first row that has fewer
}

const (
	unwanted = -1
	outside  = -2
)

func (r *reader) newLoader(wanted []*column) (*loader, error) {
	n, err := r.notation()
	l := &loader{reader: r, notation: n, wanted: wanted, firstShort: math.MaxInt}
	l.targets = slices.Repeat([]int{outside}, r.columns[len(r.columns)-1].at+1)
	for _, c := range r.columns {
		l.targets[c.at] = unwanted
	}
	for k, c := range wanted {
		c.used, l.targets[c.at], l.reach = true, k, max(l.reach, c.at+1)
	}
	return l, err
}

// load fills a matrix from consecutive parts of the sheet.
func (l *loader) load(parts []sheet.Span, values array.Matrix) error {
	err := l.sheet.Each(l.ctx, parts, func(c *sheet.Cursor) error {
		for c.NextRow() {
			if err := l.loadRow(c, values.Row(c.Index-parts[0].Lo)); err != nil {
				return err
			}
		}
		return nil
	})
	if l.applyMissing(values.Data); l.firstShort < math.MaxInt && !l.sheet.Typed {
		l.warn("short_rows", "", "row %d is the first with fewer cells than the header: such rows end in missing values", l.firstShort)
	}
	return err
}

func (l *loader) loadRow(c *sheet.Cursor, values []float64) error {
	at := 0
	for ; c.More(); at++ {
		if l.notation.plainFirst {
			if at += c.Plains(l.targets[min(at, len(l.targets)):], values); !c.More() {
				break
			}
		}
		text, target := c.Cell(), outside
		if at < len(l.targets) {
			target = l.targets[at]
		}
		switch {
		case target >= 0:
			v, ok := l.notation.number(text)
			if !ok && !l.isMissing(text) {
				return l.refuse(c.Number, l.wanted[target], text)
			}
			if values[target] = v; !ok {
				values[target] = math.NaN()
			}
		case target == outside && len(text) > 0:
			return errUnsure // the survey would have made a column of it
		}
	}
	if at < l.reach {
		l.endShort(c.Number, l.targets[at:], values)
	}
	return nil
}

func (l *loader) endShort(number int, targets []int, values []float64) {
	for _, target := range targets {
		if target >= 0 {
			values[target] = math.NaN()
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.firstShort = min(l.firstShort, number)
}

func (l *loader) refuse(number int, col *column, text []byte) error {
	found := fmt.Sprintf("row %d, column %s holds %s", number, fault.Quote(col.name), fault.Quote(string(text)))
	if _, ok := cell.Number(text, l.notation.mark.Other()); ok {
		return option.Choose("decimal", fmt.Sprintf("%s, but the decimal mark is a %s; write every number with one mark", found, l.settled["decimal"]))
	}
	return option.Ask("missing", found+", which is not a number; correct it, or if it stands for a missing value",
		strings.Join(append(slices.Clone(l.opts.Missing), string(text)), ","))
}
