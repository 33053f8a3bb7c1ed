package forecast

import (
	"context"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/arima"
	"github.com/loeve-fda/loeve/internal/engine/fpca"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/parallel"
)

const usualArimaComponents = 6

// scoreModels forecasts each principal score by its own automatic ARIMA model.
//
// Reference: Hyndman and Ullah (2007), Computational Statistics and Data Analysis 51, 4942-4956.
type scoreModels struct {
	Basis  *fpca.Model    `json:"basis"`
	Models []*arima.Model `json:"models"`
}

func fitScoreModels(ctx context.Context, s *Summary, remainder array.Matrix, weights []float64, p Params) (*scoreModels, error) {
	basis, scores, err := principalScores(ctx, remainder, weights, p.Components, usualArimaComponents)
	if err != nil {
		return nil, err
	}
	s.Components = basis.Components()
	m := &scoreModels{basis, make([]*arima.Model, s.Components)}
	step := engine.Steps(ctx, s.Components)
	return m, parallel.For(ctx, s.Components, func(k int) (err error) {
		defer step()
		m.Models[k], err = arima.Fit(engine.Quiet(ctx), arima.Data{X: scores.Col(k)}, arima.Params{})
		if err == nil && !m.Models[k].Converged {
			engine.Warn(ctx, "not_converged", "#/params/method", "the ARIMA fit of component %d did not converge, so its forecasts may be poor", k+1)
		}
		return err
	})
}

// warmup is the most differences that an automatic model takes.
func (m *scoreModels) warmup() int { return 2 }

// spent counts the level or drift, the choice of differences, and the terms of the leading score,
// whose errors matter most. All of them describe persistence, so each costs an independent error.
func (m *scoreModels) spent(overlap, rows float64) float64 {
	order := m.Models[0].Order
	return min(rows/2, overlap*float64(2+order[0]+order[2]))
}

// curves returns the one-step forecasts of history from a row on, and then the steps after it.
func (m *scoreModels) curves(ctx context.Context, history array.Matrix, from, steps int) (array.Matrix, error) {
	scores, err := m.Basis.Scores(ctx, history)
	if err != nil {
		return array.Matrix{}, err
	}
	forecasts := array.New(len(m.Models), history.Rows-from+steps)
	err = parallel.For(ctx, len(m.Models), func(k int) error {
		const unusedLevel = 0.5
		p, err := m.Models[k].Forecast(engine.Quiet(ctx), arima.Data{X: scores.Col(k)}, steps, unusedLevel)
		if err == nil {
			copy(forecasts.Row(k), append(p.Fitted[from:], p.Forecast...))
		}
		return err
	})
	if err != nil {
		return array.Matrix{}, err
	}
	return m.Basis.Reconstruct(ctx, forecasts.Transpose())
}

func (m *scoreModels) predict(ctx context.Context, history array.Matrix, from int) (array.Matrix, error) {
	return m.curves(ctx, history, from, 0)
}

func (m *scoreModels) ahead(ctx context.Context, history array.Matrix, steps int) (array.Matrix, error) {
	return m.curves(ctx, history, history.Rows, steps)
}

// propagate adds to each step's own error the scores of the earlier ones, times the weights ψ of
// the models as moving averages.
func (m *scoreModels) propagate(ctx context.Context, errors, first array.Matrix, steps int, visit func(int, array.Matrix) error) error {
	project := linalg.Of(m.Basis.Eigenfunctions).ScaleCols(m.Basis.Weights)
	shocks, err := linalg.Product(ctx, project, linalg.Of(errors).T())
	if err != nil {
		return err
	}
	firstShocks, err := linalg.Product(ctx, project, linalg.Of(first).T())
	if err != nil {
		return err
	}
	psi := make([][]float64, len(m.Models))
	for k, model := range m.Models {
		psi[k] = model.Psi(steps)
	}
	between := array.New(shocks.Rows, shocks.Cols) // by the time forecast: the effect of all but the first error
	err = visit(1, first)
	for lag := 1; lag < steps && err == nil; lag++ {
		origins := errors.Rows - lag
		carried, atStep := linalg.Of(between).Cols(lag, errors.Rows).Matrix(), errors.Slice(lag, errors.Rows).Clone()
		for k := range psi {
			linalg.Axpy(psi[k][lag], firstShocks.Row(k)[:origins], carried.Row(k))
			linalg.Axpy(psi[k][lag], shocks.Row(k)[:origins], between.Row(k)[lag:])
		}
		if err = linalg.Gemm(ctx, 1, linalg.Of(carried).T(), linalg.Of(m.Basis.Eigenfunctions), 1, atStep); err == nil {
			err = visit(lag+1, atStep)
		}
	}
	return err
}
