package structural

import (
	"context"
	"math"

	"github.com/loeve-fda/loeve/internal/engine/acf"
	"github.com/loeve-fda/loeve/internal/engine/statespace"
	"github.com/loeve-fda/loeve/internal/engine/univariate"
)

// Analysis is structural.
var Analysis = univariate.Method[Params, Model, Result]{
	Name:   "structural",
	Shared: func(p *Params) *univariate.Params { return &p.Params },
	Check:  Params.Check,
	Memory: Params.Memory,
	Fit:    Fit,
	Report: report,
}.Analysis()

// Result is the answer for one series.
type Result struct {
	Summary                 `json:",inline"`
	LogLikelihood           float64       `json:"log_likelihood"`
	Coefficients            Coefficients  `json:"coefficients"`
	StandardErrors          Coefficients  `json:"standard_errors"`
	Components              *Components   `json:"components,omitzero"`
	ComponentStandardErrors *Components   `json:"component_standard_errors,omitzero"`
	LjungBox                *acf.LjungBox `json:"ljung_box"`
	univariate.Prediction   `json:",inline"`
}

// Coefficients holds the estimates of the regression, or their standard errors.
type Coefficients struct {
	Covariates []float64 `json:"covariates"`
}

func report(ctx context.Context, m *Model, data Data, horizon int, level float64) (r *Result, err error) {
	r = &Result{Summary: m.Summary, LogLikelihood: math.NaN()}
	if m.Exact != nil {
		prediction, err := m.Exact.Forecast(data.X, horizon)
		if err != nil {
			return nil, err
		}
		r.Prediction = *prediction
		return r, nil
	}
	p := m.newPass(data, horizon)
	err = statespace.Carefully(p.filter, func(f *statespace.Filter) (err error) {
		p.start(f)
		r.Components, r.ComponentStandardErrors, err = p.smooth(ctx)
		return err
	})
	if err != nil {
		return nil, err
	}
	prediction, err := p.finish(ctx, level)
	if err != nil {
		return nil, err
	}
	r.Prediction, r.LogLikelihood = *prediction, p.logLikelihood()
	r.Coefficients.Covariates, r.StandardErrors.Covariates = p.regression.coefficients()
	r.LjungBox, err = univariate.CheckResiduals(ctx, r.Residuals, m.Period, 0)
	return r, err
}

// Memory counts the numbers that the answer for one series keeps, and the others that a fit and its
// forecast need meanwhile. Period must be filled in.
func (p Params) Memory(length, horizon, covariates, gaps int) (kept, working float64) {
	states := min(p.layout().states(), longestPeriod+3)
	shocks := min(states, parts)
	if p.Seasonal == "trigonometric" {
		shocks = states
	}
	n, rows := float64(length+horizon), float64(covariates+1)
	gapRegressors := statespace.GapNumbers(length+horizon, gaps, states)
	if gaps > 0 {
		rows *= 1.5 // the filled series on which starts are compared
	}
	return 14*n + 3*float64(horizon), 10*rows*n + 3*gapRegressors + statespace.SmoothingBytes(length, states, 1, shocks, parts)/8
}
