package sheet

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strconv"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/table/cell"
)

// The size of a worksheet.
const lastRow, lastColumn = 1 << 20, 1 << 14

// worksheet supplies the cells of a worksheet: numbers with all their digits, and dates in ISO 8601.
type worksheet struct {
	book        *workbook
	part        io.Closer
	tags        *tags
	inData      bool
	value       []byte // room for a cell
	hasFormulas bool

	rows          int   // written so far
	cells, filled int64 // likewise
}

func (b *workbook) openSheet(ctx context.Context, name string) (*worksheet, error) {
	part, err := b.open(b.sheets[name])
	if err != nil {
		return nil, err
	}
	w := &worksheet{book: b, part: part, tags: newTags(ctx, part)}
	for w.tags.next() && !w.tags.is("sheetData") {
		continue
	}
	w.inData = w.tags.is("sheetData") && !w.tags.closes
	return w, nil
}

// nextRow moves to the tag that opens the next row.
func (w *worksheet) nextRow() bool {
	for w.inData && w.tags.next() {
		if w.tags.opens && w.tags.is("row") {
			return true
		}
		w.inData = !w.tags.is("sheetData")
	}
	return false
}

// finish reports any damage, once the rows have ended.
func (w *worksheet) finish() error {
	if w.inData {
		return w.tags.failure()
	}
	return w.tags.finish()
}

// next writes the next stored row, after the empty ones that come before it.
func (w *worksheet) next(l *line) error {
	if !w.nextRow() {
		return cmp.Or(w.finish(), io.EOF)
	}
	row, err := w.rows+1, error(nil)
	if w.tags.r != nil {
		row, err = strconv.Atoi(string(w.tags.r))
	}
	if err != nil || row <= w.rows || row > max(lastRow, w.rows+1) {
		return damaged(fmt.Sprintf("the row after row %d is out of order", w.rows))
	}
	for w.rows++; w.rows < row; w.rows++ {
		l.end()
	}
	err = w.eachCell(func(column int, text []byte, shown display) error {
		for l.cells < column {
			l.text(nil)
		}
		w.filled++
		return w.write(l, text, shown)
	})
	// An empty cell takes no room in the file, so a few values far apart can stand for billions.
	const manyCells, sparsest = 1 << 22, 1000
	if w.cells += int64(l.cells); w.cells > manyCells && w.cells > sparsest*w.filled {
		return fault.New(fault.TooLarge, "#", "the worksheet is nearly all empty cells: remove what lies far from the table, or save it in the long layout")
	}
	l.end()
	return err
}

func (w *worksheet) write(l *line, text []byte, shown display) error {
	if shown != asNumber {
		if days, ok := cell.Plain(text); ok && days >= 0 && days < lastDay+1 {
			text = []byte(stamp(w.book.epoch, days, shown == asDate))
		}
	}
	if l.text(text); len(l.bytes) > longestRow {
		return tooLong(w.rows)
	}
	return nil
}

// eachCell visits the filled cells of the present row. Columns count from 0.
func (w *worksheet) eachCell(visit func(column int, text []byte, shown display) error) error {
	t := w.tags
	for column := 0; !t.closes || !t.is("row"); {
		if !t.next() {
			return t.failure()
		}
		if !t.opens || !t.is("c") {
			continue
		}
		given := columnOf(t.r)
		if t.r != nil && (given < column || given >= lastColumn) {
			return damaged(fmt.Sprintf("the cell %q is out of order", t.r))
		}
		column = max(column, given)
		text, shown, err := w.readCell()
		if err == nil && len(text) > 0 {
			err = visit(column, text, shown)
		}
		if column++; err != nil {
			return err
		}
	}
	return nil
}

// columnOf returns the column of a reference such as AB12 or $AB$12, or -1 if it has no letters.
func columnOf(reference []byte) int {
	column := 0
	if len(reference) > 0 && reference[0] == '$' {
		reference = reference[1:]
	}
	for i := 0; i < len(reference) && reference[i] >= 'A' && column <= lastColumn; i++ {
		column = 26*column + int(reference[i]&31)
	}
	return column - 1
}

// readCell reads the cell that the present tag opens.
func (w *worksheet) readCell() (text []byte, shown display, err error) {
	t := w.tags
	shared, number := string(t.t) == "s", len(t.t) == 0 || string(t.t) == "n"
	if number && t.s != nil {
		if style, err := strconv.Atoi(string(t.s)); err == nil && style >= 0 && style < len(w.book.displays) {
			shown = w.book.displays[style]
		}
	}
	for w.value = w.value[:0]; !t.closes || !t.is("c"); {
		switch {
		case !t.next():
			return nil, shown, t.failure()
		case !t.opens:
		case t.is("v"):
			w.value = t.appendText(w.value[:0])
		case t.is("is"):
			w.value = appendString(w.value[:0], t, "is")
		case t.is("f"):
			w.hasFormulas = true
		}
	}
	if !shared || len(w.value) == 0 {
		return w.value, shown, nil
	}
	if text, found := w.book.strings.at(w.value); found {
		return text, shown, nil
	}
	return nil, shown, damaged("a cell refers to a text that is not there")
}
