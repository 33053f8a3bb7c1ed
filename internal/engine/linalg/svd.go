package linalg

import (
	"context"

	"gonum.org/v1/gonum/mat"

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

// TopSVD returns the k leading singular triplets.
func TopSVD(ctx context.Context, a array.Matrix, k int) (Singular, error) {
	var svd mat.SVD
	if !svd.Factorize(a.Dense(), mat.SVDThin) {
		return Singular{}, ErrNotFinite
	}
	var u, v mat.Dense
	svd.UTo(&u)
	svd.VTo(&v)
	s := Singular{svd.Values(nil)[:k], array.New(k, a.Rows), array.New(k, a.Cols)}
	for i := range k {
		mat.Col(s.Left.Row(i), i, &u)
		mat.Col(s.Right.Row(i), i, &v)
	}
	return s, ctx.Err()
}
