// Package arima fits seasonal ARIMA models by exact maximum likelihood, and forecasts from them.
// Start with [Fit] and [Model.Forecast].
//
// With B the backshift, s the period and e Gaussian white noise, let
//
//	a(B) = (1 − Σ arᵢ Bⁱ)(1 − Σ seasonal arᵢ Bˢⁱ),   m(B) = (1 + Σ maᵢ Bⁱ)(1 + Σ seasonal maᵢ Bˢⁱ),
//
// and W(B) = (1 − B)ᵈ (1 − Bˢ)ᴰ. Regressors z enter as a(B) W(B) (x − b'z) = m(B) e, or in the ARMAX
// form as a(B) W(B) x = b'z + m(B) e (Box, Jenkins, Reinsel and Ljung 2015, Time Series Analysis).
package arima

import (
	"cmp"
	"context"
	"math"

	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/require"
	"github.com/loeve-fda/loeve/internal/engine/statespace"
	"github.com/loeve-fda/loeve/internal/engine/univariate"
)

// Data is a series with its covariates.
type Data = univariate.Data

// Coefficients holds the estimates of a model, or their standard errors.
type Coefficients struct {
	AR         []float64 `json:"ar"`
	MA         []float64 `json:"ma"`
	SeasonalAR []float64 `json:"seasonal_ar"`
	SeasonalMA []float64 `json:"seasonal_ma"`
	Constant   *float64  `json:"constant"`
	Covariates []float64 `json:"covariates"`
	Fourier    []float64 `json:"fourier,omitzero"`
}

// Summary is what a result says of a fit.
type Summary struct {
	Order          []int         `json:"order"`
	SeasonalOrder  []int         `json:"seasonal_order"`
	Period         int           `json:"period"`
	Constant       bool          `json:"constant"`
	CovariateForm  string        `json:"covariate_form"`
	BoxCox         *float64      `json:"box_cox"`
	Fourier        []Season      `json:"fourier,omitzero"`
	Coefficients   Coefficients  `json:"coefficients"`
	StandardErrors *Coefficients `json:"standard_errors"` // nil from [Fit]
	NoiseVariance  float64       `json:"noise_variance"`
	Observations   int           `json:"observations"`
	LogLikelihood  float64       `json:"log_likelihood"`
	AIC            float64       `json:"aic"`
	AICc           float64       `json:"aicc"`
	BIC            float64       `json:"bic"`
	Converged      bool          `json:"converged"`
	Candidates     []Candidate   `json:"candidates,omitzero"`
}

// Model is a fit, which serves for the series that it was fitted on and for any continuation of it.
type Model struct {
	Summary `json:",inline"`

	Transform  transform         `json:"transform"`
	Regression []float64         `json:"regression"` // of the constant, the Fourier terms and the covariates, after Transform
	Exact      *univariate.Exact `json:"exact,omitzero"`
}

// Fit estimates a model, choosing from the data whatever p leaves open: the zero Params ask for an
// automatic model without a season. It finds no standard errors of coefficients.
func Fit(ctx context.Context, data Data, p Params) (*Model, error) { return fit(ctx, data, p, false) }

func fit(ctx context.Context, data Data, p Params, standardErrors bool) (*Model, error) {
	p.Period = max(1, p.Period)
	if err := cmp.Or(p.Check(), require.Length(data.Observed(), 3, "any ARIMA model")); err != nil {
		return nil, err
	}
	m := &Model{Period: p.Period, CovariateForm: cmp.Or(p.CovariateForm, "errors")}
	var err error
	if m.Exact = univariate.FindExact(ctx, data.X, p.Period); m.Exact == nil && p.BoxCox != nil {
		if m.Transform, data.X, err = chooseTransform(ctx, data.X, p); err != nil {
			return nil, err
		}
		m.BoxCox = &m.Transform.Power
		m.Exact = univariate.FindExact(ctx, data.X, p.Period)
	}
	if m.Exact != nil {
		m.describeExact(data)
		return m, nil
	}
	if m.Fourier, err = chooseSeasons(ctx, data, p); err != nil {
		return nil, err
	}
	best, err := m.estimate(ctx, data, p)
	if err != nil {
		return nil, err
	}
	m.describe(best)
	if best.unitRoot() {
		engine.Warn(ctx, "not_converged", "#/params/order", "the likelihood keeps rising as the autoregression nears a unit root, so the fit stopped short of it: "+
			"difference the series, or give its trend or season as a constant, covariates or fourier")
	} else if !m.Converged {
		univariate.WarnUnconverged(ctx)
	}
	if standardErrors {
		m.StandardErrors, err = best.standardErrors(ctx)
	}
	return m, err
}

func (m *Model) estimate(ctx context.Context, data Data, p Params) (*estimate, error) {
	if p.Order == nil {
		chosen, candidates, err := chooseModel(ctx, data, m.Fourier, p)
		m.Candidates = candidates
		return chosen, err
	}
	s, err := newSample(ctx, data, m.Fourier, p.form())
	if err != nil {
		return nil, err
	}
	defer engine.Progress(ctx, 1)
	return s.fitThoroughly(ctx, p.form())
}

func (m *Model) describe(e *estimate) {
	f := e.form
	m.Order, m.SeasonalOrder = f.orders()
	m.Constant, m.Converged = f.constant, e.Converged
	m.Coefficients, m.Regression = e.sample.arrange(f, e.coefficients, e.regression), e.regression[:len(e.regression)-f.lags()]
	if f.constant && f.d+f.seasonalD == 0 {
		*m.Coefficients.Constant += m.Transform.offset()
	}
	m.NoiseVariance, m.Observations, m.LogLikelihood = e.variance, e.count, e.logLikelihood
	m.AIC, m.AICc = e.aic(), e.aicc()
	m.BIC = e.parameters()*math.Log(float64(e.count)) - 2*e.logLikelihood
}

func (m *Model) describeExact(data Data) {
	e, nothing := m.Exact, math.NaN()
	m.Order, m.SeasonalOrder = []int{0, e.Differences, 0}, []int{0, e.SeasonalDifferences, 0}
	m.Observations = data.Observed() - statespace.Differences(e.Differences, e.SeasonalDifferences, e.Period).Degree()
	m.LogLikelihood, m.AIC, m.AICc, m.BIC, m.Converged = nothing, nothing, nothing, nothing, true
	m.StandardErrors = &Coefficients{}
	if m.Constant = e.Differences+e.SeasonalDifferences < 2; m.Constant {
		constant := e.Step / float64(max(1, e.Period))
		if e.Differences+e.SeasonalDifferences == 0 {
			constant += m.Transform.offset()
		}
		m.Coefficients.Constant, m.StandardErrors.Constant = &constant, new(float64)
	}
}

func (m *Model) form() form {
	return Params{Period: m.Period, Order: m.Order, SeasonalOrder: m.SeasonalOrder,
		Constant: &m.Constant, CovariateForm: m.CovariateForm}.form()
}
