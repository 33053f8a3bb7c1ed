package register

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/engine/curveset"
)

// domain is a grid that starts at 0, so that a distant origin costs no digits.
type domain struct {
	times  []float64
	length float64
	period float64 // 0 if the curves do not repeat
}

func newDomain(grid []float64, period float64) domain {
	times := slices.Clone(grid)
	floats.AddConst(-grid[0], times)
	return domain{times, times[len(times)-1], period}
}

// lattice returns the ends of the given number of equal cells.
func (d domain) lattice(cells int) []float64 {
	return floats.Span(make([]float64, cells+1), 0, d.length)
}

// A curve interpolates values by cubic Hermite pieces, cut off at the range of the values so that,
// for instance, positive data stay positive. It is quickest at ascending times.
type curve struct {
	domain
	values, slopes  []float64
	least, greatest float64
	cell            int // where the last time fell
}

func (d domain) curve(values []float64) *curve {
	slopes := slices.Clone(values)
	curveset.Differentiate(d.times, slopes)
	return &curve{domain: d, values: values, slopes: slopes, least: floats.Min(values), greatest: floats.Max(values)}
}

func (c *curve) at(t float64) float64 {
	last := len(c.times) - 1
	if c.period > 0 && (t < 0 || t > c.length) {
		if t -= c.period * math.Floor(t/c.period); t > c.length && c.period > c.length {
			return c.values[last] + (c.values[0]-c.values[last])*(t-c.length)/(c.period-c.length)
		}
	}
	if t <= 0 {
		return c.values[0]
	}
	if t >= c.length {
		return c.values[last]
	}
	j := c.cell
	if t < c.times[j] {
		j = 0
	}
	for t >= c.times[j+1] {
		j++
	}
	c.cell = j
	width, rise := c.times[j+1]-c.times[j], c.values[j+1]-c.values[j]
	u := (t - c.times[j]) / width
	v := c.values[j] + u*(rise+(1-u)*((1-u)*(c.slopes[j]*width-rise)-u*(c.slopes[j+1]*width-rise)))
	if v < c.least {
		return c.least
	}
	if v > c.greatest {
		return c.greatest
	}
	return v
}

// sample stores the curve's values at the given times in out, which may be times itself.
func (c *curve) sample(out, times []float64) []float64 {
	for j, t := range times {
		out[j] = c.at(t)
	}
	return out
}

// polyline stores in out the broken line through the points (xs, ys) at the ascending times.
// With xs and ys exchanged it evaluates the inverse of a warp.
func polyline(out, xs, ys, times []float64) []float64 {
	k := 0
	for j, t := range times {
		for k < len(xs)-2 && t >= xs[k+1] {
			k++
		}
		if out[j] = ys[k+1]; t < xs[k+1] {
			out[j] = ys[k] + (ys[k+1]-ys[k])*(t-xs[k])/(xs[k+1]-xs[k])
		}
	}
	return out
}
