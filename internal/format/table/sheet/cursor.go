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

	quirks
	text      []byte
	at        int
	end       int // the index at which rows end
	separator byte
	more      bool   // the present row has another cell
	stray     int    // the number of the first row whose quotes span lines and close in mid-cell
	unclosed  bool   // the text ended inside quotes
	unquoted  []byte // room for a cell without its quotes
	shortcut  number.Shortcut

	first int      // the index of the text's first row
	lines int      // how many rows it has, if each is a short line that is not tangled, and otherwise 0
	room  *places  // lent, once the ends are listed
	ends  []uint32 // of all its cells
	width int
}

func newCursor(text []byte, separator Separator) *Cursor {
	return cursorOver(text, separator, quirksOf(text, separator))
}

func cursorOver(text []byte, separator Separator, q quirks) *Cursor {
	return &Cursor{Index: -1, end: math.MaxInt, text: text, separator: byte(separator), quirks: q}
}

// NextRow moves to the next row that is not empty, and reports whether there is one.
func (c *Cursor) NextRow() bool {
	if c.more {
		c.finishRow()
	}
	for c.at < len(c.text) && c.Index+1 < c.end {
		c.Number++
		if c.startsFilled(c.at) || !c.skipEmptyRow() {
			c.Index, c.more = c.Index+1, true
			return true
		}
	}
	return false
}

// startsFilled reports whether the first bytes of the row at i show that it is not empty.
func (c *Cursor) startsFilled(i int) bool {
	first := c.text[i]
	return isVisible(first) && first != c.separator || first == '"' && i+1 < len(c.text) && isVisible(c.text[i+1])
}

// isVisible reports whether a byte is ASCII that is no space, control or quote.
func isVisible(b byte) bool { return b > '"' && b < 0x7f }

// Left returns the rows that are still to come.
func (c *Cursor) Left() Span { return Span{c.Index + 1, c.end} }

// More reports whether the present row has another cell.
func (c *Cursor) More() bool { return c.more }

// skipEmptyRow passes over the row that starts here, if it holds only separators and empty cells.
// In a table of one column, "" is how pandas writes a missing value.
func (c *Cursor) skipEmptyRow() bool {
	for i := c.at; ; i++ {
		switch rest := c.text[i:]; {
		case len(rest) == 0 || rest[0] == '\n' || rest[0] == '\r':
			c.leave(i)
			return true
		case c.separator != byte(None) && bytes.HasPrefix(rest, []byte(`""`)), bytes.HasPrefix(rest, []byte("\u00a0")):
			i++
		case rest[0] != c.separator && rest[0] != ' ' && rest[0] != '\t':
			return false
		}
	}
}

// finishRow passes over the rest of the row, looking at its cells only as far as it has quotes.
func (c *Cursor) finishRow() {
	if !c.tangled {
		c.at, c.more = min(c.find('\n', c.at, len(c.text))+1, len(c.text)), false
	}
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
	case rest[0] == '\n':
	case len(rest) > 1 && rest[1] == '\n':
		return i + 2
	case len(rest) > 2 && string(rest[1:3]) == "\r\n":
		return i + 3
	}
	return i + 1
}
