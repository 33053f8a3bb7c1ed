package linalg

import (
	"context"
	"errors"
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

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

// NewComplex returns a complex matrix of zeros.
func NewComplex(rows, cols int) Complex { return Complex{array.New(rows, cols), array.New(rows, cols)} }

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
	return new(Solver).Top(ctx, a, k)
}

// EigenValues returns all eigenvalues of a symmetric matrix.
func EigenValues(ctx context.Context, a array.Matrix) ([]float64, error) {
	return new(Solver).Values(ctx, a)
}

// EigenHermitian returns all eigenpairs of a Hermitian matrix.
func EigenHermitian(ctx context.Context, a Complex) (ComplexEigen, error) {
	return new(Solver).TopHermitian(ctx, a, a.Re.Rows)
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

// Solver solves one eigenproblem after another and keeps its working memory between them. The
// zero value is ready, for one goroutine at a time. It reads the upper triangle of a matrix, and
// its results are the caller's to keep.
type Solver struct{}

// Top returns the k largest eigenvalues of a symmetric matrix, with their vectors.
func (s *Solver) Top(ctx context.Context, a array.Matrix, k int) (Eigen, error) {
	n := a.Rows
	e := Eigen{make([]float64, k), array.New(k, n)}
	if k == 0 {
		return e, nil
	}
	var all mat.EigenSym
	if !all.Factorize(mat.NewSymDense(n, a.Data), true) {
		return Eigen{}, ErrNotFinite
	}
	for i := range k {
		e.Values[i] = all.RawValues()[n-1-i]
		mat.Col(e.Vectors.Row(i), n-1-i, all.RawQ())
	}
	return e, ctx.Err()
}

// Values returns all eigenvalues of a symmetric matrix.
func (s *Solver) Values(ctx context.Context, a array.Matrix) ([]float64, error) {
	e, err := s.Top(ctx, a, a.Rows)
	return e.Values, err
}

// TopHermitian returns the k largest eigenvalues of a Hermitian matrix, with their vectors.
func (s *Solver) TopHermitian(ctx context.Context, a Complex, k int) (ComplexEigen, error) {
	n := a.Re.Rows
	twice := array.New(2*n, 2*n)
	for i := range n {
		for j := range n {
			re, im := a.Re.At(min(i, j), max(i, j)), a.Im.At(min(i, j), max(i, j))*float64(max(-1, min(1, j-i)))
			twice.Set(i, j, re)
			twice.Set(n+i, n+j, re)
			twice.Set(i, n+j, -im)
		}
	}
	all, err := s.Top(ctx, twice, 2*n)
	if err != nil {
		return ComplexEigen{}, err
	}
	e := ComplexEigen{Vectors: NewComplex(k, n)}
	for i := 0; i < 2*n && len(e.Values) < k; i++ {
		re, im := all.Vectors.Row(i)[:n], all.Vectors.Row(i)[n:]
		for j := range e.Values {
			ur, ui := e.Vectors.Re.Row(j), e.Vectors.Im.Row(j)
			c := cmplx.Conj(complex(Dot(ur, re)+Dot(ui, im), Dot(ui, re)-Dot(ur, im)))
			Axpy(-real(c), ur, re)
			Axpy(imag(c), ui, re)
			Axpy(-real(c), ui, im)
			Axpy(-imag(c), ur, im)
		}
		if norm := math.Sqrt(Dot(re, re) + Dot(im, im)); norm > 0.01 {
			floats.ScaleTo(e.Vectors.Re.Row(len(e.Values)), 1/norm, re)
			floats.ScaleTo(e.Vectors.Im.Row(len(e.Values)), 1/norm, im)
			e.Values = append(e.Values, all.Values[i])
		}
	}
	return e, nil
}

// HermitianValues returns all eigenvalues of a Hermitian matrix.
func (s *Solver) HermitianValues(ctx context.Context, a Complex) ([]float64, error) {
	e, err := s.TopHermitian(ctx, a, a.Re.Rows)
	return e.Values, err
}
