package structural

import (
	"cmp"
	"math"

	"github.com/loeve-fda/loeve/internal/engine/univariate"
	"github.com/loeve-fda/loeve/internal/fault"
)

// Params are the parameters of [Analysis]. The zero value asks for a local linear trend.
type Params struct {
	univariate.Params
	Trend        string    `json:"trend"`
	Seasonal     string    `json:"seasonal"`
	Cycle        bool      `json:"cycle"`
	Variances    Variances `json:"variances"`
	CyclePeriod  float64   `json:"cycle_period"`  // 0 if it is to be estimated
	CycleDamping float64   `json:"cycle_damping"` // likewise
}

// Variances are those of each part's noise. In parameters nil is one to estimate, and in a fit one
// that the model lacks.
type Variances struct {
	Irregular *float64 `json:"irregular,omitzero"`
	Level     *float64 `json:"level,omitzero"`
	Slope     *float64 `json:"slope,omitzero"`
	Seasonal  *float64 `json:"seasonal,omitzero"`
	Cycle     *float64 `json:"cycle,omitzero"`
}

func (v *Variances) list() [parts]**float64 {
	return [parts]**float64{&v.Irregular, &v.Level, &v.Slope, &v.Seasonal, &v.Cycle}
}

// The places in settings. The first are the parts of a model.
const (
	irregular = iota
	level
	slope
	seasonal
	cycle
	cyclePeriod
	cycleDamping

	parts = cycle + 1
)

var settingNames = [...]string{"variances/irregular", "variances/level", "variances/slope", "variances/seasonal", "variances/cycle", "cycle_period", "cycle_damping"}

// settings holds every number of a model: NaN for one that is yet to be estimated.
type settings [len(settingNames)]float64

func (p Params) fixed() (s settings) {
	for part, variance := range p.Variances.list() {
		if s[part] = math.NaN(); *variance != nil {
			s[part] = **variance
		}
	}
	s[cyclePeriod], s[cycleDamping] = cmp.Or(p.CyclePeriod, math.NaN()), cmp.Or(p.CycleDamping, math.NaN())
	return s
}

func (s settings) free(l layout) (places []int) {
	for i, value := range s {
		if l.has(i) && math.IsNaN(value) {
			places = append(places, i)
		}
	}
	return places
}

func (s settings) allVariances(l layout) bool {
	free := s.free(l)
	return len(free) == 0 || free[0] >= parts
}

// longestPeriod bounds the states, whose square is the cost of each step of the smoother.
const longestPeriod = 400

// Check refuses parameters that no series can satisfy. Period must be filled in.
func (p Params) Check() error {
	l, noiseless := p.layout(), true
	for i, value := range p.fixed() {
		if !l.has(i) && !math.IsNaN(value) {
			return fault.Param(settingNames[i], "is given, but the model has no such part: leave it out, or ask for the part by trend, seasonal or cycle")
		}
		noiseless = noiseless && (i >= parts || !l.has(i) || value == 0)
	}
	switch {
	case l.has(seasonal) && p.Period <= 1:
		return fault.Param("seasonal", "needs a period above 1: give period, here or in the dataset")
	case l.has(seasonal) && p.Period > longestPeriod:
		return fault.Param("period", `is %d, but a season here has a state for each step, and %d is the most: use arima, which describes a long season `+
			`by Fourier terms, or set seasonal to "none" and give such terms as covariates`, p.Period, longestPeriod)
	case noiseless:
		return fault.Param("variances", "are all 0, so the model allows no noise: leave one out, or make one positive")
	}
	return nil
}

func (p Params) layout() layout {
	l := layout{slope: p.Trend != "level", seasonal: cmp.Or(p.Seasonal, "none"), cycle: p.Cycle, period: 1}
	if p.Seasonal == "" && p.Period > 1 {
		l.seasonal = "dummy"
	}
	if l.has(seasonal) {
		l.period = max(1, p.Period)
	}
	return l
}
