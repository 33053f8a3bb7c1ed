package backtest

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/arima"
	"github.com/loeve-fda/loeve/internal/engine/forecast"
	"github.com/loeve-fda/loeve/internal/engine/structural"
	"github.com/loeve-fda/loeve/internal/engine/univariate"
)

// Forecaster names the method under test. At most the parameters of that method are set.
type Forecaster struct {
	Analysis string

	arima      *arima.Params
	structural *structural.Params
	curves     *curveParams
}

type curveParams struct {
	forecast.Params
	Gaps string `json:"gaps"`
}

// UnmarshalJSON reads params as those of the analysis named.
func (f *Forecaster) UnmarshalJSON(text []byte) error {
	var tagged struct {
		Analysis string          `json:"analysis"`
		Params   json.RawMessage `json:"params"`
	}
	if err := json.Unmarshal(text, &tagged); err != nil {
		return err
	}
	switch f.Analysis = tagged.Analysis; f.Analysis {
	case "arima":
		return json.Unmarshal(tagged.Params, &f.arima)
	case "structural":
		return json.Unmarshal(tagged.Params, &f.structural)
	case "forecast_curves":
		return json.Unmarshal(tagged.Params, &f.curves)
	}
	return nil
}

// model is a method for one series that must be fitted.
type model struct {
	params interface {
		Check() error
		Memory(length, horizon, covariates, gaps int) (kept, working float64)
	}
	shared univariate.Params
	fit    func(ctx context.Context, data univariate.Data) (_ fitted, converged bool, _ error)
}

type fitted interface {
	Forecast(ctx context.Context, data univariate.Data, horizon int, level float64) (*univariate.Prediction, error)
}

// model returns nil unless the forecaster is such a method. Period serves if it has none of its own.
func (f Forecaster) model(period int) *model {
	switch {
	case f.arima != nil:
		p := *f.arima
		p.Period = cmp.Or(p.Period, period)
		return &model{p, p.Params, func(ctx context.Context, data univariate.Data) (fitted, bool, error) {
			m, err := arima.Fit(ctx, data, p)
			return m, err == nil && m.Converged, err
		}}
	case f.structural != nil:
		p := *f.structural
		p.Period = cmp.Or(p.Period, period)
		return &model{p, p.Params, func(ctx context.Context, data univariate.Data) (fitted, bool, error) {
			m, err := structural.Fit(ctx, data, p)
			return m, err == nil && m.Converged, err
		}}
	}
	return nil
}

// gapPolicy is how the forecaster of curves would fill its own input, unless the backtest asks otherwise.
func (p Params) gapPolicy() engine.GapPolicy {
	policy := engine.GapPolicy{Gaps: p.Gaps, Period: p.Forecaster.curves.Period}
	if p.Gaps == "interpolate" {
		policy.Gaps = p.Forecaster.curves.Gaps
	}
	return policy
}
