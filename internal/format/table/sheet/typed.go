package sheet

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/number"
)

// line is a row of a typed format, or a few, written as comma-separated text.
type line struct {
	bytes   []byte
	cells   int
	begun   bool      // the present row has a cell
	numbers []float64 // the last cells, which are quicker to write together
}

// next starts a cell, and returns the bytes to append it to.
func (l *line) next() []byte {
	l.writeNumbers()
	if l.cells++; l.begun {
		return append(l.bytes, ',')
	}
	l.begun = true
	return l.bytes
}

// end closes the present row.
func (l *line) end() {
	l.writeNumbers()
	l.bytes, l.begun = append(l.bytes, '\n'), false
}

func (l *line) text(text []byte) {
	if l.bytes = l.next(); !slices.ContainsFunc(text, needsQuotes) {
		l.bytes = append(l.bytes, text...)
		return
	}
	l.bytes = append(append(append(l.bytes, '"'), bytes.ReplaceAll(text, []byte(`"`), []byte(`""`))...), '"')
}

func needsQuotes(b byte) bool { return b <= ',' && (b == ',' || b == '"' || b == '\r' || b == '\n') }

// number writes the shortest text that reads back as v. Whole numbers, which may be ids, have no exponent below 1e21.
func (l *line) number(v float64) {
	if math.IsInf(v, 0) {
		l.bytes = number.Append(l.next(), v)
	} else {
		l.numbers = append(l.numbers, v)
	}
}

func (l *line) writeNumbers() {
	if numbers := l.numbers; len(numbers) > 0 {
		l.numbers = numbers[:0]
		l.bytes = number.AppendList(l.next(), numbers, "NaN")
		l.bytes, l.cells = l.bytes[:len(l.bytes)-1], l.cells+len(numbers)-1
	}
}

// fromRows makes a sheet of the rows that a typed format supplies. Next writes whole rows, and returns io.EOF after the last.
func fromRows(ctx context.Context, limits Limits, next func(*line) error) (*Sheet, error) {
	s := &Sheet{Separator: Comma, Typed: true}
	return s, s.fill(ctx, &rowReader{next: next, limits: limits})
}

// rowReader is the text of the rows.
type rowReader struct {
	next         func(*line) error
	limits       Limits
	line         line
	unread       []byte
	bytes, cells int64
}

func (r *rowReader) Read(p []byte) (n int, err error) {
	defer survive(&err)
	for n < len(p) {
		if len(r.unread) == 0 {
			r.line.bytes, r.line.cells = r.line.bytes[:0], 0
			if err = r.next(&r.line); err != nil {
				break
			}
			r.unread = r.line.bytes
			r.bytes, r.cells = r.bytes+int64(len(r.unread)), r.cells+int64(r.line.cells)
		}
		copied := copy(p[n:], r.unread)
		n, r.unread = n+copied, r.unread[copied:]
	}
	return n, cmp.Or(r.limits.check(float64(r.bytes), float64(r.cells)), err)
}

const bytesPerCell = 8 // what a cell unpacks to at least, however few bytes store it

// check refuses a file that unpacks to too much. Sizes that a file claims may overflow an integer.
func (l Limits) check(size, cells float64) error {
	const cellsPerValue = 3 // a long table gives each value an id and a time
	switch {
	case max(size, bytesPerCell*cells) > float64(l.Unpacked):
		return fault.New(fault.TooLarge, "#", "the file unpacks to more than the limit of %d bytes: split it, or raise the server's limit", l.Unpacked)
	case cells > cellsPerValue*float64(l.Cells):
		return fault.New(fault.TooLarge, "#", "the file holds more than the limit of %d cells: split it, or raise the server's limit", l.Cells)
	}
	return nil
}

// survive turns the panic of a library that was given a damaged file into a refusal.
func survive(err *error) {
	if cause := recover(); cause != nil {
		*err = damaged(cause)
	}
}

func damaged(cause any) error {
	return unreadable("the file is damaged or cut short (%.120v): save it again, or save it as CSV", cause)
}
