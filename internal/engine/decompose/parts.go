// Package decompose splits a series into trend, season and remainder.
package decompose

import (
	"context"
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// chunk is how many values of a long series are one task.
const chunk = 1 << 14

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
func (p *Parts) strengths(ctx context.Context, size float64) (seasonal, trend float64, err error) {
	first := slices.IndexFunc(p.Remainder, func(r float64) bool { return !math.IsNaN(r) })
	if first < 0 {
		return 0, 0, nil
	}
	chunks := make([]spreads, (len(p.Remainder)+chunk-1)/chunk)
	err = parallel.Ranges(ctx, len(p.Remainder), chunk, func(lo, hi int) { chunks[lo/chunk] = p.spreads(first, lo, hi) })
	var all spreads
	for _, c := range chunks {
		all = spreads{all.count + c.count, all.alone.plus(c.alone), all.withSeason.plus(c.withSeason), all.withTrend.plus(c.withTrend)}
	}
	strength := func(sum spread) float64 {
		if math.Sqrt(sum.variance(all.count)) > stats.Rounding*size {
			return max(0, min(1, 1-all.alone.variance(all.count)/sum.variance(all.count)))
		}
		return 0
	}
	return strength(all.withSeason), strength(all.withTrend), err
}

// spreads are those of the remainder, alone and with each other part.
type spreads struct {
	count                        float64
	alone, withSeason, withTrend spread
}

// spreads sums times lo to hi − 1, as distances from the time first.
func (p *Parts) spreads(first, lo, hi int) spreads {
	var alone, withSeason, withTrend spread
	n, r0, s0, t0 := 0, p.Remainder[first], p.Seasonal[first], p.Trend[first]
	seasonal, trend := p.Seasonal[lo:hi], p.Trend[lo:hi]
	for t, r := range p.Remainder[lo:hi] {
		if r -= r0; !math.IsNaN(r) {
			n, alone, withSeason, withTrend = n+1, alone.with(r), withSeason.with(seasonal[t]-s0+r), withTrend.with(trend[t]-t0+r)
		}
	}
	return spreads{float64(n), alone, withSeason, withTrend}
}

// spread sums values and their squares. The values are distances from one of them, so little cancels.
type spread struct{ sum, squares float64 }

func (s spread) with(v float64) spread { return spread{s.sum + v, s.squares + v*v} }

func (s spread) plus(t spread) spread { return spread{s.sum + t.sum, s.squares + t.squares} }

func (s spread) variance(n float64) float64 { return (s.squares - s.sum*s.sum/n) / n }
