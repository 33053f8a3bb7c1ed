package table

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/table/option"
	"github.com/loeve-fda/loeve/internal/format/table/sheet"
)

// names is a column of text, with each text held once. The zero value is no column: one nameless
// group that holds every row.
type names struct {
	list  []string // in the order first met
	codes []int32  // each row's place in the list
}

func (n names) groups() int { return max(1, len(n.list)) }

func (n names) group(row int) int {
	if n.codes == nil {
		return 0
	}
	return int(n.codes[row])
}

// texts returns the text of each row, or nil if there is no column.
func (n names) texts() []string { return pick(n.list, n.codes) }

// loadNames reads ids or labels, joining several columns with "/".
func (r *reader) loadNames(role string, columns []*column) (names, error) {
	if len(columns) == 0 {
		return names{}, nil
	}
	r.use(role, columns...)
	n, err := r.loadTexts(columns)
	if err != nil {
		return names{}, err
	}
	return r.settleCase(n)
}

// loadIDs reads the ids by which rows are grouped. An empty one may mean "as above", so it is refused.
func (r *reader) loadIDs(columns []*column) (names, error) {
	ids, err := r.loadNames("id", columns)
	if empty := slices.Index(ids.list, ""); empty >= 0 {
		return names{}, r.noID(slices.Index(ids.codes, int32(empty)), columns[0])
	}
	return ids, err
}

func (r *reader) noID(row int, col *column) error {
	return option.Refuse("id", "%s has nothing in column %s: give every row its id", r.rowName(row), fault.Quote(col.name))
}

func (r *reader) loadTexts(columns []*column) (names, error) {
	codes := make([]int32, r.body.Len())
	known := dictionary{codes: map[string]int32{}}
	err := r.sheet.Each(r.ctx, r.sheet.Split(r.body), func(c *sheet.Cursor) error {
		var last []byte
		local, code := known.borrow(), int32(-1)
		defer known.giveBack(local)
		add := func(text []byte) {
			if code < 0 || !bytes.Equal(text, last) {
				code, last = known.code(text, local), append(last[:0], text...)
			}
			codes[c.Index-r.body.Lo] = code
		}
		if len(columns) == 1 {
			for text := range c.Column(columns[0].at) {
				add(unguarded(text))
			}
		} else {
			for cells := make([][]byte, len(columns)); c.NextRow(); {
				add(joinCells(c, columns, cells))
			}
		}
		return r.limits.Hold(r.keys + int64(known.cells()))
	})
	if err = cmp.Or(err, r.holdKeys(known.cells())); err != nil {
		return names{}, err
	}
	return names{known.list, codes}.renumbered(), nil
}

// joinCells joins the cells of the columns, which may be in any order. Cells is room to work in.
func joinCells(c *sheet.Cursor, columns []*column, cells [][]byte) []byte {
	for at, found := 0, 0; found < len(columns); at++ {
		next := c.Cell()
		if k := slices.IndexFunc(columns, func(col *column) bool { return col.at == at }); k >= 0 {
			cells[k], found = append(cells[k][:0], unguarded(next)...), found+1
		}
	}
	return bytes.Join(cells, []byte("/"))
}

// unguarded removes the apostrophe that keeps a spreadsheet from taking a text for a formula.
func unguarded(text []byte) []byte {
	if len(text) > 1 && text[0] == '\'' && strings.IndexByte("=+-@\t\r'", text[1]) >= 0 {
		return text[1:]
	}
	return text
}

// dictionary numbers texts for several goroutines, each of which keeps those that it has met.
type dictionary struct {
	mu    sync.Mutex
	codes map[string]int32
	list  []string
	bytes int // of the list
	spare sync.Pool
}

// cells returns the memory that the texts take, counted in cells.
func (d *dictionary) cells() int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return cellsPerText*len(d.list) + d.bytes/16
}

// borrow returns the texts that a goroutine met in earlier rows, which later ones often repeat.
func (d *dictionary) borrow() map[string]int32 {
	if met, found := d.spare.Get().(map[string]int32); found {
		return met
	}
	return map[string]int32{}
}

func (d *dictionary) giveBack(met map[string]int32) {
	const mostKept = 1 << 17
	if len(met) <= mostKept {
		d.spare.Put(met)
	}
}

func (d *dictionary) code(text []byte, met map[string]int32) int32 {
	if code, found := met[string(text)]; found {
		return code
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	code, found := d.codes[string(text)]
	if !found {
		code, d.list = int32(len(d.list)), append(d.list, string(text))
		d.codes[d.list[code]], d.bytes = code, d.bytes+len(text)
	}
	met[d.list[code]] = code
	return code
}

// renumbered puts the list in the order in which the rows first use it. It changes the codes in place.
func (n names) renumbered() names {
	var list []string
	fresh := slices.Repeat([]int32{-1}, len(n.list))
	for row, code := range n.codes {
		if fresh[code] < 0 {
			fresh[code], list = int32(len(list)), append(list, n.list[code])
		}
		n.codes[row] = fresh[code]
	}
	return names{list, n.codes}
}

// settleCase asks about names that differ only in letter case, or merges them into the first. Two
// encodings of one accent are merged unasked.
func (r *reader) settleCase(n names) (names, error) {
	if r.opts.Case != "" {
		r.settle("case", r.opts.Case)
	}
	if r.opts.Case == "keep" {
		return n, nil
	}
	first, into := make(map[string]int32, len(n.list)), make([]int32, len(n.list))
	var merged []string
	for code, name := range n.list {
		folded := strings.ToLower(norm.NFKC.String(name))
		earlier, found := first[folded]
		if !found {
			first[folded], into[code] = int32(code), int32(code)
			continue
		}
		if twin := n.list[earlier]; r.opts.Case == "" && norm.NFC.String(twin) != norm.NFC.String(name) {
			return names{}, option.Choose("case", fmt.Sprintf("%s and %s differ only in letter case or width", fault.Quote(twin), fault.Quote(name)))
		}
		merged, into[code] = append(merged, name), earlier
	}
	if merged == nil {
		return n, nil
	}
	r.warn("merged_names", "case", "merged into the first spelling: %s", quoted(merged))
	return names{n.list, pick(into, n.codes)}.renumbered(), nil
}

// loadLabels gives each of the ids the one label of its rows. IDOf is negative for a row that is left out.
func (r *reader) loadLabels(columns []*column, ids []string, idOf func(row int) int) ([]string, error) {
	labels, err := r.loadNames("labels", columns)
	if err != nil || columns == nil {
		return nil, err
	}
	texts, seen := make([]string, max(1, len(ids))), make([]bool, max(1, len(ids)))
	for row, code := range labels.codes {
		id, label := idOf(row), labels.list[code]
		if id < 0 {
			continue
		}
		if seen[id] && texts[id] != label {
			return nil, option.Refuse("labels", "%s gives %s the label %s, after %s: give each one label", r.rowName(row),
				nameIn(ids, id), fault.Quote(label), fault.Quote(texts[id]))
		}
		texts[id], seen[id] = label, true
	}
	return texts, nil
}

// nameIn returns one of the ids as a message names it.
func nameIn(ids []string, i int) string {
	if ids == nil {
		return "the one curve"
	}
	return fault.Quote(ids[i])
}
