package linalg

import (
	"context"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"

	"github.com/loeve-fda/loeve/internal/array"
)

// Gemm sets c to alpha a b + beta c. With beta 0, c is not read.
func Gemm(ctx context.Context, alpha float64, a, b View, beta float64, c array.Matrix) error {
	x, y := a.Matrix(), b.Matrix()
	if len(c.Data) > 0 {
		blas64.Implementation().Dgemm(blas.NoTrans, blas.NoTrans, c.Rows, c.Cols, x.Cols, alpha, x.Data, max(1, x.Cols), y.Data, y.Cols, beta, c.Data, c.Cols)
	}
	return ctx.Err()
}

// Syrk sets the symmetric matrix c to alpha a' a + beta c. With beta 0, c is not read.
func Syrk(ctx context.Context, alpha float64, a View, beta float64, c array.Matrix) error {
	err := Gemm(ctx, alpha, a.T(), a, beta, c)
	for i := range c.Rows {
		for j := range i {
			c.Set(i, j, c.At(j, i))
		}
	}
	return err
}
