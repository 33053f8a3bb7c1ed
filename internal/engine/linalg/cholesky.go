package linalg

import (
	"context"
	"errors"
	"math"

	"github.com/loeve-fda/loeve/internal/array"
)

// ErrSingular says that a matrix is not positive definite to working precision. Callers turn it
// into a fault that names the setting to change.
var ErrSingular = errors.New("linalg: the matrix is not positive definite")

// Cholesky is the factorisation a = L L' of a positive definite matrix.
type Cholesky struct {
	L array.Matrix // lower triangular
}

// NewCholesky factorises a symmetric matrix, or returns [ErrSingular].
func NewCholesky(ctx context.Context, a array.Matrix) (Cholesky, error) {
	return CholeskyInPlace(ctx, a.Clone())
}

// CholeskyInPlace is [NewCholesky] that overwrites a with L. It reads the lower triangle. A pivot
// that has lost all its digits against its own diagonal entry counts as singular, so the verdict
// does not depend on the scale of any variable.
func CholeskyInPlace(ctx context.Context, a array.Matrix) (Cholesky, error) {
	c := Cholesky{L: a}
	for i := range a.Rows {
		solved := i / panelRows * panelRows
		if i == solved && i > 0 { // the columns before a panel of rows are solved for all of it at once
			if err := c.substitute(ctx, Of(a).Rows(i, min(i+panelRows, a.Rows)).Cols(0, i), Cholesky.forwardColumns); err != nil {
				return Cholesky{}, err
			}
		}
		row := a.Row(i)
		c.forwardFrom(solved, row[:i])
		pivot := row[i] - Dot(row[:i], row)
		if !(pivot > 4*float64(a.Rows)*epsilon*row[i]) {
			return Cholesky{}, ErrSingular
		}
		row[i] = math.Sqrt(pivot)
		clear(row[i+1:])
	}
	return c, nil
}

const epsilon = 0x1p-52

// Forward overwrites b with L⁻¹ b.
func (c Cholesky) Forward(b []float64) { c.forwardFrom(0, b) }

func (c Cholesky) forwardFrom(first int, b []float64) {
	for i := first; i < len(b); i++ {
		row := c.L.Row(i)
		b[i] = (b[i] - Dot(row[:i], b)) / row[i]
	}
}

// Backward overwrites b with L'⁻¹ b.
func (c Cholesky) Backward(b []float64) {
	for i := len(b) - 1; i >= 0; i-- {
		row := c.L.Row(i)
		b[i] /= row[i]
		Axpy(-b[i], row[:i], b)
	}
}

// Solve overwrites b with a⁻¹ b.
func (c Cholesky) Solve(b []float64) {
	c.Forward(b)
	c.Backward(b)
}

// ForwardRows applies [Cholesky.Forward] to each row of b.
func (c Cholesky) ForwardRows(ctx context.Context, b array.Matrix) error {
	return c.substitute(ctx, Of(b), Cholesky.forwardColumns)
}

// Whiten returns L⁻¹ b M'⁻¹, where M is the factor of right, in the given memory if that is large enough.
func (c Cholesky) Whiten(ctx context.Context, b View, right Cholesky, memory []float64) (array.Matrix, error) {
	m := b.MatrixIn(memory)
	if err := c.substitute(ctx, Of(m).T(), Cholesky.forwardColumns); err != nil {
		return m, err
	}
	return m, right.ForwardRows(ctx, m)
}

// BackwardRows applies [Cholesky.Backward] to each row of b.
func (c Cholesky) BackwardRows(ctx context.Context, b array.Matrix) error {
	return c.substitute(ctx, Of(b), Cholesky.backwardColumns)
}

// Inverse returns a⁻¹, exactly symmetric.
func (c Cholesky) Inverse(ctx context.Context) (array.Matrix, error) {
	inverseL := Identity(c.L.Rows)
	if err := c.BackwardRows(ctx, inverseL); err != nil {
		return array.Matrix{}, err
	}
	return Gram(ctx, inverseL)
}

// LogDet returns the logarithm of the determinant of a.
func (c Cholesky) LogDet() float64 {
	sum := 0.0
	for i := range c.L.Rows {
		sum += math.Log(c.L.At(i, i))
	}
	return 2 * sum
}

// Diagonalise returns the solutions of a v = λ (a + weight b) v, scaled so that v' (a + weight b) v = 1.
// On them both symmetric matrices are diagonal: v' a v = λ and v' b v = (1 − λ) / weight (Demmler and
// Reinsch 1975). It returns [ErrSingular] unless the sum is positive definite.
func Diagonalise(ctx context.Context, a, b array.Matrix, weight float64) (Eigen, error) {
	sum := a.Clone()
	Axpy(weight, b.Data, sum.Data)
	c, err := CholeskyInPlace(ctx, sum)
	if err != nil {
		return Eigen{}, err
	}
	if a, err = c.Whiten(ctx, Of(a), c, nil); err != nil {
		return Eigen{}, err
	}
	e, err := EigenSym(ctx, a)
	if err != nil {
		return Eigen{}, err
	}
	return e, c.BackwardRows(ctx, e.Vectors)
}
