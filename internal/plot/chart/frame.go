package chart

import (
	"math"
	"slices"
)

// frame is a panel in its place on the page.
type frame struct {
	Panel
	cell, area box // all its room, and the part within the axes
	x, y       ruler
	yTicks     []tick
	xLabelled  bool // false for the upper panels of a stack
	shading    shading
	scaleTicks []tick
	taken      []box // by captions and their points
}

// The room that a frame's parts take.
const (
	headingRoom = 20
	labelRoom   = 18
	tickRoom    = 18
	leastArea   = 24
)

func (p Panel) isTable() bool { return p.Heat != nil && p.X.Names != nil }

// spans returns the ranges of what the panel holds.
func (p Panel) spans() (x, y span) {
	x, y = emptySpan(), emptySpan()
	for _, m := range p.Marks {
		m.reach(p, &x, &y)
	}
	if p.Heat != nil {
		x.take(Linear, p.Heat.X...)
		y.take(Linear, p.Heat.Y...)
	}
	return x, y
}

// newFrame settles all that is vertical. The sides wait until every frame's labels are measured.
func newFrame(p Panel, cell box, x, y span, xLabelled bool) *frame {
	f := &frame{Panel: p, cell: cell, area: cell, xLabelled: xLabelled}
	if f.area.top += 4; p.Title != "" {
		f.area.top += headingRoom - 4
	}
	if xLabelled {
		f.area.bottom -= tickRoom + labelRoom
	}
	f.area.bottom = max(f.area.bottom, f.area.top+leastArea)
	spare, count := 0.05, 1+int(f.area.height()/48)
	if p.Heat != nil {
		spare, f.shading = 0, p.Heat.shading()
	}
	if p.Heat != nil && !p.isTable() {
		f.scaleTicks = f.shading.ticks(count)
	}
	f.x, f.y = newRuler(p.X, x, spare/2), newRuler(p.Y, y, spare)
	f.y.from, f.y.to = f.area.bottom, f.area.top
	if p.Y.Names != nil { // names read downwards
		f.y.from, f.y.to, count = f.area.top, f.area.bottom, int(f.area.height()/14)
	}
	f.yTicks = f.y.ticks(count)
	for k, t := range f.yTicks {
		f.yTicks[k].label = tickText.fit(t.label, cell.width()/3)
	}
	return f
}

// margins returns the room that the frame needs on each side of its axes.
func (f *frame) margins() (left, right float64) {
	if left = widest(f.yTicks) + 6; f.Y.Label != "" {
		left += labelRoom
	}
	if f.scaleTicks != nil {
		right = scaleRoom + widest(f.scaleTicks)
	}
	return math.Ceil(left), math.Ceil(right)
}

func (f *frame) setMargins(left, right float64) {
	f.area.left = f.cell.left + left
	f.area.right = max(f.cell.right-right, f.area.left+leastArea)
	f.x.from, f.x.to = f.area.left, f.area.right
}

func widest(ticks []tick) (width float64) {
	for _, t := range ticks {
		width = max(width, tickText.width(t.label))
	}
	return width
}

// xTicks returns as many ticks as have room for their labels.
func (f *frame) xTicks() (ticks []tick) {
	if f.X.Names != nil {
		ticks = f.x.ticks(int(f.x.length() / 28))
		for k, t := range ticks {
			ticks[k].label = tickText.fit(t.label, f.x.length()/float64(len(ticks))-4)
		}
		return ticks
	}
	for count := max(4, int(f.x.length()/75)); count >= 2; count-- {
		if ticks = f.x.ticks(count); len(ticks) < 2 || widest(ticks)+8 < f.x.pixel(ticks[1].value)-f.x.pixel(ticks[0].value) {
			return ticks
		}
	}
	return ticks[:1]
}

func (f *frame) draw(c canvas) {
	xTicks := f.xTicks()
	switch {
	case f.isTable():
		f.drawTable(c)
	case f.Heat != nil:
		f.drawHeat(c)
	default:
		f.drawGrid(c, xTicks)
	}
	for _, m := range f.Marks {
		if m.shape == caption {
			x, y := f.x.pixel(m.x[0]), f.y.pixel(m.y[0])
			f.taken = append(f.taken, box{x - 3, y - 3, x + 3, y + 3})
		}
	}
	for _, m := range f.Marks {
		f.drawMark(c, m)
	}
	f.drawLabels(c, xTicks)
}

func (f *frame) drawGrid(c canvas, xTicks []tick) {
	a, grid := f.area, Style{Color: gridColor, Width: 1}
	crisp := func(v float64) float64 { return math.Floor(v) + 0.5 }
	for _, t := range xTicks {
		x := crisp(f.x.pixel(t.value))
		c.stroke([]point{{x, a.top}, {x, a.bottom}}, grid)
	}
	for _, t := range f.yTicks {
		y := crisp(f.y.pixel(t.value))
		c.stroke([]point{{a.left, y}, {a.right, y}}, grid)
	}
	c.stroke([]point{{a.left, crisp(a.bottom)}, {a.right, crisp(a.bottom)}}, Style{Color: axisColor, Width: 1})
	if !slices.ContainsFunc(f.Marks, func(m Mark) bool { return slices.ContainsFunc(m.y, f.Y.Scale.places) }) {
		c.text(a.centre(), "No values", plainText.at(middle))
	}
}

func (f *frame) drawLabels(c canvas, xTicks []tick) {
	a := f.area
	if f.Title != "" {
		c.text(point{a.left, f.cell.top + 12}, headingText.fit(f.Title, f.cell.right-a.left), headingText)
	}
	for _, t := range f.yTicks {
		c.text(point{a.left - 6, f.y.pixel(t.value) + 4}, t.label, tickText.at(end))
	}
	if f.Y.Label != "" {
		style := plainText.at(middle)
		style.upwards = true
		c.text(point{f.cell.left + 10, a.centre().y}, style.fit(f.Y.Label, a.height()+tickRoom), style)
	}
	if !f.xLabelled {
		return
	}
	for _, t := range xTicks {
		half := tickText.width(t.label) / 2
		x := max(f.cell.left+half, min(f.x.pixel(t.value), f.cell.right+pageMargin-2-half))
		c.text(point{x, a.bottom + 15}, t.label, tickText.at(middle))
	}
	c.text(point{a.centre().x, a.bottom + tickRoom + 14}, plainText.fit(f.X.Label, a.width()+tickRoom), plainText.at(middle))
}
