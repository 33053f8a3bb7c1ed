package acf

import (
	"context"
	"math"

	"github.com/loeve-fda/loeve/internal/engine/linalg"
)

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
		StepUp(ar[:k+1], last)
		partial[k+1] = last
		variance *= 1 - last*last
	}
	return partial, ar, ctx.Err()
}

// StepUp extends an autoregression, held in all but the last place, by one partial autocorrelation.
func StepUp(c []float64, partial float64) {
	k := len(c) - 1
	c[k] = partial
	for i, j := 0, k-1; i <= j && partial != 0; i, j = i+1, j-1 {
		c[i], c[j] = c[i]-partial*c[j], c[j]-partial*c[i]
	}
}

// StepDown undoes [StepUp]. The last coefficient, which is the partial autocorrelation, must be
// below 1 in size, and stays.
func StepDown(c []float64) {
	k := len(c) - 1
	partial := c[k]
	scale := 1 / ((1 - partial) * (1 + partial))
	for i, j := 0, k-1; i <= j && partial != 0; i, j = i+1, j-1 {
		c[i], c[j] = (c[i]+partial*c[j])*scale, (c[j]+partial*c[i])*scale
	}
}

// ToPartial turns an autoregression into its partial autocorrelations, and reports whether it is stationary.
func ToPartial(c []float64) bool {
	for ; len(c) > 0; c = c[:len(c)-1] {
		if !(math.Abs(c[len(c)-1]) < 1) {
			return false
		}
		StepDown(c)
	}
	return true
}
