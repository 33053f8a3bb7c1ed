package linalg

import (
	"context"
	"errors"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
)

// ErrNotFinite says that a matrix holds a NaN or an infinity, most often after an overflow.
var ErrNotFinite = errors.New("linalg: the matrix is not finite")

// Eigen holds eigenvalues in descending order and their orthonormal eigenvectors, one a row.
type Eigen struct {
	Values  []float64
	Vectors array.Matrix
}

// Complex is a complex matrix, stored as its two parts.
type Complex struct{ Re, Im array.Matrix }

// ComplexEigen is [Eigen] for a Hermitian matrix a: row k of Vectors is the v, of arbitrary phase,
// with a v = Values[k] v.
type ComplexEigen struct {
	Values  []float64
	Vectors Complex
}

// EigenSym returns all eigenpairs of a symmetric matrix.
func EigenSym(ctx context.Context, a array.Matrix) (Eigen, error) { return TopEigen(ctx, a, a.Rows) }

// TopEigen returns the k largest eigenvalues of a symmetric matrix, with their vectors.
func TopEigen(ctx context.Context, a array.Matrix, k int) (Eigen, error) {
	s := borrowSolver()
	defer s.release()
	if err := s.reduction.load(Of(a)); err != nil {
		return Eigen{}, err
	}
	if e, converged, err := s.iterate(ctx, Keep{Most: k}, 0); err != nil || converged && len(e.Values) == k {
		return e, err
	}
	if err := s.reduction.reduce(ctx, &s.tridiagonal); err != nil {
		return Eigen{}, err
	}
	return s.pairs(ctx, k, nil)
}

// EigenValues returns all eigenvalues of a symmetric matrix.
func EigenValues(ctx context.Context, a array.Matrix) ([]float64, error) {
	s := borrowSolver()
	defer s.release()
	return s.Values(ctx, a)
}

// OperatorEigen returns the k leading eigenpairs of the operator f ↦ ∫ kernel(s, t) f(t) dt under
// positive quadrature weights. The eigenfunctions have unit L² norm and follow the rule of [Sign].
func OperatorEigen(ctx context.Context, kernel array.Matrix, weights []float64, k int) (Eigen, error) {
	roots := Sqrt(weights)
	e, err := TopEigen(ctx, Of(kernel).ScaleRows(roots).ScaleCols(roots).Matrix(), k)
	for i := range e.Vectors.Rows {
		floats.Div(e.Vectors.Row(i), roots)
	}
	FixSigns(e.Vectors)
	return e, err
}

// Rank counts the eigenvalues, given in descending order, above 1e-13 of the largest.
func Rank(values []float64) int {
	for k, v := range values {
		if v <= 1e-13*values[0] || v <= 0 {
			return k
		}
	}
	return len(values)
}
