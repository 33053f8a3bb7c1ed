package chart

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// page is a figure laid out: a title, notes and a legend, and below them the frames.
type page struct {
	width, height float64
	title, notes  []string // line by line
	legend        [][]Mark // row by row
	frames        []*frame
}

const (
	pageMargin = 14
	columnGap  = 20
	rowGap     = 10
	titleLine  = 19
	noteLine   = 16
	legendLine = 18
	keyWidth   = 16
	tallest    = 2400
)

func layOut(f Figure, width, height float64) *page {
	p := &page{width: width, height: height}
	lines := 3
	if height > 0 && height < 300 {
		lines = 1
	}
	room := width - 2*pageMargin
	p.title, p.legend = titleText.wrap(f.Title, room, min(lines, 2)), legendRows(f.Panels, room, lines+1)
	setNotes := func(notes ...string) { p.notes = plainText.wrap(strings.Join(notes, " · "), room, lines) }
	setNotes(f.Notes...)

	columns := f.columns(room)
	rows := (len(f.Panels) + columns - 1) / columns
	if height == 0 {
		p.height = math.Round(min(tallest, p.top()+float64(rows)*f.rowHeight(room/float64(columns), rows)+pageMargin))
	}
	leastRow := 100.0
	if f.Stacked {
		leastRow = 66
	}
	if fit := max(1, int((p.height-p.top()-pageMargin)/leastRow)); fit < rows {
		setNotes(append([]string{fmt.Sprintf("%d of %d panels fit this height", fit*columns, len(f.Panels))}, f.Notes...)...)
		rows, f.Panels = fit, f.Panels[:fit*columns]
	}
	p.place(f, rows, columns)
	return p
}

// columns returns how many panels stand side by side, so that the rows come out about equally full.
func (f Figure) columns(room float64) int {
	if f.Stacked {
		return 1
	}
	narrowest := 280.0
	if len(f.Panels) == 3 && f.Panels[0].Heat == nil { // rather than leave a hole
		narrowest = 220
	}
	most := max(1, int(room/narrowest))
	rows := (len(f.Panels) + most - 1) / most
	return (len(f.Panels) + rows - 1) / rows
}

func (f Figure) rowHeight(width float64, rows int) float64 {
	switch first := f.Panels[0]; {
	case first.Heat != nil:
		return max(200, min(0.8*width, 560))
	case first.Y.Names != nil:
		return max(150, 70+22*float64(len(first.Y.Names)))
	case f.Stacked && rows > 1:
		return max(120, min(0.7*width, 560)/float64(rows))
	case len(f.Panels) > 1:
		return max(230, min(0.7*width, 320))
	}
	return max(220, min(0.52*width, 520))
}

// top returns where the frames begin.
func (p *page) top() float64 {
	return float64(pageMargin + len(p.title)*titleLine + len(p.notes)*noteLine + len(p.legend)*legendLine + 8)
}

func (p *page) place(f Figure, rows, columns int) {
	xs, ys, shared := make([]span, len(f.Panels)), make([]span, len(f.Panels)), emptySpan()
	for k, panel := range f.Panels {
		xs[k], ys[k] = panel.spans()
		shared.take(Linear, xs[k].lo, xs[k].hi)
	}
	below := 0.0 // the room for a stack's one axis
	if f.Stacked {
		below = tickRoom + labelRoom
	}
	across := (p.width - 2*pageMargin + columnGap) / float64(columns)
	down := (p.height - p.top() - pageMargin/2 - below + rowGap) / float64(rows)
	var left, right float64
	for k, panel := range f.Panels {
		x, y := pageMargin+float64(k%columns)*across, p.top()+float64(k/columns)*down
		cell := box{math.Round(x), math.Round(y), math.Round(x + across - columnGap), math.Round(y + down - rowGap)}
		last := k == len(f.Panels)-1
		if f.Stacked {
			xs[k] = shared
		}
		if last {
			cell.bottom += below
		}
		frame := newFrame(panel, cell, xs[k], ys[k], last || !f.Stacked)
		l, r := frame.margins()
		p.frames, left, right = append(p.frames, frame), max(left, l), max(right, r)
	}
	for _, frame := range p.frames {
		frame.setMargins(left, right)
	}
}

// legendRows returns one mark of each name, in rows that fit the room. If there are too many
// rows, the last ends in an ellipsis.
func legendRows(panels []Panel, room float64, most int) (rows [][]Mark) {
	var seen []string
	used := room
	for _, panel := range panels {
		for _, m := range panel.Marks {
			if m.Name == "" || slices.Contains(seen, m.Name) {
				continue
			}
			seen, m.Name = append(seen, m.Name), plainText.fit(m.Name, min(220, room-2*keyWidth))
			if used+m.legendWidth() > room {
				if len(rows) == most {
					rows[most-1][len(rows[most-1])-1] = Mark{shape: band, Name: "…"}
					return rows
				}
				rows, used = append(rows, nil), 0
			}
			rows[len(rows)-1], used = append(rows[len(rows)-1], m), used+m.legendWidth()+legendGap
		}
	}
	return rows
}

const legendGap = 14

func (m Mark) legendWidth() float64 { return keyWidth + 5 + plainText.width(m.Name) }

func (p *page) draw(c canvas) {
	y := float64(pageMargin - 5)
	for _, text := range p.title {
		y += titleLine
		c.text(point{pageMargin, y}, text, titleText)
	}
	y += 2
	for _, text := range p.notes {
		y += noteLine
		c.text(point{pageMargin, y}, text, plainText)
	}
	for _, row := range p.legend {
		y += legendLine
		x := float64(pageMargin)
		for _, m := range row {
			m.drawKey(c, box{x, y - 9, x + keyWidth, y + 1})
			c.text(point{x + keyWidth + 5, y}, m.Name, plainText)
			x += m.legendWidth() + legendGap
		}
	}
	for _, frame := range p.frames {
		frame.draw(c)
	}
}
