package sheet

import (
	"bytes"
	"context"
	"strconv"

	"github.com/loeve-fda/loeve/internal/fault"
)

// line is one row of a typed format, written as comma-separated text.
type line struct {
	bytes []byte
	cells int
}

// next starts a cell, and returns the bytes to append it to.
func (l *line) next() []byte {
	if l.cells++; l.cells > 1 {
		return append(l.bytes, ',')
	}
	return l.bytes
}

func (l *line) text(text []byte) {
	if l.bytes = l.next(); !bytes.ContainsAny(text, ",\"\r\n") {
		l.bytes = append(l.bytes, text...)
		return
	}
	l.bytes = append(append(append(l.bytes, '"'), bytes.ReplaceAll(text, []byte(`"`), []byte(`""`))...), '"')
}

// number writes the shortest text that reads back as v. Whole numbers may be ids, so they have no exponent.
func (l *line) number(v float64) {
	if v == float64(int64(v)) {
		l.bytes = strconv.AppendFloat(l.next(), v, 'f', -1, 64)
	} else {
		l.bytes = strconv.AppendFloat(l.next(), v, 'g', -1, 64)
	}
}

// fromRows makes a sheet of the rows that a typed format supplies. Next returns io.EOF after the last.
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
	if len(r.unread) == 0 {
		r.line = line{bytes: r.line.bytes[:0]}
		if err := r.next(&r.line); err != nil {
			return 0, err
		}
		r.unread = append(r.line.bytes, '\n')
		r.bytes, r.cells = r.bytes+int64(len(r.unread)), r.cells+int64(r.line.cells)
		if err := r.limits.check(float64(r.bytes), float64(r.cells)); err != nil {
			return 0, err
		}
	}
	n = copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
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
