package describe

import (
	"cmp"
	"context"
	"math"

	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// setPairwise gives each pair of columns the moments of the n rows that have both. With u and v the
// values less their columns' means, and sums over those rows,
//
//	(n − 1) cov = Σuv − Σu Σv / n,   (n − 1) var u = Σu² − (Σu)² / n.
//
// Σuv is one matrix product with 0 for each null. The other sums cost in proportion to the nulls.
func (a *association) setPairwise(ctx context.Context, x, y *sample) (err error) {
	if x == y {
		a.covariance, err = linalg.GramOf(ctx, x.centred().GapsAsZero())
	} else {
		a.covariance, err = linalg.Product(ctx, x.centred().GapsAsZero().T(), y.centred().GapsAsZero())
	}
	if err := cmp.Or(err, x.listChosen(ctx), y.listChosen(ctx)); err != nil {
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
			n, uSum, uSquares, uSure := u.at(i, j)
			_, vSum, vSquares, vSure := v.at(j, i)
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
