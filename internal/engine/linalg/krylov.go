package linalg

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// operator is a symmetric matrix, known by its products with blocks of vectors.
type operator struct {
	a     View
	gram  bool // the matrix is a' a, not a
	order int
	trace float64 // of a' a, known after the first product
}

func matrixOperator(a View) *operator { return &operator{a: a, order: a.rows, trace: a.trace()} }

func gramOperator(a View) *operator {
	_, cols := a.Dims()
	return &operator{a: a, gram: true, order: cols}
}

// blockSize returns how many vectors are multiplied at once. A block as large as the number of
// eigenpairs finds every copy of a repeated eigenvalue.
func (keep Keep) blockSize() int {
	if keep.Share > 0 {
		return 2 * widestVector
	}
	return roundUp(keep.Most+2, widestVector)
}

// passes returns how many products the iteration may spend before the direct route would have been
// cheaper, or 0 if they are too few to try. Costs are in multiplications at the speed of [Gemm].
func (op *operator) passes(keep Keep) int {
	const fewest = 8
	rows, _ := op.a.Dims()
	n, block := float64(op.order), float64(keep.blockSize())
	direct, pass := 2*n*n*n, 2*n*n*block
	if op.gram {
		direct, pass = float64(rows)*n*n/2, 3*float64(rows)*n*block
	}
	if passes := int(min(direct/pass, n/3/block)); passes >= fewest {
		return passes
	}
	return 0
}

// apply fills out with the product of the matrix and each row of v.
func (op *operator) apply(ctx context.Context, v, out array.Matrix) error {
	if !op.gram {
		return Gemm(ctx, 1, Of(v), op.a, 0, out)
	}
	// Each few rows of a serve both products while they are in cache, so a is read once.
	rows, _ := op.a.Dims()
	columns, size, band := v.Transpose(), len(v.Data), max(32, roundUp(blockValues/op.order, widestVector))
	sums, err := parallel.Sum(ctx, rows, roundUp(1+rows/mostSplits, band), size+1, func(lo, hi int, sums []float64) {
		memory := packings.Get().(*packing)
		defer packings.Put(memory)
		for ; lo < hi && ctx.Err() == nil; lo += band {
			piece := op.a.Rows(lo, min(lo+band, hi))
			piece = piece.packedAsStored(&memory.a)
			if op.trace == 0 {
				sums[size] += piece.sumSquares()
			}
			height, _ := piece.Dims()
			along := strided(resize(&memory.b, height*v.Rows), height, v.Rows, v.Rows)
			multiplyPlain(piece, Of(columns), along, false)
			multiplyPlain(piece.T(), along, strided(sums, op.order, v.Rows, v.Rows), true)
		}
	})
	if err != nil {
		return err
	}
	op.trace += sums[size]
	transpose(out.Data, out.Cols, sums, v.Rows, op.order, v.Rows)
	return nil
}

// multiplyPlain sets c to a b, or adds that, for plain blocks in cache and a b of whole vectors.
func multiplyPlain(a, b, c View, add bool) {
	p := product{c: c}
	p.addTiles(&tile{bStride: b.stride, cStride: c.stride, depth: b.rows, alpha: 1, add: add}, &a, &b, 0)
}

// krylov looks for the leading eigenpairs by the block Lanczos method with full
// reorthogonalisation (Golub and Underwood 1977). It gives up as soon as the residuals fall too
// slowly to reach rounding in time, as they do on a flat spectrum.
func (op *operator) krylov(ctx context.Context, keep Keep) (e Eigen, converged bool, err error) {
	passes, block := op.passes(keep), keep.blockSize()
	if passes == 0 {
		return e, false, nil
	}
	space := krylovSpace{basis: array.New(0, op.order), images: array.New(0, op.order)}
	previous := math.Inf(1)
	for pass := 1; pass <= passes; pass++ {
		if grown, err := space.grow(ctx, op, block); !grown || err != nil {
			return e, false, err
		}
		ritz, residuals, err := space.ritzPairs(ctx, block)
		if err != nil {
			return e, false, err
		}
		k, settled := keep.count(ritz.Values, op.trace)
		checked := k
		if k == Rank(ritz.Values) { // the first that is dropped as zero must be shown to be so
			checked = min(k+1, block)
		}
		excess := math.Inf(-1) // the logarithm of the worst residual over its tolerance
		for i, residual := range residuals[:checked] {
			excess = max(excess, math.Log(residual/(1e-12*math.Abs(ritz.Values[i])+1e-14*ritz.Values[0])))
		}
		if settled && excess <= 0 {
			return Eigen{ritz.Values[:k:k], ritz.Vectors.Slice(0, k)}, true, nil
		}
		const speedUp = 2 // later passes gain more than early ones
		if pass >= 3 && (!settled || !(excess < speedUp*(previous-excess)*float64(passes-pass))) {
			break
		}
		previous = excess
	}
	return e, false, nil
}

