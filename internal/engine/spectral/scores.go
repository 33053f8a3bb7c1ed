package spectral

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/lagcov"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/parallel"
)

const rowsAtOnce = 192

// project computes the scores S_tk = Σₗ ⟨X_{t−l}, φ_kl⟩, and from them the curves Σₖ Σₗ S_{t+l,k} φ_kl.
// One product with all the terms of a filter is much faster than a thin product for each lag.
func (r *DynamicResult) project(ctx context.Context, x array.Matrix, trace float64) error {
	weights, reach := linalg.Trapezoid(r.Grid), len(r.Lags)/2
	padded := array.New(r.Components, x.Rows+2*reach) // one row a component, zero outside the sample
	centred := linalg.Of(x).Centered(r.Mean)
	err := parallel.For(ctx, r.Components, func(k int) error {
		return convolveTerms(ctx, padded.Row(k), centred, linalg.Of(r.Filters.Matrix(k)).ScaleCols(weights))
	})
	if err != nil {
		return err
	}
	for k := range r.Components {
		clear(padded.Row(k)[:reach])
		clear(padded.Row(k)[reach+x.Rows:])
	}
	r.Scores = padded.Transpose().Slice(reach, reach+x.Rows)
	if engine.Wants(ctx, "reconstruction", len(x.Data)) {
		r.Reconstruction = array.New(x.Rows, x.Cols)
	}
	errors := make([]float64, x.Rows)
	newScratch := func() [2]array.Matrix {
		return [2]array.Matrix{array.New(rowsAtOnce, x.Cols), array.New(rowsAtOnce, len(r.Lags))}
	}
	err = parallel.ForWith(ctx, (x.Rows+rowsAtOnce-1)/rowsAtOnce, newScratch, func(scratch [2]array.Matrix, chunk int) error {
		lo, hi := chunk*rowsAtOnce, min(x.Rows, (chunk+1)*rowsAtOnce)
		curves := scratch[0].Slice(0, hi-lo)
		if r.Reconstruction.Rows > 0 {
			curves = r.Reconstruction.Slice(lo, hi)
		}
		err := r.rebuild(ctx, curves, scratch[1].Slice(0, hi-lo), padded, lo)
		for t := lo; t < hi; t++ {
			errors[t] = lagcov.SquaredDistance(x.Row(t), curves.Row(t-lo), weights)
		}
		return err
	})
	r.ReconstructionError = floats.Sum(errors) / (float64(x.Rows) * trace)
	return err
}

// convolveTerms adds the inner product of curve u with term l to scores[u + l].
func convolveTerms(ctx context.Context, scores []float64, curves, terms linalg.View) error {
	n, _ := curves.Dims()
	count, _ := terms.Dims()
	buffer := make([]float64, count*rowsAtOnce)
	for lo := 0; lo < n; lo += rowsAtOnce {
		rows := min(rowsAtOnce, n-lo)
		products := array.Matrix{Rows: count, Cols: rows, Data: buffer[:count*rows]}
		if err := linalg.Gemm(ctx, 1, terms, curves.Rows(lo, lo+rows).T(), 0, products); err != nil {
			return err
		}
		for l := range count {
			linalg.Axpy(1, products.Row(l), scores[lo+l:])
		}
	}
	return nil
}

// rebuild sets curves to the reconstruction from time first on. Windows is working memory.
func (r *DynamicResult) rebuild(ctx context.Context, curves, windows, padded array.Matrix, first int) error {
	for t := range curves.Rows {
		copy(curves.Row(t), r.Mean)
	}
	for k := range r.Components {
		for t := range windows.Rows {
			copy(windows.Row(t), padded.Row(k)[first+t:])
		}
		if err := linalg.Gemm(ctx, 1, linalg.Of(windows), linalg.Of(r.Filters.Matrix(k)), 1, curves); err != nil {
			return err
		}
	}
	return nil
}
