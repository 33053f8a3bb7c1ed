// Package acf measures how a series depends on its own past, or on another's: autocovariances,
// partial autocorrelations and the Ljung-Box test.
package acf

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/stats"
)

// Autocovariance returns c₀..c_lags of the n observed values of x:
//
//	cₕ = Σₜ uₜ₊ₕ uₜ / n,   u = x − mean, and 0 at a gap.
//
// One mean and one divisor for all lags keep the sequence positive definite.
func Autocovariance(ctx context.Context, x []float64, lags int) ([]float64, error) {
	u := centred(x)
	c, err := laggedProducts(ctx, u, u, lags)
	floats.Scale(1/float64(len(x)-array.CountMissing(x)), c)
	return c, err
}

// centred returns x less its mean, with 0 at the gaps.
func centred(x []float64) []float64 {
	mean, u := stats.Mean(x), make([]float64, len(x))
	for t, v := range x {
		if !math.IsNaN(v) {
			u[t] = v - mean
		}
	}
	return u
}

// DurbinLevinson returns, from the autocovariances c₀..c_p, the partial autocorrelations at lags 0..p
// and the p coefficients of the Yule-Walker autoregression (Brockwell and Davis 1991, section 5.2).
// c₀ must be positive.
func DurbinLevinson(ctx context.Context, c []float64) (partial, ar []float64, err error) {
	p := len(c) - 1
	partial, ar = make([]float64, p+1), make([]float64, p)
	backwards := make([]float64, p) // c_p..c₁
	for h := range backwards {
		backwards[h] = c[p-h]
	}
	partial[0] = 1
	for k, variance := 0, c[0]; k < p && variance > 0 && ctx.Err() == nil; k++ {
		last := (c[k+1] - linalg.Dot(ar[:k], backwards[p-k:])) / variance
		last = max(-1, min(1, last)) // only rounding can put it outside
		for i, j := 0, k-1; i <= j; i, j = i+1, j-1 {
			ar[i], ar[j] = ar[i]-last*ar[j], ar[j]-last*ar[i]
		}
		ar[k], partial[k+1] = last, last
		variance *= 1 - last*last
	}
	return partial, ar, ctx.Err()
}
