package describe

import (
	"cmp"
	"context"
	"math"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// blockRows is how many rows are copied at a time, with their gaps set to 0.
const blockRows = 1024

// setPairwise gives each pair of columns the moments of the n rows that have both. With u and v the
// values less their columns' means, and sums over those rows,
//
//	(n − 1) cov = Σuv − Σu Σv / n,   (n − 1) var u = Σu² − (Σu)² / n.
//
// Σuv is one matrix product with 0 for each null. The other sums cost in proportion to the nulls.
func (a *association) setPairwise(ctx context.Context, x, y *sample) error {
	if err := addProducts(ctx, x, y, a.covariance); err != nil {
		return err
	}
	if err := cmp.Or(x.markPresent(ctx), y.markPresent(ctx)); err != nil {
		return err
	}
	u, err := sumsWherePresent(ctx, x, y)
	v := u
	if err == nil && x != y {
		v, err = sumsWherePresent(ctx, y, x)
	}
	if err != nil {
		return err
	}
	return parallel.For(ctx, x.Cols, func(i int) error {
		for j := range y.Cols {
			if x == y && j < i {
				continue
			}
			n := countBoth(x.present(i), y.present(j))
			uSum, uSquares, uSure := u.at(i, j, n)
			vSum, vSquares, vSure := v.at(j, i, n)
			products := a.covariance.At(i, j) - uSum*vSum/n
			if n < 2 {
				products = math.NaN()
			} else if !uSure || !vSure {
				if err := ctx.Err(); err != nil {
					return err
				}
				products, uSquares, vSquares = afresh(x.Col(i), y.Col(j))
			}
			a.set(i, j, x == y, products/(n-1), correlation(products, math.Sqrt(uSquares)*math.Sqrt(vSquares)))
		}
		return nil
	})
}

func (a *association) set(i, j int, mirrored bool, covariance, correlation float64) {
	a.covariance.Set(i, j, covariance)
	a.correlation.Set(i, j, correlation)
	if mirrored {
		a.set(j, i, false, covariance, correlation)
	}
}

// afresh returns the centred sums of uv, u² and v² over the places that have both. It changes u and v.
func afresh(u, v []float64) (products, uSquares, vSquares float64) {
	n := 0
	for r := range u {
		if !math.IsNaN(u[r] + v[r]) {
			u[n], v[n], n = u[r], v[r], n+1
		}
	}
	uMean, vMean := stats.Mean(u[:n]), stats.Mean(v[:n])
	for r := range n {
		du, dv := u[r]-uMean, v[r]-vMean
		products, uSquares, vSquares = products+du*dv, uSquares+du*du, vSquares+dv*dv
	}
	return products, uSquares, vSquares
}

// addProducts adds Σuv to each element of sums.
func addProducts(ctx context.Context, x, y *sample, sums array.Matrix) (err error) {
	u, v := array.New(min(blockRows, x.Rows), x.Cols), array.Matrix{}
	if x != y {
		v = array.New(u.Rows, y.Cols)
	}
	for lo := 0; lo < x.Rows && err == nil; lo += blockRows {
		rows := min(blockRows, x.Rows-lo)
		if u = u.Slice(0, rows); x == y {
			err = cmp.Or(x.centre(ctx, lo, u), linalg.Syrk(ctx, 1, linalg.Of(u), 1, sums))
		} else {
			v = v.Slice(0, rows)
			err = cmp.Or(x.centre(ctx, lo, u), y.centre(ctx, lo, v), linalg.Gemm(ctx, 1, linalg.Of(u).T(), linalg.Of(v), 1, sums))
		}
	}
	return err
}

// centre fills a block with the rows from first on, less the mean and with 0 for null.
func (s *sample) centre(ctx context.Context, first int, block array.Matrix) error {
	return parallel.Ranges(ctx, block.Rows, chunkRows(block), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			setCentred(block.Row(i), s.Row(first+i), s.Mean)
		}
	})
}

func setCentred(dst, values, means []float64) {
	dst, means = dst[:len(values)], means[:len(values)]
	for j, v := range values {
		dst[j] = zeroIfMissing(v - means[j])
	}
}

// zeroIfMissing compiles to no branch, which scattered gaps would make dear.
func zeroIfMissing(v float64) float64 {
	bits := math.Float64bits(v)
	if math.IsNaN(v) {
		bits = 0
	}
	return math.Float64frombits(bits)
}
