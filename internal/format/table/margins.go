package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/table/cell"
	"github.com/loeve-fda/loeve/internal/format/table/sheet"
)

// trimUnits leaves out the rows of words right under the header.
func (r *reader) trimUnits(below []sheet.Row) {
	n := 0
	for n < len(below) && !r.isData(withoutUnitDashes(below[n])) {
		n++
	}
	r.leaveOut("unit_rows", "of words under the header", below[:n])
	r.body.Lo += n
}

// withoutUnitDashes removes the dashes that stand for no unit rather than for a missing value: those of
// a row that has no id or time in its first cell, or has a word past it.
func withoutUnitDashes(row sheet.Row) sheet.Row {
	if len(row.Cells) > 1 && (row.Cells[0] == "" || row.Cells[0] == "-" || slices.ContainsFunc(row.Cells[1:], isWord)) {
		row.Cells = slices.DeleteFunc(slices.Clone(row.Cells), func(text string) bool { return text == "-" })
	}
	return row
}

// trimFoot leaves out the notes and the total under the data.
func (r *reader) trimFoot() error {
	var notes []sheet.Row
	for totalled := false; r.body.Len() > 0 && len(notes) < marginRows; {
		row, err := r.row(r.body.Len() - 1)
		if err = cmp.Or(err, r.ctx.Err()); err != nil {
			return err
		}
		if r.isData(row) {
			if totalled || r.body.Len() == 1 || !isTotal(row) {
				break
			}
			totalled = true
		}
		notes, r.body.Hi = append(notes, row), r.body.Hi-1
	}
	slices.Reverse(notes)
	r.leaveOut("foot_rows", "under the data", notes)
	return nil
}

func isTotal(row sheet.Row) bool {
	first := strings.TrimRight(row.Cell(max(0, slices.IndexFunc(row.Cells, func(text string) bool { return text != "" }))), ":")
	return oneOf(first, []string{"total", "totals", "grand total"})
}

func (r *reader) isData(row sheet.Row) bool {
	writtenEmpty := row.Quoted && len(row.Cells) == 1 && row.Cells[0] == ""
	return writtenEmpty || holdsData(row) || slices.ContainsFunc(row.Cells, func(text string) bool { return text != "" && oneOf(text, r.opts.Missing) })
}

// holdsData reports whether a row has a number, a time or a written missing marker.
func holdsData(row sheet.Row) bool {
	return slices.ContainsFunc(row.Cells, func(text string) bool { return text != "" && !isWord(text) })
}

// isWord reports whether a cell is filled, and with no number, time or missing marker.
func isWord(text string) bool {
	var t tally
	if !cell.IsMissing([]byte(text)) {
		t.add([]byte(text))
	}
	return t.kinds[words]+t.kinds[months] > 0
}

func (r *reader) leaveOut(code, where string, rows []sheet.Row) {
	if len(rows) == 0 {
		return
	}
	named := make([]string, len(rows))
	for i, row := range rows {
		named[i] = fmt.Sprintf("row %d (%s)", row.Number, excerpt(row))
	}
	r.warn(code, "", "left out %s %s: %s", fault.Count(len(rows), "row"), where, fault.List(named))
}

// excerpt quotes the start of a row.
func excerpt(row sheet.Row) string {
	filled := slices.DeleteFunc(slices.Clone(row.Cells), func(text string) bool { return text == "" })
	return fault.Quote(strings.Join(filled[:min(len(filled), 3)], " "))
}
