package arima

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/engine/acf"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/optim"
	"github.com/loeve-fda/loeve/internal/engine/statespace"
	"github.com/loeve-fda/loeve/internal/engine/stats"
)

// Bounds on the variance of the autoregression alone, over that of its noise.
const (
	steepVariance = 1e5  // past this the likelihood is a narrow ridge, and its quick form loses digits
	mostVariance  = 1e12 // past this, rounding the coefficients could leave them not stationary
)

// settle finishes a fit near a unit root, where the usual climb stops short, whether it notices or not. Near
// the bound, a mixed model can waste terms on factors that cancel on the unit circle, and no small step undoes
// that. So it also starts from the fit with one lag fewer, if that is higher.
func (e *estimate) settle(ctx context.Context) (*estimate, error) {
	best, err := e.climbSteeply(ctx)
	if err != nil || e.form.armax || e.form.p < 2 || e.form.q == 0 || best.arVariance < mostVariance/1e4 {
		return best, err
	}
	smaller := e.form
	smaller.p--
	nested, err := e.sample.fitThoroughly(ctx, smaller)
	if err != nil || !(nested.logLikelihood > best.logLikelihood) {
		return best, err
	}
	padded := nested.sample.objective(ctx, e.form).estimateAt(optim.Result{X: slices.Insert(nested.X, smaller.p, 0)})
	if other, err := padded.climbRidge(ctx, nested.sample); err != nil || other.logLikelihood > best.logLikelihood {
		return other, err
	}
	return best, nil
}

// climbSteeply goes on from e, and from Burg's estimates if they are better.
// The quick filter carries its first rounding to the end, so the general one takes over if they disagree
// and it is affordable.
func (e *estimate) climbSteeply(ctx context.Context) (*estimate, error) {
	const mostWork = 2e7
	quick, err := e.climbRidge(ctx, e.sample)
	if err == nil && !e.form.armax {
		if other := e.sample.objective(ctx, e.form).estimateAt(optim.Result{X: e.burgStart()}); other.logLikelihood > e.logLikelihood {
			if other, err = other.climbRidge(ctx, e.sample); err == nil && other.logLikelihood > quick.logLikelihood {
				quick = other
			}
		}
	}
	general, states, terms := *e.sample, e.form.states(), e.form.terms()
	if err != nil || e.form.armax || float64(e.count)*float64(terms*terms*states*(states+4*len(general.regressors))) > mostWork {
		return quick, err
	}
	if general.regression, err = general.regression.Undifferenced(ctx); err != nil {
		return nil, err
	}
	check := general.objective(ctx, e.form).estimateAt(quick.Result)
	if math.Abs(check.logLikelihood-quick.logLikelihood) <= roughly/100 {
		return quick, nil
	}
	return quick.climbRidge(ctx, &general)
}

// burgStart returns the variables of a plain autoregression. A climb from white noise can end on the bound far from it.
func (e *estimate) burgStart() []float64 {
	x := slices.Clone(e.sample.data.X)
	for j, b := range e.regression {
		floats.AddScaled(x, -b, e.sample.regressors[j])
	}
	w := e.form.differences().Apply(statespace.Filled(x))
	if e.form.constant {
		floats.AddConst(-stats.Mean(w), w)
	}
	start := make([]float64, len(e.X))
	for k, partial := range acf.Burg(w, e.form.p) {
		start[k] = math.Asin(partial)
	}
	return start
}

// climbRidge goes on from e with the likelihood of s, in variables that put a unit root at infinity.
func (e *estimate) climbRidge(ctx context.Context, s *sample) (*estimate, error) {
	f, o := e.form, s.objective(ctx, e.form)
	o.stretched = true
	start := f.mapAR(e.X, stretch)
	best, err := optim.Settle(ctx, func(x []float64) float64 {
		value := o.total(x)
		return value - math.Log1p(-o.process.arVariance()/mostVariance) // a barrier along which the climb can slide
	}, start, roughly)
	if err != nil || math.IsNaN(best.Value) {
		return e, err
	}
	settled := o.estimateAt(best)
	settled.X, settled.settled = f.mapAR(best.X, gudermannian), true
	settled.Converged = best.Converged && !settled.unitRoot()
	return settled, nil
}

// unitRoot reports whether the likelihood still rose as the autoregression reached its bound.
func (e *estimate) unitRoot() bool { return e.arVariance > mostVariance/4 }

// stretch returns the z for which tanh z is the sine of an angle, and gudermannian undoes it.
func stretch(angle float64) float64  { return math.Atanh(math.Sin(angle)) }
func gudermannian(z float64) float64 { return math.Atan(math.Sinh(z)) }

// mapAR returns the variables with those of the stationary autoregressions changed.
func (f form) mapAR(x []float64, change func(float64) float64) []float64 {
	x = slices.Clone(x)
	for i, factor := range f.factors(x) {
		for k := 0; k < len(factor) && !f.armax && (i == ar || i == seasonalAR); k++ {
			factor[k] = change(factor[k])
		}
	}
	return x
}

// startFromRoots sets the covariance of the first r states, the forecasts of m(B) u, as a sum of squares.
// Autocovariances lose it where m nearly cancels a unit root. Each source is the part of one of the
// last r values of u that the earlier ones do not predict.
func (p *process) startFromRoots(model *statespace.Model, r int) {
	u, state, variance := make([]float64, 2*r-1), make([]float64, r), p.arVariance()
	orders := [][]float64{nil} // the best predictor from each number of lags
	for k, partial := range p.partial {
		orders = append(orders, append(slices.Clone(orders[k]), 0))
		acf.StepUp(orders[k+1], partial)
	}
	for i := range r {
		clear(model.Covariance.Row(i))
	}
	for source := range r {
		clear(u)
		if u[source] = math.Sqrt(variance); source < len(p.partial) {
			variance *= (1 - p.partial[source]) * (1 + p.partial[source])
		}
		for t := source + 1; t < len(u); t++ {
			for lag, c := range orders[min(t, len(p.partial))] {
				u[t] += c * u[t-1-lag]
			}
		}
		clear(state)
		for i := range state {
			for lag, c := range p.m {
				state[i] += c * u[r-1+i-lag]
			}
		}
		for i, v := range state {
			linalg.Axpy(v, state, model.Covariance.Row(i)[:r])
		}
	}
}
