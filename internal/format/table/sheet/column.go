package sheet

import (
	"bytes"
	"iter"
	"slices"
)

// shortRow is the mean length in bytes up to which listing the ends of all cells is quicker than
// walking to one of them.
const shortRow = 256

// Width returns how many cells each row has, if the rows are short lines that all have the same
// number and are not tangled. Otherwise it is 0.
func (c *Cursor) Width() int {
	if c.lines == 0 || c.room != nil {
		return c.width
	}
	c.room = sparePlaces.Get().(*places)
	c.ends = c.room.of(c.text, c.separator)
	width := len(c.ends) / c.lines
	if len(c.ends) != width*c.lines {
		return 0
	}
	for k := width - 1; k < len(c.ends); k += width {
		if c.text[c.ends[k]] != '\n' {
			return 0
		}
	}
	c.width = width
	return width
}

// Column moves through the remaining rows, and yields the cell at a place in each, as [Cursor.CellAt]
// gives it. After that the cursor has only its row's Index and Number to offer.
func (c *Cursor) Column(place int) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		text, width := c.text, c.Width()
		for k := (c.Index+1-c.first)*width + place; ; k += width {
			var cell []byte
			switch {
			case place < width && c.Index+1 < c.end:
				start := uint32(0)
				if k > 0 {
					start = c.ends[k-1] + 1
				}
				if cell = text[start:c.ends[k]]; !isTrimmed(cell) {
					cell = unwrapped(bytes.TrimSpace(cell))
				}
				c.Index, c.Number = c.Index+1, c.Number+1
			case place >= width && c.NextRow():
				cell = c.CellAt(place)
			default:
				return
			}
			if !yield(cell) { // in one place, so that the caller's loop is compiled into this one
				return
			}
		}
	}
}

// ColumnAsRow moves through the remaining rows, and returns a cursor in a row of their cells at a place,
// in which [Cursor.Plains] reads many numbers at once. The place must be less than the Width.
func (c *Cursor) ColumnAsRow(place int) (row *Cursor, release func()) {
	const short = 16 // bytes that are quicker to copy whole than to count
	buffer := buffers.Get().(*[]byte)
	*buffer = slices.Grow((*buffer)[:0], len(c.text)+short)
	text, n := (*buffer)[:cap(*buffer)], 0
	for cell := range c.Column(place) {
		if len(cell) <= short && cap(cell) >= short {
			*(*[short]byte)(text[n:]) = [short]byte(cell[:short])
		} else {
			copy(text[n:], cell)
		}
		n += len(cell) + 1
		text[n-1] = c.separator
	}
	return &Cursor{text: text[:n], separator: c.separator, more: true}, func() { buffers.Put(buffer) }
}

// skipFilledLines passes over the first lines for as long as it is plain that each is a row.
func (c *Cursor) skipFilledLines() {
	if c.tangled || len(c.text) > mostIndexed {
		return
	}
	room := sparePlaces.Get().(*places)
	defer sparePlaces.Put(room)
	at, rows := 0, 0
	for _, end := range room.of(c.text, '\n') {
		if !c.startsFilled(at) {
			break
		}
		at, rows = int(end)+1, rows+1
	}
	c.at, c.Index, c.Number = at, rows-1, rows
}
