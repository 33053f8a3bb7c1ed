// Package chart lays out and draws figures: panels of lines, bands, dots, bars and heat maps.
// It knows nothing of analyses. Lengths are CSS pixels, and NaN is a gap.
//
// It builds on gonum/plot's fonts and raster canvas but not on its root package, which parses
// twelve fonts at start-up and links the PDF, EPS and TeX back ends.
package chart

import (
	"image"
	"image/color"
	"io"
)

// Figure is one picture. Its legend lists the marks that have a name.
type Figure struct {
	Title   string
	Notes   []string // short remarks under the title
	Panels  []Panel
	Stacked bool // one panel above another on one horizontal axis, instead of in a grid
}

// Panel is one pair of axes, whose ranges hold all its marks.
type Panel struct {
	Title string
	X, Y  Axis
	Marks []Mark
	Heat  *Heat
}

// Axis says how numbers are placed and written.
type Axis struct {
	Label   string
	Scale   Scale
	Names   []string  // if given, the categories at 0, 1, ...
	Include []float64 // values to keep in range even if no mark reaches them
}

// Scale is a kind of axis.
type Scale int

// The kinds of axis.
const (
	Linear Scale = iota
	Whole        // ticks at whole numbers only
	Log          // values that are not positive are gaps
	Dates        // seconds since 1970, written as in UTC
)

// Write draws the figure as "svg" or "png". A height of 0 suits the figure.
func (f Figure) Write(w io.Writer, format string, width, height int) error {
	page := layOut(f, float64(width), float64(height))
	var c canvas
	if format == "png" {
		c = newRaster(page.width, page.height)
	} else {
		c = newSVG(page.width, page.height, f.Title)
	}
	page.draw(c)
	return c.finish(w)
}

// canvas is what a format must do. The origin is the top left corner.
type canvas interface {
	stroke(line []point, style Style)
	fill(polygon []point, paint color.NRGBA)
	dots(centres []point, radius float64, paint color.NRGBA)
	text(at point, text string, style lettering)
	image(area box, picture image.Image)
	finish(w io.Writer) error
}

type point struct{ x, y float64 }

type box struct{ left, top, right, bottom float64 }

func (b box) width() float64  { return b.right - b.left }
func (b box) height() float64 { return b.bottom - b.top }
func (b box) centre() point   { return point{(b.left + b.right) / 2, (b.top + b.bottom) / 2} }

func (b box) corners() []point {
	return []point{{b.left, b.top}, {b.right, b.top}, {b.right, b.bottom}, {b.left, b.bottom}}
}

func (b box) overlaps(other box) bool {
	return b.left < other.right && other.left < b.right && b.top < other.bottom && other.top < b.bottom
}
