package arima

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/require"
	"github.com/loeve-fda/loeve/internal/engine/statespace"
)

// sample is a series made ready for every model that has the same differences and regressors.
type sample struct {
	data       Data
	regressors [][]float64 // the constant, the Fourier terms and the covariates
	fourier    int
	regression *statespace.Regression
}

// newSample serves for forms up to the size of f.
func newSample(ctx context.Context, data Data, seasons []Season, f form) (*sample, error) {
	waves := f.waves(seasons)
	s := &sample{data: data, fourier: len(waves)}
	least := f.needed(len(waves) + data.Covariates.Rows)
	if err := require.Length(data.Observed(), least, f.String()); err != nil {
		return nil, err
	}
	s.regressors = f.regressors(data, waves, len(data.X))
	var err error
	if f.armax {
		if err := require.Unbroken(data.X, `covariate_form "armax"`); err != nil {
			return nil, err
		}
		s.regression, err = s.onOwnPast(ctx, f, make([]float64, f.seasonalP))
	} else {
		s.regression, err = statespace.NewRegression(ctx, data.X, s.regressors, f.differences(), f.states()+f.period)
	}
	others := "the constant"
	if f.d+f.seasonalD > 0 && !f.armax {
		others = "the constant, once differenced"
	}
	return s, data.Explain(err, len(s.regressors)-data.Covariates.Rows, others)
}

// regressors returns the first n values of the constant's regressor, the waves and the covariates.
func (f form) regressors(data Data, waves []wave, n int) (rows [][]float64) {
	if f.constant && !f.armax && f.d+f.seasonalD == 1 {
		rows = append(rows, floats.Span(make([]float64, n), 0, float64(n-1)))
	} else if f.constant {
		rows = append(rows, array.Ones(n))
	}
	for _, w := range waves {
		rows = append(rows, w.fill(make([]float64, n)))
	}
	return append(rows, data.CovariateRows(n)...)
}

// onOwnPast returns the ARMAX form as a regression with moving-average errors. Once the seasonal
// autoregression is given, the other is linear, and its lags join the regressors.
func (s *sample) onOwnPast(ctx context.Context, f form, seasonal []float64) (*statespace.Regression, error) {
	x := f.differences().Times(seasonal, -1, f.period).Apply(s.data.X)
	var rows [][]float64
	for _, row := range s.regressors {
		rows = append(rows, row[f.startUp():])
	}
	for lag := 1; lag <= f.p; lag++ {
		rows = append(rows, x[f.p-lag:len(x)-lag])
	}
	return statespace.NewRegression(ctx, x[f.p:], rows, statespace.Polynomial{1}, f.states())
}

// arrange names a process's coefficients and a regression's, or their standard errors.
func (s *sample) arrange(f form, coefficients, regression []float64) Coefficients {
	parts, rest := f.factors(coefficients), slices.Clone(regression)
	c := Coefficients{AR: parts[ar], MA: parts[ma], SeasonalAR: parts[seasonalAR], SeasonalMA: parts[seasonalMA]}
	if f.constant {
		c.Constant, rest = &rest[0], rest[1:]
	}
	if s.fourier > 0 {
		c.Fourier, rest = rest[:s.fourier], rest[s.fourier:]
	}
	if c.Covariates = rest[:s.data.Covariates.Rows]; f.armax {
		c.AR = rest[s.data.Covariates.Rows:]
	}
	return c
}

// objective is minus the log-likelihood a value, with the variance and the regression concentrated out.
type objective struct {
	ctx        context.Context
	sample     *sample
	likelihood *statespace.Likelihood
	process    *process
	plainMA    bool
	stretched  bool               // whether an autoregression's variables are the inverse tanh of its partial autocorrelations
	density    statespace.Density // the last that profile found
}

func (s *sample) objective(ctx context.Context, f form) *objective {
	return &objective{ctx: ctx, sample: s, likelihood: statespace.NewLikelihood(s.regression), process: newProcess(f)}
}

// rebuilds reports whether the regression changes with the variables.
func (o *objective) rebuilds() bool { return o.process.armax && o.process.seasonalP > 0 }

func (o *objective) profile(x []float64) float64 {
	if o.stretched {
		x = o.process.mapAR(x, gudermannian)
	}
	p := o.process.set(x, o.plainMA)
	if o.rebuilds() {
		regression, err := o.sample.onOwnPast(o.ctx, p.form, p.factors(p.coefficients)[seasonalAR])
		if err != nil {
			return math.NaN()
		}
		o.likelihood = statespace.NewLikelihood(regression)
	}
	o.density = o.likelihood.Profile(o.ctx, p)
	return o.value(o.density)
}

// total is the profile of all the values together.
func (o *objective) total(x []float64) float64 {
	return o.profile(x) * float64(o.sample.regression.Count)
}

func (o *objective) held(x []float64) float64 {
	return o.value(o.likelihood.Held(o.ctx, o.process.set(x, o.plainMA)))
}

func (o *objective) value(d statespace.Density) float64 {
	n, unit := float64(d.Count), o.likelihood.Scale/o.sample.regression.Scale
	return (math.Log(unit*unit*d.Squares/n) + d.LogDet/n) / 2
}
