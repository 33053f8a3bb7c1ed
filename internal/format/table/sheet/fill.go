package sheet

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/parallel"
)

const longestRow = 32 << 20

// filler cuts a stream of text into the blocks of a sheet.
type filler struct {
	sheet  *Sheet
	source io.Reader
	ended  bool
	offset int64 // of the next block
	before int   // rows so far, empty ones too
}

// fill reads all the text into the sheet, or else closes the sheet. One core reads and cuts a block
// while another stores the one before.
func (s *Sheet) fill(ctx context.Context, text io.Reader) error {
	f := &filler{sheet: s, source: text}
	var ready, rest, spare []byte
	for !f.ended || len(ready) > 0 {
		stored := ready
		err := parallel.For(ctx, 2, func(task int) (err error) {
			if task == 0 {
				ready, rest, err = f.next(append(spare[:0], rest...))
			} else {
				_, err = s.text.Write(stored)
			}
			return err
		})
		if err != nil {
			return errors.Join(err, s.Close())
		}
		spare = stored
	}
	return nil
}

// next reads on from the text left over until it has whole rows, and makes a block of them. The
// first blocks are small, since most files are.
func (f *filler) next(text []byte) (whole, rest []byte, err error) {
	for len(whole) == 0 && !f.ended {
		if len(text) > longestRow {
			return nil, nil, fault.New(fault.TooLarge, "#", "row %d is longer than %d MB: close its quotes, or save the table transposed",
				f.before+1, longestRow>>20)
		}
		if text, err = f.extend(text, max(min(blockSize, 4096+8*int(f.offset)), 2*len(text))); err != nil {
			return nil, nil, err
		}
		if whole, err = f.cut(text); err != nil {
			return nil, nil, err
		}
	}
	return whole, text[len(whole):], nil
}

// extend reads until the text has the given size, or the source ends.
func (f *filler) extend(text []byte, size int) ([]byte, error) {
	text = slices.Grow(text, size-len(text))
	for len(text) < size && !f.ended {
		n, err := f.source.Read(text[len(text):size])
		text, f.ended = text[:len(text)+n], err == io.EOF
		if _, ours := errors.AsType[*fault.Error](err); ours {
			return nil, err
		} else if err != nil && !f.ended {
			return nil, fmt.Errorf("reading the file: %w", err)
		}
	}
	return text, nil
}

// cut records the rows that are surely whole as a block, and returns their text.
func (f *filler) cut(text []byte) ([]byte, error) {
	if !f.ended {
		text = text[:bytes.LastIndexAny(bytes.TrimRight(text, "\r"), "\r\n")+1]
	}
	if err := checkText(text, f.before); err != nil {
		return nil, err
	}
	c := newCursor(text, f.sheet.Separator)
	c.skipFilledLines()
	size, rows, numbered := len(text), c.Number, 0
	for c.NextRow() {
		start := c.at
		if c.finishRow(); c.stray > 0 || c.unclosed && f.ended {
			return nil, unreadable("row %d opens a quote that it does not close: close it, or remove it", f.before+c.Number)
		}
		if c.unclosed {
			size, numbered = start, -1
			break
		}
		rows++
	}
	if rows > 0 {
		b := block{offset: f.offset, size: size, first: f.sheet.rows, before: f.before, quirks: c.quirks}
		if c.quirks == (quirks{}) && rows == c.Number && text[size-1] == '\n' && size <= min(shortRow*rows, mostIndexed) && f.sheet.Separator != Space {
			b.lines = rows
		}
		f.sheet.blocks = append(f.sheet.blocks, b)
	}
	f.sheet.rows += rows
	f.offset, f.before = f.offset+int64(size), f.before+c.Number+numbered
	return text[:size], nil
}

// checkText refuses what is not text, given the number of rows before it.
func checkText(text []byte, before int) error {
	if utf8.Valid(text) && bytes.IndexByte(text, 0) < 0 && !bytes.Contains(text, []byte("\ufffd")) {
		return nil
	}
	bad := bytes.IndexFunc(text, func(r rune) bool { return r == 0 || r == utf8.RuneError })
	return unreadable("row %d is not valid text: save the file as UTF-8, or give its charset, as in Content-Type: text/csv; charset=windows-1252 "+
		"(or Content-Encoding: gzip, if it is compressed)", before+1+bytes.Count(text[:bad], []byte("\n")))
}
