package structural

import (
	"context"
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/statespace"
)

// Components holds the smoothed parts of a series, or their standard errors. Nil is a part that the model lacks.
type Components struct {
	Level      []float64 `json:"level,omitzero"`
	Slope      []float64 `json:"slope,omitzero"`
	Seasonal   []float64 `json:"seasonal,omitzero"`
	Cycle      []float64 `json:"cycle,omitzero"`
	Regression []float64 `json:"regression,omitzero"`
	Irregular  []float64 `json:"irregular,omitzero"`
}

func (c *Components) of(part int) *[]float64 {
	return [parts]*[]float64{&c.Irregular, &c.Level, &c.Slope, &c.Seasonal, &c.Cycle}[part]
}

// smooth runs the pass through the data. The smoother is linear, so a part of x − b'z is that of x
// less b times those of the covariates, and its variance gains that of this sum.
func (p *pass) smooth(ctx context.Context) (values, errors *Components, err error) {
	n, m := len(p.data.X), len(p.centred)
	var present []int
	var combinations statespace.Sparse
	for part, row := range p.loadings() {
		if p.has(part) {
			present, combinations = append(present, part), append(combinations, row)
		}
	}
	variances := array.New(len(present), n)
	means, err := statespace.Smooth(ctx, p.filter, statespace.Smoothing{
		Combinations: combinations, Visit: p.visit,
		Covariance: func(t int, v array.Matrix) {
			for c := range present {
				variances.Set(c, t, v.At(c, c))
			}
		},
	})
	if err != nil {
		return nil, nil, err
	}
	values, errors = &Components{}, &Components{}
	for c, part := range present {
		value, variance := slices.Clone(means.Matrix(m).Row(c)), variances.Row(c)
		for t := 0; t < n && ctx.Err() == nil; t++ {
			effect, doubt := p.effect(func(j int) float64 { return means.Matrix(j).At(c, t) + p.adjustment(part, j, t) })
			value[t], variance[t] = value[t]-effect, math.Sqrt(variance[t]+doubt)
		}
		*values.of(part), *errors.of(part) = value, variance
	}
	p.finishParts(ctx, values, errors)
	return values, errors, ctx.Err()
}

// effect returns the estimate and variance of Σⱼ bⱼ z(j).
func (p *pass) effect(z func(j int) float64) (mean, variance float64) {
	for j := range p.innovations {
		p.innovations[j] = z(j)
	}
	return p.regression.predict(p.innovations)
}

// adjustment takes out of the level what centring put there, and adds the regression to the sum of the parts.
func (p *pass) adjustment(part, covariate, t int) float64 {
	switch part {
	case level:
		return p.data.Covariates.At(covariate, 0)
	case irregular:
		return -p.centred[covariate][t]
	}
	return 0
}

// finishParts turns the sum of the parts into the irregular, and adds the regression.
func (p *pass) finishParts(ctx context.Context, values, errors *Components) {
	for t := 0; t < len(p.data.X) && ctx.Err() == nil; t++ {
		x := p.data.X[t]
		if values.Irregular[t] = x - values.Irregular[t]; math.IsNaN(x) || p.settings[irregular] == 0 {
			values.Irregular[t], errors.Irregular[t] = 0, math.Sqrt(p.settings[irregular])
		}
		if len(p.centred) > 0 {
			effect, doubt := p.effect(func(j int) float64 { return p.data.Covariates.At(j, t) })
			values.Regression, errors.Regression = append(values.Regression, effect), append(errors.Regression, math.Sqrt(doubt))
		}
	}
}
