package pace

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine/basis"
	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/fault"
)

var errNoVariation = fault.Input("x", "has no variation: its curves are identical, so there are no components to find")

// sample is a working copy of the curves, in an order that depends on their numbers alone.
// Times are measured from the start of the grid, and values from their mean.
type sample struct {
	dataset.Points
	grid     []float64
	points   []float64 // the grid, measured from its start
	distinct []float64 // the times, each once
	level    float64   // the mean of the values
}

func (s *sample) span() float64 { return s.points[len(s.points)-1] }

func newSample(x *dataset.Dataset, grid basis.Grid) (*sample, error) {
	if x.Rows() < 2 {
		return nil, fault.Input("x", "has 1 curve, and one curve has no variation: give at least 2")
	}
	if len(x.Points.T) == x.Rows() {
		return nil, fault.Input("x", "has no curve with two points, and a covariance needs pairs of observations of one curve")
	}
	s := &sample{Points: canonical(x.Points)}
	s.distinct = slices.Clone(s.T)
	slices.Sort(s.distinct)
	s.distinct = slices.Compact(s.distinct)
	if err := s.setGrid(grid, x.Grid); err != nil {
		return nil, err
	}
	if stats.Constant(s.Y, stats.MaxAbs(s.Y)) || s.repeatsOneCurve() {
		return nil, errNoVariation
	}
	s.points, s.level = slices.Clone(s.grid), stats.Mean(s.Y)
	for _, times := range [][]float64{s.T, s.distinct, s.points} {
		floats.AddConst(-s.grid[0], times)
	}
	floats.AddConst(-s.level, s.Y)
	return s, nil
}

func (s *sample) setGrid(grid basis.Grid, own []float64) (err error) {
	first, last := s.distinct[0], s.distinct[len(s.distinct)-1]
	if first == last {
		return fault.Input("x", "has every observation at the time %v: a curve needs two times or more", first)
	}
	lo, hi := first, last
	if own != nil {
		lo, hi = own[0], own[len(own)-1]
	}
	if len(own) > mostGridPoints && !grid.Given() {
		grid.Count = new(longGridPoints)
	}
	if s.grid, err = basis.Points(grid, lo, hi, own); err != nil {
		return err
	}
	switch lo, hi = s.grid[0], s.grid[len(s.grid)-1]; {
	case len(s.grid) > mostGridPoints:
		return fault.Param("grid", "has %d points, but the method pace takes %d at most", len(s.grid), mostGridPoints)
	case lo > first || hi < last:
		return fault.Param("grid", "runs from %v to %v, but must span the range of the times, %v to %v", lo, hi, first, last)
	case hi-lo < 1e-30 || hi-lo > 1e30:
		return fault.Input("x", "has times that span %g, whose powers would overflow: give them in other units", hi-lo)
	}
	return nil
}

// repeatsOneCurve reports whether times recur, and always with the same value. Smoothing would
// otherwise take its own bias for variation.
func (s *sample) repeatsOneCurve() bool {
	if 2*len(s.distinct) > len(s.T) {
		return false
	}
	values := array.Missing(len(s.distinct))
	for j, t := range s.T {
		i, _ := slices.BinarySearch(s.distinct, t)
		if values[i] < s.Y[j] || values[i] > s.Y[j] {
			return false
		}
		values[i] = s.Y[j]
	}
	return true
}

// canonical returns a copy with the curves sorted by their times and then their values, and the
// values at tied times sorted too.
func canonical(p dataset.Points) dataset.Points {
	order, copied := make([]int, len(p.Ends)), false
	for i := range order {
		order[i] = i
		t, y := p.Curve(i)
		for lo, hi := 0, 1; lo < len(t); hi++ {
			if hi < len(t) && t[hi] == t[lo] {
				continue
			}
			if !copied && !slices.IsSorted(y[lo:hi]) {
				p.Y, copied = slices.Clone(p.Y), true
				_, y = p.Curve(i)
			}
			if copied {
				slices.Sort(y[lo:hi])
			}
			lo = hi
		}
	}
	slices.SortFunc(order, func(a, b int) int {
		ta, ya := p.Curve(a)
		tb, yb := p.Curve(b)
		return cmp.Or(slices.Compare(ta, tb), slices.Compare(ya, yb))
	})
	sorted := dataset.Points{T: make([]float64, 0, len(p.T)), Y: make([]float64, 0, len(p.T)), Ends: make([]int, 0, len(order))}
	for _, i := range order {
		sorted.Append(p.Curve(i))
	}
	return sorted
}

// place is a time between two points of a grid: the left one, and the share of the way to the next.
type place struct {
	left  int
	share float64
}

func locate(grid []float64, t float64) place {
	right, _ := slices.BinarySearch(grid[1:len(grid)-1], t)
	return place{right, (t - grid[right]) / (grid[right+1] - grid[right])}
}

// in interpolates linearly in values on the grid.
func (p place) in(values []float64) float64 {
	return values[p.left] + p.share*(values[p.left+1]-values[p.left])
}
