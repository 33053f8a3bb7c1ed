// Package acf measures how a series depends on its own past, or on another's: autocovariances,
// partial autocorrelations and the Ljung-Box test.
package acf

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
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
