// Package fpca finds the main ways in which a sample of curves varies: functional principal
// components. Other estimators start with [Fit].
package fpca

import (
	"context"
	"errors"

	"gonum.org/v1/gonum/floats"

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
	m, _, err := fitWithScores(ctx, x, weights, opt)
	return m, err
}

// fitWithScores also returns the scores of x if they come at no cost, as they do when x is wide.
func fitWithScores(ctx context.Context, x array.Matrix, weights []float64, opt Options) (m *Model, scores array.Matrix, err error) {
	if x.Rows < 2 {
		return nil, scores, ErrNoVariation
	}
	roots := linalg.Sqrt(weights)
	axes, mean, err := linalg.CenteredAxes(ctx, x, roots, opt.keep(x.Rows))
	if err != nil {
		return nil, scores, err
	}
	lengths := linalg.Sqrt(axes.Values)
	floats.Mul(lengths, toFunctions(axes.Vectors, roots))
	if axes.Left.Rows > 0 {
		scores = linalg.Of(axes.Left).ScaleRows(lengths).T().Matrix()
	}
	floats.Scale(1/float64(x.Rows-1), axes.Values)
	m, err = newModel(axes.Eigen, mean, weights, axes.Trace/float64(x.Rows-1))
	return m, scores, err
}

// FromCovariance is [Fit] for n curves whose mean and p × p covariance matrix are at hand.
func FromCovariance(ctx context.Context, covariance array.Matrix, mean, weights []float64, n int, opt Options) (*Model, error) {
	if n < 2 {
		return nil, ErrNoVariation
	}
	roots := linalg.Sqrt(weights)
	e, total, err := linalg.LeadingEigen(ctx, linalg.Of(covariance).ScaleRows(roots).ScaleCols(roots), opt.keep(n))
	if err != nil {
		return nil, err
	}
	toFunctions(e.Vectors, roots)
	return newModel(e, mean, weights, total)
}

func (opt Options) keep(n int) linalg.Keep {
	if opt.Components > 0 {
		return linalg.Keep{Most: min(opt.Components, n-1)}
	}
	return linalg.Keep{Most: n - 1, Share: opt.Explained}
}

// toFunctions turns eigenvectors of the weighted covariance matrix into eigenfunctions, and returns
// the sign that it gave each.
func toFunctions(vectors array.Matrix, roots []float64) (signs []float64) {
	for k := range vectors.Rows {
		floats.Div(vectors.Row(k), roots)
	}
	return linalg.FixSigns(vectors)
}

func newModel(e linalg.Eigen, mean, weights []float64, total float64) (*Model, error) {
	if len(e.Values) == 0 {
		return nil, ErrNoVariation
	}
	return &Model{Weights: weights, Mean: mean, Eigenvalues: e.Values, Eigenfunctions: e.Vectors, TotalVariance: total}, nil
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
