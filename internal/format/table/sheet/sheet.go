// Package sheet turns a file of any format into rows of cells, and knows nothing of their meaning.
//
// Every format becomes delimited UTF-8 text in a temporary file, cut into blocks of whole rows. So
// the rows can be read several times, on every core, while only a few blocks are in memory.
package sheet

import (
	"context"
	"sort"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// Limits bounds what a file may cost.
type Limits struct {
	Unpacked int64 // bytes that xlsx or Parquet may unpack to
	Cells    int64 // cells that a dataset may have
	Reserve  func(bytes int64) error
}

// Hold asks for the memory to assemble a dataset of so many cells.
func (l Limits) Hold(cells int64) error {
	if l.Reserve == nil {
		return nil
	}
	return l.Reserve(2 * bytesPerCell * cells)
}

// MaxColumns is the most cells that a row may have.
const MaxColumns = 1 << 18

// Sheet holds the rows of one table. Empty rows are not counted among them, but keep their numbers.
type Sheet struct {
	Separator Separator
	Name      string // of the worksheet, in a workbook
	Typed     bool   // its format knows numbers from text, so 1.234 is never a thousand
	Stale     bool   // its workbook has formulas that no spreadsheet has computed
	Headed    bool   // its first row is a header, and every other row is data

	text   spool
	blocks []block
	rows   int
}

// block is a stretch of the text that holds whole rows, at least one of them not empty.
type block struct {
	offset int64
	size   int
	first  int // the index of its first row
	before int // how many rows come before it, empty ones too
	lines  int // as in a cursor
	quirks
}

// Close removes the temporary file.
func (s *Sheet) Close() error { return s.text.close() }

// Len returns the number of rows that are not empty.
func (s *Sheet) Len() int { return s.rows }

// Span is the rows Lo to Hi-1.
type Span struct{ Lo, Hi int }

// Len returns the number of rows in the span.
func (s Span) Len() int { return s.Hi - s.Lo }

// Split cuts a span where the blocks end. Each part is best read by one call of [Sheet.Each].
func (s *Sheet) Split(rows Span) []Span {
	var parts []Span
	for k := s.blockOf(rows.Lo) + 1; rows.Lo < rows.Hi; k++ {
		part := rows
		if k < len(s.blocks) {
			part.Hi = min(part.Hi, s.blocks[k].first)
		}
		parts, rows.Lo = append(parts, part), part.Hi
	}
	return parts
}

func (s *Sheet) blockOf(row int) int {
	return sort.Search(len(s.blocks), func(k int) bool { return s.blocks[k].first > row }) - 1
}

// Each calls read, in parallel, with a cursor over each of the parts, which come from [Sheet.Split].
// Of several errors it returns the one that is first in the file.
func (s *Sheet) Each(ctx context.Context, parts []Span, read func(*Cursor) error) error {
	return parallel.For(ctx, len(parts), func(k int) error { return s.visit(parts[k], read) })
}

func (s *Sheet) visit(part Span, read func(*Cursor) error) error {
	b := s.blocks[s.blockOf(part.Lo)]
	text, release, err := s.text.read(b.offset, b.size)
	if err != nil {
		return err
	}
	c := cursorOver(text, s.Separator, b.quirks)
	defer func() {
		if release(); c.room != nil {
			sparePlaces.Put(c.room)
		}
	}()
	c.Index, c.Number, c.end, c.first, c.lines = b.first-1, b.before, part.Hi, b.first, b.lines
	for c.Index+1 < part.Lo && c.NextRow() {
		continue
	}
	return read(c)
}

// Row is a copy of one row.
type Row struct {
	Number int // as an editor or a spreadsheet counts it, from 1
	Cells  []string
	Quoted bool // its first cell is in quotes
}

// Cell returns cell j, which is empty past the end of the row.
func (r Row) Cell(j int) string {
	if j < len(r.Cells) {
		return r.Cells[j]
	}
	return ""
}

// Rows copies the rows of a span. It stops early, though not before a few rows, if they are long.
func (s *Sheet) Rows(span Span) ([]Row, error) {
	const enoughCells, fewRows = 100_000, 4
	var rows []Row
	cells := 0
	wanted := func() bool { return cells < enoughCells || len(rows) < fewRows }
	for _, part := range s.Split(Span{max(span.Lo, 0), min(span.Hi, s.rows)}) {
		err := s.visit(part, func(c *Cursor) error {
			for wanted() && c.NextRow() {
				row := Row{Number: c.Number, Quoted: c.atQuote()}
				for c.More() {
					if len(row.Cells) == MaxColumns {
						return TooWide(c.Number)
					}
					row.Cells = append(row.Cells, string(c.Cell()))
				}
				rows, cells = append(rows, row), cells+len(row.Cells)
			}
			return nil
		})
		if err != nil || !wanted() {
			return rows, err
		}
	}
	return rows, nil
}

// TooWide refuses a row of more than [MaxColumns] cells.
func TooWide(row int) error {
	return fault.New(fault.TooLarge, "#", "row %d has more than %d cells: save the table transposed", row, MaxColumns)
}

func unreadable(format string, args ...any) error {
	return fault.New(fault.Unreadable, "#", format, args...)
}
