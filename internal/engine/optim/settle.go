package optim

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
)

// Settle minimises minus a log-likelihood whose curvature differs by many orders between directions, so
// that no one step suits its differences. It descends in units of standard errors, which it measures
// afresh until a descent gains less than tolerance.
func Settle(ctx context.Context, f func([]float64) float64, start []float64, tolerance float64) (best Result, err error) {
	best = Result{X: slices.Clone(start), Value: f(start)}
	axes, moved := linalg.Identity(len(start)), make([]float64, len(start))
	along := func(steps []float64) float64 {
		return f(floats.AddTo(moved, best.X, linalg.TMulVec(axes, steps)))
	}
	for round := 0; round < 40 && !best.Converged; round++ {
		if axes, err = Axes(ctx, f, best.X, axes); err != nil {
			return best, err
		}
		found, err := Minimize(ctx, Problem{Value: along, Gradient: Central(along, 0.02)}, make([]float64, len(start)),
			Options{Tolerance: tolerance / 10, Iterations: 20, Reach: 30})
		if err != nil || !(found.Value <= best.Value) {
			return best, err
		}
		along(found.X)
		best = Result{X: slices.Clone(moved), Value: found.Value, Converged: round > 0 && best.Value-found.Value < tolerance}
	}
	return best, nil
}

// Axes improves a guess, one a row, at the principal axes of minus a log-likelihood at x. Each is a
// standard error long, or 1 if that is less. The guess is overwritten.
func Axes(ctx context.Context, f func([]float64) float64, x []float64, guess array.Matrix) (array.Matrix, error) {
	const step = 0.1
	k, centre := len(x), f(x)
	hessian, moved := array.New(k, k), make([]float64, k)
	curvature := func(along ...int) (sum float64) {
		for _, signed := range []float64{step, -step} {
			copy(moved, x)
			for _, i := range along {
				floats.AddScaled(moved, signed, guess.Row(i))
			}
			sum += (f(moved) - centre) / (step * step)
		}
		return sum
	}
	for i := range k {
		own := curvature(i)
		for tries := 0; !(math.Abs(own) < 16) && tries < 20 && ctx.Err() == nil; tries++ {
			floats.Scale(0.2, guess.Row(i))
			own = curvature(i)
		}
		hessian.Set(i, i, own)
		for j := range i {
			hessian.Set(i, j, (curvature(i, j)-own-hessian.At(j, j))/2)
			hessian.Set(j, i, hessian.At(i, j))
		}
	}
	if total := floats.Sum(hessian.Data); math.IsNaN(total) || math.IsInf(total, 0) {
		floats.Scale(0.5, guess.Data)
		return guess, ctx.Err()
	}
	principal, err := linalg.EigenSym(ctx, hessian)
	if err != nil {
		return guess, err
	}
	axes, err := linalg.Mul(ctx, principal.Vectors, guess)
	for i := 0; i < k && err == nil; i++ {
		floats.Scale(1/max(math.Sqrt(math.Abs(principal.Values[i])), 0.01, floats.Norm(axes.Row(i), 2)), axes.Row(i))
	}
	return axes, err
}
