package lagcov

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// Convolve adds Σₖ kernelsₖ x_{t−lagsₖ} to each row of out, whose first is time t = first. The
// rows of x are zero outside the sample.
func Convolve(ctx context.Context, out array.Matrix, first int, x linalg.View, lags []int, kernels array.Stack) error {
	n, _ := x.Dims()
	return parallel.Chunks(ctx, out.Rows, 384, func(from, to int) error {
		for k, lag := range lags {
			shift := first - lag
			lo, hi := max(from, -shift), min(to, n-shift)
			if lo >= hi {
				continue
			}
			if err := linalg.Gemm(ctx, 1, x.Rows(lo+shift, hi+shift), linalg.Of(kernels.Matrix(k)).T(), 1, out.Slice(lo, hi)); err != nil {
				return err
			}
		}
		return nil
	})
}

// Repeat returns a matrix whose rows are all the given one.
func Repeat(row []float64, count int) array.Matrix {
	m := array.New(count, len(row))
	for i := range count {
		copy(m.Row(i), row)
	}
	return m
}

// SteadyOutput returns Σₖ Aₖ f, what a filter with these kernels gives when every curve is f.
func SteadyOutput(kernels array.Stack, f, weights []float64) []float64 {
	weighted, sum := floats.MulTo(make([]float64, len(f)), f, weights), make([]float64, kernels.Rows)
	for k := range kernels.Count {
		floats.Add(sum, linalg.MulVec(kernels.Matrix(k), weighted))
	}
	return sum
}
