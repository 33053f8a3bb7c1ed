// Package forecast predicts the next curves of a series, with bands. Start with [Curves].
//
// The curves are transformed, lose the effects of what is known ahead (phases and covariates), and
// one of five methods forecasts the remainder. Every method is linear, so its errors at any number
// of steps follow from its one-step errors; those give the bands and decide between the methods.
package forecast

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/lagcov"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
)

// Analysis is the catalogue's entry for forecast_curves.
var Analysis = engine.Define(engine.Definition[Params, *Result]{
	Name: "forecast_curves",
	Roles: []engine.Role{
		lagcov.RoleX,
		lagcov.RoleNewX,
		{Name: "partial", Kinds: engine.OnlyCurves, Like: "x", WithModel: true},
		// A role that is like itself must match what the model was fitted on.
		{Name: "covariates", Kinds: engine.OnlySeries, Complete: true, Like: "covariates", WithModel: true},
		{Name: "covariate_curves", Kinds: engine.OnlyCurves, Complete: true, TimeOrder: true, Like: "covariate_curves", WithModel: true},
	},
	Check:     check,
	Memory:    memory,
	Run:       Curves,
	Forecasts: true,
	Reuse:     engine.Reusable(1, func(r *Result) *model { return r.model }, apply),
})

// Summary says what was fitted.
type Summary struct {
	Method              string      `json:"method"`
	Grid                []float64   `json:"grid"`
	Components          int         `json:"components,omitzero"`
	Lags                []int       `json:"lags,omitzero"`
	Period              int         `json:"period"`
	Transform           string      `json:"transform"`
	CovariateComponents int         `json:"covariate_components,omitzero"`
	FFPE                *float64    `json:"ffpe,omitzero"`
	Candidates          []Candidate `json:"candidates,omitzero"`
}

// Outlook holds forecasts and their band, one row a step ahead.
type Outlook struct {
	Forecast array.Matrix `json:"forecast"`
	Lower    array.Matrix `json:"lower"`
	Upper    array.Matrix `json:"upper"`

	ForecastTime dataset.Timeline `json:"forecast_time,omitzero"`
}

// Result is the answer of the analysis.
type Result struct {
	Summary
	Outlook
	Level       float64      `json:"level"`
	Band        string       `json:"band"`
	Penalty     float64      `json:"penalty,omitzero"`
	NewIDs      []string     `json:"new_ids,omitzero"`
	Predictions array.Matrix `json:"predictions,omitzero"`
	RMSE        *float64     `json:"rmse,omitzero"`
	Coverage    *float64     `json:"coverage,omitzero"`
	Next        *Outlook     `json:"next,omitzero"`

	model *model
}

// model is a stored fit.
type model struct {
	Summary
	Effects   effects      `json:"effects"`
	Dynamics  dynamics     `json:"dynamics"`
	Remainder array.Matrix `json:"remainder"`      // x, transformed and less its effects
	Dates     []string     `json:"dates,omitzero"` // the ids of x, if they are dates
}

// Curves fits the curves in["x"] and forecasts those that follow. The other inputs of the analysis
// are optional, and all but partial must be complete. Covariates may run on past what is needed.
func Curves(ctx context.Context, in engine.Inputs, p Params) (*Result, error) {
	n := in["x"].Rows()
	if err := cmp.Or(p.Check(n), sizesOf(in).check(n, p.Horizon)); err != nil {
		return nil, err
	}
	m, err := fit(engine.Part(ctx, 0, 0.9), in, p)
	if err != nil {
		return nil, err
	}
	return apply(engine.Part(ctx, 0.9, 1), m, in, p)
}

func fit(ctx context.Context, in engine.Inputs, p Params) (*model, error) {
	x := *in["x"]
	var err error
	if x.Values, err = transformed(p.Transform, "x", &x); err != nil {
		return nil, err
	}
	if _, err := lagcov.FromCurves(ctx, "x", &x); err != nil {
		return nil, err
	}
	s := sample{values: x.Values, weights: linalg.Trapezoid(x.Grid), period: p.Period}
	m := &model{Method: p.Method, Grid: x.Grid, Period: p.Period, Transform: p.Transform, Dates: dataset.Dated(x.IDs).Stamps}
	if m.Effects.Design, s.regressors, err = chooseDesign(ctx, s, in, p.CovariateComponents); err != nil {
		return nil, err
	}
	m.CovariateComponents = m.Effects.Design.components()
	if m.Effects.Coefficients, err = s.fitEffects(ctx, in["covariates"]); err != nil {
		return nil, err
	}
	if p.Method == "auto" {
		if m.Candidates, err = compareMethods(engine.Part(ctx, 0, 0.7), s, p); err != nil {
			return nil, err
		}
		m.Method = slices.MinFunc(m.Candidates, func(a, b Candidate) int { return cmp.Compare(a.RMSE, b.RMSE) }).Method
	}
	if m.Remainder, err = m.Effects.removed(ctx, s.values, s.regressors); err != nil {
		return nil, err
	}
	m.Dynamics, err = fitDynamics(engine.Part(ctx, 0.7, 1), &m.Summary, m.Remainder, s.weights, p)
	return m, err
}

// datesAfter returns the dates of the count curves that follow x and the later ones. If those have
// no dates of their own, they are taken to continue x.
func (m *model) datesAfter(later *dataset.Dataset, count int) dataset.Timeline {
	if later.IDs != nil {
		for _, ids := range [][]string{slices.Concat(m.Dates, later.IDs), later.IDs} {
			if next := dataset.Dated(ids).Next(count); !next.IsZero() {
				return next
			}
		}
	}
	return dataset.Timeline{Stamps: m.Dates}.Next(later.Rows()+count).Slice(later.Rows(), later.Rows()+count)
}

// errorsOf returns the method's one-step errors for the rows of history from the given one.
func errorsOf(ctx context.Context, f forecaster, history array.Matrix, from int) (array.Matrix, error) {
	errors, err := f.predict(ctx, history, from)
	if err == nil {
		floats.SubTo(errors.Data, history.Slice(from, history.Rows).Data, errors.Data)
	}
	return errors, err
}

// joined returns the rows of a and then those of b.
func joined(a, b array.Matrix) array.Matrix {
	return array.Matrix{Rows: a.Rows + b.Rows, Cols: a.Cols, Data: slices.Concat(a.Data, b.Data)}
}

func lastRows(m array.Matrix, most int) array.Matrix { return m.Slice(max(0, m.Rows-most), m.Rows) }
