package table

import (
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
		for c.NextRow() {
			if err := l.loadRow(c, values.Row(c.Index-parts[0].Lo)); err != nil {
				return err
			}
		}
		suspect := blank(values.Slice(rows.Lo-parts[0].Lo, rows.Hi-parts[0].Lo).Data, l.codes)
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

func (l *loader) loadRow(c *sheet.Cursor, values []float64) error {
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
			text, ok := c.Cell(), false
			if values[target], ok = l.notation.number(text); !ok {
				if values[target] = math.NaN(); !l.isMissing(text) {
					return l.refuse(c.Number, l.wanted[target], text)
				}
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
	return option.Ask("missing", found+", which is not a number; correct it, or if it stands for a missing value",
		strings.Join(append(slices.Clone(l.opts.Missing), string(text)), ","))
}
