package lagcov

import (
	"cmp"
	"context"
	"math"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// byTransforms correlates by sections (overlap-save). It cuts both series into blocks, takes the
// Fourier transform of each, totals at each frequency the products of a block of x with the two of y
// that the lags reach, and transforms back.
//
// The products then cost as much as four lone lags. It takes a band of frequencies at a time, which
// keeps its buffers small.
func (c *correlator) byTransforms(ctx context.Context, run array.Stack, first int) error {
	period := 2 * run.Count
	waves := waveTable(period)
	multiplicity := make([]float64, waves.Rows)
	for row := range multiplicity {
		multiplicity[row] = Multiplicity(row/2, period)
	}
	inverse := linalg.Of(waves).ScaleRows(multiplicity).T()
	band := 8 * (1 + c.budget()/(24*c.y.Dim*c.x.Dim))
	for lo := 0; lo < waves.Rows; lo += band {
		hi := min(lo+band, waves.Rows)
		products, err := c.crossSpectrum(ctx, waves.Slice(lo, hi), first)
		if err != nil {
			return err
		}
		if err := linalg.Gemm(ctx, 1/float64(period*c.x.N), inverse.Cols(lo, hi), linalg.Of(flat(products)), 1, flat(run)); err != nil {
			return err
		}
	}
	return nil
}

// crossSpectrum totals the products of the blocks' transforms, for waves from an even frequency on.
func (c *correlator) crossSpectrum(ctx context.Context, waves array.Matrix, first int) (array.Stack, error) {
	y, x, block := c.y, c.x, waves.Cols
	blocks := (x.N + block - 1) / block
	group := min(blocks, max(32, c.budget()/(2*waves.Rows*(x.Dim+y.Dim))))
	xs, ys := stackIn(&c.xs, group+1, waves.Rows, x.Dim), stackIn(&c.ys, group+1, waves.Rows, y.Dim)
	products := stackIn(&c.products, waves.Rows, y.Dim, x.Dim)
	for done := 0; done < blocks; done += group {
		count := min(group, blocks-done)
		err := parallel.For(ctx, count+1, func(b int) error {
			start := (done + b) * block
			if err := transformBlock(ctx, xs.Matrix(b), waves, x, start); err != nil {
				return err
			}
			if y == x && first == 0 {
				copy(ys.Matrix(b).Data, xs.Matrix(b).Data)
				return nil
			}
			return transformBlock(ctx, ys.Matrix(b), waves, y, start+first)
		})
		if err == nil {
			err = addProducts(ctx, products, min(1, float64(done)), ys, part(xs, 0, count))
		}
		if err != nil {
			return products, err
		}
	}
	return products, nil
}

// waveTable returns a row of cosines and a row of sines for each frequency from 0 to π, over the
// first half of a period.
func waveTable(period int) array.Matrix {
	waves := array.New(period+2, period/2)
	cosines, sines := make([]float64, period), make([]float64, period)
	for t := range period {
		sines[t], cosines[t] = math.Sincos(2 * math.Pi * float64(t) / float64(period))
	}
	for f := range waves.Rows / 2 {
		for t := range waves.Cols {
			waves.Set(2*f, t, cosines[f*t%period])
			waves.Set(2*f+1, t, sines[f*t%period])
		}
	}
	return waves
}

// transformBlock correlates the waves with the rows of s from start, zero outside the sample.
func transformBlock(ctx context.Context, dst, waves array.Matrix, s *Series, start int) error {
	lo, hi := max(0, start), min(s.N, start+waves.Cols)
	if lo >= hi {
		clear(dst.Data)
		return nil
	}
	return linalg.Gemm(ctx, 1, linalg.Of(waves).Cols(lo-start, hi-start), s.Rows(lo, hi), 0, dst)
}

// addProducts adds to beta times products, at each frequency, the coefficients of the cosine and of
// the sine in the correlation of y with the blocks of x. It first joins each block of y to the next,
// which is half a period later.
func addProducts(ctx context.Context, products array.Stack, beta float64, ys, xs array.Stack) error {
	wave := func(s array.Stack, row int) linalg.View {
		return linalg.Of(flat(s)).Rows(0, xs.Count).Cols(row*s.Cols, (row+1)*s.Cols)
	}
	return parallel.For(ctx, products.Count/2, func(f int) error {
		cos, sin := 2*f, 2*f+1
		for b := range xs.Count {
			linalg.Axpy(float64(1-2*(f%2)), ys.Matrix(b+1).Slice(cos, sin+1).Data, ys.Matrix(b).Slice(cos, sin+1).Data)
		}
		return cmp.Or(
			linalg.Gemm(ctx, 1, wave(ys, cos).T(), wave(xs, cos), beta, products.Matrix(cos)),
			linalg.Gemm(ctx, 1, wave(ys, sin).T(), wave(xs, sin), 1, products.Matrix(cos)),
			linalg.Gemm(ctx, 1, wave(ys, sin).T(), wave(xs, cos), beta, products.Matrix(sin)),
			linalg.Gemm(ctx, -1, wave(ys, cos).T(), wave(xs, sin), 1, products.Matrix(sin)),
		)
	})
}
