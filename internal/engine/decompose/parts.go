// Package decompose splits a series into trend, season and remainder.
package decompose

import (
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/engine/stats"
)

// Parts add up to a series.
type Parts struct {
	Trend     []float64 `json:"trend"`
	Seasonal  []float64 `json:"seasonal"`
	Remainder []float64 `json:"remainder"`
	Weights   []float64 `json:"weights,omitzero"` // of STL, where they are not all 1
}

func newParts(x, trend, seasonal, weights []float64) Parts {
	remainder := make([]float64, len(x))
	for t, v := range x {
		remainder[t] = v - trend[t] - seasonal[t]
	}
	return Parts{trend, seasonal, remainder, weights}
}

// strengths returns max(0, 1 − var(remainder) / var(remainder + part)) for the season and the trend,
// over the times that have a remainder (Wang, Smith and Hyndman 2006). A strength is 0 if that sum
// varies only by the rounding of data of the given size.
func (p Parts) strengths(size float64) (seasonal, trend float64) {
	first := slices.IndexFunc(p.Remainder, func(r float64) bool { return !math.IsNaN(r) })
	if first < 0 {
		return 0, 0
	}
	var alone, withSeason, withTrend spread
	n, r0, s0, t0 := 0.0, p.Remainder[first], p.Seasonal[first], p.Trend[first]
	for t, r := range p.Remainder {
		if r -= r0; !math.IsNaN(r) {
			n, alone, withSeason, withTrend = n+1, alone.with(r), withSeason.with(p.Seasonal[t]-s0+r), withTrend.with(p.Trend[t]-t0+r)
		}
	}
	strength := func(sum spread) float64 {
		if math.Sqrt(sum.variance(n)) > stats.Rounding*size {
			return max(0, min(1, 1-alone.variance(n)/sum.variance(n)))
		}
		return 0
	}
	return strength(withSeason), strength(withTrend)
}

// spread sums values and their squares. The values are distances from one of them, so little cancels.
type spread struct{ sum, squares float64 }

func (s spread) with(v float64) spread { return spread{s.sum + v, s.squares + v*v} }

func (s spread) variance(n float64) float64 { return (s.squares - s.sum*s.sum/n) / n }
