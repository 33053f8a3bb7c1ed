package pace

import (
	"context"
	"errors"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/fault"
)

// process is a Gaussian law of curves on a grid: Mean + z' Loadings, with z standard normal.
type process struct {
	Mean          []float64    `json:"mean"`
	Loadings      array.Matrix `json:"loadings"` // the eigenfunctions times the roots of their eigenvalues
	TotalVariance float64      `json:"total_variance"`
}

func newProcess(mean, eigenvalues []float64, eigenfunctions array.Matrix) process {
	return process{mean, linalg.Of(eigenfunctions).ScaleRows(linalg.Sqrt(eigenvalues)).Matrix(), floats.Sum(eigenvalues)}
}

// conditional is the law of z given one curve after another. A curve's residuals are
// r = F z + noise, with F the loadings at its times.
type conditional struct {
	process
	design
	noise     float64
	residuals []float64
	scores    []float64 // the mean of z

	// For a long curve, factor is that of M = F'F + σ² I, and the covariance of z is σ² M⁻¹. For any other
	// it is L, that of S = F F' + σ² I; then f holds the transpose of L⁻¹ F, and the covariance is I − f f'.
	factor linalg.Cholesky
	f      array.Matrix

	whitened, column, term []float64
}

func (p process) newConditional(grid []float64, noise float64) *conditional {
	return &conditional{
		process: p, grid: grid, loadings: p.Loadings,
		// Without some noise, a curve with tied times has a singular covariance.
		noise:  max(noise, 1e-9*p.TotalVariance/(grid[len(grid)-1]-grid[0])),
		scores: make([]float64, p.Loadings.Rows), column: make([]float64, p.Loadings.Rows), term: make([]float64, len(grid)),
	}
}

// condition works from the smaller of S and M: the mean of z is F' S⁻¹ r, or M⁻¹ F'r.
func (c *conditional) condition(ctx context.Context, t, y []float64) (err error) {
	c.f, c.residuals = c.at(t), c.residuals[:0]
	for j, at := range c.places {
		c.residuals = append(c.residuals, y[j]-at.in(c.Mean))
	}
	products := c.products(c.f)
	for k := range products.Rows {
		products.Set(k, k, products.At(k, k)+c.noise)
	}
	c.factor, err = linalg.CholeskyInPlace(ctx, products)
	switch {
	case errors.Is(err, linalg.ErrSingular):
		return fault.Param("noise_variance", "is too small for a curve of %d points: raise it, or leave it out", len(t))
	case err != nil:
		return err
	case long(c.f):
		copy(c.scores, linalg.MulVec(c.f, c.residuals))
		c.factor.Solve(c.scores)
		return nil
	}
	c.whitened = append(c.whitened[:0], c.residuals...)
	c.factor.Forward(c.whitened)
	for k := range c.scores {
		c.factor.Forward(c.f.Row(k))
		c.scores[k] = linalg.Dot(c.f.Row(k), c.whitened)
	}
	return nil
}

// addComponents adds the conditional mean of components lo to hi-1 to a curve.
func (c *conditional) addComponents(curve []float64, lo, hi int) {
	for k := lo; k < hi; k++ {
		linalg.Axpy(c.scores[k], c.Loadings.Row(k), curve)
	}
}

// covariance fills the lower triangle of v with the covariance of the leading entries of z.
func (c *conditional) covariance(v array.Matrix) {
	for k := range v.Rows {
		if long(c.f) {
			clear(c.column)
			c.column[k] = c.noise
			c.factor.Solve(c.column)
			copy(v.Row(k), c.column)
			continue
		}
		for l := range k {
			v.Set(k, l, -linalg.Dot(c.f.Row(k), c.f.Row(l)))
		}
		v.Set(k, k, max(0, 1-linalg.Dot(c.f.Row(k), c.f.Row(k))))
	}
}

// addVariance adds the variance of the whole curve to sum, without forming the covariance of z.
func (c *conditional) addVariance(sum []float64) {
	if long(c.f) {
		for j := range sum {
			for k := range c.column {
				c.column[k] = c.Loadings.At(k, j)
			}
			c.factor.Forward(c.column)
			sum[j] += c.noise * linalg.Dot(c.column, c.column)
		}
		return
	}
	for k := range c.f.Rows {
		addSquares(sum, 1, c.Loadings.Row(k))
	}
	for point := range c.f.Cols {
		clear(c.term)
		for k := range c.f.Rows {
			linalg.Axpy(c.f.At(k, point), c.Loadings.Row(k), c.term)
		}
		addSquares(sum, -1, c.term)
	}
}

func addSquares(sum []float64, sign float64, values []float64) {
	for j, v := range values {
		sum[j] += sign * v * v
	}
}
