package crossfit

import (
	"context"

	"gonum.org/v1/gonum/floats"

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
// their [Principal] scores. That changes no distance, so it tells a fold nothing of held-out curves.
// It may return [fpca.ErrNoVariation].
func Compact(ctx context.Context, x array.Matrix, weights []float64) (Sample, error) {
	if x.Rows > x.Cols {
		return Sample{Values: x, Weights: weights}, nil
	}
	return Principal(ctx, x, weights)
}

// Principal returns all the principal scores of curves, down to the rounding of the curves themselves.
// That is far below the rank of their covariance, and a fold without one huge curve, or a light
// penalty, sees the difference. It may return [fpca.ErrNoVariation].
func Principal(ctx context.Context, x array.Matrix, weights []float64) (Sample, error) {
	model, err := fpca.Fit(ctx, x, weights, fpca.Options{})
	if err != nil {
		return Sample{}, err
	}
	if err := AddFaint(ctx, model, x); err != nil {
		return Sample{}, err
	}
	scores, err := model.Scores(ctx, x)
	return Sample{Values: scores, Weights: array.Ones(scores.Cols), Frame: model.Eigenfunctions}, err
}

// AddFaint extends a model of all the components of x by those below its rank, unless they are
// rounding. Beside one huge curve, they are all that the others have.
func AddFaint(ctx context.Context, model *fpca.Model, x array.Matrix) error {
	missing := min(x.Rows-1, x.Cols) - model.Components()
	if missing <= 0 {
		return nil
	}
	rest := linalg.Of(x).Centered(model.Mean).Matrix()
	for range 2 { // the first round leaves its own rounding along the model's axes
		scores, err := Scores(ctx, rest, nil, model.Weights, model.Eigenfunctions)
		if err == nil {
			err = linalg.Gemm(ctx, -1, linalg.Of(scores), linalg.Of(model.Eigenfunctions), 1, rest)
		}
		if err != nil {
			return err
		}
	}
	rounding, roots := 1e-28*model.TotalVariance*float64(x.Rows-1), linalg.Sqrt(model.Weights)
	weighted := linalg.Of(rest).ScaleCols(roots)
	if squares, err := linalg.SumSquares(ctx, weighted); err != nil || squares <= rounding {
		return err
	}
	e, _, err := linalg.PrincipalAxes(ctx, weighted, linalg.Keep{Most: missing})
	for k := 0; err == nil && k < len(e.Values) && e.Values[k] > rounding; k++ {
		floats.Div(e.Vectors.Row(k), roots)
		model.Eigenvalues = append(model.Eigenvalues, e.Values[k]/float64(x.Rows-1))
		model.Eigenfunctions.Data = append(model.Eigenfunctions.Data, e.Vectors.Row(k)...)
		model.Eigenfunctions.Rows++
	}
	return err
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
	scores := array.New(rows.Rows, functions.Rows)
	return scores, ScoresIn(ctx, scores, rows, mean, weights, functions)
}

// ScoresIn writes the [Scores] to dst.
func ScoresIn(ctx context.Context, dst, rows array.Matrix, mean, weights []float64, functions array.Matrix) error {
	return linalg.Gemm(ctx, 1, linalg.Of(rows).Centered(mean), linalg.Of(functions).ScaleCols(weights).T(), 0, dst)
}
