package linalg

import (
	"context"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/gonum"
)

// products gives gonum's matrices and its LAPACK this package's matrix products.
type products struct{ gonum.Implementation }

func init() { blas64.Use(products{}) }

func (products) Dgemm(tA, tB blas.Transpose, m, n, k int, alpha float64, a []float64, lda int, b []float64, ldb int, beta float64, c []float64, ldc int) {
	p := product{alpha: alpha, beta: beta, a: operand(tA, a, m, k, lda), b: operand(tB, b, k, n, ldb), c: strided(c, m, n, ldc)}
	_ = p.run(context.Background()) // only its context can fail a product
}

func (products) Dsyrk(triangle blas.Uplo, tA blas.Transpose, n, k int, alpha float64, a []float64, lda int, beta float64, c []float64, ldc int) {
	gram, _ := GramOf(context.Background(), operand(tA, a, n, k, lda).T())
	for i := range n {
		lo, hi := i, n
		if triangle == blas.Lower {
			lo, hi = 0, i+1
		}
		row := c[i*ldc:][lo:hi]
		scaleOrClear(beta, row)
		Axpy(alpha, gram.Row(i)[lo:hi], row)
	}
}

// operand returns a BLAS argument that is rows × cols once it is transposed as asked.
func operand(t blas.Transpose, data []float64, rows, cols, stride int) View {
	if t == blas.NoTrans {
		return strided(data, rows, cols, stride)
	}
	return strided(data, cols, rows, stride).T()
}
