package table

import (
	"bytes"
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

// loader reads columns of values, and checks that no row has text outside the table's columns.
type loader struct {
	*reader
	notation notation
	codes    []float64 // of missing values
	wanted   []*column
	targets  []int // for each place in a row: its place among the wanted, or unwanted, or outside
	runs     []int // for each wanted place: how many from there on are wanted in their order
	reach    int   // how many cells a row needs, to have all the wanted

	mu         sync.Mutex
	suspect    float64 // a value that looks like a code
	firstShort int     // the number of the first row that has fewer
}

const (
	unwanted = -1
	outside  = -2
)

func (r *reader) newLoader(wanted []*column) (*loader, error) {
	n, err := r.notation()
	l := &loader{reader: r, notation: n, codes: r.missingCodes(), wanted: wanted, firstShort: math.MaxInt}
	l.targets = slices.Repeat([]int{outside}, r.columns[len(r.columns)-1].at+1)
	for _, c := range r.columns {
		l.targets[c.at] = unwanted
	}
	for k, c := range wanted {
		c.used, l.targets[c.at], l.reach = true, k, max(l.reach, c.at+1)
	}
	l.runs = slices.Repeat([]int{1}, len(l.targets))
	for at := len(l.targets) - 2; at >= 0; at-- {
		if l.targets[at+1] == l.targets[at]+1 {
			l.runs[at] += l.runs[at+1]
		}
	}
	return l, err
}

// load fills a matrix from consecutive parts of the sheet.
func (l *loader) load(parts []sheet.Span, values array.Matrix) error {
	err := l.sheet.Each(l.ctx, parts, func(c *sheet.Cursor) error {
		rows := c.Left()
		part := values.Slice(rows.Lo-parts[0].Lo, rows.Hi-parts[0].Lo)
		if err := l.loadPart(c, part); err != nil {
			return err
		}
		suspect := blank(part.Data, l.codes)
		l.mu.Lock()
		defer l.mu.Unlock()
		l.suspect = min(l.suspect, suspect)
		return nil
	})
	if l.warnSuspect(l.suspect); l.firstShort < math.MaxInt && !l.sheet.Typed {
		l.warn("short_rows", "", "row %d is the first with fewer cells than the header: such rows end in missing values", l.firstShort)
	}
	return err
}

func (l *loader) loadPart(c *sheet.Cursor, values array.Matrix) (err error) {
	first := c.Left().Lo
	if len(l.wanted) == 1 && len(l.columns) == len(l.targets) && c.Width() == len(l.targets) { // no row is short, or has a cell outside
		return l.loadColumn(c, values.Data)
	}
	for err == nil && c.NextRow() {
		err = l.loadRow(c, values.Row(c.Index-first))
	}
	return err
}

func (l *loader) loadColumn(c *sheet.Cursor, values []float64) (err error) {
	number := c.Number + 1
	cells, release := c.ColumnAsRow(l.wanted[0].at)
	defer release()
	for i := 0; i < len(values) && err == nil; i++ {
		if i += cells.Plains(values[i:], l.notation.plain); i < len(values) {
			values[i], err = l.value(number+i, 0, cells.Cell())
		}
	}
	return err
}

// value reads a cell of a wanted column, in the row of the given number.
func (l *loader) value(number, target int, text []byte) (float64, error) {
	if v, ok := l.notation.number(text); ok {
		return v, nil
	}
	if !l.isMissing(text) {
		return 0, l.refuse(number, l.wanted[target], text)
	}
	return math.NaN(), nil
}

func (l *loader) loadRow(c *sheet.Cursor, values []float64) (err error) {
	at := 0
	for ; c.More(); at++ {
		target := outside
		if at < len(l.targets) {
			target = l.targets[at]
		}
		if target >= 0 {
			if read := c.Plains(values[target:][:l.runs[at]], l.notation.plain); read > 0 {
				at += read - 1
				continue
			}
		}
		switch target {
		case unwanted:
			c.Skip()
		case outside:
			if len(c.Cell()) > 0 {
				return errUnsure // the survey would have made a column of it
			}
		default:
			if values[target], err = l.value(c.Number, target, c.Cell()); err != nil {
				return err
			}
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
	if size, ok := accountingNegative(string(text)); ok {
		return option.Refuse("missing", "%s, which may be a negative number: write it as -%s, or list it in missing if it stands for no value", found, size)
	}
	cause := found + ", which is not a number; correct it, or if it stands for a missing value"
	if at := bytes.IndexAny(text, "#&+%;"); at >= 0 {
		cause += fmt.Sprintf(" (in a URL, %c is written %%%[1]X)", text[at])
	}
	return option.Ask("missing", cause, strings.Join(append(slices.Clone(l.opts.Missing), string(text)), ","))
}

// accountingNegative returns the 12.5 of (12.5) or 12.5-.
func accountingNegative(text string) (size string, ok bool) {
	if size, ok = strings.CutSuffix(text, "-"); !ok && strings.HasPrefix(text, "(") {
		size, ok = strings.CutSuffix(text[1:], ")")
	}
	const longest = 40 // that a message repeats
	return size, ok && len(size) < longest && cell.IsNumber([]byte(size)) && size[0]-'0' < 10
}
