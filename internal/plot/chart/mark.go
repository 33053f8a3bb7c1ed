package chart

import (
	"image/color"
	"math"
	"slices"
)

// Style is how a mark looks.
type Style struct {
	Name   string // its entry in the legend, if any
	Color  color.NRGBA
	Width  float64 // of a line; the radius of a dot
	Dashed bool
}

const dash, dashGap = 5, 4

// Named returns the style with an entry in the legend.
func (s Style) Named(name string) Style {
	s.Name = name
	return s
}

// Mark is something drawn in a panel.
type Mark struct {
	Style
	shape       shape
	x, y, upper []float64
	text        string
}

type shape int

const (
	line shape = iota
	band
	dots
	bars
	level
	moment
	caption
)

// Line joins points in order. However many they are, it keeps the extremes of each pixel's width.
func Line(x, y []float64, style Style) Mark { return Mark{Style: style, shape: line, x: x, y: y} }

// Band shades between two lines.
func Band(x, lower, upper []float64, style Style) Mark {
	return Mark{Style: style, shape: band, x: x, y: lower, upper: upper}
}

// Dots marks every one of the points.
func Dots(x, y []float64, style Style) Mark { return Mark{Style: style, shape: dots, x: x, y: y} }

// Bars rise from zero, at increasing x. Width is the most that one may have.
func Bars(x, y []float64, style Style) Mark { return Mark{Style: style, shape: bars, x: x, y: y} }

// Level is a horizontal line across the panel.
func Level(y float64, style Style) Mark { return Mark{Style: style, shape: level, y: []float64{y}} }

// Moment is a vertical line across the panel.
func Moment(x float64, style Style) Mark { return Mark{Style: style, shape: moment, x: []float64{x}} }

// Caption writes beside a point, unless other captions or their points leave no room.
func Caption(x, y float64, text string) Mark {
	return Mark{shape: caption, x: []float64{x}, y: []float64{y}, text: text}
}

// reach widens the spans to hold the mark.
func (m Mark) reach(p Panel, x, y *span) {
	x.take(p.X.Scale, m.x...)
	y.take(p.Y.Scale, m.y...)
	y.take(p.Y.Scale, m.upper...)
	if m.shape == bars && len(m.x) > 0 {
		half := m.spacing() / 2
		x.take(p.X.Scale, m.x[0]-half, m.x[len(m.x)-1]+half)
		y.take(p.Y.Scale, 0)
	}
}

// spacing returns the least step between bars.
func (m Mark) spacing() float64 {
	if len(m.x) < 2 {
		return 1
	}
	least := math.Inf(1)
	for i := 1; i < len(m.x); i++ {
		if step := math.Abs(m.x[i] - m.x[i-1]); step < least {
			least = step
		}
	}
	return least
}

func (f *frame) drawMark(c canvas, m Mark) {
	switch m.shape {
	case line:
		f.drawLine(c, m)
	case band:
		tops := f.trace(m.x, m.upper, m.y, highest)
		for k, bottom := range f.trace(m.x, m.y, m.upper, lowest) {
			drawBand(c, tops[k], bottom, m.Color)
		}
	case dots:
		c.dots(f.points(m), m.Width, m.Color)
	case bars:
		f.drawBars(c, m)
	case level:
		if y := f.y.pixel(m.y[0]); !math.IsNaN(y) {
			c.stroke([]point{{f.area.left, y}, {f.area.right, y}}, m.Style)
		}
	case moment:
		if x := f.x.pixel(m.x[0]); !math.IsNaN(x) {
			c.stroke([]point{{x, f.area.top}, {x, f.area.bottom}}, m.Style)
		}
	case caption:
		for _, at := range f.points(m) {
			f.drawCaption(c, at, m.text)
		}
	}
}

func (f *frame) points(m Mark) (points []point) {
	for i := range min(len(m.x), len(m.y)) {
		if p := (point{f.x.pixel(m.x[i]), f.y.pixel(m.y[i])}); !math.IsNaN(p.x + p.y) {
			points = append(points, p)
		}
	}
	return points
}

func (f *frame) drawLine(c canvas, m Mark) {
	var alone []point
	for _, run := range f.trace(m.x, m.y, m.y, highest|lowest) {
		if len(run) == 1 {
			alone = append(alone, run[0])
		} else {
			c.stroke(run, m.Style)
		}
	}
	if alone != nil {
		c.dots(alone, m.Width+0.75, m.Color)
	}
}

func drawBand(c canvas, top, bottom []point, paint color.NRGBA) {
	if len(top) == 1 {
		c.fill(box{top[0].x - 3, top[0].y, top[0].x + 3, bottom[0].y}.corners(), paint)
		return
	}
	slices.Reverse(bottom)
	c.fill(append(top, bottom...), paint)
}

func (f *frame) drawBars(c canvas, m Mark) {
	half := max(1, min(m.Width, 0.7*m.spacing()/(f.x.hi-f.x.lo)*f.x.length())) / 2
	base := f.area.bottom
	if f.Y.Scale != Log {
		base = f.y.pixel(0)
	}
	for _, p := range slices.Concat(f.trace(m.x, m.y, m.y, highest|lowest)...) {
		c.fill(box{p.x - half, p.y, p.x + half, base}.corners(), m.Color)
	}
}

// drawCaption takes the first corner of its point that is within the panel and free.
func (f *frame) drawCaption(c canvas, at point, text string) {
	text = tickText.fit(text, min(140, f.area.width()/2))
	width := tickText.width(text)
	for _, corner := range []point{{5, -14}, {5, 2}, {-5 - width, -14}, {-5 - width, 2}} {
		place := box{at.x + corner.x, at.y + corner.y, at.x + corner.x + width, at.y + corner.y + 12}
		within := place.left >= f.area.left && place.right <= f.area.right && place.top >= f.area.top-4 && place.bottom <= f.area.bottom
		if within && !slices.ContainsFunc(f.taken, place.overlaps) {
			f.taken = append(f.taken, place)
			c.text(point{place.left, place.bottom - 2}, text, lettering{size: tickText.size, color: Ink})
			return
		}
	}
}

// drawKey draws the mark's sample in the legend.
func (m Mark) drawKey(c canvas, area box) {
	centre, solid := area.centre(), m.Style
	solid.Color.A = max(solid.Color.A, 200)
	switch m.shape {
	case band, bars:
		c.fill(area.corners(), m.Color)
	case dots:
		c.dots([]point{centre}, 3.5, solid.Color)
	default:
		solid.Width = max(solid.Width, 1.5)
		c.stroke([]point{{area.left, centre.y}, {area.right, centre.y}}, solid)
	}
}
