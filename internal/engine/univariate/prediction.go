package univariate

import (
	"context"
	"math"

	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/stats"
)

// Prediction is what a fitted model says of a series and of the times that follow it.
type Prediction struct {
	Fitted        []float64 `json:"fitted"` // one step ahead
	Residuals     []float64 `json:"residuals"`
	Forecast      []float64 `json:"forecast"`
	StandardError []float64 `json:"forecast_standard_error"`
	Lower         []float64 `json:"lower"`
	Upper         []float64 `json:"upper"`
}

// NewPrediction splits the predictions of x and of the times after it, and takes over their memory.
// Residuals are one-step errors over the roots of the variances, and unit times a root is a standard error.
func NewPrediction(x, means, variances []float64, unit, level float64) *Prediction {
	n, horizon := len(x), len(means)-len(x)
	p := &Prediction{
		Fitted: means[:n:n], Residuals: variances[:n:n], Forecast: means[n:], StandardError: variances[n:],
		Lower: make([]float64, horizon), Upper: make([]float64, horizon),
	}
	for t, v := range x {
		p.Residuals[t] = (v - means[t]) / math.Sqrt(variances[t])
	}
	z := stats.Z(level)
	for h, mean := range p.Forecast {
		p.StandardError[h] = unit * math.Sqrt(p.StandardError[h])
		p.Lower[h], p.Upper[h] = mean-z*p.StandardError[h], mean+z*p.StandardError[h]
	}
	return p
}

// NullInfinities makes infinite values missing, and warns if that leaves a forecast without a limit.
func (p *Prediction) NullInfinities(ctx context.Context) {
	NullInfinities(p.Fitted, p.Residuals)
	if NullInfinities(p.Forecast, p.StandardError, p.Lower, p.Upper) {
		engine.Warn(ctx, "unbounded_forecast", "#/inputs/x", "some forecasts or limits are null because they have no finite value: "+
			"their season was never observed, the model is explosive, or a negative box_cox power has no inverse there")
	}
}

// NullInfinities makes infinite values missing, and reports whether any value is then missing.
func NullInfinities(lists ...[]float64) (found bool) {
	for _, list := range lists {
		for i, v := range list {
			if !(math.Abs(v) <= math.MaxFloat64) {
				list[i], found = math.NaN(), true
			}
		}
	}
	return found
}
