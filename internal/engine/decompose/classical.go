package decompose

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// classical takes the centred moving average as the trend, and each phase's mean of what is left as
// the season. If multiplicative, it divides instead of subtracting, and the parts multiply to x.
func classical(ctx context.Context, x []float64, period, window int, multiplicative bool) (Parts, error) {
	remove := floats.SubTo
	if multiplicative {
		remove = floats.DivTo
	}
	all := array.New(3, len(x))
	trend, seasonal, left := all.Row(0), all.Row(1), all.Row(2)
	stretch := period * (8 + max(chunk, 4*window)/period) // whole periods
	sums, err := parallel.Sum(ctx, len(x), stretch, 2*period, func(lo, hi int, sums []float64) {
		averageBetween(trend, x, window, lo, hi)
		addByPhase(sums[:period], sums[period:], remove(left[lo:hi], x[lo:hi], trend[lo:hi]))
	})
	if err != nil {
		return Parts{}, err
	}
	pattern, err := meansOf(sums[:period], sums[period:])
	if err != nil {
		return Parts{}, err
	}
	remove(pattern, pattern, repeat(sums[period:], []float64{stats.Mean(pattern)}))
	return Parts{Trend: trend, Seasonal: seasonal, Remainder: left}, parallel.Ranges(ctx, len(x), stretch, func(lo, hi int) {
		remove(left[lo:hi], left[lo:hi], repeat(seasonal[lo:hi], pattern))
	})
}

// phaseMeans returns the mean of the observed values at each position within the period.
func phaseMeans(x []float64, period int) ([]float64, error) {
	sums, counts := make([]float64, period), make([]float64, period)
	addByPhase(sums, counts, x)
	return meansOf(sums, counts)
}

// meansOf turns each phase's sum into its mean.
func meansOf(sums, counts []float64) ([]float64, error) {
	if phase := slices.Index(counts, 0); phase >= 0 {
		return nil, fault.Input("x", `has gaps that leave nothing to estimate position %d of the period from: fill them, or use the method "stl"`, phase)
	}
	return floats.DivTo(sums, sums, counts), nil
}

// addByPhase sums and counts the observed values at each position within the period.
func addByPhase(sums, counts, x []float64) {
	counts = counts[:len(sums)]
	for start := 0; start < len(x); start += len(sums) {
		for phase, v := range x[start:][:min(len(sums), len(x)-start)] {
			if !math.IsNaN(v) {
				sums[phase] += v
				counts[phase]++
			}
		}
	}
}

// repeat fills dst with the pattern, over and over, and returns it.
func repeat(dst, pattern []float64) []float64 {
	for done := copy(dst, pattern); done < len(dst); {
		done += copy(dst[done:], dst[:done])
	}
	return dst
}
