package acf

import (
	"context"
	"math/cmplx"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/engine/fft"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// laggedProducts returns Σₜ uₜ₊ₕ vₜ for h = 0..lags.
func laggedProducts(ctx context.Context, u, v []float64, lags int) ([]float64, error) {
	const manyLags, stretch = 300, 2048 // a stretch of v meets every lag while it is in the cache
	if lags > manyLags {
		return productsByFFT(ctx, u, v, lags)
	}
	return parallel.Sum(ctx, len(v), stretch, lags+1, func(lo, hi int, sums []float64) {
		for h := range min(lags+1, len(u)-lo) {
			sums[h] += linalg.Dot(u[lo+h:min(hi+h, len(u))], v[lo:])
		}
	})
}

// productsByFFT correlates each stretch of v with the values of u that it meets, padded so that nothing wraps round.
func productsByFFT(ctx context.Context, u, v []float64, lags int) ([]float64, error) {
	stretch := min(len(v), 7*lags)
	size := 2 * fft.FastLength((stretch+lags+1)/2)
	plans := sync.Pool{New: func() any { return fft.NewReal(ctx, size) }}
	return parallel.Sum(ctx, len(v), stretch, lags+1, func(lo, hi int, sums []float64) {
		plan, padded := plans.Get().(*fft.Real), make([]float64, size)
		defer plans.Put(plan)
		copy(padded, v[lo:hi])
		earlier := plan.Forward(nil, padded)
		copy(padded, u[lo:min(hi+lags, len(u))])
		later := plan.Forward(nil, padded)
		for k, c := range earlier {
			later[k] *= cmplx.Conj(c)
		}
		floats.Add(sums, plan.Inverse(padded, later)[:lags+1])
	})
}
