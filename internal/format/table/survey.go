package table

import (
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/table/cell"
	"github.com/loeve-fda/loeve/internal/format/table/option"
	"github.com/loeve-fda/loeve/internal/format/table/sheet"
)

// column is a column that has a name or any text.
type column struct {
	tally
	name     string
	at       int  // its place in a row
	nameless bool // it is the first, and is called "row"
	counts   bool // it is nameless, and only counts the rows
	used     bool
}

// findColumns surveys the table, and names its columns from the header, or else by number.
func (r *reader) findColumns(names []string) error {
	tallies, err := r.survey()
	if err != nil {
		return err
	}
	tallies = append(tallies, make([]tally, max(0, len(names)-len(tallies)))...)
	for at, t := range tallies {
		c := &column{tally: t, at: at}
		if at < len(names) && !strings.HasPrefix(names[at], "Unnamed: ") {
			c.name = names[at]
		}
		if c.name == "" && t.filled()+t.markers == 0 {
			continue
		}
		if c.name == "" {
			if err := r.name(c, names != nil); err != nil {
				return err
			}
		}
		r.columns = append(r.columns, c)
	}
	if len(r.columns) == 0 {
		return fault.At("#", "the file holds no values")
	}
	return nil
}

// name gives a name to a column that the header does not.
func (r *reader) name(c *column, headed bool) (err error) {
	switch {
	case !headed:
		c.name = strconv.Itoa(len(r.columns) + 1)
	case len(r.columns) == 0:
		c.name, c.nameless = "row", true
		c.counts, err = r.onlyCounts(c)
	case c.kind() == words || c.kind() == dates:
		c.name = fmt.Sprintf("column %d", c.at+1)
	default:
		err = option.Refuse("header", "column %d holds values, but has no name in row %s, the header: name it, look for a cell that a "+
			"separator splits, or give header=none or the number of the header's row", c.at+1, r.settled["header"])
	}
	return err
}

// onlyCounts reports whether a column is 0, 1, 2, ... or 1, 2, 3, ...
func (r *reader) onlyCounts(c *column) (bool, error) {
	if c.kinds[numbers] != c.filled() {
		return false, nil
	}
	first, err := r.row(0)
	start := strings.Index("01", first.Cell(c.at))
	if err != nil || len(first.Cell(c.at)) != 1 || start < 0 {
		return false, err
	}
	err = r.eachCell(c, "a count", func(row int, text []byte) bool {
		v, ok := cell.Plain(text)
		return ok && v == float64(start+row)
	})
	if fault.Is(err, fault.Invalid) {
		return false, nil
	}
	return err == nil, err
}

// survey tallies the cells at each place in a row: of a few blocks spread over the table, if a
// sample will do.
func (r *reader) survey() ([]tally, error) {
	const sampleBlocks = 4
	parts := r.sheet.Split(r.body)
	if r.sampled = r.sampled && len(parts) > sampleBlocks; r.sampled {
		sample := make([]sheet.Span, sampleBlocks)
		for k := range sample {
			sample[k] = parts[k*(len(parts)-1)/(sampleBlocks-1)]
		}
		parts = sample
	}
	var total []tally
	var mu sync.Mutex
	err := r.sheet.Each(r.ctx, parts, func(c *sheet.Cursor) error {
		tallies, err := r.tallyRows(c)
		mu.Lock()
		defer mu.Unlock()
		if len(tallies) > len(total) {
			total, tallies = tallies, total
		}
		for at := range tallies {
			total[at].merge(&tallies[at])
		}
		return err
	})
	return total, err
}

func (r *reader) tallyRows(c *sheet.Cursor) (tallies []tally, err error) {
	for c.NextRow() {
		for at := 0; c.More(); at++ {
			text := c.Cell()
			if len(text) == 0 {
				continue
			}
			if at >= sheet.MaxColumns {
				return nil, sheet.TooWide(c.Number)
			}
			if at >= len(tallies) {
				tallies = append(tallies, make([]tally, at+1-len(tallies))...)
			}
			switch t := &tallies[at]; {
			case r.isMissing(text):
				t.markers++
			case r.sheet.Typed && isPlain(text): // which says nothing of how text cells are written
				t.kinds[numbers]++
				t.addCompact(text)
			default:
				t.add(text)
			}
		}
	}
	return tallies, nil
}

func isPlain(text []byte) bool {
	_, ok := cell.Plain(text)
	return ok
}
