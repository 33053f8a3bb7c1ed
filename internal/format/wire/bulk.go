package wire

import (
	"bytes"
	"context"
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/number"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// Arrays of numbers are read at two speeds. A run takes, within the window, every cell that is well
// formed and has another after it. Whatever stops the run (the window's end, the last cell, a fault)
// is left to the scanner, which alone reads on and words refusals.

const runBytes = 64 << 10

// run is a stretch of cells. It begins and ends at the first byte of a cell.
type run struct {
	start, end int
	cells      []float64
	rowEnds    []int // how many of the cells come before each end of a row
	shortcut   number.Shortcut
}

// read takes the cells that begin before limit. With rows, it goes on from one row to the next.
func (r *run) read(b []byte, limit int, rows bool) {
	cells, i := r.cells[:0], r.start
	r.rowEnds = r.rowEnds[:0]
	for i < limit {
		if r.shortcut.Due() {
			cells = slices.Grow(cells, 1)
			count, n := r.shortcut.Parse(cells[len(cells):cap(cells)], b[i:limit], ',', '.')
			if cells, i = cells[:len(cells)+count], skipSpace(b, i+n); i >= limit {
				break
			}
		}
		v, n, ok := number.ParseJSON(b[i:])
		if !ok || n > maxNameBytes {
			if !bytes.HasPrefix(b[i:], []byte("null")) {
				break
			}
			v, n = math.NaN(), len("null")
		}
		if end := i + n; end+1 < len(b) && b[end] == ',' && b[end+1] > ' ' { // compact JSON
			cells, i = append(cells, v), end+1
			continue
		}
		next, found := after(b, i+n, ',')
		if !found {
			if next, found = nextRow(b, i+n); !found || !rows {
				break
			}
			r.rowEnds = append(r.rowEnds, len(cells)+1)
		}
		cells, i = append(cells, v), next
	}
	r.cells, r.end = cells, i
}

// after passes c and the white space around it, if it comes next.
func after(b []byte, i int, c byte) (next int, found bool) {
	if i = skipSpace(b, i); i < len(b) && b[i] == c {
		return skipSpace(b, i+1), true
	}
	return i, false
}

// nextRow passes the end of a row and the start of one that is not empty.
func nextRow(b []byte, i int) (next int, found bool) {
	for _, c := range []byte("],[") {
		if i, found = after(b, i, c); !found {
			return i, false
		}
	}
	return i, i < len(b) && b[i] != ']'
}

// cell reads a number, or null as NaN. Want describes it, should it be something else.
func (s *scanner) cell(want string) (float64, error) {
	switch {
	case startsNumber(s.peek()):
		v, _, err := s.number()
		return v, err
	case s.accept("null"):
		return math.NaN(), nil
	}
	return 0, s.mismatch(want)
}

// cells reads one or more elements of a list of numbers.
func (s *scanner) cells(into *pile, want string) error {
	s.peek()
	r := &s.runs[0]
	r.start = s.pos
	r.read(s.window, min(s.pos+runBytes, len(s.window)), false)
	s.pos = r.end
	s.path[len(s.path)-1].index += len(r.cells)
	v, err := s.cell(want)
	r.cells = append(r.cells, v)
	into.add(r.cells)
	return err
}

// numbers adds a list of numbers to a pile.
func (s *scanner) numbers(into *pile) error {
	return s.list("a list of numbers", func() error { return s.cells(into, "a number") })
}

func (s *scanner) vector() ([]float64, error) {
	var p pile
	err := s.numbers(&p)
	return p.join(), err
}

// matrixReader reads rows of equal length.
type matrixReader struct {
	*scanner
	pile
	begin      int64 // the offset of the matrix in the document
	rows, cols int   // the rows that have ended, and their length
	depth      int   // the place of the row's index in the path
}

func (s *scanner) matrix() (array.Matrix, error) {
	m := matrixReader{scanner: s, begin: s.offset(), depth: len(s.path)}
	err := s.list("a list of rows", func() error {
		if err := s.list("a row of numbers: even a single row is written [[1, 2, 3]]", m.readCells); err != nil {
			return err
		}
		return m.endRow(m.count)
	})
	if err != nil {
		return array.Matrix{}, err
	}
	return array.Matrix{Rows: m.rows, Cols: m.cols, Data: m.join()}, nil
}

// endRow ends a row after the given number of the matrix's cells.
func (m *matrixReader) endRow(cells int) error {
	length := cells - m.rows*m.cols
	if m.rows > 0 && length != m.cols {
		m.path = append(m.path[:m.depth], step{index: m.rows})
		return fault.At(m.pointer(), "has %s, but the first row has %d: give all rows the same length, with null for a missing value",
			fault.Count(length, "value"), m.cols)
	}
	m.rows, m.cols = m.rows+1, length
	return nil
}

// readCells reads one or more cells, and may end in a later row.
func (m *matrixReader) readCells() error {
	m.peek()
	for _, r := range m.readRuns() {
		if r.start != m.pos { // the run before stopped short, so this one's start was a wrong guess
			break
		}
		for _, end := range r.rowEnds {
			if err := m.endRow(m.count + end); err != nil {
				return err
			}
		}
		m.pos = r.end
		m.expect(len(r.cells), m.offset()-m.begin, m.sizeHint-m.begin)
		m.add(r.cells)
	}
	m.path[m.depth].index, m.path[m.depth+1].index = m.rows, m.count-m.rows*m.cols
	if m.large == nil && m.offset()-m.begin > 2*smallWindow {
		m.large = largeWindows.Get().(*[largeWindow]byte)
	}
	v, err := m.cell("a number, or null if it is missing")
	m.add([]float64{v})
	return err
}

// readRuns cuts the window at commas, and reads the pieces on several cores.
func (m *matrixReader) readRuns() []run {
	b, runs := m.window, m.runs[:1]
	runs[0].start = m.pos
	for from := m.pos + runBytes; from < len(b); from = runs[len(runs)-1].start + runBytes {
		comma := bytes.IndexByte(b[from:], ',')
		if comma < 0 {
			break
		}
		runs = runs[:len(runs)+1]
		runs[len(runs)-1].start, _ = after(b, from+comma+1, '[')
	}
	_ = parallel.For(context.Background(), len(runs), func(k int) error { // no task fails, and all are brief
		limit := len(b)
		if k+1 < len(runs) {
			limit = runs[k+1].start
		}
		runs[k].read(b, limit, true)
		return nil
	})
	return runs
}
