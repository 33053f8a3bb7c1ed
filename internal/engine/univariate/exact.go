package univariate

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/statespace"
	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/fault"
)

// Exact describes a series with no noise, such as a constant, a line or a repeating season: its
// differences are all equal to Step.
type Exact struct {
	Differences         int     `json:"differences"`
	SeasonalDifferences int     `json:"seasonal_differences"`
	Period              int     `json:"period"`
	Step                float64 `json:"step"`
}

// FindExact returns the lowest differences that make x constant, with a warning, or else nil.
func FindExact(ctx context.Context, x []float64, period int) *Exact {
	candidates := []Exact{{}, {Differences: 1}, {Differences: 2}}
	for d := 0; d <= 2 && period > 1 && period < len(x); d++ {
		candidates = append(candidates, Exact{Differences: d, SeasonalDifferences: 1, Period: period})
	}
	slices.SortStableFunc(candidates, func(a, b Exact) int { return cmp.Compare(a.Differences+a.Period, b.Differences+b.Period) })
	size := stats.MaxAbs(x)
	for _, e := range candidates {
		if !e.holds(x[:min(len(x), e.Period+32)], size) || !e.holds(x, size) {
			continue
		}
		steps := stats.Observed(e.lags().Apply(x))
		if e.Step = stats.Mean(steps); len(steps) >= e.evidence() && e.complete(x, 0) != nil {
			engine.Warn(ctx, "exact_series", "#/inputs/x", "the series is constant, or follows a polynomial or a season without noise: "+
				"nothing is estimated, forecasts continue it with limits of no width, and likelihoods and tests are null")
			return &e
		}
	}
	return nil
}

// evidence is how many equal differences it takes to rule out chance. Small counts seldom lie on a line
// or a parabola, but often match a few values of the season before, so all of a season must repeat.
func (e Exact) evidence() int {
	if e.SeasonalDifferences > 0 {
		return max(5, e.Period)
	}
	return 3
}

func (e Exact) lags() statespace.Polynomial {
	return statespace.Differences(e.Differences, e.SeasonalDifferences, e.Period)
}

func (e Exact) holds(x []float64, size float64) bool {
	least, greatest := stats.Range(e.lags().Apply(x))
	return !(greatest-least > stats.Rounding*size)
}

// complete returns x with its gaps and horizon more values filled by the pattern, or nil if the
// pattern does not bridge the gaps.
func (e Exact) complete(x []float64, horizon int) []float64 {
	lags, full := e.lags(), append(slices.Clip(x), array.Missing(horizon+1)...)
	recursion, degree := lags.Recursion(nil), lags.Degree()
	expected := func(t, skip int) float64 {
		sum := e.Step
		for _, term := range recursion {
			if term.Index != skip {
				sum += term.Value * full[t-term.Index]
			}
		}
		return sum
	}
	for t := degree; t < len(full); t++ {
		if math.IsNaN(full[t]) {
			full[t] = expected(t, 0)
		}
	}
	for t := len(full) - 1; t >= degree; t-- {
		if math.IsNaN(full[t-degree]) {
			full[t-degree] = (expected(t, degree) - full[t]) / lags[degree]
		}
	}
	const drift = 1e3 // rounding grows across a gap
	if array.CountMissing(full) > 0 || !e.holds(full, drift*stats.MaxAbs(full)) {
		return nil
	}
	return full[:len(x)+horizon]
}

// Forecast continues x, which must keep to the pattern.
func (e Exact) Forecast(x []float64, horizon int) (*Prediction, error) {
	full, n := e.complete(x, horizon), len(x)
	if full == nil {
		return nil, fault.Input("new_x", "leaves the exact pattern of the series that the model was fitted on: fit again on all the values")
	}
	residuals := make([]float64, n)
	for t, v := range x {
		residuals[t] = v - full[t]
	}
	return &Prediction{
		Fitted: full[:n:n], Residuals: residuals, StandardError: make([]float64, horizon),
		Forecast: full[n:], Lower: slices.Clone(full[n:]), Upper: slices.Clone(full[n:]),
	}, nil
}
