package chart

import (
	"image"
	"image/color"
	"math"
	"sort"
	"strconv"

	"github.com/loeve-fda/loeve/internal/array"
)

// Heat shows a function of two variables in colour, beside a scale that diverges about zero if
// the values have both signs. On axes of names it is a table of counts instead.
type Heat struct {
	X, Y    []float64    // increasing
	Values  array.Matrix // one row for each of Y
	Include []float64    // values that the scale must reach, as when panels share it
}

// scaleRoom is the width of a colour scale without its labels.
const scaleRoom = 22

// shading maps values to colours: its ruler's pixels are shares of the ramp.
type shading struct {
	ruler
	ramp ramp
}

func (h *Heat) shading() shading {
	s, colors := emptySpan(), sequential
	s.take(Linear, h.Values.Data...)
	s.take(Linear, h.Include...)
	// A slight overshoot of zero is not worth half of the colours.
	if size := max(-s.lo, s.hi); min(-s.lo, s.hi) > size/50 {
		s, colors = span{-size, size}, diverging
	}
	r := newRuler(Axis{}, s, 0)
	r.to = 1
	return shading{r, colors}
}

// paint returns an image of the values that value gives for each pixel, with NaN in grey.
func (s shading) paint(width, height int, value func(column, row int) float64) image.Image {
	const levels = 129
	palette := make(color.Palette, levels, levels+1)
	for k := range palette {
		palette[k] = s.ramp.at(float64(k) / (levels - 1))
	}
	picture := image.NewPaletted(image.Rect(0, 0, width, height), append(palette, axisColor))
	for row := range height {
		for column := range width {
			index := uint8(levels)
			if share := s.pixel(value(column, row)); !math.IsNaN(share) {
				index = uint8(max(0, min(1, share))*(levels-1) + 0.5)
			}
			picture.SetColorIndex(column, height-1-row, index)
		}
	}
	return picture
}

// between is a place on a grid: a share of the way from one point to the next.
type between struct {
	from, to int
	share    float64
}

// locate places on a grid the centres of count equal steps along a ruler.
func locate(grid []float64, r ruler, count int) []between {
	places := make([]between, count)
	for k := range places {
		v := r.lo + (float64(k)+0.5)/float64(count)*(r.hi-r.lo)
		to := min(sort.SearchFloat64s(grid, v), len(grid)-1)
		if places[k].to = to; to > 0 {
			places[k] = between{to - 1, to, min(1, (v-grid[to-1])/(grid[to]-grid[to-1]))}
		}
	}
	return places
}

// mix interpolates, and beside a missing value takes the nearer of the two.
func (b between) mix(from, to float64) float64 {
	switch v := from + b.share*(to-from); {
	case !math.IsNaN(v):
		return v
	case b.share < 0.5:
		return from
	}
	return to
}

func (f *frame) drawHeat(c canvas) {
	const finest = 360 // pixels a side, which keeps an SVG small
	h := f.Heat
	columns, rows := locate(h.X, f.x, min(finest, int(f.area.width()))), locate(h.Y, f.y, min(finest, int(f.area.height())))
	c.image(f.area, f.shading.paint(len(columns), len(rows), func(column, row int) float64 {
		x, y := columns[column], rows[row]
		below, above := h.Values.Row(y.from), h.Values.Row(y.to)
		return y.mix(x.mix(below[x.from], below[x.to]), x.mix(above[x.from], above[x.to]))
	}))

	const steps = 128
	s, bar := f.shading, box{f.area.right + 8, f.area.top, f.area.right + scaleRoom - 4, f.area.bottom}
	c.image(bar, s.paint(1, steps, func(_, row int) float64 { return s.lo + float64(row)/(steps-1)*(s.hi-s.lo) }))
	for _, t := range f.scaleTicks {
		c.text(point{bar.right + 4, bar.bottom - s.pixel(t.value)*bar.height() + 4}, t.label, tickText)
	}
}

// drawTable shades each cell by its share of its row, and writes the counts that have room.
func (f *frame) drawTable(c canvas) {
	counts := f.Heat.Values
	for i := range counts.Rows {
		total := 0.0
		for _, count := range counts.Row(i) {
			total += count
		}
		for j, count := range counts.Row(i) {
			x, y, share := float64(j), float64(i), count/max(total, 1)
			cell := box{f.x.pixel(x - 0.5), f.y.pixel(y - 0.5), f.x.pixel(x + 0.5), f.y.pixel(y + 0.5)}
			roomy := cell.height() >= 12 && cell.width() >= 24
			if count > 0 || roomy {
				c.fill(cell.corners(), blues.at(share))
			}
			if style := (lettering{size: 12, color: Ink, anchor: middle}); roomy {
				if share > 0.6 {
					style.color = white
				}
				c.text(point{cell.centre().x, cell.centre().y + 4}, strconv.Itoa(int(count)), style)
			}
		}
	}
}
