package decompose

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/fault"
)

// classical takes the centred moving average as the trend, and each phase's mean of what is left as
// the season. If multiplicative, it divides instead of subtracting, and the parts multiply to x.
func classical(x []float64, period, window int, multiplicative bool) (Parts, error) {
	remove := floats.SubTo
	if multiplicative {
		remove = floats.DivTo
	}
	trend := CentredAverage(x, window)
	left := remove(make([]float64, len(x)), x, trend)
	pattern, err := phaseMeans(left, period)
	if err != nil {
		return Parts{}, err
	}
	remove(pattern, pattern, repeat([]float64{stats.Mean(pattern)}, period))
	seasonal := repeat(pattern, len(x))
	return Parts{Trend: trend, Seasonal: seasonal, Remainder: remove(left, left, seasonal)}, nil
}

// phaseMeans returns the mean of the observed values at each position within the period.
func phaseMeans(x []float64, period int) ([]float64, error) {
	sums, counts := make([]float64, period), make([]float64, period)
	for start := 0; start < len(x); start += period {
		for phase, v := range x[start:min(start+period, len(x))] {
			if !math.IsNaN(v) {
				sums[phase] += v
				counts[phase]++
			}
		}
	}
	if phase := floats.MinIdx(counts); counts[phase] == 0 {
		return nil, fault.Input("x", `has gaps that leave nothing to estimate position %d of the period from: fill them, or use the method "stl"`, phase)
	}
	return floats.DivTo(sums, sums, counts), nil
}

// repeat returns the pattern over and over, to the given length.
func repeat(pattern []float64, length int) []float64 {
	return slices.Repeat(pattern, (length+len(pattern)-1)/len(pattern))[:length]
}
