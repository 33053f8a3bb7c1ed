package linalg

import (
	"context"
	"math"

	"github.com/loeve-fda/loeve/internal/array"
)

// Keep says how many leading eigenpairs of a positive semidefinite matrix are wanted. None past
// its [Rank] is ever kept.
type Keep struct {
	Most  int     // this many
	Share float64 // unless 0, no more than it takes to reach this share of the trace
}

// Count returns how many to keep of the terms, which descend, of a total.
func (keep Keep) Count(terms []float64, total float64) int {
	k, _ := keep.count(terms, total)
	return k
}

// count also reports whether later eigenvalues could not change the answer.
func (keep Keep) count(values []float64, trace float64) (k int, settled bool) {
	const rounding = 1e-13 // so that a share that is met exactly is met in any units
	k = min(Rank(values), keep.Most)
	sum := 0.0
	for i, v := range values[:k] {
		if sum += v; keep.Share > 0 && sum >= (keep.Share-rounding)*trace {
			return i + 1, true
		}
	}
	return k, k < len(values) || k == keep.Most
}

// withFirstZero returns how many eigenvalues an iteration must converge on to keep k: the first that
// is dropped as zero must be shown to be so.
func withFirstZero(values []float64, k int) int {
	if k == Rank(values) {
		return min(k+1, len(values))
	}
	return k
}

// LeadingEigen returns the leading eigenpairs of a positive semidefinite matrix, and its trace.
func LeadingEigen(ctx context.Context, a View, keep Keep) (e Eigen, trace float64, err error) {
	s := borrowSolver()
	defer s.release()
	square := s.square(a.rows)
	a.copyTo(square.data, square.stride)
	return s.solveSquare(ctx, square, keep)
}

// PrincipalAxes returns the leading eigenpairs of a' a, and its trace. It works on the shorter
// side of a. For a few pairs of a large matrix it first tries to do without that product. Each
// eigenvalue has about nine digits or more, however far below the largest it lies.
func PrincipalAxes(ctx context.Context, a View, keep Keep) (e Eigen, trace float64, err error) {
	axes, err := onShorterSide(ctx, a, keep, sharpAxes)
	return axes.Eigen, axes.Trace, err
}

func sharpAxes(ctx context.Context, a View, keep Keep) (e Eigen, trace float64, err error) {
	if e, trace, err = tallAxes(ctx, a, keep); err == nil {
		e, err = sharpen(ctx, a, e)
	}
	return e, trace, err
}

// Axes holds the leading eigenpairs of a' a, and its trace.
type Axes struct {
	Eigen
	Trace float64
	Left  array.Matrix // the same eigenvectors of a a', if a is wide: they are then found on the way
}

// onShorterSide finds the axes of any matrix with a solver for tall ones.
func onShorterSide(ctx context.Context, a View, keep Keep, solve func(context.Context, View, Keep) (Eigen, float64, error)) (e Axes, err error) {
	if rows, cols := a.Dims(); rows >= cols {
		e.Eigen, e.Trace, err = solve(ctx, a, keep)
		return e, err
	}
	if e.Eigen, e.Trace, err = solve(ctx, a.T(), keep); err != nil {
		return e, err
	}
	lengths := make([]float64, len(e.Values))
	for k, v := range e.Values {
		lengths[k] = 1 / math.Sqrt(v)
	}
	e.Left = e.Vectors
	if e.Vectors, err = Product(ctx, Of(e.Left).ScaleRows(lengths), a); err != nil {
		return e, err
	}
	// Rounding leaves the kth axis ε λ₁/λₖ from orthogonal to the earlier ones.
	if k := len(e.Values); k > 0 && e.Values[k-1] < 1e-2*e.Values[0] {
		err = straighten(ctx, e.Vectors)
	}
	return e, err
}

func tallAxes(ctx context.Context, a View, keep Keep) (Eigen, float64, error) {
	if op := gramOperator(a); op.passes(keep) > 0 {
		if e, trace, converged, err := op.krylov(ctx, keep); converged || err != nil {
			return e, trace, err
		}
	}
	s := borrowSolver()
	defer s.release()
	_, n := a.Dims()
	p := product{alpha: 1, a: a.T(), b: a, c: s.square(n), symmetric: true}
	if err := p.run(ctx); err != nil {
		return Eigen{}, 0, err
	}
	return s.solveSquare(ctx, p.c, keep)
}

// square returns the solver's own memory as a matrix to fill, which saves a copy.
func (s *Solver) square(n int) View {
	s.reduction.shape(n, 1)
	return strided(s.reduction.a, n, n, s.reduction.stride)
}

// solveSquare solves the upper triangle of the solver's own matrix.
func (s *Solver) solveSquare(ctx context.Context, square View, keep Keep) (Eigen, float64, error) {
	trace := square.trace()
	if err := s.reduction.load(square); err != nil {
		return Eigen{}, 0, err
	}
	e, converged, err := s.iterate(ctx, keep, trace)
	if !converged && err == nil {
		e, err = s.leading(ctx, trace, keep)
	}
	return e, trace, err
}

// straighten makes nearly orthonormal rows orthonormal, each against those before it.
func straighten(ctx context.Context, rows array.Matrix) error {
	const blockSize = 32
	for lo := 0; lo < rows.Rows; lo += blockSize {
		if _, err := extendBasis(ctx, rows.Slice(0, lo), rows.Slice(lo, min(lo+blockSize, rows.Rows))); err != nil {
			return err
		}
	}
	return nil
}
