// Package lagcov is the core that the analyses of curves in time share: lagged covariance
// operators, lag windows and their bandwidths, long-run covariances and spectral densities.
//
// A [Series] holds centred curves in orthonormal coordinates, where operators are plain matrices:
// the trace is the sum of the diagonal and the Hilbert-Schmidt norm is the Frobenius norm.
// With X and Y centred, C_h = (1/n) Σᵤ Y_{u+h} X_u', so a positive lag means that x comes first.
package lagcov

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/fault"
)

// Series is N consecutive observations of Dim coordinates.
type Series struct {
	linalg.View
	N, Dim int
	Mean   []float64 // on the grid
	Trace  float64   // of C_0

	inverseRoot []float64    // 1 / √weight
	span        array.Matrix // if not empty, the orthonormal rows that the coordinates refer to
	known       array.Stack  // the remembered covariances, from lag 0
}

// FromCurves returns the series of a dataset of curves, and refuses one that does not vary.
func FromCurves(ctx context.Context, role string, x *dataset.Dataset) (*Series, error) {
	s, err := New(ctx, x.Values, linalg.Trapezoid(x.Grid))
	if err != nil {
		return nil, err
	}
	return s, s.CheckVariation(role)
}

// New returns the series of the rows of values, under the given quadrature weights. It copies
// nothing, unless there are more points than curves: then it works in the span of the curves.
func New(ctx context.Context, values array.Matrix, weights []float64) (*Series, error) {
	mean, err := linalg.ColumnMeans(ctx, values)
	if err != nil {
		return nil, err
	}
	root := linalg.Sqrt(weights)
	s := &Series{View: linalg.Of(values).Centered(mean).ScaleCols(root), N: values.Rows, Dim: values.Cols, Mean: mean}
	for _, r := range root {
		s.inverseRoot = append(s.inverseRoot, 1/r)
	}
	total, err := linalg.SumSquares(ctx, s.View)
	if s.Trace = total / float64(s.N); err == nil && s.Dim > s.N && s.Trace > 0 {
		err = s.reduceToSpan(ctx)
	}
	return s, err
}

// SeriesNumbers bounds the numbers that [New] and products of its series hold.
func SeriesNumbers(n, points float64) float64 {
	if points > n {
		return linalg.BufferNumbers(n, points) + 5*n*points
	}
	return linalg.BufferNumbers(n, points)
}

func (s *Series) reduceToSpan(ctx context.Context) error {
	svd, err := linalg.SVD(ctx, s.Matrix())
	if err != nil {
		return err
	}
	s.Dim = linalg.Rank(svd.Values)
	s.span = svd.Right.Slice(0, s.Dim)
	coordinates, err := linalg.Product(ctx, s.View, linalg.Of(s.span).T())
	s.View = linalg.Of(coordinates)
	return err
}

// FromCoordinates returns the series whose coordinates, centred already, are z.
func FromCoordinates(z linalg.View) *Series {
	n, dim := z.Dims()
	return &Series{View: z, N: n, Dim: dim}
}

// CheckVariation refuses curves that differ by rounding alone, or on a scale whose fourth power a
// float cannot hold.
func (s *Series) CheckVariation(role string) error {
	size := 0.0
	for j, m := range s.Mean {
		size = math.Hypot(size, m/s.inverseRoot[j])
	}
	switch {
	case math.Sqrt(s.Trace) <= stats.Rounding*size:
		return fault.Input(role, "is the same at every time, so there is no variation to analyse: check that each row of curves is one time")
	case s.Trace < 1e-140 || s.Trace > 1e140:
		return fault.Input(role, "has a total variance of %g, whose square is out of range: change the units of the values or of the grid", s.Trace)
	}
	return nil
}

// Functions returns the functions on the grid whose coordinates are the rows of z.
func (s *Series) Functions(ctx context.Context, z array.Matrix) (array.Matrix, error) {
	functions := array.New(z.Rows, len(s.inverseRoot))
	return functions, s.writeFunctions(ctx, functions, z)
}

func (s *Series) writeFunctions(ctx context.Context, dst, z array.Matrix) error {
	if s.span.Rows > 0 {
		return linalg.Gemm(ctx, 1, linalg.Of(z), linalg.Of(s.span).ScaleCols(s.inverseRoot), 0, dst)
	}
	for i := range dst.Rows {
		floats.MulTo(dst.Row(i), z.Row(i), s.inverseRoot)
	}
	return nil
}

// Kernel writes into dst the kernel, on the two grids, of an operator from x to y.
func Kernel(ctx context.Context, dst array.Matrix, y, x *Series, operator array.Matrix) error {
	half, err := y.Functions(ctx, operator.Transpose())
	if err != nil {
		return err
	}
	return x.writeFunctions(ctx, dst, half.Transpose())
}

// Eigenvalues returns those of C_0 that are not negligible. Their number is the series' rank.
func (s *Series) Eigenvalues(ctx context.Context) ([]float64, error) {
	products, err := linalg.GramOf(ctx, s.View)
	if err != nil {
		return nil, err
	}
	floats.Scale(1/float64(s.N), products.Data)
	values, err := linalg.EigenValues(ctx, products)
	return values[:Rank(values)], err
}

// Negligible is the share of the largest eigenvalue below which another counts as zero.
const Negligible = 1e-10

// Rank counts the eigenvalues, given largest first, that are positive and not negligible.
func Rank(values []float64) int {
	for k, v := range values {
		if v <= 0 || v < Negligible*values[0] {
			return k
		}
	}
	return len(values)
}

// SquaredDistance returns the integral of (f − g)².
func SquaredDistance(f, g, weights []float64) (sum float64) {
	f, g = f[:len(weights)], g[:len(weights)]
	for j, w := range weights {
		d := f[j] - g[j]
		sum += w * d * d
	}
	return sum
}

// SquaredNorm returns the squared Hilbert-Schmidt norm of an operator in coordinates.
func SquaredNorm(a array.Matrix) float64 { return linalg.Dot(a.Data, a.Data) }
