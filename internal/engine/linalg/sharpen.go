package linalg

import (
	"context"
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
)

// sharpen mends the small eigenpairs of a' a, which that product gives only to within a rounding of
// the largest eigenvalue. It takes the large axes out of a itself and solves again for the rest, so
// that neither half spans more than the root of the whole range.
func sharpen(ctx context.Context, a View, e Eigen) (Eigen, error) {
	const trusted = 1e-6 // of the largest eigenvalue: ten digits are left
	k := len(e.Values)
	if k == 0 || e.Values[k-1] >= trusted*e.Values[0] {
		return e, nil
	}
	middle := math.Sqrt(e.Values[0]) * math.Sqrt(e.Values[k-1])
	large := slices.IndexFunc(e.Values, func(v float64) bool { return v < middle })
	s := borrowSolver()
	defer s.release()
	square := s.square(e.Vectors.Cols)
	if err := residualGram(ctx, a, Of(e.Vectors).Rows(0, large), square); err != nil {
		return e, err
	}
	small, _, err := s.solveSquare(ctx, square, Keep{Most: k - large})
	if err != nil {
		return e, err
	}
	for i, v := range small.Values {
		e.Values[large+i] = min(v, e.Values[large-1])
		copy(e.Vectors.Row(large+i), small.Vectors.Row(i))
	}
	k = Rank(e.Values[:large+len(small.Values)])
	e = Eigen{e.Values[:k:k], e.Vectors.Slice(0, k)}
	return e, straighten(ctx, e.Vectors)
}

// residualGram sets the upper triangle of c to r' r, where r is a less its parts along orthonormal axes.
func residualGram(ctx context.Context, a, axes, c View) error {
	rows, cols := a.Dims()
	block := max(cols/2, blockValues/cols)
	var rest, along array.Matrix
	for lo, beta := 0, 0.0; lo < rows; lo, beta = lo+block, 1 {
		rest = a.Rows(lo, min(lo+block, rows)).MatrixIn(rest.Data)
		if err := Gemm(ctx, 1, Of(rest), axes.T(), 0, along.Resize(rest.Rows, axes.rows)); err != nil {
			return err
		}
		if err := Gemm(ctx, -1, Of(along), axes, 1, rest); err != nil {
			return err
		}
		if err := (&product{alpha: 1, beta: beta, a: Of(rest).T(), b: Of(rest), c: c, symmetric: true}).run(ctx); err != nil {
			return err
		}
	}
	return nil
}
