package register

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/search"
	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// shifter aligns curves by the least-squares shift (Ramsay and Silverman 2005, chapter 7).
type shifter struct {
	domain
	weights  []float64
	nodes    []float64 // an even lattice, on which every shift by whole cells is tried
	farthest float64
}

func newShifter(d domain, farthest float64) shifter {
	return shifter{d, linalg.Trapezoid(d.times), d.lattice(min(max(len(d.times)-1, 64), 4096)), farthest}
}

// shifted stores x(t + shift) in out.
func (c *curve) shifted(out []float64, shift float64) []float64 {
	for j, t := range c.times {
		out[j] = c.at(t + shift)
	}
	return out
}

// matchAll returns each curve's best shift, and the sum of the squared distances that remain.
func (s shifter) matchAll(ctx context.Context, x array.Matrix, target []float64) (shifts []float64, misfit float64, err error) {
	shifts, misfits, step := make([]float64, x.Rows), make([]float64, x.Rows), engine.Steps(ctx, x.Rows)
	level := stats.Mean(target)
	even := s.curve(target).sample(make([]float64, len(s.nodes)), s.nodes)
	floats.AddConst(-level, even)
	err = parallel.For(ctx, x.Rows, func(i int) error {
		c := s.curve(x.Row(i))
		best, err := s.refine(ctx, c, target, s.scan(c, even, level))
		shifts[i], misfits[i] = best.X, best.Value
		step()
		return err
	})
	return shifts, floats.Sum(misfits), err
}

// scan returns the best shift by whole cells, the smallest in a tie. The target is given on the
// lattice, less its level.
func (s shifter) scan(c *curve, target []float64, level float64) float64 {
	width, last := s.nodes[1], len(target)-1
	reach := int(s.farthest/width + 1e-9)
	values, squares := make([]float64, len(target)+2*reach), make([]float64, len(target)+2*reach+1)
	for k := range values {
		values[k] = c.at(float64(k-reach)*width) - level
		squares[k+1] = squares[k] + values[k]*values[k]
	}
	misfit := func(cells int) float64 {
		from := reach + cells
		window := values[from:][:len(target)]
		head, tail := window[0]-target[0], window[last]-target[last]
		return squares[from+len(target)] - squares[from] - 2*linalg.Dot(window, target) - (head*head+tail*tail)/2
	}
	best, least := 0, misfit(0)
	rounding := stats.Rounding * (squares[len(values)] + linalg.Dot(target, target))
	for k := 1; k <= reach; k++ {
		for _, cells := range [2]int{k, -k} {
			if m := misfit(cells); m < least-rounding {
				best, least = cells, m
			}
		}
	}
	return float64(best) * width
}

// refine minimises the distance on the data's own grid, within a cell of a first shift.
func (s shifter) refine(ctx context.Context, c *curve, target []float64, first float64) (search.Minimum, error) {
	width := s.nodes[1]
	distance := func(cells float64) (sum float64) {
		for j, t := range s.times {
			gap := c.at(t+first+cells*width) - target[j]
			sum += s.weights[j] * gap * gap
		}
		return sum
	}
	lo, hi := max(-1, (-s.farthest-first)/width), min(1, (s.farthest-first)/width)
	best, err := search.Brent(ctx, func(cells float64) (float64, error) { return distance(cells), nil }, lo, hi, 1e-4)
	if unrefined := distance(0); unrefined <= best.Value {
		best = search.Minimum{Value: unrefined}
	}
	best.X = first + best.X*width
	return best, err
}

func (s shifter) toTemplate(ctx context.Context, x array.Matrix, template []float64) (alignment, error) {
	shifts, _, err := s.matchAll(ctx, x, template)
	return alignment{shifts: shifts, warps: s.warps(shifts), iterations: 1, converged: true}, err
}

// together alternates between the shifts, which it centres, and the mean of the shifted curves.
func (s shifter) together(ctx context.Context, x array.Matrix) (a alignment, err error) {
	if a.shifts, err = s.firstShifts(round(ctx, 0), x); err != nil {
		return a, err
	}
	before := math.Inf(1)
	for a.iterations = 1; !a.converged && a.iterations < mostIterations; a.iterations++ {
		target, err := s.mean(ctx, x, a.shifts)
		if err != nil {
			return a, err
		}
		shifts, misfit, err := s.matchAll(round(ctx, a.iterations), x, target)
		if err != nil {
			return a, err
		}
		floats.AddConst(-stats.Mean(shifts), shifts)
		// Shifts at their limit are pushed to and fro by the centring, so a fit that no longer improves has converged too.
		still := floats.Distance(shifts, a.shifts, 2) <= 1e-3*s.nodes[1]*math.Sqrt(float64(x.Rows))
		a.shifts, a.converged, before = shifts, still || before-misfit <= 1e-5*misfit, misfit
	}
	a.warps = s.warps(a.shifts)
	return a, nil
}

// firstShifts aligns to the mean curve or to the curve nearest it, whichever fits better: wide
// shifts blur the mean, and a single curve may be noisy.
func (s shifter) firstShifts(ctx context.Context, x array.Matrix) ([]float64, error) {
	mean, err := s.mean(ctx, x, make([]float64, x.Rows))
	if err != nil {
		return nil, err
	}
	nearest, err := nearestMean(ctx, x.Rows, x.Row)
	if err != nil {
		return nil, err
	}
	shifts, misfit, err := s.matchAll(engine.Quiet(ctx), x, mean)
	if err != nil {
		return nil, err
	}
	others, otherMisfit, err := s.matchAll(ctx, x, nearest)
	if otherMisfit < misfit {
		shifts = others
	}
	floats.AddConst(-stats.Mean(shifts), shifts)
	return shifts, err
}

func (s shifter) mean(ctx context.Context, x array.Matrix, shifts []float64) ([]float64, error) {
	return meanOf(ctx, x.Rows, x.Cols, func(i int, sum []float64) {
		floats.Add(sum, s.curve(x.Row(i)).shifted(make([]float64, x.Cols), shifts[i]))
	})
}

func (s shifter) warps(shifts []float64) array.Matrix {
	warps := array.New(len(shifts), len(s.times))
	for i, shift := range shifts {
		copy(warps.Row(i), s.times)
		floats.AddConst(shift, warps.Row(i))
	}
	return warps
}
