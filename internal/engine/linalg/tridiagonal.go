package linalg

import (
	"context"
	"math"

	"github.com/loeve-fda/loeve/internal/array"
)

// tridiagonal is a real symmetric tridiagonal matrix of size about 1, with the memory to solve it.
// A few eigenpairs come from bisection and inverse iteration, and many from the QR algorithm.
type tridiagonal struct {
	diagonal []float64
	beside   []float64 // beside[i] joins rows i and i+1; the last is 0

	squares []float64
	factors []eliminated
	qr      qrIteration
}

// few reports whether k eigenpairs are found faster one by one than all together.
func (t *tridiagonal) few(k int) bool { return 4*k <= len(t.diagonal) }

// norm returns the largest absolute row sum, which bounds every eigenvalue.
func (t *tridiagonal) norm() float64 {
	norm, above := 0.0, 0.0
	for i, d := range t.diagonal {
		below := math.Abs(t.beside[i])
		if sum := above + math.Abs(d) + below; sum > norm {
			norm = sum
		}
		above = below
	}
	return norm
}

// values returns the k largest eigenvalues.
func (t *tridiagonal) values(ctx context.Context, k int) ([]float64, error) {
	values := make([]float64, k)
	if !t.few(k) {
		return values, t.qr.solve(ctx, t, values, array.Matrix{})
	}
	squares := resize(&t.squares, len(t.diagonal))
	squares[0] = 0
	for i, e := range t.beside[:len(squares)-1] {
		squares[i+1] = e*e + 1e-200
	}
	for first := 0; first < k; first += shiftsAtOnce {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		t.bisect(first, values[first:min(k, first+shiftsAtOnce)])
	}
	for i := 1; i < k; i++ {
		values[i] = min(values[i], values[i-1])
	}
	return values, nil
}

// bisect finds consecutive eigenvalues, from the one that has first others above it. The fewer
// they are, the more pieces each one's interval is cut into at a step.
func (t *tridiagonal) bisect(first int, values []float64) {
	var shifts [shiftsAtOnce]float64
	var counts [shiftsAtOnce]int
	norm, cuts := t.norm(), shiftsAtOnce/len(values)
	for i := range values {
		values[i] = -norm // the lower end of its interval
	}
	width := 2 * norm
	for width > epsilon*norm/8 {
		width /= float64(cuts + 1)
		for i, lower := range values {
			for c := range cuts {
				shifts[i*cuts+c] = lower + float64(c+1)*width
			}
		}
		countBelow(t.diagonal, t.squares, &shifts, &counts)
		for i := range values {
			under := 0
			for _, count := range counts[i*cuts:][:cuts] {
				if count < len(t.diagonal)-first-i {
					under++
				}
			}
			values[i] += float64(under) * width
		}
	}
}

// pairs fills the rows of z with the leading eigenvectors and returns their eigenvalues, which the
// caller may know already.
func (t *tridiagonal) pairs(ctx context.Context, values []float64, z array.Matrix) (_ []float64, err error) {
	if t.few(z.Rows) {
		if values == nil {
			if values, err = t.values(ctx, z.Rows); err != nil {
				return nil, err
			}
		}
		if t.iterateInverse(ctx, values, z) {
			return values, nil
		}
	}
	values = make([]float64, z.Rows)
	return values, t.qr.solve(ctx, t, values, z)
}

// iterateInverse finds each eigenvector by inverse iteration, orthogonal to those before it. It
// reports whether every residual fell to rounding, which a tight cluster of eigenvalues can prevent.
func (t *tridiagonal) iterateInverse(ctx context.Context, values []float64, z array.Matrix) bool {
	const mostSteps = 5
	n, norm := len(t.diagonal), t.norm()
	tolerance := (16 + 2*math.Sqrt(float64(n))) * epsilon * norm
	for k, value := range values {
		x := z.Row(k)
		fillNoise(x[:n], k)
		t.factorize(value, epsilon*norm)
		for step := 0; step < 2 || !(t.residual(value, x) <= tolerance); step++ {
			if step == mostSteps || ctx.Err() != nil {
				return false
			}
			t.solve(x)
			if !orthonormalize(z.Slice(0, k), x) {
				return false
			}
		}
	}
	return true
}

// eliminated is one row of a factorisation with partial pivoting.
type eliminated struct {
	inversePivot, next, afterNext float64 // the row of U
	multiplier                    float64
	swapped                       bool
}

// factorize factorises t − shift I, raising pivots to at least floor.
func (t *tridiagonal) factorize(shift, floor float64) {
	n := len(t.diagonal)
	factors := resize(&t.factors, n)
	pivot, next := t.diagonal[0]-shift, t.beside[0]
	for i := range factors {
		var below, belowNext, belowAfter, afterNext float64
		if i+1 < n {
			below, belowNext, belowAfter = t.beside[i], t.diagonal[i+1]-shift, t.beside[i+1]
		}
		swapped := math.Abs(below) > math.Abs(pivot)
		if swapped {
			pivot, next, afterNext, below, belowNext, belowAfter = below, belowNext, belowAfter, pivot, next, 0
		}
		if math.Abs(pivot) < floor {
			pivot = math.Copysign(floor, pivot)
		}
		inverse := 1 / pivot
		multiplier := below * inverse
		factors[i] = eliminated{inverse, next, afterNext, multiplier, swapped}
		pivot, next = belowNext-multiplier*next, belowAfter-multiplier*afterNext
	}
}

// solve overwrites x with the solution of the factorised system.
func (t *tridiagonal) solve(x []float64) {
	last := len(t.factors) - 1
	carried := x[0]
	for i := range last {
		f, below := &t.factors[i], x[i+1]
		if f.swapped {
			carried, below = below, carried
		}
		x[i], carried = carried, below-f.multiplier*carried
	}
	x[last] = carried
	var next, afterNext float64
	for i := last; i >= 0; i-- {
		f := &t.factors[i]
		next, afterNext = (x[i]-f.afterNext*afterNext-f.next*next)*f.inversePivot, next
		x[i] = next
	}
}

// residual returns ‖t x − value x‖.
func (t *tridiagonal) residual(value float64, x []float64) float64 {
	var sum, fromAbove float64
	for i, d := range t.diagonal {
		r := fromAbove + (d-value)*x[i] + t.beside[i]*x[min(i+1, len(x)-1)]
		sum, fromAbove = sum+r*r, t.beside[i]*x[i]
	}
	return math.Sqrt(sum)
}
