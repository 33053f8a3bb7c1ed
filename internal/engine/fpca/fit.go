// Package fpca finds the main ways in which a sample of curves varies: functional principal
// components. Other estimators start with [Fit].
package fpca

import (
	"context"
	"errors"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
)

// ErrNoVariation says that the curves are all the same. Callers turn it into a fault at their input.
var ErrNoVariation = errors.New("fpca: the curves do not vary")

// Options says how many components to keep. The rank of the sample always caps the number: the
// count of eigenvalues above 1e-13 of the largest, n - 1 at most. The zero value keeps them all.
type Options struct {
	Components int     // keep this many; a model with fewer has reached the rank
	Explained  float64 // without Components, keep the fewest that reach this share of the variance
}

// Model holds the leading eigenpairs of a covariance operator.
type Model struct {
	Weights        []float64    `json:"weights"` // of the quadrature
	Mean           []float64    `json:"mean"`
	Eigenvalues    []float64    `json:"eigenvalues"`    // K, descending
	Eigenfunctions array.Matrix `json:"eigenfunctions"` // K × p
	TotalVariance  float64      `json:"total_variance"` // the sum of all eigenvalues, kept or not
}

// Fit returns the leading eigenpairs of the sample covariance of the rows of x:
//
//	∫ c(s,t) φₖ(t) dt = λₖ φₖ(s),   c(s,t) = Σᵢ (xᵢ(s) − x̄(s)) (xᵢ(t) − x̄(t)) / (n − 1).
//
// Integrals use the given positive weights. Each φₖ has unit L² norm and is positive where its
// magnitude peaks. Reference: Ramsay and Silverman (2005), Functional Data Analysis, section 8.4.
func Fit(ctx context.Context, x array.Matrix, weights []float64, opt Options) (*Model, error) {
	if x.Rows < 2 {
		return nil, ErrNoVariation
	}
	mean, err := linalg.ColumnMeans(ctx, x)
	if err != nil {
		return nil, err
	}
	covariance, err := linalg.Covariance(ctx, x, mean)
	if err != nil {
		return nil, err
	}
	return FromCovariance(ctx, covariance, mean, weights, x.Rows, opt)
}

// FromCovariance is [Fit] for n curves whose mean and p × p covariance matrix are at hand.
func FromCovariance(ctx context.Context, covariance array.Matrix, mean, weights []float64, n int, opt Options) (*Model, error) {
	e, err := linalg.OperatorEigen(ctx, covariance, weights, min(n-1, covariance.Rows))
	if err != nil {
		return nil, err
	}
	m := &Model{Weights: weights, Mean: mean, Eigenvalues: e.Values, Eigenfunctions: e.Vectors}
	for j, w := range weights {
		m.TotalVariance += w * covariance.At(j, j)
	}
	k := linalg.Rank(e.Values)
	if k == 0 {
		return nil, ErrNoVariation
	}
	if opt.Components > 0 {
		return m.Truncate(min(k, opt.Components)), nil
	}
	sum := 0.0
	for i, v := range e.Values[:k] {
		if sum += v; opt.Explained > 0 && sum >= opt.Explained*m.TotalVariance {
			return m.Truncate(i + 1), nil
		}
	}
	return m.Truncate(k), nil
}

// Components returns K, the number of components kept.
func (m *Model) Components() int { return len(m.Eigenvalues) }

// Truncate returns the model of the first k components, sharing its numbers.
func (m *Model) Truncate(k int) *Model {
	first := *m
	first.Eigenvalues, first.Eigenfunctions = m.Eigenvalues[:k:k], m.Eigenfunctions.Slice(0, k)
	return &first
}

// Scores returns ⟨xᵢ − mean, φₖ⟩, n × K, for the fitted curves or for new ones on the same grid.
func (m *Model) Scores(ctx context.Context, x array.Matrix) (array.Matrix, error) {
	return linalg.Product(ctx, linalg.Of(x).Centered(m.Mean), linalg.Of(m.Eigenfunctions).ScaleCols(m.Weights).T())
}

// Reconstruct returns mean + Σₖ scores[i][k] φₖ, over as many components as scores has columns.
func (m *Model) Reconstruct(ctx context.Context, scores array.Matrix) (array.Matrix, error) {
	curves := array.New(scores.Rows, len(m.Mean))
	for i := range curves.Rows {
		copy(curves.Row(i), m.Mean)
	}
	return curves, linalg.Gemm(ctx, 1, linalg.Of(scores), linalg.Of(m.Eigenfunctions.Slice(0, scores.Cols)), 1, curves)
}

// totalVariance returns the integral of the pointwise variance of the rows of x.
func totalVariance(ctx context.Context, x array.Matrix, mean, weights []float64) (float64, error) {
	sum := 0.0
	for i := range x.Rows {
		for j, v := range x.Row(i) {
			sum += weights[j] * (v - mean[j]) * (v - mean[j])
		}
	}
	return sum / float64(x.Rows-1), ctx.Err()
}
