package linalg

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
)

// CollinearError lists the columns of a design, from 0, that are combinations of earlier ones.
type CollinearError struct{ Columns []int }

func (e *CollinearError) Error() string {
	return fmt.Sprintf("linalg: columns %v are combinations of earlier ones", e.Columns)
}

// QR is the factorisation x = Q' L' of an n × k design with independent columns.
type QR struct {
	Q        array.Matrix // k × n, orthonormal rows that span the columns of x
	Cholesky              // of x' x, though found without forming it; Inverse gives standard errors
}

// NewQR factorises a design by Gram-Schmidt, run twice for orthogonality to rounding (Giraud,
// Langou and Rozložník 2005). A column that keeps under 1e-10 of its own norm is reported in a
// [*CollinearError], whatever the units of the others.
func NewQR(ctx context.Context, x array.Matrix) (QR, error) {
	f := QR{Q: x.Transpose(), L: array.New(x.Cols, x.Cols)}
	var collinear []int
	for j := range x.Cols {
		if err := ctx.Err(); err != nil {
			return QR{}, err
		}
		q, l := f.Q.Row(j), f.L.Row(j)
		before := floats.Norm(q, 2)
		for range 2 {
			for i := range j {
				along := Dot(f.Q.Row(i), q)
				Axpy(-along, f.Q.Row(i), q)
				l[i] += along
			}
		}
		if l[j] = floats.Norm(q, 2); l[j] > 1e-10*before {
			floats.Scale(1/l[j], q)
		} else {
			collinear = append(collinear, j)
			clear(q)
		}
	}
	if collinear != nil {
		return QR{}, &CollinearError{Columns: collinear}
	}
	return f, nil
}

// Coefficients returns the k × m matrix b that minimises ‖y − x b‖, for an n × m response.
func (f QR) Coefficients(ctx context.Context, y View) (array.Matrix, error) {
	b, err := Product(ctx, y.T(), Of(f.Q).T())
	if err == nil {
		err = f.BackwardRows(ctx, b)
	}
	return b.Transpose(), err
}