// krylovSpace holds an orthonormal basis, one vector a row, and the operator's product with each.
type krylovSpace struct {
	basis, images array.Matrix
	projected     array.Matrix // the upper triangle of basis images'
	solver        Solver
}

// grow adds a block to the space: noise at first, and then what is new in the latest images.
func (s *krylovSpace) grow(ctx context.Context, op *operator, block int) (grown bool, err error) {
	old := s.basis.Rows
	for _, m := range []*array.Matrix{&s.basis, &s.images} {
		m.Rows += block
		m.Data = slices.Grow(m.Data, block*m.Cols)[:m.Rows*m.Cols]
	}
	added, images := s.basis.Slice(old, old+block), s.images.Slice(old, old+block)
	if old == 0 {
		fillNoise(added.Data, 0)
	} else {
		copy(added.Data, s.images.Slice(old-block, old).Data)
	}
	if grown, err = extendBasis(ctx, s.basis.Slice(0, old), added); !grown || err != nil {
		return false, err
	}
	if err := op.apply(ctx, added, images); err != nil {
		return false, err
	}
	projected := array.New(old+block, old+block)
	for i := range old {
		copy(projected.Row(i), s.projected.Row(i))
	}
	s.projected = projected
	return true, (&product{alpha: 1, a: Of(s.basis), b: Of(images).T(), c: Of(projected).Cols(old, old+block)}).run(ctx)
}

// ritzPairs returns the best k eigenpairs in the space, and the norms of their residuals.
func (s *krylovSpace) ritzPairs(ctx context.Context, k int) (Eigen, []float64, error) {
	small, err := s.solver.Top(ctx, s.projected, k)
	if err != nil {
		return Eigen{}, nil, err
	}
	vectors, err := Mul(ctx, small.Vectors, s.basis)
	if err != nil {
		return Eigen{}, nil, err
	}
	images, err := Mul(ctx, small.Vectors, s.images)
	residuals := make([]float64, k)
	for i, value := range small.Values {
		Axpy(-value, vectors.Row(i), images.Row(i))
		residuals[i] = floats.Norm(images.Row(i), 2)
	}
	return Eigen{small.Values, vectors}, residuals, err
}

// extendBasis makes the rows of block orthonormal and orthogonal to an orthonormal basis, and
// reports whether it could. A row that adds nothing new is replaced by noise.
func extendBasis(ctx context.Context, basis, block array.Matrix) (bool, error) {
	for i := range block.Rows {
		if length := floats.Norm(block.Row(i), 2); length > 1e-300 {
			scale(1/length, block.Row(i))
		}
	}
	along := array.New(basis.Rows, block.Rows)
	for round := range 5 {
		if err := Gemm(ctx, 1, Of(basis), Of(block).T(), 0, along); err != nil {
			return false, err
		}
		if err := Gemm(ctx, -1, Of(along).T(), Of(basis), 1, block); err != nil {
			return false, err
		}
		clean := Dot(along.Data, along.Data) < 0.25 // so no combination of the rows was mostly cancelled
		for i := range block.Rows {
			row := block.Row(i)
			for seed := 1; !orthonormalize(block.Slice(0, i), row); seed++ {
				fillNoise(row, (basis.Rows+i)*64+round*8+seed)
				clean = false
			}
		}
		if clean && (round > 0 || basis.Rows == 0) {
			return true, nil
		}
	}
	return false, nil
}
