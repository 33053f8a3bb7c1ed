package crossfit

import (
	"context"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/fpca"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
)

// A Sample is curves in coordinates whose inner product is a weighted sum.
type Sample struct {
	Values  array.Matrix
	Weights []float64

	// Frame has one row for each coordinate: the function that it multiplies, on the curves' grid.
	// It is empty if the coordinates are the values on that grid.
	Frame array.Matrix

	// Roughness is the penalty on a function, as a quadratic form. If it is empty, the squared norm is.
	Roughness array.Matrix
}

// Compact returns curves in at most as many coordinates as there are curves: their values, or else
// all their principal scores. That changes no distance, so it tells a fold nothing of held-out curves.
// It may return [fpca.ErrNoVariation].
func Compact(ctx context.Context, x array.Matrix, weights []float64) (Sample, error) {
	if x.Rows > x.Cols {
		return Sample{Values: x, Weights: weights}, nil
	}
	model, err := fpca.Fit(ctx, x, weights, fpca.Options{})
	if err != nil {
		return Sample{}, err
	}
	scores, err := model.Scores(ctx, x)
	return Sample{Values: scores, Weights: array.Ones(scores.Cols), Frame: model.Eigenfunctions}, err
}

// OnGrid evaluates functions that are given in the sample's coordinates.
func (s Sample) OnGrid(ctx context.Context, functions array.Matrix) (array.Matrix, error) {
	if s.Frame.Rows == 0 {
		return functions, nil
	}
	return linalg.Mul(ctx, functions, s.Frame)
}

// Scores returns the inner products of rows, less a mean, with functions: one column a function.
func Scores(ctx context.Context, rows array.Matrix, mean, weights []float64, functions array.Matrix) (array.Matrix, error) {
	return linalg.Product(ctx, linalg.Of(rows).Centered(mean), linalg.Of(functions).ScaleCols(weights).T())
}
