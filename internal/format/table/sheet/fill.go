package sheet

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"github.com/loeve-fda/loeve/internal/fault"
)

const longestRow = 32 << 20

// fill reads all the text into the sheet, or else closes the sheet. The caller reads, while another
// goroutine stores what has come and cuts it into blocks.
func (s *Sheet) fill(ctx context.Context, text io.Reader) error {
	const piecesHeld = 4
	ready, spare := make(chan []byte, piecesHeld), make(chan []byte, piecesHeld)
	for range piecesHeld {
		spare <- nil
	}
	f := &filler{sheet: s}
	filling, ctx := errgroup.WithContext(ctx)
	filling.Go(func() (err error) {
		defer survive(&err) // a panic here would end the process
		for piece := range ready {
			if err := f.add(piece); err != nil {
				return err
			}
			spare <- piece
		}
		return nil
	})
	readErr := readPieces(ctx, text, spare, ready)
	err := cmp.Or(filling.Wait(), readErr) // the first in the file
	if err == nil {
		f.ended = true
		_, err = f.cut(f.uncut)
	}
	if err != nil {
		return errors.Join(err, s.Close())
	}
	return nil
}

// readPieces fills spare buffers with the text, and passes them on. The first are small, since most files
// are. The rest start at multiples of the block size, which lets the system cache them in large pages.
func readPieces(ctx context.Context, text io.Reader, spare <-chan []byte, ready chan<- []byte) (err error) {
	defer close(ready)
	for read := 0; err == nil && ctx.Err() == nil; {
		select {
		case <-ctx.Done():
		case piece := <-spare:
			size, n := min(max(4096, 7*read), blockSize), 0 // 4, 28 and 224 KiB make a block
			piece = slices.Grow(piece[:0], size)[:size]
			for more := 0; n < size && err == nil; n += more {
				more, err = text.Read(piece[n:])
			}
			if read = min(read+n, blockSize); err == nil || err == io.EOF {
				ready <- piece[:n]
			}
		}
	}
	if _, ours := errors.AsType[*fault.Error](err); ours {
		return err
	} else if err != nil && err != io.EOF {
		return fmt.Errorf("reading the file: %w", err)
	}
	return ctx.Err()
}

// filler cuts a stream of text into the blocks of a sheet.
type filler struct {
	sheet  *Sheet
	uncut  []byte
	enough int // of it to look at again, so that a long row is scanned only a few times
	ended  bool
	offset int64 // of the next block
	before int   // rows so far, empty ones too
}

// add stores the next piece of the text, and makes a block of the rows that it completes.
func (f *filler) add(piece []byte) error {
	if _, err := f.sheet.text.Write(piece); err != nil {
		return err
	}
	if f.uncut = append(f.uncut, piece...); len(f.uncut) < f.enough {
		return nil
	}
	whole, err := f.cut(f.uncut)
	f.uncut = append(f.uncut[:0], f.uncut[whole:]...)
	if f.enough = min(2*len(f.uncut), longestRow+1); err == nil && len(f.uncut) > longestRow {
		return tooLong(f.before + 1)
	}
	return err
}

func tooLong(row int) error {
	return fault.New(fault.TooLarge, "#", "row %d is longer than %d MB: close its quotes, or save the table transposed", row, longestRow>>20)
}

// cut records the rows that are surely whole as a block, and returns their length.
func (f *filler) cut(text []byte) (int, error) {
	if !f.ended {
		text = text[:bytes.LastIndexAny(bytes.TrimRight(text, "\r"), "\r\n")+1]
	}
	if err := checkText(text, f.before); err != nil {
		return 0, err
	}
	c := newCursor(text, f.sheet.Separator)
	c.skipFilledLines()
	size, rows, numbered := len(text), c.Number, 0
	for c.NextRow() {
		start := c.at
		if c.finishRow(); c.stray > 0 || c.unclosed && f.ended {
			return 0, unreadable("row %d opens a quote that it does not close: close it, or remove it", f.before+c.Number)
		}
		if c.unclosed {
			size, numbered = start, -1
			break
		}
		rows++
	}
	if rows > 0 {
		b := block{offset: f.offset, size: size, first: f.sheet.rows, before: f.before, quirks: c.quirks}
		if !c.tangled && rows == c.Number && text[size-1] == '\n' && size <= min(shortRow*rows, mostIndexed) && f.sheet.Separator != Space {
			b.lines = rows
		}
		f.sheet.blocks = append(f.sheet.blocks, b)
	}
	f.sheet.rows += rows
	f.offset, f.before = f.offset+int64(size), f.before+c.Number+numbered
	return size, nil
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
