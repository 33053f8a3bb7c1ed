package linalg

import (
	"context"

	"github.com/loeve-fda/loeve/internal/parallel"
)

// panelRows is how many right-hand sides are solved together.
const panelRows = 48

// substitute solves each row of the plain view b in place, with as much of L as b has columns. A
// panel of rows is first copied to columns, so that every step works on whole vectors.
func (c Cholesky) substitute(ctx context.Context, b View, solve func(Cholesky, View)) error {
	count, n := b.Dims()
	if n == 0 {
		return nil
	}
	return parallel.Chunks(ctx, count, panelRows*(1+taskWork/4/(panelRows*n*n)), func(lo, hi int) error {
		memory := packings.Get().(*packing)
		defer packings.Put(memory)
		for ; lo < hi; lo += panelRows {
			rows := b.Rows(lo, min(lo+panelRows, hi))
			x := rows.T()
			x = x.packed(&memory.b)
			solve(c, x)
			x.transposed = !b.transposed
			x.copyTo(rows.data, rows.stride)
		}
		return nil
	})
}

func (c Cholesky) forwardColumns(x View) {
	for lo := 0; lo < x.rows; lo += lanes() {
		hi := min(lo+lanes(), x.rows)
		subtractProduct(Of(c.L).Rows(lo, hi).Cols(0, lo), x.Rows(0, lo), x.Rows(lo, hi))
		for i := lo; i < hi; i++ {
			for j := lo; j < i; j++ {
				Axpy(-c.L.At(i, j), x.row(j), x.row(i))
			}
			scale(1/c.L.At(i, i), x.row(i))
		}
	}
}

func (c Cholesky) backwardColumns(x View) {
	for hi := x.rows; hi > 0; hi -= lanes() {
		lo := max(0, hi-lanes())
		subtractProduct(Of(c.L).Rows(hi, x.rows).Cols(lo, hi).T(), x.Rows(hi, x.rows), x.Rows(lo, hi))
		for i := hi - 1; i >= lo; i-- {
			for j := i + 1; j < hi; j++ {
				Axpy(-c.L.At(j, i), x.row(j), x.row(i))
			}
			scale(1/c.L.At(i, i), x.row(i))
		}
	}
}

// subtractProduct takes a b from c, for plain views and a packed b.
func subtractProduct(a, b, c View) {
	if b.rows > 0 {
		(&product{c: c}).addTiles(&tile{bStride: b.stride, cStride: c.stride, depth: b.rows, alpha: -1, add: true}, &a, &b, 0)
	}
}
