package arima

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/engine/optim"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// estimate is a form fitted to a sample.
type estimate struct {
	optim.Result
	form   form
	sample *sample

	coefficients, regression []float64
	count                    int
	variance, logLikelihood  float64
	arVariance               float64
	settled                  bool // whether it was finished near a unit root
}

func (e *estimate) parameters() float64 { return float64(len(e.coefficients) + len(e.regression) + 1) }
func (e *estimate) aic() float64        { return 2*e.parameters() - 2*e.logLikelihood }

func (e *estimate) aicc() float64 {
	k := e.parameters()
	return e.aic() + 2*k*(k+1)/(float64(e.count)-k-1)
}

// How far below its maximum a log-likelihood may be left.
const (
	roughly = 1e-3 // to compare models
	closely = 1e-7
)

// fit climbs from one start. Its log-likelihood is NaN if that start is not allowed.
func (s *sample) fit(ctx context.Context, f form, start optim.Result, tolerance float64) (*estimate, error) {
	o := s.objective(ctx, f)
	options := optim.Options{Tolerance: max(tolerance/float64(s.regression.Count), 1e-13), Reach: 0.5, Inverse: start.Inverse}
	if tolerance == roughly {
		options.Iterations = 100
	}
	best, err := o.descend(start.X, options)
	e := o.estimateAt(best)
	if err = cmp.Or(err, ctx.Err()); err == nil && tolerance == closely && (!e.Converged || e.arVariance > steepVariance) {
		return e.settle(ctx)
	}
	return e, err
}

func (o *objective) estimateAt(best optim.Result) *estimate {
	o.profile(best.X)
	scale, logLikelihood := o.density.Concentrated()
	unit := o.likelihood.Scale
	return &estimate{
		Result: best, form: o.process.form, sample: o.sample, arVariance: o.process.arVariance(),
		coefficients: o.process.coefficients, regression: o.likelihood.Coefficients(),
		count: o.density.Count, variance: scale * unit * unit, logLikelihood: logLikelihood - float64(o.density.Count)*math.Log(unit),
	}
}

func (o *objective) descend(start []float64, options optim.Options) (best optim.Result, err error) {
	const step, fewRegressors = 1e-7, 6
	if o.rebuilds() {
		return optim.Minimize(o.ctx, optim.Problem{Value: o.profile}, start, options)
	}
	slopes := optim.Forward(o.held, step)
	if o.likelihood.Regressors() <= fewRegressors || o.process.armax {
		gradient := func(gradient, x []float64, value float64) {
			o.likelihood.Hold()
			slopes(gradient, x, value)
		}
		return optim.Minimize(o.ctx, optim.Problem{Value: o.profile, Gradient: gradient}, start, options)
	}
	// The information is nearly block-diagonal, so taking turns needs few of the costly regressions.
	best = optim.Result{X: start, Value: math.Inf(1), Inverse: options.Inverse}
	for range 50 {
		if value := o.profile(best.X); err != nil || !(value < best.Value-options.Tolerance) {
			return best, err
		}
		o.likelihood.Hold()
		options.Inverse = best.Inverse
		best, err = optim.Minimize(o.ctx, optim.Problem{Value: o.held, Gradient: slopes}, best.X, options)
	}
	best.Converged = false
	return best, err
}

// headLength is how much of a long series is enough to come near the maximum.
const headLength = 4000

// head returns the sample on which to compare starts: the first values, if the series is long.
func (s *sample) head(f form) *sample {
	n := max(headLength, 10*f.states())
	if s.regression.Count < 2*n || f.armax {
		return s
	}
	return &sample{regression: s.regression.Head(n)}
}

// fitThoroughly takes the best of several starts, since mixed models often have several peaks.
func (s *sample) fitThoroughly(ctx context.Context, f form) (*estimate, error) {
	starts, head := f.starts(), s.head(f)
	if len(starts) == 1 && head == s {
		return s.fit(ctx, f, optim.Result{X: starts[0]}, closely)
	}
	fits := make([]*estimate, len(starts))
	err := parallel.For(ctx, len(starts), func(i int) (err error) {
		fits[i], err = head.fit(ctx, f, optim.Result{X: starts[i]}, roughly)
		return err
	})
	if err != nil {
		return nil, err
	}
	best := fits[0]
	for _, other := range fits[1:] {
		if other.logLikelihood > best.logLikelihood+10*roughly {
			best = other
		}
	}
	return s.fit(ctx, f, best.Result, closely)
}

// starts returns white noise and, for a mixed model, factors that nearly cancel at a low frequency, at a
// high one and, if there is room, at two between: the ridges along which the other peaks lie.
func (f form) starts() [][]float64 {
	zero := make([]float64, f.terms()-f.lags())
	starts := [][]float64{zero}
	add := func(first int, arAngles, maAngles []float64) {
		start := slices.Clone(zero)
		parts := f.factors(start)
		if len(parts[first]) >= len(arAngles) && len(parts[first+1]) >= len(maAngles) && !f.armax {
			copy(parts[first], arAngles)
			copy(parts[first+1], maAngles)
			starts = append(starts, start)
		}
	}
	add(ar, []float64{1.2}, []float64{0.9})
	add(ar, []float64{-1.2}, []float64{-0.9})
	add(ar, []float64{0.7, -1}, []float64{0.7, -0.8})
	add(ar, []float64{-0.7, -1}, []float64{-0.7, -0.8})
	add(seasonalAR, []float64{1.2}, []float64{0.9})
	return starts
}
