package lagcov

import (
	"context"
	"math"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// byTransforms correlates by sections (overlap-save). It cuts x into blocks, takes the Fourier
// transform of each and of the longer stretch of y that the lags reach, totals their products at
// each frequency, and transforms back. The products then cost as much as four lone lags.
//
// It takes a band of frequencies at a time, which keeps its buffers small.
func (c *correlator) byTransforms(ctx context.Context, run array.Stack, first int) error {
	period := 2 * run.Count
	waves := waveTable(period)
	multiplicity := make([]float64, waves.Rows)
	for row := range multiplicity {
		multiplicity[row] = Multiplicity(row/2, period)
	}
	inverse := linalg.Of(waves).ScaleRows(multiplicity).Cols(0, run.Count).T()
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

// crossSpectrum totals the products of the blocks' transforms, for each of the waves.
func (c *correlator) crossSpectrum(ctx context.Context, waves array.Matrix, first int) (array.Stack, error) {
	y, x, period := c.y, c.x, waves.Cols
	block := period/2 + 1
	blocks := (x.N + block - 1) / block
	group := min(blocks, max(32, c.budget()/(2*waves.Rows*(x.Dim+y.Dim))))
	xs, ys := stackIn(&c.xs, group, waves.Rows, x.Dim), stackIn(&c.ys, group, waves.Rows, y.Dim)
	products := stackIn(&c.products, waves.Rows, y.Dim, x.Dim)
	for done := 0; done < blocks; done += group {
		count := min(group, blocks-done)
		err := parallel.For(ctx, count, func(b int) error {
			start := (done + b) * block
			if err := transformStretch(ctx, xs.Matrix(b), waves, x, start, block); err != nil {
				return err
			}
			return transformStretch(ctx, ys.Matrix(b), waves, y, start+first, period)
		})
		if err == nil {
			err = addProducts(ctx, products, part(ys, 0, count), part(xs, 0, count))
		}
		if err != nil {
			return products, err
		}
	}
	return products, nil
}

// waveTable returns a row of cosines and a row of sines for each frequency from 0 to π.
func waveTable(period int) array.Matrix {
	waves := array.New(period+2, period)
	cosines, sines := make([]float64, period), make([]float64, period)
	for t := range period {
		sines[t], cosines[t] = math.Sincos(2 * math.Pi * float64(t) / float64(period))
	}
	for f := range waves.Rows / 2 {
		for t := range period {
			waves.Set(2*f, t, cosines[f*t%period])
			waves.Set(2*f+1, t, sines[f*t%period])
		}
	}
	return waves
}

// transformStretch correlates the waves with length rows of s from start, zero outside the sample.
func transformStretch(ctx context.Context, dst, waves array.Matrix, s *Series, start, length int) error {
	lo, hi := max(0, start), min(s.N, start+length)
	if lo >= hi {
		clear(dst.Data)
		return nil
	}
	return linalg.Gemm(ctx, 1, linalg.Of(waves).Cols(lo-start, hi-start), s.Rows(lo, hi), 0, dst)
}

// addProducts adds, at each frequency, the coefficients of the cosine and of the sine in the
// correlation of the blocks of y with those of x.
func addProducts(ctx context.Context, products, ys, xs array.Stack) error {
	wave := func(s array.Stack, row int) linalg.View { return linalg.Of(flat(s)).Cols(row*s.Cols, (row+1)*s.Cols) }
	return parallel.For(ctx, products.Count, func(row int) error {
		cos, sin, sign := row&^1, row|1, float64(1-2*(row&1))
		if err := linalg.Gemm(ctx, 1, wave(ys, row).T(), wave(xs, cos), 1, products.Matrix(row)); err != nil {
			return err
		}
		return linalg.Gemm(ctx, sign, wave(ys, row^1).T(), wave(xs, sin), 1, products.Matrix(row))
	})
}
