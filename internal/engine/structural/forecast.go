package structural

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/statespace"
	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/engine/univariate"
)

// Forecast filters a series, estimating no variance, and predicts the horizon values that follow it,
// with limits that cover with probability level. The series is the one that was fitted, or that one with
// later values added. Residuals are one-step errors over their standard deviations.
func (m *Model) Forecast(ctx context.Context, data Data, horizon int, level float64) (*univariate.Prediction, error) {
	if m.Exact != nil {
		return m.Exact.Forecast(data.X, horizon)
	}
	return m.newPass(data, horizon).finish(ctx, level)
}

// pass is one run of the filter through the covariates and x together.
type pass struct {
	layout
	settings settings
	data     Data
	centred  [][]float64 // the covariates less their first values, which the level takes up
	rounding []float64   // of each, for [recursive]

	filter           *statespace.Filter
	regression       *recursive
	density          statespace.Density
	means, variances []float64
	innovations      []float64
}

func (m *Model) newPass(data Data, horizon int) *pass {
	params, end := m.params(), len(data.X)+horizon
	p := &pass{
		layout: params.layout(), settings: params.fixed(), data: data,
		means: make([]float64, end), variances: make([]float64, end), innovations: make([]float64, data.Covariates.Rows),
	}
	var series []array.Matrix
	for _, row := range data.CovariateRows(end) {
		row = slices.Clone(row)
		floats.AddConst(-row[0], row)
		p.centred, series = append(p.centred, row), append(series, statespace.Of(row))
		p.rounding = append(p.rounding, 1e-10*stats.MaxAbs(row[:len(data.X)]))
	}
	p.start(statespace.NewFilter(p.model(p.settings), append(series, statespace.Of(data.X))...))
	return p
}

// start goes back to before time 0, with a new filter.
func (p *pass) start(f *statespace.Filter) {
	p.filter, p.regression, p.density = f, newRecursive(p.rounding), statespace.Density{}
}

func (p *pass) visit(t int) {
	p.filter.AddTo(&p.density)
	variance := p.filter.Variance(0)
	if p.means[t], p.variances[t] = math.NaN(), variance; math.IsInf(variance, 1) {
		return
	}
	for j, row := range p.centred {
		p.innovations[j] = row[t] - p.filter.Expected(j, 0)
	}
	expected := p.filter.Expected(len(p.centred), 0)
	effect, doubt := p.regression.predict(p.innovations)
	p.means[t], p.variances[t] = expected+effect, variance+doubt
	if t < len(p.data.X) && !math.IsNaN(p.data.X[t]) {
		p.regression.add(p.innovations, p.data.X[t]-expected, variance)
	}
}

// finish takes the filter from where it stands to the last lead.
func (p *pass) finish(ctx context.Context, level float64) (*univariate.Prediction, error) {
	if err := p.filter.Run(ctx, len(p.means), p.visit); err != nil {
		return nil, err
	}
	prediction := univariate.NewPrediction(p.data.X, p.means, p.variances, 1, level)
	prediction.NullInfinities(ctx)
	return prediction, nil
}

func (p *pass) logLikelihood() float64 {
	d := p.density
	d.Count, d.LogDet, d.Squares = d.Count-len(p.centred), d.LogDet+p.regression.logDet(), p.regression.squares
	return d.Log()
}
