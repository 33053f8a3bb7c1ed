package simulate

import (
	"cmp"
	"context"
	"errors"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/fault"
)

// operators returns the matrix [A_L … A₁] that takes L consecutive curves, which lie one after
// another in memory, to Σₗ ∫ kₗ(s, t) xᵢ₋ₗ(t) dt under the trapezoid rule.
func operators(kernels [][][]float64, grid []float64) array.Matrix {
	points, weights := len(grid), linalg.Trapezoid(grid)
	a := array.New(points, len(kernels)*points)
	for lag, kernel := range kernels {
		for i, row := range kernel {
			for j, k := range row {
				a.Set(i, a.Cols-(lag+1)*points+j, k*weights[j])
			}
		}
	}
	return a
}

// movingAverage returns xᵢ = eᵢ + Σₗ Aₗ eᵢ₋ₗ. The first L innovations come before the sample.
func movingAverage(ctx context.Context, a, e array.Matrix) (x array.Matrix, err error) {
	lags := a.Cols / a.Rows
	x = e.Slice(lags, e.Rows).Clone()
	for k := 0; k < lags && err == nil; k++ {
		err = linalg.Gemm(ctx, 1, linalg.Of(e).Rows(k, k+x.Rows), linalg.Of(a).Cols(k*a.Rows, (k+1)*a.Rows).T(), 1, x)
		engine.Progress(ctx, float64(k+1)/float64(lags))
	}
	return x, err
}

// autoregress turns innovations into xᵢ = Σₗ Aₗ xᵢ₋ₗ + eᵢ, in place. Their first L rows make room
// for the curves before the sample, which are drawn from the stationary law.
func autoregress(ctx context.Context, seed int64, a array.Matrix, innovation law, x array.Matrix) (array.Matrix, error) {
	start, err := stationaryStart(ctx, seed, a, innovation)
	if err != nil {
		return x, err
	}
	copy(x.Data, start)
	lags := a.Cols / a.Rows
	for i := lags; i < x.Rows; i++ {
		if i%64 == 0 {
			if engine.Progress(ctx, float64(i)/float64(x.Rows)); ctx.Err() != nil {
				return x, ctx.Err()
			}
		}
		past, row := x.Slice(i-lags, i).Data, x.Row(i)
		for j := range row {
			row[j] += linalg.Dot(a.Row(j), past)
		}
	}
	return x.Slice(lags, x.Rows), nil
}

// stationaryStart draws L consecutive curves. Their covariance may be singular, hence its eigenpairs.
func stationaryStart(ctx context.Context, seed int64, a array.Matrix, innovation law) ([]float64, error) {
	root, err := innovation.curves(ctx, linalg.Identity(innovation.width()))
	if err != nil {
		return nil, err
	}
	driving, err := linalg.Gram(ctx, root)
	if err != nil {
		return nil, err
	}
	covariance, err := stationaryCovariance(ctx, a, driving)
	if err != nil {
		return nil, err
	}
	eigen, err := linalg.EigenSym(ctx, covariance)
	if errors.Is(err, linalg.ErrNotFinite) {
		return nil, errOverflow
	}
	if err != nil {
		return nil, err
	}
	scores := linalg.Sqrt(eigen.Values[:linalg.Rank(eigen.Values)])
	stream := forStart.stream(seed, 0)
	for k := range scores {
		scores[k] *= stream.NormFloat64()
	}
	return linalg.TMulVec(eigen.Vectors.Slice(0, len(scores)), scores), nil
}

// stationaryCovariance solves S = F S F' + Q for the companion matrix F of a, by doubling: each
// round adds F S F' to S and squares F, which doubles the terms of Σₖ Fᵏ Q F'ᵏ (Smith 1968).
// The powers of F vanish just if the process is stationary.
func stationaryCovariance(ctx context.Context, a, driving array.Matrix) (array.Matrix, error) {
	const (
		mostRounds = 32   // enough for any root up to 1 - 1e-8
		negligible = 1e-9 // a norm of F whose square no longer shows in S
		largest    = 1e6  // past this, squaring F loses the digits that would tell
	)
	states, older := a.Cols, a.Cols-a.Rows
	f, s := array.New(states, states), array.New(states, states)
	for i := range older {
		f.Set(i, i+a.Rows, 1)
	}
	copy(f.Slice(older, states).Data, a.Data)
	for i := range a.Rows {
		copy(s.Row(older + i)[older:], driving.Row(i))
	}
	scratch := array.New(states, states)
	for round := 0; round <= mostRounds && stats.MaxAbs(f.Data) <= largest; round++ {
		if stats.MaxAbs(f.Data)*float64(states) < negligible {
			return s, nil
		}
		if err := cmp.Or(
			linalg.Gemm(ctx, 1, linalg.Of(f), linalg.Of(s), 0, scratch),
			linalg.Gemm(ctx, 1, linalg.Of(scratch), linalg.Of(f).T(), 1, s),
			linalg.Gemm(ctx, 1, linalg.Of(f), linalg.Of(f), 0, scratch),
		); err != nil {
			return s, err
		}
		f, scratch = scratch, f
	}
	return s, fault.Param("kernels", "give an autoregression with no stationary law, or too near to having none: "+
		"scale them down until every root of the operator, trapezoid weights included, is less than 1 in size")
}
