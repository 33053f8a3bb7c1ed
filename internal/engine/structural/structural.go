// Package structural fits the structural time series models of Harvey (1989), Forecasting,
// Structural Time Series Models and the Kalman Filter:
//
//	x = level + seasonal + cycle + b'z + irregular,
//
// where each part has Gaussian noise of its own. Start with [Fit] and [Model.Forecast].
package structural

import (
	"cmp"
	"context"
	"errors"

	"github.com/loeve-fda/loeve/internal/engine/require"
	"github.com/loeve-fda/loeve/internal/engine/statespace"
	"github.com/loeve-fda/loeve/internal/engine/univariate"
	"github.com/loeve-fda/loeve/internal/fault"
)

// Data is a series with its covariates.
type Data = univariate.Data

// Model is a fit, which serves for the series that it was fitted on and for any continuation of it.
// The coefficients of the covariates are states, so they are found along with the forecasts.
type Model struct {
	Summary `json:",inline"`
	Exact   *univariate.Exact `json:"exact,omitzero"`
}

// Summary is what a result says of a fit.
type Summary struct {
	Trend        string    `json:"trend"`
	Seasonal     string    `json:"seasonal"`
	Period       int       `json:"period"`
	Variances    Variances `json:"variances"`
	CyclePeriod  float64   `json:"cycle_period,omitzero"`
	CycleDamping float64   `json:"cycle_damping,omitzero"`
	Converged    bool      `json:"converged"`
}

// Fit estimates whatever p does not fix, by maximising the diffuse likelihood.
func Fit(ctx context.Context, data Data, p Params) (*Model, error) {
	if err := p.Check(); err != nil {
		return nil, err
	}
	l := p.layout()
	m := &Model{Trend: cmp.Or(p.Trend, "linear"), Seasonal: l.seasonal, Period: max(1, p.Period), Converged: true}
	fixed := p.fixed()
	if !fixed.allVariances(l) {
		if m.Exact = univariate.FindExact(ctx, data.X, p.Period); m.Exact != nil {
			m.describe(l, settings{})
			return m, nil
		}
	}
	free := len(fixed.free(l))
	regression, err := prepare(ctx, data, l, free)
	if free > 0 && err == nil {
		fixed, m.Converged, err = estimate(ctx, data, regression, l, fixed)
	}
	if err != nil {
		return nil, err
	}
	if m.describe(l, fixed); !m.Converged {
		univariate.WarnUnconverged(ctx)
	}
	return m, nil
}

// prepare refuses data that cannot fix the states and the free settings.
func prepare(ctx context.Context, data Data, l layout, free int) (*statespace.Regression, error) {
	if err := require.Length(data.Observed(), l.diffuse()+data.Covariates.Rows+free+1, "this structural model"); err != nil {
		return nil, err
	}
	regression, err := statespace.NewRegression(ctx, data.X, data.CovariateRows(len(data.X)), l.differences(), l.states())
	if free == 0 && errors.Is(err, statespace.ErrExact) {
		err = nil
	}
	if err != nil {
		return nil, data.Explain(err, 0, "the trend and season")
	}
	if regression.Count > data.Observed()-l.diffuse() {
		return nil, fault.Input("x", "has a position in the season that is never observed, so level and season cannot be told apart: "+
			"leave those times out and shorten period, or use arima")
	}
	return regression, nil
}

func (m *Model) describe(l layout, s settings) {
	for part, variance := range m.Variances.list() {
		if l.has(part) {
			*variance = &s[part]
		}
	}
	if l.cycle {
		m.CyclePeriod, m.CycleDamping = s[cyclePeriod], s[cycleDamping]
	}
}

// params returns the parameters that fix everything at its estimate.
func (m *Model) params() Params {
	return Params{Period: m.Period, Trend: m.Trend, Seasonal: m.Seasonal, Cycle: m.Variances.Cycle != nil,
		Variances: m.Variances, CyclePeriod: m.CyclePeriod, CycleDamping: m.CycleDamping}
}
