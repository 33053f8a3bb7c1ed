package linalg

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
)

// krylov looks for the leading eigenpairs by the block Lanczos method with full
// reorthogonalisation (Golub and Underwood 1977). It gives up as soon as the residuals fall too
// slowly to reach rounding in time, as they do on a flat spectrum.
func (op operator) krylov(ctx context.Context, keep Keep) (e Eigen, trace float64, converged bool, err error) {
	passes := op.passes(keep)
	start, promising, err := op.startingBlock(ctx, keep)
	if !promising || err != nil {
		return e, 0, false, err
	}
	space, previous := krylovSpace{start: start}, math.Inf(1)
	for pass := 1; pass <= passes; pass++ {
		if grown, err := space.grow(ctx, &op); !grown || err != nil {
			return e, 0, false, err
		}
		ritz, residuals, err := space.ritzPairs(ctx)
		if err != nil {
			return e, 0, false, err
		}
		k, settled := keep.count(ritz.Values, op.trace)
		excess := math.Inf(-1) // the logarithm of the worst residual over its tolerance
		for i, residual := range residuals[:withFirstZero(ritz.Values, k)] {
			excess = max(excess, math.Log(residual/(1e-12*math.Abs(ritz.Values[i])+1e-14*ritz.Values[0])))
		}
		if settled && excess <= 0 {
			return Eigen{ritz.Values[:k:k], ritz.Vectors.Slice(0, k)}, op.trace, true, nil
		}
		speedUp := 1 + 6/float64(pass) // later passes gain more than early ones
		if pass >= 3 && (!settled || !(excess < speedUp*(previous-excess)*float64(passes-pass))) {
			break
		}
		previous = excess
	}
	return e, 0, false, nil
}

// startingBlock returns noise. For many rows, it adds the rough answer that a sample of the rows gives,
// which also tells at little cost whether the spectrum is too flat to go on. The noise stays, so
// that a direction which the sample lacks is still found.
func (op operator) startingBlock(ctx context.Context, keep Keep) (start array.Matrix, promising bool, err error) {
	const sampleEvery, samplePasses, flat = 12, 3, 0.85
	start = array.New(keep.blockSize(), op.order)
	fillNoise(start.Data, 0)
	if rows, _ := op.a.Dims(); rows < 16*sampleEvery*start.Rows {
		return start, true, nil
	}
	op.every = sampleEvery
	space := krylovSpace{start: start}
	for range samplePasses {
		if grown, err := space.grow(ctx, &op); !grown || err != nil {
			return start, false, err
		}
	}
	rough, _, err := space.ritzPairs(ctx)
	if err != nil {
		return start, false, err
	}
	Axpy(1e-2/math.Sqrt(float64(op.order)), start.Data, rough.Vectors.Data)
	k, settled := keep.count(rough.Values, op.trace)
	return rough.Vectors, settled && (k == 0 || rough.Values[start.Rows-1] < flat*rough.Values[k-1]), nil
}

// krylovSpace holds an orthonormal basis, one vector a row, and the operator's product with each.
type krylovSpace struct {
	start         array.Matrix
	basis, images array.Matrix
	projected     array.Matrix // the upper triangle of basis images'
	solver        Solver
}

// grow adds a block to the space: the start at first, and then what is new in the latest images.
func (s *krylovSpace) grow(ctx context.Context, op *operator) (grown bool, err error) {
	old, block := s.basis.Rows, s.start.Rows
	for _, m := range []*array.Matrix{&s.basis, &s.images} {
		if len(m.Data) == cap(m.Data) {
			m.Data = append(make([]float64, 0, max(2*old, 4*block)*op.order), m.Data...)
		}
		m.Rows, m.Cols, m.Data = old+block, op.order, m.Data[:(old+block)*op.order]
	}
	added, images := s.basis.Slice(old, old+block), s.images.Slice(old, old+block)
	if old == 0 {
		copy(added.Data, s.start.Data)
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

// ritzPairs returns a block of the best eigenpairs in the space, and the norms of their residuals.
func (s *krylovSpace) ritzPairs(ctx context.Context) (Eigen, []float64, error) {
	k := s.start.Rows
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
