package structural

import (
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/statespace"
)

// process is a model in its reduced form (Harvey 1989, section 2.5). Once differenced, each part but
// the cycle is a moving average, so the autocovariances are linear in the variances and the
// likelihood costs O(states) a step. It differs from the diffuse likelihood by a constant.
type process struct {
	layout
	settings settings
	lift     float64 // of the variance: with variances of zero the spectrum touches zero, and rounding must not take it below

	units   array.Matrix // the autocovariances of each differenced part when its variance is 1
	moments statespace.Moments
	wave    []float64
}

func newProcess(l layout, units array.Matrix) *process {
	lags := l.states() + 2
	return &process{layout: l, lift: 4e-15, units: units, moments: statespace.Moments{Autocovariance: make([]float64, lags)}, wave: make([]float64, 2*lags)}
}

func (l layout) unitAutocovariances() array.Matrix {
	w := l.differences()
	units := array.New(cycle, len(w))
	over := func(divisor statespace.Polynomial) statespace.Polynomial {
		return w.Over(divisor, len(w)-divisor.Degree())
	}
	statespace.AddAutocovariance(units.Row(irregular), w)
	statespace.AddAutocovariance(units.Row(level), over(statespace.Differences(1, 0, 1)))
	if l.slope {
		statespace.AddAutocovariance(units.Row(slope), over(statespace.Differences(2, 0, 1)))
	}
	season := units.Row(seasonal)
	if l.seasonal == "dummy" {
		statespace.AddAutocovariance(season, statespace.Differences(l.trendStates(), 0, 1))
	}
	for j := 1; l.seasonal == "trigonometric" && 2*j <= l.period; j++ {
		if 2*j == l.period {
			statespace.AddAutocovariance(season, over(statespace.Polynomial{1, 1}))
			break
		}
		// The pair's two noises reach the series through (1 − B cos) and B sin, over 1 − 2B cos + B².
		sin, cos := math.Sincos(2 * math.Pi * float64(j) / float64(l.period))
		rest := over(statespace.Polynomial{1, -2 * cos, 1})
		statespace.AddAutocovariance(season, floats.ScaleTo(make([]float64, len(rest)), sin, rest))
		statespace.AddAutocovariance(season, rest.Times([]float64{cos}, -1, 1))
	}
	return units
}

// Model implements [statespace.Process].
func (p *process) Model() *statespace.Model { return p.model(p.settings) }

// Moments implements [statespace.Process].
func (p *process) Moments() (statespace.Moments, bool) {
	s, total := &p.settings, p.moments.Autocovariance
	clear(total)
	for part := range cycle {
		if p.has(part) {
			floats.AddScaled(total[:p.units.Cols], s[part], p.units.Row(part))
		}
	}
	if p.cycle {
		root, power := cmplx.Rect(s[cycleDamping], 2*math.Pi/s[cyclePeriod]), complex(s.cycleVariance(), 0)
		for h := range p.wave {
			p.wave[h], power = real(power), power*root
		}
		statespace.Convolve(total, p.units.Row(irregular), p.wave)
		p.moments.AR = p.moments.AR[:0].Append([]float64{2 * real(root), -s[cycleDamping] * s[cycleDamping]}, 1)
	}
	total[0] *= 1 + p.lift
	return p.moments, true
}
