package linalg

import (
	"context"

	"github.com/loeve-fda/loeve/internal/array"
)

// Solver solves one eigenproblem after another and keeps its working memory between them. The
// zero value is ready, for one goroutine at a time. It reads the upper triangle of a matrix, and
// its results are the caller's to keep. Errors are within a few roundings of the matrix's norm.
type Solver struct {
	reduction   reduction
	tridiagonal tridiagonal
	lanczos     lanczos
	memory      []float64
}

var solvers shelf[Solver]

func borrowSolver() *Solver { return solvers.take() }

// release gives a borrowed solver back, unless its memory is too much to leave lying about.
func (s *Solver) release() {
	if cap(s.reduction.a) <= 1<<18 {
		solvers.put(s)
	}
}

// Top returns the k largest eigenvalues of a symmetric matrix, with their vectors.
func (s *Solver) Top(ctx context.Context, a array.Matrix, k int) (Eigen, error) {
	if err := s.reduce(ctx, Of(a)); err != nil {
		return Eigen{}, err
	}
	return s.pairs(ctx, k, nil)
}

// Values returns all eigenvalues of a symmetric matrix.
func (s *Solver) Values(ctx context.Context, a array.Matrix) ([]float64, error) {
	if err := s.reduce(ctx, Of(a)); err != nil || s.reduction.n == 0 {
		return nil, err
	}
	values, err := s.tridiagonal.values(ctx, s.reduction.n)
	scale(s.reduction.unit, values)
	return values, err
}

// TopHermitian returns the k largest eigenvalues of a Hermitian matrix, with their vectors.
func (s *Solver) TopHermitian(ctx context.Context, a Complex, k int) (ComplexEigen, error) {
	if err := s.reduce(ctx, Of(a.Re), Of(a.Im)); err != nil {
		return ComplexEigen{}, err
	}
	e, err := s.pairs(ctx, k, nil)
	if err != nil {
		return ComplexEigen{}, err
	}
	both, n, stride := Of(e.Vectors), a.Re.Rows, s.reduction.stride
	return ComplexEigen{e.Values, Complex{both.Cols(0, n).Matrix(), both.Cols(stride, stride+n).Matrix()}}, nil
}

func (s *Solver) reduce(ctx context.Context, parts ...View) error {
	if err := s.reduction.load(parts...); err != nil {
		return err
	}
	return s.reduction.reduce(ctx, &s.tridiagonal)
}

// pairs returns the k leading eigenpairs of the reduced matrix. Known, unless nil, holds those
// eigenvalues of the tridiagonal matrix.
func (s *Solver) pairs(ctx context.Context, k int, known []float64) (Eigen, error) {
	r := &s.reduction
	length := r.n
	if r.parts == 2 {
		length = r.width()
	}
	z := array.New(k, length)
	if k == 0 {
		return Eigen{Vectors: z}, nil
	}
	values, err := s.tridiagonal.pairs(ctx, known, z)
	if err != nil {
		return Eigen{}, err
	}
	scale(r.unit, values)
	return Eigen{values, z}, r.restore(ctx, z, &s.memory)
}

// leading returns what keep asks of the loaded matrix, finding no more eigenvalues than it must.
func (s *Solver) leading(ctx context.Context, trace float64, keep Keep) (Eigen, error) {
	if err := s.reduction.reduce(ctx, &s.tridiagonal); err != nil {
		return Eigen{}, err
	}
	keep.Most = min(keep.Most, s.reduction.n)
	tried := keep.Most
	if keep.Share > 0 {
		tried = min(tried, 4)
	}
	for ; ; tried = min(keep.Most, 8*tried) {
		if !s.tridiagonal.few(tried) {
			tried = keep.Most
		}
		values, err := s.tridiagonal.values(ctx, tried)
		if err != nil {
			return Eigen{}, err
		}
		if k, settled := keep.count(values, trace/s.reduction.unit); settled {
			return s.pairs(ctx, k, values[:k:k])
		}
	}
}
