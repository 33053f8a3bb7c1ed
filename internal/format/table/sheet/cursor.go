package sheet

import (
	"bytes"
	"math"

	"github.com/loeve-fda/loeve/internal/format/number"
)

// Cursor walks through rows of delimited text, a cell at a time. Quotes follow RFC 4180, except that
// a quote inside a bare cell is only a character. Any line end will do.
type Cursor struct {
	Index  int // of the present row, among those that are not empty
	Number int // of the present row, as an editor or a spreadsheet counts it

	text      []byte
	at        int
	end       int // the index at which rows end
	separator byte
	more      bool   // the present row has another cell
	loneCR    bool   // some line may end without a line feed
	stray     int    // the number of the first row whose quotes span lines and close in mid-cell
	unclosed  bool   // the text ended inside quotes
	unquoted  []byte // room for a cell without its quotes
}

func newCursor(text []byte, separator Separator) *Cursor {
	return &Cursor{Index: -1, end: math.MaxInt, text: text, separator: byte(separator), loneCR: hasLoneCR(text)}
}

func hasLoneCR(text []byte) bool {
	for {
		i := bytes.IndexByte(text, '\r')
		if i < 0 {
			return false
		}
		if text = text[i+1:]; len(text) == 0 || text[0] != '\n' {
			return true
		}
	}
}

// NextRow moves to the next row that is not empty, and reports whether there is one.
func (c *Cursor) NextRow() bool {
	c.finishRow()
	for c.at < len(c.text) && c.Index+1 < c.end {
		c.Number++
		if !c.skipEmptyRow() {
			c.Index, c.more = c.Index+1, true
			return true
		}
	}
	return false
}

// More reports whether the present row has another cell.
func (c *Cursor) More() bool { return c.more }

// skipEmptyRow passes over the row that starts here, if it holds only separators and empty cells.
func (c *Cursor) skipEmptyRow() bool {
	for i := c.at; ; i++ {
		switch rest := c.text[i:]; {
		case len(rest) == 0 || rest[0] == '\n' || rest[0] == '\r':
			c.leave(i)
			return true
		case bytes.HasPrefix(rest, []byte(`""`)), bytes.HasPrefix(rest, []byte("\u00a0")):
			i++
		case rest[0] != c.separator && rest[0] != ' ' && rest[0] != '\t':
			return false
		}
	}
}

// finishRow passes over the rest of the row, looking at its cells only as far as it has quotes.
func (c *Cursor) finishRow() {
	for lineEnd := -1; c.more; {
		if c.loneCR {
			c.Cell()
			continue
		}
		if lineEnd < c.at {
			lineEnd = c.find('\n', c.at, len(c.text))
		}
		quote := c.find('"', c.at, lineEnd)
		if quote == lineEnd {
			c.leave(lineEnd)
		}
		for c.more && c.at <= quote {
			c.Cell()
		}
	}
}

// find returns the place of the first b in text[lo:hi], or else hi.
func (c *Cursor) find(b byte, lo, hi int) int {
	if i := bytes.IndexByte(c.text[lo:hi], b); i >= 0 {
		return lo + i
	}
	return hi
}

// leave ends a cell at i, which is a separator, a line end or the end of the text.
func (c *Cursor) leave(i int) {
	if c.more = i < len(c.text) && c.text[i] == c.separator; !c.more {
		c.at = pastLineEnd(c.text, i)
		return
	}
	c.at = i + 1
	if c.separator == ' ' {
		c.skipPadding()
		if c.at == len(c.text) || c.text[c.at] == '\n' || c.text[c.at] == '\r' {
			c.leave(c.at)
		}
	}
}

// pastLineEnd takes CR CR LF, which Python's csv module writes on Windows, for one line end.
func pastLineEnd(text []byte, i int) int {
	switch rest := text[i:]; {
	case len(rest) == 0:
		return i
	case bytes.HasPrefix(rest, []byte("\r\n")):
		return i + 2
	case bytes.HasPrefix(rest, []byte("\r\r\n")):
		return i + 3
	}
	return i + 1
}

func (c *Cursor) skipPadding() {
	for c.at < len(c.text) && (c.text[c.at] == ' ' || c.text[c.at] == '\t' && c.separator != '\t') {
		c.at++
	}
}

func (c *Cursor) atQuote() bool {
	c.skipPadding()
	return c.at < len(c.text) && c.text[c.at] == '"'
}

func (c *Cursor) endsCell(i int) bool {
	return i == len(c.text) || c.text[i] == c.separator || c.text[i] == '\n' || c.text[i] == '\r'
}

// Plains reads cells for as long as they are bare numbers, as programs write them, and returns how
// many. It stores the k-th at values[targets[k]], and stops at a negative target.
func (c *Cursor) Plains(targets []int, values []float64) int {
	for k, target := range targets {
		if target < 0 || !c.more {
			return k
		}
		v, n, ok := number.Parse(c.text[c.at:])
		end := c.at + n
		switch {
		case ok && end < len(c.text) && c.text[end] == c.separator && c.separator != ' ':
			c.at = end + 1
		case ok && c.endsCell(end):
			c.leave(end)
		default:
			return k
		}
		values[target] = v
	}
	return len(targets)
}

// CellAt returns the cell at a place in the row, of which none has been read yet.
func (c *Cursor) CellAt(place int) []byte {
	for ; place > 0 && c.more; place-- {
		c.Cell()
	}
	return c.Cell()
}

// Cell returns the next cell, unquoted and trimmed, which lasts until the next call. It is empty past
// the end of the row.
func (c *Cursor) Cell() []byte {
	if !c.more {
		return nil
	}
	if c.atQuote() {
		return c.quotedCell()
	}
	return c.bareCell()
}

func (c *Cursor) bareCell() []byte {
	start, end := c.at, c.at
	for !c.endsCell(end) {
		end++
	}
	c.leave(end)
	return bytes.TrimSpace(c.text[start:end])
}

func (c *Cursor) quotedCell() []byte {
	c.unquoted = c.unquoted[:0]
	for doubled := true; doubled; {
		closing := c.find('"', c.at+1, len(c.text))
		c.unquoted = append(c.unquoted, c.text[c.at+1:closing]...)
		c.unclosed = closing == len(c.text)
		c.at = min(closing+1, len(c.text))
		if doubled = c.at < len(c.text) && c.text[c.at] == '"'; doubled {
			c.unquoted = append(c.unquoted, '"')
		}
	}
	if after := c.bareCell(); len(after) > 0 {
		if c.stray == 0 && bytes.ContainsAny(c.unquoted, "\r\n") {
			c.stray = c.Number
		}
		c.unquoted = append(c.unquoted, after...)
	}
	return bytes.TrimSpace(c.unquoted)
}
