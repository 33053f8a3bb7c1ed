package linalg

import (
	"context"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// Mul returns a b.
func Mul(ctx context.Context, a, b array.Matrix) (array.Matrix, error) {
	return Product(ctx, Of(a), Of(b))
}

// MulT returns a b'.
func MulT(ctx context.Context, a, b array.Matrix) (array.Matrix, error) {
	return Product(ctx, Of(a), Of(b).T())
}

// TMul returns a' b.
func TMul(ctx context.Context, a, b array.Matrix) (array.Matrix, error) {
	return Product(ctx, Of(a).T(), Of(b))
}

// Gram returns a' a, exactly symmetric.
func Gram(ctx context.Context, a array.Matrix) (array.Matrix, error) { return GramOf(ctx, Of(a)) }

// Product returns a b.
func Product(ctx context.Context, a, b View) (array.Matrix, error) {
	rows, _ := a.Dims()
	_, cols := b.Dims()
	c := array.New(rows, cols)
	return c, Gemm(ctx, 1, a, b, 0, c)
}

// GramOf returns a' a, exactly symmetric, in half the time of a general product.
func GramOf(ctx context.Context, a View) (array.Matrix, error) {
	_, cols := a.Dims()
	c := array.New(cols, cols)
	return c, Syrk(ctx, 1, a, 0, c)
}

// ColumnMeans returns the mean of the rows of x. It sums their differences from the first row, so a
// large offset costs no digits and the mean of a constant column is exact.
func ColumnMeans(ctx context.Context, x array.Matrix) (mean []float64, err error) {
	const valuesPerTask = 1 << 17
	if len(x.Data) <= valuesPerTask {
		mean = make([]float64, x.Cols)
		addDifferences(mean, x, x.Row(0))
	} else {
		mean, err = parallel.Sum(ctx, x.Rows, max(64, valuesPerTask/x.Cols), x.Cols, func(lo, hi int, sums []float64) {
			addDifferences(sums, x.Slice(lo, hi), x.Row(0))
		})
	}
	for j := range mean {
		mean[j] = x.Data[j] + mean[j]/float64(x.Rows)
	}
	return mean, err
}

func addDifferences(sums []float64, x array.Matrix, first []float64) {
	for i := range x.Rows {
		addDifference(sums, x.Row(i), first)
	}
}

// Covariance returns the covariance matrix of the columns of x around mean, with divisor n - 1.
func Covariance(ctx context.Context, x array.Matrix, mean []float64) (array.Matrix, error) {
	c := array.New(x.Cols, x.Cols)
	return c, Syrk(ctx, 1/float64(x.Rows-1), Of(x).Centered(mean), 0, c)
}

// CrossCovariance returns the covariances of the columns of x (first index) with those of y, with
// divisor n - 1.
func CrossCovariance(ctx context.Context, x array.Matrix, xMean []float64, y array.Matrix, yMean []float64) (array.Matrix, error) {
	c := array.New(x.Cols, y.Cols)
	return c, Gemm(ctx, 1/float64(x.Rows-1), Of(x).Centered(xMean).T(), Of(y).Centered(yMean), 0, c)
}

// Trace returns the sum of the diagonal.
func Trace(a array.Matrix) float64 { return Of(a).trace() }

func (v View) trace() float64 {
	sum := 0.0
	for i := range v.rows {
		sum += v.data[i*v.stride+i]
	}
	return sum
}

// SumSquares returns the sum of the squares of a view's values.
func SumSquares(ctx context.Context, a View) (float64, error) {
	a.transposed = false
	sums, err := parallel.Sum(ctx, a.rows, 64*(1+2048/(1+a.cols)), 1, func(lo, hi int, sums []float64) {
		memory := packings.Get().(*packing)
		defer packings.Put(memory)
		sums[0] += a.Rows(lo, hi).sumSquares(&memory.a)
	})
	if err != nil {
		return 0, err
	}
	return sums[0], nil
}

// sumSquares is [SumSquares] on the calling goroutine.
func (v View) sumSquares(buffer *[]float64) (sum float64) {
	v.transposed = false
	band := 1 + 2048/(1+v.cols) // its copy stays in the first-level cache
	for lo := 0; lo < v.rows; lo += band {
		rows := v.Rows(lo, min(lo+band, v.rows)).MatrixIn(resize(buffer, band*v.cols))
		sum += Dot(rows.Data, rows.Data)
	}
	return sum
}

// Identity returns the identity matrix of order n.
func Identity(n int) array.Matrix {
	m := array.New(n, n)
	for i := range n {
		m.Set(i, i, 1)
	}
	return m
}
