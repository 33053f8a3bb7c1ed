// Package band solves least-squares problems whose rows each touch a short run of columns, as
// those of local bases do. A dense problem is the case of one run that covers every column.
package band

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
)

// Rows is a matrix whose row i is zero but for Runs.Row(i), which begins at column First[i].
// In a result of [Rows.Reduce], which is not for products, the last runs end in zeros past the last column.
type Rows struct {
	Cols  int
	First []int
	Runs  array.Matrix
}

// NewRows returns a matrix of zeros with runs of the given width.
func NewRows(rows, cols, width int) Rows {
	return Rows{Cols: cols, First: make([]int, rows), Runs: array.New(rows, width)}
}

// Resize gives the matrix a new shape, in the memory that it has if that is enough. Its numbers are then arbitrary.
func (a *Rows) Resize(rows, cols, width int) {
	a.Cols, a.First = cols, slices.Grow(a.First[:0], rows)[:rows]
	a.Runs.Resize(rows, width)
}

// Dense returns the matrix in full.
func (a Rows) Dense() array.Matrix {
	dense := array.New(len(a.First), a.Cols)
	for i, first := range a.First {
		copy(dense.Row(i)[first:], a.Runs.Row(i))
	}
	return dense
}

// dense reports whether a product with so many vectors is best left to the general kernel.
func (a Rows) dense(vectors int) bool { return a.Runs.Cols == a.Cols && vectors >= 4 }

// Apply sets each row of y to A times that row of x.
func (a Rows) Apply(ctx context.Context, y, x array.Matrix) error {
	if a.dense(x.Rows) {
		return linalg.Gemm(ctx, 1, linalg.Of(x), linalg.Of(a.Runs).T(), 0, y)
	}
	for r := range x.Rows {
		in, out := x.Row(r), y.Row(r)[:len(a.First)]
		if a.Runs.Cols == cubic {
			for i, first := range a.First {
				u, v := (*[cubic]float64)(a.Runs.Data[cubic*i:]), (*[cubic]float64)(in[first:])
				out[i] = u[0]*v[0] + u[1]*v[1] + (u[2]*v[2] + u[3]*v[3])
			}
			continue
		}
		for i, first := range a.First {
			out[i] = linalg.Dot(a.Runs.Row(i), in[first:])
		}
	}
	return ctx.Err()
}

// ApplyT sets each row of x to A' times that row of y.
func (a Rows) ApplyT(ctx context.Context, x, y array.Matrix) error {
	if a.dense(y.Rows) {
		return linalg.Gemm(ctx, 1, linalg.Of(y), linalg.Of(a.Runs), 0, x)
	}
	clear(x.Data)
	for r := range y.Rows {
		in, out := y.Row(r)[:len(a.First)], x.Row(r)
		if a.Runs.Cols == cubic {
			for i, first := range a.First {
				u, v, scale := (*[cubic]float64)(a.Runs.Data[cubic*i:]), (*[cubic]float64)(out[first:]), in[i]
				v[0], v[1], v[2], v[3] = v[0]+scale*u[0], v[1]+scale*u[1], v[2]+scale*u[2], v[3]+scale*u[3]
			}
			continue
		}
		for i, first := range a.First {
			linalg.Axpy(in[i], a.Runs.Row(i), out[first:])
		}
	}
	return ctx.Err()
}

// Reduce returns the triangular factor of A's QR decomposition, which has the same cross-products
// in at most Cols rows. The runs must come in the order of their first columns.
func (a Rows) Reduce(ctx context.Context) (Rows, error) {
	f := NewFactor(a.Cols, a.Runs.Cols)
	if err := f.Merge(ctx, a, 0, Rows{}); err != nil {
		return Rows{}, err
	}
	reduced := Rows{Cols: a.Cols, First: make([]int, 0, a.Cols), Runs: array.Matrix{Cols: a.Runs.Cols, Data: f.rows.Data[:0]}}
	for i := range a.Cols {
		row := f.rows.Row(i)
		if row[0] == 0 {
			continue
		}
		root := math.Sqrt(row[0])
		floats.Scale(root, row)
		row[0] = root
		reduced.First, reduced.Runs.Data = append(reduced.First, i), append(reduced.Runs.Data, row...)
	}
	reduced.Runs.Rows = len(reduced.First)
	return reduced, nil
}

// Cross returns A'A as a band.
func (a Rows) Cross() Symmetric {
	cross := NewSymmetric(a.Cols, a.Runs.Cols)
	_ = cross.SetCross(context.Background(), a) // fails only when cancelled
	return cross
}

// cubic is the width of cubic splines, which are common enough for loops of their own.
const cubic = 4
