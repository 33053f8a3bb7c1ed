package linalg

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
)

// Singular holds singular triplets, one vector a row: a = Σₖ Values[k] Left.Row(k) Right.Row(k)'.
type Singular struct {
	Values      []float64
	Left, Right array.Matrix
}

// SVD returns the thin singular value decomposition: min(rows, cols) triplets.
func SVD(ctx context.Context, a array.Matrix) (Singular, error) {
	return TopSVD(ctx, a, min(a.Rows, a.Cols))
}

// TopSVD returns the k leading singular triplets, of a matrix within 1e-13 of a in norm.
//
// The eigenpairs of a' a give only the singular values near the largest to full accuracy. So each
// round takes those, removes them from a, and leaves the rest to the next. Values that are lost in
// rounding are 0, with vectors that complete the orthonormal sets.
func TopSVD(ctx context.Context, a array.Matrix, k int) (Singular, error) {
	s := Singular{make([]float64, k), array.New(k, a.Rows), array.New(k, a.Cols)}
	unit := max(floats.Norm(a.Data, math.Inf(1)), 1e-300)
	rest := a.Clone()
	scale(1/unit, rest.Data)
	for found := 0; found < k; {
		taken, err := s.peel(ctx, rest, found)
		if err != nil {
			return Singular{}, err
		}
		if taken == 0 {
			break
		}
		found += taken
	}
	scale(unit, s.Values)
	if err := straighten(ctx, s.Left); err != nil {
		return Singular{}, err
	}
	return s, straighten(ctx, s.Right)
}

// peel moves the leading triplets of rest into s, after those found already, and counts them.
func (s Singular) peel(ctx context.Context, rest array.Matrix, found int) (int, error) {
	const reach = 30 // how far below a round's largest singular value it goes
	e, err := onShorterSide(ctx, Of(rest), Keep{Most: len(s.Values) - found}, tallAxes)
	taken := 0
	for _, square := range e.Values {
		if square < e.Values[0]/(reach*reach) || math.Sqrt(square) < 4*epsilon*s.Values[0] {
			break
		}
		s.Values[found+taken] = math.Sqrt(square)
		taken++
	}
	if err != nil || taken == 0 {
		return 0, err
	}
	left, right := s.Left.Slice(found, found+taken), s.Right.Slice(found, found+taken)
	copy(right.Data, e.Vectors.Data)
	if err := Gemm(ctx, 1, Of(right), Of(rest).T(), 0, left); err != nil || found+taken == len(s.Values) {
		return taken, err
	}
	return taken, Gemm(ctx, -1, Of(left).T(), Of(right), 1, rest)
}
