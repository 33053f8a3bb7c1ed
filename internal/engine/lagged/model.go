package lagged

import (
	"context"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/lagcov"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
)

// model is a stored fit.
type model struct {
	Summary
	Kernels array.Stack  `json:"kernels"`
	Mean    []float64    `json:"mean"`  // of x
	Level   []float64    `json:"level"` // the response when every curve of x is the mean
	Last    array.Matrix `json:"last"`  // the curves of x that the lags of new ones reach
}

func apply(ctx context.Context, m *model, in engine.Inputs, _ Params) (*Result, error) {
	r := &Result{Summary: m.Summary}
	return r, r.predict(ctx, m, in["new_x"])
}

// addResponse adds Σₖ Aₖ (x_{t−k} − mean) to out, from time first on. Outside x the term is zero.
func (m *model) addResponse(ctx context.Context, out array.Matrix, first int, x array.Matrix) error {
	return lagcov.Convolve(ctx, out, first, linalg.Of(x).Centered(m.Mean).ScaleCols(linalg.Trapezoid(m.XGrid)), m.Lags, m.Kernels)
}

func (r *Result) predict(ctx context.Context, m *model, later *dataset.Dataset) error {
	if later == nil {
		return nil
	}
	r.NewIDs, r.Predictions = later.IDs, lagcov.Repeat(m.Level, later.Rows())
	joined := array.Matrix{Rows: m.Last.Rows + later.Rows(), Cols: len(m.Mean), Data: slices.Concat(m.Last.Data, later.Values.Data)}
	return m.addResponse(ctx, r.Predictions, m.Last.Rows, joined)
}
