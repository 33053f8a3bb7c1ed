package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/table/option"
	"github.com/loeve-fda/loeve/internal/format/table/sheet"
)

const marginRows = 1000 // how far the header and the notes are sought from either end

// frame finds the rows of data, and returns the names in the header, or nil if there is none.
func (r *reader) frame() ([]string, error) {
	head, err := r.sheet.Rows(sheet.Span{Hi: marginRows})
	if err != nil {
		return nil, err
	}
	r.body = sheet.Span{Hi: r.sheet.Len()}
	switch {
	case len(head) == 0:
		return nil, fault.At("#", "the file is empty")
	case r.opts.Header == option.NoHeader:
		r.settle("header", "none")
		return nil, r.trimFoot()
	}
	at, err := r.headerIn(head)
	if err != nil {
		return nil, err
	}
	header := head[at]
	r.settle("header", fmt.Sprint(header.Number))
	r.leaveOut("title_rows", "above the header", head[:at])
	if r.body.Lo = at + 1; !r.sheet.Headed {
		r.trimUnits(head[at+1:])
		if err := r.trimFoot(); err != nil {
			return nil, err
		}
	}
	below := head[min(r.body.Lo, len(head)):min(r.body.Hi, len(head))]
	if r.body.Len() == 0 {
		return nil, fault.At("#", "the file has no row of numbers under its header, row %d (%s)", header.Number, excerpt(header))
	}
	return r.namesIn(header, below)
}

// headerIn returns the place of the header among the first rows.
func (r *reader) headerIn(head []sheet.Row) (int, error) {
	switch {
	case r.sheet.Headed:
		return 0, nil
	case r.opts.Header == 0:
		return findHeader(head), nil
	}
	at := slices.IndexFunc(head, func(row sheet.Row) bool { return row.Number == r.opts.Header })
	if at < 0 {
		return 0, option.Refuse("header", "is %d, but that row is empty, or not among the first %d", r.opts.Header, len(head))
	}
	return at, nil
}

// findHeader returns the first row that is filled beyond the left half of the table, unless a later
// row of names shows that one to be of groups or details.
func findHeader(head []sheet.Row) int {
	filled := filledColumns(head)
	if len(filled) == 0 {
		return 0
	}
	half := filled[len(filled)/2]
	first := slices.IndexFunc(head, func(row sheet.Row) bool { return extent(row) > half })
	if first == 1 && head[0].Quoted && len(filled) == 2 && !isWord(head[1].Cell(1)) && isOneShort(head[0], head[1:]) {
		return 0 // one column from R's write.table
	}
	lacks := func(at int, test func(string) bool, columns []int) bool {
		return slices.ContainsFunc(columns, func(j int) bool { return !test(head[at].Cell(j)) })
	}
	const mostDetails = 30
	gappy := true // as Site,,Readings is, or Exported,2025-03-30 above three columns
	for at := first + 1; at < min(first+mostDetails, len(head)-1) && isWord(head[at-1].Cell(filled[0])); at++ {
		gappy = gappy && lacks(at-1, func(text string) bool { return text != "" }, filled[1:])
		apart := at > 1 && len(filled) == 2 && head[at].Number > head[at-1].Number+1
		if (gappy || apart) && !lacks(at, isWord, filled) && holdsData(head[at+1]) {
			return at
		}
	}
	return first
}

// filledColumns returns the places at which any of the rows has text.
func filledColumns(rows []sheet.Row) []int {
	var filled []int
	var seen []bool
	for _, row := range rows {
		seen = append(seen, make([]bool, max(0, len(row.Cells)-len(seen)))...)
		for j, text := range row.Cells {
			if text != "" && !seen[j] {
				seen[j], filled = true, append(filled, j)
			}
		}
	}
	slices.Sort(filled)
	return filled
}

// extent returns the length of a row without the empty cells at its end.
func extent(row sheet.Row) int {
	n := len(row.Cells)
	for n > 0 && row.Cells[n-1] == "" {
		n--
	}
	return n
}

// namesIn returns the names of the columns, unless the header is in doubt.
func (r *reader) namesIn(header sheet.Row, below []sheet.Row) ([]string, error) {
	guessed, number := r.opts.Header == 0 && !r.sheet.Headed, fmt.Sprint(header.Number)
	header.Cells = withoutHash(header, below)
	var names []string
	switch {
	case r.sheet.Typed || !isOneShort(header, below):
		if guessed && mayBeData(header, below) {
			return nil, option.Ask("header", "row "+number+" may be the header or the first row of data", number, "none")
		}
	case guessed && r.sheet.Separator == sheet.Comma && !header.Quoted:
		return nil, option.Ask("header", "every row has one cell more than the header; if a decimal comma splits a number, "+
			"save the file with semicolons, and if the first column only lacks a name", number)
	default:
		names = []string{""}
	}
	for _, text := range header.Cells {
		names = append(names, string(unguarded([]byte(text))))
	}
	return names, nil
}

// withoutHash returns a header's cells without the "# " that NumPy's savetxt puts before them.
func withoutHash(header sheet.Row, below []sheet.Row) []string {
	if header.Cells[0] == "#" && len(below) > 0 && len(header.Cells) == len(below[0].Cells)+1 {
		return header.Cells[1:]
	}
	if name, found := strings.CutPrefix(header.Cells[0], "# "); found && !strings.Contains(name, " ") {
		return append([]string{name}, header.Cells[1:]...)
	}
	return header.Cells
}

// isOneShort reports whether the header has no cell for the first column, as from R's write.table.
func isOneShort(header sheet.Row, below []sheet.Row) bool {
	width := len(header.Cells)
	return !slices.ContainsFunc(below, func(row sheet.Row) bool { return len(row.Cells) != width+1 }) &&
		slices.ContainsFunc(below, func(row sheet.Row) bool { return extent(row) > width })
}
