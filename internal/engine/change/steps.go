package change

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/engine/acf"
	"github.com/loeve-fda/loeve/internal/engine/stats"
)

// staircase is a series with a level for each stretch between its bounds.
type staircase struct {
	x, sums []float64 // sums[t] is that of the values before t
	bounds  []int     // from 0 to the length
	least   int       // the length of the shortest stretch allowed
}

// findSteps returns levels that explain a centred series far better than dependence does, or nil.
// It starts from many short stretches, and joins those whose levels differ by little beside the long-run variance
// of what is left. Schwarz's criterion then sets the outcome against an autoregression without steps
// (after Cho and Fryzlewicz 2024, Journal of Time Series Analysis 45, 479-494).
func findSteps(ctx context.Context, x []float64, minSize int) *staircase {
	s := &staircase{x: x, sums: make([]float64, len(x)+1), least: minSize}
	floats.CumSum(s.sums[1:], x)
	for t, length := 0, max(minSize, 5); t+length <= len(x); t += length {
		s.bounds = append(s.bounds, t)
	}
	s.bounds = append(s.bounds, len(x))
	n := float64(len(x))
	penalty := 3 * math.Log(n) // a step has a size, and a place that counts twice
	const margin = 3           // in steps: without it, a few large shocks to a persistent series pass for steps
	var left noise
	for count := 0; count != len(s.bounds) && len(s.bounds) > 3 && ctx.Err() == nil; {
		count = len(s.bounds)
		s.place()
		left = noiseOf(s.residuals())
		for s.join(penalty*left.longRun) && ctx.Err() == nil {
			s.place()
		}
	}
	if steps := len(s.bounds) - 2; steps < 2 || !(noiseOf(x).criterion-left.criterion > float64(steps+margin)*penalty) {
		return nil
	}
	return s
}

// gain returns the fall in the sum of squares from a step at t in the stretch from lo to hi.
func (s *staircase) gain(lo, t, hi int) float64 {
	before, after := float64(t-lo), float64(hi-t)
	step := (s.sums[hi]-s.sums[t])/after - (s.sums[t]-s.sums[lo])/before
	return step * step * before * after / (before + after)
}

// place moves each step to where it gains most between its neighbours.
func (s *staircase) place() {
	for i := 1; i < len(s.bounds)-1; i++ {
		lo, hi, most := s.bounds[i-1], s.bounds[i+1], 0.0
		for t := lo + 1; t < hi; t++ {
			if gain := s.gain(lo, t, hi); gain > most {
				s.bounds[i], most = t, gain
			}
		}
	}
}

// join removes steps that gain no more than enough or bound too short a stretch, but of two such neighbours only the
// weaker. It reports whether there were any.
func (s *staircase) join(enough float64) bool {
	weak := slices.Repeat([]float64{math.Inf(1)}, len(s.bounds))
	for i := 1; i < len(s.bounds)-1; i++ {
		lo, t, hi := s.bounds[i-1], s.bounds[i], s.bounds[i+1]
		if gain := s.gain(lo, t, hi); gain <= enough || min(t-lo, hi-t) < s.least {
			weak[i] = gain
		}
	}
	kept, joined := s.bounds[:0], false
	for i, t := range s.bounds {
		if joined = !joined && !math.IsInf(weak[i], 1) && weak[i] <= min(weak[i-1], weak[i+1]); !joined {
			kept = append(kept, t)
		}
	}
	s.bounds = kept
	return len(kept) < len(weak)
}

func (s *staircase) residuals() []float64 {
	residuals := slices.Clone(s.x)
	for i, hi := range s.bounds[1:] {
		stretch := residuals[s.bounds[i]:hi]
		floats.AddConst(-stats.Mean(stretch), stretch)
	}
	return residuals
}

// noise describes a centred series by the autoregression with the least Schwarz criterion.
type noise struct{ criterion, longRun float64 }

// noiseOf takes a series whose variance was 1 before any steps were removed.
func noiseOf(x []float64) noise {
	const mostLags, rounding = 20, 1e-20
	n := float64(len(x))
	variance, persistence := floats.Dot(x, x)/n+rounding, 1.0
	best := noise{n * math.Log(variance), variance}
	for k, partial := range acf.Burg(x, min(mostLags, len(x)/10)) {
		variance, persistence = variance*(1-partial*partial), persistence*(1-partial)
		if criterion := n*math.Log(variance+rounding) + float64(k+1)*math.Log(n); criterion < best.criterion {
			best = noise{criterion, variance/(persistence*persistence) + rounding}
		}
	}
	return best
}
