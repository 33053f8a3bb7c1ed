package linalg

import (
	"cmp"
	"context"

	"gonum.org/v1/gonum/floats"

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
	a, scale := op.a, []float64(nil)
	if !a.transposed { // it costs less to scale the vectors than the rows
		a.colScale, scale = nil, a.colScale
	}
	rows, _ := a.Dims()
	thin := a.transposed && suitsThin(v.Rows, &a)
	columns, size, band := Of(v).ScaleCols(scale).T(), len(v.Data), op.band(thin)
	if thin {
		columns = columns.asWeights(new([]float64))
	} else {
		columns = Of(columns.Matrix())
	}
	step, share := band*op.every, roundUp(1+(rows-1)/tasks, 2*widestVector)
	if op.every > 1 {
		share = roundUp(share, step)
	}
	sums, err := parallel.Sum(ctx, rows, share, size+1, func(lo, hi int, sums []float64) {
		memory := packings.Get().(*packing)
		defer packings.Put(memory)
		products := strided(sums, op.order, v.Rows, v.Rows)
		for ; lo < hi && ctx.Err() == nil; lo += step {
			piece, next := a.Rows(lo, min(lo+band, hi)), a.Rows(min(lo+step, hi), min(lo+step+band, hi))
			if thin {
				sums[size] += addThinGramProduct(piece, columns, products, memory)
				continue
			}
			piece = piece.packedAsStored(&memory.a)
			if op.trace == 0 {
				sums[size] += piece.ScaleCols(scale).sumSquares(&memory.b)
			}
			addGramProduct(piece, columns, products, next, &memory.b)
		}
	})
	if err != nil {
		return err
	}
	op.trace = cmp.Or(op.trace, sums[size])
	strided(sums, op.order, v.Rows, v.Rows).ScaleRows(scale).T().CopyInto(out, 0, 0)
	return nil
}

// band returns how many rows of a are taken at a time. Few would make short tiles, and if a is
// transposed, short pieces of its stored rows, which are slow to read.
func (op *operator) band(thin bool) int {
	values, least := blockValues/2, 256/lanes()
	switch {
	case op.a.transposed && op.every > 1: // a sample must be scattered, and out of step with the lines of an image
		return 7 * widestVector
	case thin:
		values = 5 * blockValues
	case op.a.transposed:
		values, least = 2*blockValues, 8*widestVector
	}
	return max(least, roundUp(values/op.order+1, 2*widestVector))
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

// addThinGramProduct is [addGramProduct] for a transposed a that is yet to be packed, which the first
// product does on its way. It returns the sum of the squares of a.
func addThinGramProduct(a, weights, sums View, memory *packing) (squares float64) {
	stride := paddedStride(a.cols)
	centred := strided(resize(&memory.a, a.rows*stride), a.rows, a.cols, stride)
	along := thinProduct(weights, a, centred, &memory.b)
	along.scaleInPlace(a.colScale) // once for each of the two factors
	along.scaleInPlace(a.colScale)
	right := along.Rows(0, sums.cols).T()
	right = right.packed(&memory.c)
	t := tile{bStride: right.stride, cStride: sums.stride, depth: a.cols, alpha: 1, add: true}
	(&product{c: sums}).addTiles(&t, &centred, &right, 0)
	return floats.Sum(along.row(thinSquares))
}
