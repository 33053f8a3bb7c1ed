package pace

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/search"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// likeliestNoise maximises the Gaussian likelihood of the residuals, whose mean square is variance.
// Each curve is rotated once into independent parts, after which a trial is one pass over them.
// That uses up the sample.
func (m *Model) likeliestNoise(ctx context.Context, s *sample, variance float64) (float64, error) {
	signals, squares := s.T, s.Y
	loadings := m.process().Loadings
	err := eachCurve(ctx, len(s.Ends), func() *rotator { return &rotator{grid: s.points, loadings: loadings} },
		func(r *rotator, i int) error {
			t, residuals := s.Curve(i)
			return r.rotate(ctx, t, residuals)
		})
	if err != nil {
		return 0, err
	}
	floats.Scale(1/variance, signals)
	floats.Scale(1/variance, squares)
	best, err := search.LogGrid(ctx, func(noise float64) (float64, error) {
		sums, err := parallel.Sum(ctx, len(signals), 1<<13, 1, func(lo, hi int, sums []float64) {
			sums[0] += deviance(signals[lo:hi], squares[lo:hi], noise)
		})
		if err != nil {
			return 0, err
		}
		return sums[0], nil
	}, 1e-6, 2, 12, 1e-5)
	return best.X * variance, err
}

// deviance returns Σ log v + square / v, for the variances v = signal + noise.
func deviance(signals, squares []float64, noise float64) float64 {
	sum, product := 0.0, 1.0
	for j, signal := range signals {
		sum += squares[j] / (signal + noise)
		if product *= signal + noise; j%16 == 15 { // one logarithm serves sixteen terms
			sum, product = sum+math.Log(product), 1
		}
	}
	return sum + math.Log(product)
}

type rotator struct {
	design
	solver linalg.Solver
}

// rotate replaces a curve's times and residuals by the variance of the signal and the squared
// residual along each eigenvector of its covariance F F'. With more points than components it works
// from F'F, and the directions beyond those have no signal.
func (r *rotator) rotate(ctx context.Context, t, residuals []float64) error {
	f := r.at(t)
	target, total := slices.Clone(residuals), linalg.Dot(residuals, residuals)
	if long(f) {
		target = linalg.MulVec(f, residuals)
	}
	eigen, err := r.solver.Top(ctx, r.products(f), len(target))
	if err != nil {
		return err
	}
	signals, squares := t, residuals
	clear(signals)
	clear(squares)
	for k, value := range eigen.Values {
		along := linalg.Dot(eigen.Vectors.Row(k), target)
		switch {
		case !long(f):
			signals[k], squares[k] = max(value, 0), along*along
		case value > 1e-13*eigen.Values[0]:
			signals[k], squares[k] = value, along*along/value
		}
	}
	if long(f) {
		squares[f.Rows] = max(0, total-floats.Sum(squares))
	}
	return nil
}
