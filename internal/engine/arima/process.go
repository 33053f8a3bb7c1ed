package arima

import (
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/engine/acf"
	"github.com/loeve-fda/loeve/internal/engine/statespace"
)

// The four factors of a model, in the order in which their coefficients are listed.
const (
	ar = iota
	ma
	seasonalAR
	seasonalMA
)

// factors splits a list with one value for each coefficient that is not a regressor's.
func (f form) factors(values []float64) (parts [4][]float64) {
	for i, size := range f.sizes() {
		parts[i], values = values[:size:size], values[size:]
	}
	return parts
}

func (f form) sizes() [4]int { return [4]int{f.p - f.lags(), f.q, f.seasonalP, f.seasonalQ} }

// process is the errors' model, with noise of variance 1. In the ARMAX form it is the moving average alone.
type process struct {
	form
	coefficients []float64

	a, m                          statespace.Polynomial
	moments                       statespace.Moments
	partial, ladder, pure, smooth []float64
}

func newProcess(f form) *process {
	return &process{form: f, coefficients: make([]float64, f.terms()-f.lags())}
}

// set takes the coefficients from free variables: angles whose sines are each factor's partial
// autocorrelations (Barndorff-Nielsen and Schou 1973). Any angles give a stationary and invertible
// model, a moving average can reach its boundary, and the information in each is near 1 a value.
// With plainMA, the moving averages' variables are their coefficients.
func (p *process) set(x []float64, plainMA bool) *process {
	copy(p.coefficients, x)
	for i, factor := range p.factors(p.coefficients) {
		isMA := i == ma || i == seasonalMA
		if isMA && plainMA || !isMA && p.armax {
			continue
		}
		for k, angle := range factor {
			acf.StepUp(factor[:k+1], math.Sin(angle))
		}
		for k := 0; isMA && k < len(factor); k++ {
			factor[k] = -factor[k]
		}
	}
	return p
}

// Moments implements [statespace.Process].
func (p *process) Moments() (statespace.Moments, bool) {
	parts := p.factors(p.coefficients)
	p.a, p.m = append(p.a[:0], 1), append(p.m[:0], 1).Times(parts[ma], 1, 1).Times(parts[seasonalMA], 1, p.period)
	if !p.armax {
		p.a = p.a.Times(parts[ar], -1, 1).Times(parts[seasonalAR], -1, p.period)
	}
	r := max(p.a.Degree(), len(p.m))
	p.moments.AR = p.a.Recursion(p.moments.AR[:0])
	if !p.autoregression(r + len(p.m)) {
		return p.moments, false
	}
	p.smooth, p.moments.Autocovariance = zeros(p.smooth, len(p.m)), zeros(p.moments.Autocovariance, r+1)
	statespace.AddAutocovariance(p.smooth, p.m)
	statespace.Convolve(p.moments.Autocovariance, p.smooth, p.pure)
	return p.moments, true
}

// autoregression sets pure to the first n autocovariances of a(B) u = e, by Levinson's recursion run
// backward and then forward.
func (p *process) autoregression(n int) bool {
	degree := p.a.Degree()
	p.partial, p.ladder, p.pure = zeros(p.partial, degree), zeros(p.ladder, degree), zeros(p.pure, n)
	for _, term := range p.moments.AR {
		p.partial[term.Index-1] = term.Value
	}
	if !acf.ToPartial(p.partial) {
		return false
	}
	variance := 1.0
	for _, partial := range p.partial {
		variance /= (1 - partial) * (1 + partial)
	}
	p.pure[0] = variance
	for k, partial := range p.partial {
		acf.StepUp(p.ladder[:k+1], partial)
		sum := 0.0
		for j, c := range p.ladder[:k+1] {
			sum += c * p.pure[k-j]
		}
		p.pure[k+1] = sum
	}
	for h := degree + 1; h < n; h++ {
		for _, term := range p.moments.AR {
			p.pure[h] += term.Value * p.pure[h-term.Index]
		}
	}
	return variance < mostVariance
}

// arVariance is the variance of u at the last moments, or 0 if there are none yet.
func (p *process) arVariance() float64 {
	if len(p.pure) == 0 {
		return 0
	}
	return p.pure[0]
}

// Model implements [statespace.Process].
func (p *process) Model() *statespace.Model { return p.integrated(p.differences()) }

func (p *process) integrated(lags statespace.Polynomial) *statespace.Model {
	moments, ok := p.Moments()
	if !ok {
		return nil
	}
	r := len(moments.Autocovariance) - 1
	model := statespace.Integrated(moments, p.m.Over(p.a, r), lags)
	if p.arVariance() > steepVariance {
		p.startFromRoots(model, r)
	}
	return model
}

// wellInside reports whether all roots are at least 1.01 in modulus. A seasonal factor is held to the
// bound for its period or for 12, whichever is milder: at period 48 the other would allow only
// coefficients below 0.62.
func (f form) wellInside(coefficients []float64) bool {
	for i, factor := range f.factors(slices.Clone(coefficients)) {
		radius, power := 1.01, 1.0
		if i >= seasonalAR {
			radius = math.Pow(radius, float64(min(f.period, 12)))
		}
		if i == ma || i == seasonalMA {
			power = -1
		}
		for k := range factor {
			power *= radius
			factor[k] *= power
		}
		if !acf.ToPartial(factor) {
			return false
		}
	}
	return true
}

func zeros(reuse []float64, n int) []float64 { return append(reuse[:0], make([]float64, n)...) }
