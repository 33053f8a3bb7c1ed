package sheet

import "iter"

// shortRow is the mean length in bytes up to which listing the ends of all cells is quicker than
// walking to one of them.
const shortRow = 256

// Width returns how many cells each row has, if the rows are short lines that all have the same
// number and no quotes. Otherwise it is 0.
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
		width := c.Width()
		if place >= width {
			for c.NextRow() && yield(c.CellAt(place)) {
				continue
			}
			return
		}
		text, ends := c.text, c.ends
		for k := (c.Index+1-c.first)*width + place; c.Index+1 < c.end; k += width {
			start := uint32(0)
			if k > 0 {
				start = ends[k-1] + 1
			}
			if c.Index, c.Number = c.Index+1, c.Number+1; !yield(trimmed(text[start:ends[k]])) {
				return
			}
		}
	}
}

// skipFilledLines passes over the first lines for as long as it is plain that each is a row.
func (c *Cursor) skipFilledLines() {
	if c.quotes || c.loneCR || len(c.text) > mostIndexed {
		return
	}
	room := sparePlaces.Get().(*places)
	defer sparePlaces.Put(room)
	at, rows := 0, 0
	for _, end := range room.of(c.text, '\n') {
		if first := c.text[at]; !isVisible(first) || first == c.separator {
			break
		}
		at, rows = int(end)+1, rows+1
	}
	c.at, c.Index, c.Number = at, rows-1, rows
}
