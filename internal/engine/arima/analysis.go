package arima

import (
	"cmp"
	"context"

	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/acf"
	"github.com/loeve-fda/loeve/internal/engine/statespace"
	"github.com/loeve-fda/loeve/internal/engine/univariate"
)

// Analysis is arima.
var Analysis = univariate.Method[Params, Model, Result]{
	Name:   "arima",
	Shared: func(p *Params) *univariate.Params { return &p.Params },
	Check:  Params.Check,
	Memory: Params.Memory,
	Fit:    func(ctx context.Context, data Data, p Params) (*Model, error) { return fit(ctx, data, p, true) },
	Report: report,
}.Analysis()

// Result is the answer for one series.
type Result struct {
	Summary               `json:",inline"`
	Psi                   []float64     `json:"psi"`
	LjungBox              *acf.LjungBox `json:"ljung_box"`
	univariate.Prediction `json:",inline"`
}

func report(ctx context.Context, m *Model, data Data, horizon int, level float64) (*Result, error) {
	prediction, err := m.Forecast(ctx, data, horizon, level)
	if err != nil {
		return nil, err
	}
	result := &Result{Summary: m.Summary, Psi: m.Psi(max(horizon, 20) + 1), Prediction: *prediction}
	if univariate.NullInfinities(result.Psi) {
		engine.Warn(ctx, "explosive_model", "#/params/order", "the autoregression is explosive, and the weights in psi that overflow are null")
	}
	if m.Exact == nil {
		result.LjungBox, err = univariate.CheckResiduals(ctx, prediction.Residuals, m.Period, m.form().terms())
	}
	return result, err
}

// Memory counts the numbers that the answer for one series keeps, and the others that a fit and its
// forecast need meanwhile. Period must be filled in.
func (p Params) Memory(length, horizon, covariates, gaps int) (kept, working float64) {
	f := p.largestForm()
	regressors := 1 + covariates + f.lags()
	for _, season := range p.seasons() {
		regressors += 2 * cmp.Or(season.Harmonics, min(mostHarmonics, int(season.Period/2)))
	}
	n, k := float64(length+horizon), float64(min(f.states(), mostStates))
	const copies = 8 // of the regressors: with and without the constant, as given, orthonormal and whitened
	gapRegressors := statespace.GapNumbers(length+horizon, gaps, int(k)+f.period)
	return 2*n + 3*float64(horizon) + 2000, (4+copies*float64(regressors))*n + 3*gapRegressors + 8*k*k
}
