// Package optim minimises smooth functions of a few variables. Start with [Minimize].
//
// It runs on the caller's goroutine and allocates nothing an iteration, because a likelihood here
// takes microseconds and an automatic search evaluates tens of thousands of them.
package optim

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
)

// Problem is a function to minimise. Scale it so that its variables and its curvature are near 1,
// as with a log-likelihood per observation.
type Problem struct {
	// Value may return +Inf or NaN where x is not allowed.
	Value func(x []float64) float64

	// Gradient, if set, fills gradient at the x for which Value has just returned value.
	// If nil, central differences of Value serve.
	Gradient func(gradient, x []float64, value float64)
}

// Options tunes [Minimize]. The zero value asks for the defaults.
type Options struct {
	Tolerance  float64 // stop once the last fall and the predicted one are both below this; 0 means 1e-10
	Iterations int     // the most steps; 0 means 500
	Reach      float64 // the most that a variable moves in one step; 0 means 1

	// Inverse estimates the inverse Hessian at the start, as an earlier [Result] does. Empty means the identity.
	Inverse array.Matrix
}

// Result is the best point found.
type Result struct {
	X         []float64
	Value     float64      // +Inf if the start is not allowed
	Converged bool         // false if the steps ran out, or no step helped although the gradient promised much
	Inverse   array.Matrix // the estimate of the inverse Hessian
}

// Minimize descends from start by BFGS with a backtracking line search (Nocedal and Wright 2006,
// Numerical Optimization, chapters 3 and 6). Its only error is the context's.
func Minimize(ctx context.Context, problem Problem, start []float64, options Options) (Result, error) {
	d := newDescent(problem, start, options)
	if !(d.Value < math.Inf(1)) {
		d.Value = math.Inf(1)
		return d.Result, ctx.Err()
	}
	tolerance, fall := cmp.Or(options.Tolerance, 1e-10), 0.0
	d.problem.Gradient(d.gradient, d.X, d.Value)
	for range cmp.Or(options.Iterations, 500) {
		promise := d.aim()
		if promise <= tolerance && fall <= tolerance {
			d.Converged = true
			break
		}
		before := d.Value
		if !d.step(ctx, promise, tolerance) {
			// Rounding in the function or its gradient ends a descent just short of the tolerance.
			if d.Converged = promise <= 1e3*tolerance; d.Converged || d.fresh {
				break
			}
			d.forget()
		}
		fall = before - d.Value
	}
	return d.Result, ctx.Err()
}

type descent struct {
	Result
	problem Problem
	reach   float64
	fresh   bool // whether Inverse is still the identity

	gradient, direction, trial, change, image []float64
}

func newDescent(problem Problem, start []float64, options Options) *descent {
	n := len(start)
	if problem.Gradient == nil {
		problem.Gradient = Central(problem.Value, 1e-5)
	}
	work := array.New(5, n)
	d := &descent{
		problem: problem, reach: cmp.Or(options.Reach, 1),
		gradient: work.Row(0), direction: work.Row(1), trial: work.Row(2), change: work.Row(3), image: work.Row(4),
	}
	d.X, d.Inverse = slices.Clone(start), options.Inverse.Clone()
	if d.Inverse.Rows == 0 {
		d.Inverse = array.New(n, n)
		d.forget()
	}
	d.Value = problem.Value(d.X)
	return d
}

func (d *descent) forget() {
	clear(d.Inverse.Data)
	for i := range d.X {
		d.Inverse.Set(i, i, 1)
	}
	d.fresh = true
}

// aim sets the quasi-Newton direction, and returns the fall that its quadratic model predicts.
func (d *descent) aim() float64 {
	for i := range d.direction {
		d.direction[i] = -floats.Dot(d.Inverse.Row(i), d.gradient)
	}
	return math.Abs(floats.Dot(d.direction, d.gradient)) / 2
}

// step moves along the direction, and reports whether it found a lower point.
func (d *descent) step(ctx context.Context, promise, tolerance float64) bool {
	longest := d.reach / floats.Norm(d.direction, math.Inf(1))
	for length := min(1, longest); length*promise > 1e-3*tolerance && ctx.Err() == nil; {
		value, expected := d.try(length), 2*promise*length
		fall := d.Value - value
		if fall >= 1e-4*expected {
			if fall > 0.9*expected && 4*length <= longest {
				value = d.stretch(length, longest, value)
			}
			d.accept(value)
			return true
		}
		shrink := expected / (2 * (expected - fall)) // to the least of the parabola
		if !(shrink > 0.1) {
			shrink = 0.1
		}
		length *= shrink
	}
	return false
}

func (d *descent) try(length float64) float64 {
	return d.problem.Value(floats.AddScaledTo(d.trial, d.X, length, d.direction))
}

// stretch lengthens a step that met almost no curvature, and leaves the best point as the last tried.
func (d *descent) stretch(length, longest, value float64) float64 {
	for ; 4*length <= longest; length *= 4 {
		further := d.try(4 * length)
		if !(further < value) {
			return d.try(length)
		}
		value = further
	}
	return value
}

// accept moves to the trial point and updates the inverse Hessian by the step s and the change y in
// the gradient, unless they show no positive curvature.
func (d *descent) accept(value float64) {
	s, y := floats.SubTo(d.direction, d.trial, d.X), d.change
	copy(d.X, d.trial)
	copy(y, d.gradient)
	d.Value = value
	d.problem.Gradient(d.gradient, d.X, value)
	floats.SubTo(y, d.gradient, y)
	curvature := floats.Dot(s, y)
	if !(curvature > 1e-10*math.Sqrt(floats.Dot(s, s)*floats.Dot(y, y))) {
		return
	}
	for i := range d.image {
		d.image[i] = floats.Dot(d.Inverse.Row(i), y) / curvature
	}
	weight := (1 + floats.Dot(y, d.image)) / curvature
	for i := range s {
		row := d.Inverse.Row(i)
		for j := range row {
			row[j] += weight*s[i]*s[j] - s[i]*d.image[j] - d.image[i]*s[j]
		}
	}
	d.fresh = false
}
