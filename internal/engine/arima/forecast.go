package arima

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/require"
	"github.com/loeve-fda/loeve/internal/engine/statespace"
	"github.com/loeve-fda/loeve/internal/engine/univariate"
)

// Forecast filters a series, estimating nothing, and predicts the horizon values that follow it, with
// limits that cover with probability level. The series is the one that was fitted, or that one with
// later values added. Residuals are one-step errors, rescaled to the variance of the noise.
func (m *Model) Forecast(ctx context.Context, data Data, horizon int, level float64) (p *univariate.Prediction, err error) {
	if m.BoxCox != nil {
		if err := require.Positive(data.X, "box_cox"); err != nil {
			return nil, err
		}
		data.X = m.Transform.apply(data.X)
	}
	if m.Exact != nil {
		p, err = m.Exact.Forecast(data.X, horizon)
	} else {
		p, err = m.predict(ctx, data, horizon, level)
	}
	if err != nil {
		return nil, err
	}
	if m.BoxCox != nil {
		m.Transform.undo(p.Fitted, p.Forecast, p.Lower, p.Upper)
	}
	p.NullInfinities(ctx)
	return p, nil
}

func (m *Model) predict(ctx context.Context, data Data, horizon int, level float64) (*univariate.Prediction, error) {
	f, c, n := m.form(), m.Coefficients, len(data.X)
	effect := make([]float64, n+horizon)
	for j, row := range f.regressors(data, f.waves(m.Fourier), n+horizon) {
		floats.AddScaled(effect, m.Regression[j], row)
	}
	errors := &process{form: f, coefficients: slices.Concat(c.AR[f.lags():], c.MA, c.SeasonalAR, c.SeasonalMA)}
	var means, variances []float64
	var err error
	if f.armax {
		means, variances, err = predictARMAX(ctx, errors.integrated(m.autoregression()), f.startUp(), data.X, effect)
	} else {
		means, variances, err = statespace.Predict(ctx, errors.Model(), floats.SubTo(make([]float64, n), data.X, effect[:n]), n+horizon)
		floats.Add(means, effect)
	}
	return univariate.NewPrediction(data.X, means, variances, math.Sqrt(m.NoiseVariance), level), err
}

// predictARMAX starts the model's past values at the first of x, and adds the effect to its moving average.
func predictARMAX(ctx context.Context, model *statespace.Model, start int, x, effect []float64) (means, variances []float64, err error) {
	for lag, state := range model.Diffuse {
		model.Mean[state] = x[start-1-lag]
	}
	model.Diffuse, model.Mean[0] = nil, effect[start]
	model.Drive = array.Matrix{Rows: len(effect) - start, Cols: 1, Data: effect[start:]}
	means, variances, err = statespace.Predict(ctx, model, x[start:], len(effect)-start)
	return append(array.Missing(start), means...), append(array.Missing(start), variances...), err
}

// autoregression returns a(B) W(B).
func (m *Model) autoregression() statespace.Polynomial {
	return m.form().differences().Times(m.Coefficients.AR, -1, 1).Times(m.Coefficients.SeasonalAR, -1, m.Period)
}

// Psi returns the first n weights of the model as a moving average of its noise: m(B) / (a(B) W(B)).
func (m *Model) Psi(n int) []float64 {
	return statespace.Polynomial{1}.Times(m.Coefficients.MA, 1, 1).Times(m.Coefficients.SeasonalMA, 1, m.Period).Over(m.autoregression(), n)
}
