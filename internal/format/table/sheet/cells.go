package sheet

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/loeve-fda/loeve/internal/format/number"
	"github.com/loeve-fda/loeve/internal/format/table/cell"
)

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

// Plains reads cells into values for as long as they are bare numbers, as programs write them, and
// returns how many. Under a decimal comma it may stop before any of them.
func (c *Cursor) Plains(values []float64, mark cell.Mark) (count int) {
	for ; count < len(values) && c.more; count++ {
		if len(values)-count > 1 && c.shortcut.Due() {
			if read, n := c.shortcut.Parse(values[count:], c.text[c.at:], c.separator, byte(mark)); read > 0 {
				c.leave(c.at + n - 1)
				if count += read; count == len(values) || !c.more {
					break
				}
			}
		}
		if mark != cell.Point {
			break
		}
		v, n, ok := number.Parse(c.text[c.at:])
		switch end := c.at + n; {
		case ok && end < len(c.text) && c.text[end] == c.separator && c.separator != ' ':
			c.at = end + 1
		case ok && c.endsCell(end):
			c.leave(end)
		default:
			return count
		}
		values[count] = v
	}
	return count
}

// Skip passes over the next cell, which must be there.
func (c *Cursor) Skip() {
	if c.tangled || c.separator == ' ' {
		c.Cell()
	} else {
		c.leave(c.cellEnd())
	}
}

// CellAt returns the cell at a place in the row, of which none has been read yet.
func (c *Cursor) CellAt(place int) []byte {
	for ; place > 0 && c.more; place-- {
		c.Skip()
	}
	return c.Cell()
}

// Cell returns the next cell, unquoted and trimmed, which lasts until the next call. It is empty past
// the end of the row.
func (c *Cursor) Cell() []byte {
	if !c.more {
		return nil
	}
	if !c.quotes && c.separator != ' ' || !c.atQuote() {
		return c.bareCell()
	}
	if c.tangled {
		return c.quotedCell()
	}
	return unwrapped(c.bareCell())
}

// unwrapped takes the quotes, if any, off a trimmed cell of a text that is not tangled.
func unwrapped(cell []byte) []byte {
	if !isWrapped(cell) {
		return cell
	}
	if cell = cell[1 : len(cell)-1]; isTrimmed(cell) {
		return cell
	}
	return bytes.TrimSpace(cell)
}

func (c *Cursor) bareCell() []byte {
	end := c.cellEnd()
	text := c.text[c.at:end]
	if c.leave(end); isTrimmed(text) {
		return text
	}
	return bytes.TrimSpace(text)
}

func isTrimmed(text []byte) bool {
	return len(text) > 0 && isVisible(text[0]) && isVisible(text[len(text)-1])
}

// cellEnd finds the next separator or line end. It tests eight bytes at once for the separator and for
// bytes up to CR, by the borrow that subtracting from them causes.
func (c *Cursor) cellEnd() int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	text, separators, i := c.text, ones*uint64(c.separator), c.at
	for i+8 <= len(text) {
		word := binary.LittleEndian.Uint64(text[i:])
		same := word ^ separators
		found := ((same-ones)&^same | (word-ones*('\r'+1))&^word) & highs
		if found != 0 {
			i += bits.TrailingZeros64(found) / 8
			break
		}
		i += 8
	}
	for !c.endsCell(i) {
		i++
	}
	return i
}

// quotedCell keeps the quotes of a cell that goes on after them, so that "1" 2 is never twelve.
func (c *Cursor) quotedCell() []byte {
	start := c.at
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
	end := c.cellEnd()
	if len(c.bareCell()) == 0 {
		return bytes.TrimSpace(c.unquoted)
	}
	if c.stray == 0 && bytes.ContainsAny(c.unquoted, "\r\n") {
		c.stray = c.Number
	}
	return bytes.TrimSpace(c.text[start:end])
}
