//go:build simulation

package univariate_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/loeve-fda/loeve/internal/engine/arima"
	"github.com/loeve-fda/loeve/internal/engine/statespace"
	"github.com/loeve-fda/loeve/internal/engine/structural"
	"github.com/loeve-fda/loeve/internal/engine/univariate"
)

type polynomial = statespace.Polynomial

// part is a(B) x = sd m(B) e.
type part struct {
	a, m polynomial
	sd   float64
}

func simulate(rng *rand.Rand, n int, parts []part) []float64 {
	const runIn = 100
	x := make([]float64, n)
	for _, p := range parts {
		noise := make([]float64, n+runIn+p.m.Degree())
		for t := range noise {
			noise[t] = p.sd * rng.NormFloat64()
		}
		for t, v := range polynomial(p.m.Apply(noise)).Over(p.a, n+runIn)[runIn:] {
			x[t] += v
		}
	}
	return x
}

func TestIntervalsCover(t *testing.T) {
	const series, length, horizon = 500, 240, 12
	type forecaster func(x []float64) (*univariate.Prediction, error)
	byARIMA := func(p arima.Params) forecaster {
		return func(x []float64) (*univariate.Prediction, error) {
			m, err := arima.Fit(t.Context(), arima.Data{X: x}, p)
			if err != nil {
				return nil, err
			}
			return m.Forecast(t.Context(), arima.Data{X: x}, horizon, 0.95)
		}
	}
	byParts := func(p structural.Params) forecaster {
		return func(x []float64) (*univariate.Prediction, error) {
			m, err := structural.Fit(t.Context(), structural.Data{X: x}, p)
			if err != nil {
				return nil, err
			}
			return m.Forecast(t.Context(), structural.Data{X: x}, horizon, 0.95)
		}
	}
	monthly, one, walk := univariate.Params{Period: 12}, polynomial{1}, polynomial{1, -1}
	airline := []part{{statespace.Differences(1, 1, 12), polynomial{1, -0.4}.Times([]float64{0.6}, -1, 12), 1}}
	season := polynomial(statespace.Differences(0, 1, 12).Over(walk, 12))
	for name, tc := range map[string]struct {
		parts    []part
		gaps     int
		forecast forecaster
	}{
		"arima, automatic, on ARMA(1,1)":     {[]part{{polynomial{1, -0.6}, polynomial{1, 0.3}, 1}}, 0, byARIMA(arima.Params{})},
		"arima, automatic, on airline":       {airline, 0, byARIMA(arima.Params{Params: monthly})},
		"arima, true orders, with gaps":      {airline, 12, byARIMA(arima.Params{Params: monthly, Order: []int{0, 1, 1}, SeasonalOrder: []int{0, 1, 1}})},
		"structural, local level, with gaps": {[]part{{one, one, 1}, {walk, one, 0.5}}, 12, byParts(structural.Params{Trend: "level"})},
		"structural, trend and season": {[]part{{one, one, 1}, {walk, one, 0.3}, {polynomial{1, -2, 1}, one, 0.03}, {season, one, 0.15}}, 0,
			byParts(structural.Params{Params: monthly})},
	} {
		rng, covered := rand.New(rand.NewPCG(1, 1)), 0.0
		for range series {
			x := simulate(rng, length+horizon, tc.parts)
			for range tc.gaps {
				x[rng.IntN(length)] = math.NaN()
			}
			p, err := tc.forecast(x[:length])
			if err != nil {
				t.Fatal(err)
			}
			for h, actual := range x[length:] {
				if p.Lower[h] <= actual && actual <= p.Upper[h] {
					covered += 100.0 / (series * horizon)
				}
			}
		}
		if t.Logf("%s: %.1f%%", name, covered); covered < 92 || covered > 98 {
			t.Errorf("%s: 95%% intervals must cover 92 to 98%%", name)
		}
	}
}
