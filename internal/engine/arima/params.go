package arima

import (
	"encoding/json"
	"fmt"

	"github.com/loeve-fda/loeve/internal/engine/statespace"
	"github.com/loeve-fda/loeve/internal/engine/univariate"
	"github.com/loeve-fda/loeve/internal/fault"
)

// Params are the parameters of [Analysis]. Whatever is nil is chosen from the data or has its default.
type Params struct {
	univariate.Params
	Order         []int    `json:"order"`
	SeasonalOrder []int    `json:"seasonal_order"`
	Constant      *bool    `json:"constant"`
	CovariateForm string   `json:"covariate_form"`
	BoxCox        *BoxCox  `json:"box_cox"`
	Fourier       []Season `json:"fourier"` // empty but not nil asks for none
}

// BoxCox is a power, or the wish to have one chosen.
type BoxCox struct {
	Auto  bool
	Power float64
}

// UnmarshalJSON reads a number or "auto".
func (b *BoxCox) UnmarshalJSON(text []byte) error {
	if b.Auto = text[0] == '"'; b.Auto {
		return nil
	}
	return json.Unmarshal(text, &b.Power)
}

const (
	longestAutomaticPeriod = 52   // past it, seasonal lags are slow and learn each phase from too few cycles
	mostStates             = 1200 // the filter that forecasts holds a few matrices of this order
)

// Check refuses parameters that no series can satisfy. Period must be filled in.
func (p Params) Check() error {
	f := p.largestForm()
	switch {
	case f.armax && p.Order == nil:
		return fault.Param("order", `is required with covariate_form "armax", whose likelihoods cannot be compared across orders`)
	case p.SeasonalOrder != nil && f.seasonal() && p.Period <= 1:
		return fault.Param("seasonal_order", "needs a season: give period, here or in the dataset")
	case f.d > 2:
		return fault.Param("order/1", "is %d, but at most 2 differences are allowed", f.d)
	case f.seasonalD > 2:
		return fault.Param("seasonal_order/1", "is %d, but at most 2 differences are allowed", f.seasonalD)
	case p.Constant != nil && *p.Constant && !f.armax && p.form().d+p.form().seasonalD > 1:
		return fault.Param("constant", "would be a curved trend after two or more differences: leave it out, or give the trend as a covariate")
	case f.states() > mostStates:
		return fault.Param("period", "is %d, so that seasonal lags would need %d states, and %d is the most: describe the season by fourier instead",
			p.Period, f.states(), mostStates)
	}
	return checkSeasons(p.Fourier)
}

// form returns the model that the parameters state, with zeros for what they leave open.
func (p Params) form() form {
	f := form{period: max(1, p.Period), armax: p.CovariateForm == "armax"}
	if p.Order != nil {
		f.p, f.d, f.q = p.Order[0], p.Order[1], p.Order[2]
	}
	if p.SeasonalOrder != nil {
		f.seasonalP, f.seasonalD, f.seasonalQ = p.SeasonalOrder[0], p.SeasonalOrder[1], p.SeasonalOrder[2]
	}
	if f.constant = f.d+f.seasonalD == 0; p.Constant != nil {
		f.constant = *p.Constant
	}
	return f
}

// largestForm returns the highest orders that a fit may have.
func (p Params) largestForm() form {
	f := p.form()
	if p.Order != nil {
		return f
	}
	f.p, f.d, f.q = 5, 2, 5
	if p.searchesSeason() {
		f.seasonalP, f.seasonalD, f.seasonalQ = 2, 1, 2
	}
	if f.seasonal() {
		f.p, f.q = min(5, f.period-1), min(5, f.period-1)
	}
	return f
}

// searchesSeason reports whether the seasonal orders are to be chosen, and not left to Fourier terms.
func (p Params) searchesSeason() bool {
	if p.Order != nil || p.SeasonalOrder != nil || p.Period <= 1 {
		return false
	}
	for _, season := range p.Fourier {
		if season.Period == float64(p.Period) {
			return false
		}
	}
	return p.Period <= longestAutomaticPeriod || p.Fourier != nil && len(p.Fourier) == 0
}

// seasons returns the periods that Fourier terms describe.
func (p Params) seasons() []Season {
	if p.Fourier == nil && p.Order == nil && p.SeasonalOrder == nil && p.Period > longestAutomaticPeriod {
		return []Season{{Period: float64(p.Period)}}
	}
	return p.Fourier
}

// form is a model without its coefficients.
type form struct {
	p, d, q                         int
	seasonalP, seasonalD, seasonalQ int
	period                          int
	constant, armax                 bool
}

func (f form) orders() (order, seasonal []int) {
	return []int{f.p, f.d, f.q}, []int{f.seasonalP, f.seasonalD, f.seasonalQ}
}

func (f form) seasonal() bool { return f.seasonalP+f.seasonalD+f.seasonalQ > 0 }
func (f form) terms() int     { return f.p + f.q + f.seasonalP + f.seasonalQ }
func (f form) arDegree() int  { return f.p + f.period*f.seasonalP }
func (f form) maDegree() int  { return f.q + f.period*f.seasonalQ }

// lags counts the autoregressive terms that are fitted as regressors.
func (f form) lags() int {
	if f.armax {
		return f.p
	}
	return 0
}

// startUp counts the first values, which the likelihood takes as given.
func (f form) startUp() int {
	if f.armax {
		return f.d + f.period*f.seasonalD + f.arDegree()
	}
	return f.d + f.period*f.seasonalD
}

func (f form) states() int {
	if f.armax {
		return f.maDegree() + 1 + f.startUp()
	}
	return max(f.arDegree(), f.maDegree()+1) + f.startUp()
}

// needed returns the fewest values for which AICc exists, given the regressors besides the constant.
func (f form) needed(regressors int) int {
	if f.constant {
		regressors++
	}
	return f.startUp() + f.terms() + regressors + 3
}

func (f form) differences() statespace.Polynomial {
	return statespace.Differences(f.d, f.seasonalD, f.period)
}

func (f form) String() string {
	name := fmt.Sprintf("ARIMA(%d,%d,%d)", f.p, f.d, f.q)
	if f.seasonal() {
		name += fmt.Sprintf("(%d,%d,%d) with period %d", f.seasonalP, f.seasonalD, f.seasonalQ, f.period)
	}
	return name
}
