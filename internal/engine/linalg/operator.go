package linalg

import (
	"context"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// operator is the matrix a' a, known by its products with blocks of vectors.
type operator struct {
	a     View
	order int
	trace float64 // known after the first product
	every int     // it takes one in every so many bands of the rows of a
}

func gramOperator(a View) operator {
	_, cols := a.Dims()
	return operator{a: a, order: cols, every: 1}
}

// blockSize returns how many vectors are multiplied at once. A block as large as the number of
// eigenpairs finds every copy of a repeated eigenvalue.
func (keep Keep) blockSize() int {
	if keep.Share > 0 {
		return min(3*lanes(), 2*widestVector)
	}
	return max(widestVector, roundUp(keep.Most+2, lanes()))
}

// passes returns how many products the iteration may spend before the direct route would have been
// cheaper, or 0 if they are too few to try. Costs are in multiplications at the speed of [Gemm].
func (op *operator) passes(keep Keep) int {
	const fewest, reading, upkeep = 8, 16, 256 // the costs of a number read from memory, and of one in the basis
	rows, _ := op.a.Dims()
	n, block := float64(op.order), float64(keep.blockSize())
	direct, pass := n*n*(float64(rows)/2+min(n, 16*block)), n*(float64(rows)*(2*block+reading)+upkeep*block)
	if passes := int(min(direct/(pass+1), n/3/block)); passes >= fewest {
		return passes
	}
	return 0
}

// apply fills out with the product of the matrix and each row of v.
func (op *operator) apply(ctx context.Context, v, out array.Matrix) error {
	const tasks = 8
	rows, _ := op.a.Dims()
	columns, size, band := v.Transpose(), len(v.Data), roundUp(blockValues/2/op.order+1, 2*widestVector)
	if op.a.transposed { // a band is a piece of every stored row, and very short pieces are slow to read
		band = max(band, 8*widestVector)
	}
	step := band * op.every
	sums, err := parallel.Sum(ctx, rows, roundUp(1+rows/tasks, step), size+1, func(lo, hi int, sums []float64) {
		memory := packings.Get().(*packing)
		defer packings.Put(memory)
		for ; lo < hi && ctx.Err() == nil; lo += step {
			piece, next := op.a.Rows(lo, min(lo+band, hi)), op.a.Rows(min(lo+step, hi), hi)
			piece = piece.packedAsStored(&memory.a)
			if op.trace == 0 {
				sums[size] += piece.sumSquares()
			}
			addGramProduct(piece, Of(columns), strided(sums, op.order, v.Rows, v.Rows), next, &memory.b)
		}
	})
	if err != nil {
		return err
	}
	op.trace += sums[size]
	transpose(out.Data, out.Cols, sums, v.Rows, op.order, v.Rows)
	return nil
}

// addGramProduct adds a' a v to sums. The few rows of a serve both products while they are in cache,
// and meanwhile as many rows of next are fetched. The columns of v are whole vectors.
func addGramProduct(a, v, sums, next View, memory *[]float64) {
	rows, _ := a.Dims()
	along := strided(resize(memory, rows*v.cols), rows, v.cols, v.cols)
	t := tile{bStride: v.stride, cStride: along.stride, depth: v.rows, alpha: 1}
	t.fetch(&next, 2*rows, v.cols)
	(&product{c: along}).addTiles(&t, &a, &v, 0)
	t.bStride, t.cStride, t.depth, t.add, a = along.stride, sums.stride, rows, true, a.T()
	(&product{c: sums}).addTiles(&t, &a, &along, 0)
}
