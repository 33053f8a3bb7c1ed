package correlation

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/crossfit"
	"github.com/loeve-fda/loeve/internal/engine/folds"
	"github.com/loeve-fda/loeve/internal/engine/fpca"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/fault"
)

// A study is the two samples with their cross-products. Index 0 is x and index 1 is y throughout.
type study struct {
	Params
	sides [2]*side
	cross *crossfit.Products
}

// A problem is what some rows say about the weight functions. If the penalty is yet to be chosen, it serves any.
type problem struct {
	means   [2][]float64
	axes    [2]crossfit.Axes   // if the penalty is yet to be chosen
	factors [2]linalg.Cholesky // if it is given: of the penalised variances
	cross   array.Matrix       // the covariances of the two sides' coordinates, on those axes or whitened by those factors
	trail   *trail
}

// A room is the memory of one problem after another.
type room struct {
	moments  crossfit.Room
	factors  [2]array.Matrix
	whitened array.Matrix
}

func newRoom() *room { return new(room) }

// pairs are weight functions of unit norm in each side's coordinates, with positive covariances.
type pairs struct {
	functions [2]array.Matrix
	values    []float64
}

// problem takes a fold's training rows, or all rows if fold is nil. It is valid until the room is
// used again, and for good if it has axes.
func (s *study) problem(ctx context.Context, fold *folds.Fold, in *room) (p problem, err error) {
	moments := func(products *crossfit.Products) (crossfit.Moments, error) {
		if fold == nil {
			return products.Moments, nil
		}
		return products.TrainIn(ctx, *fold, &in.moments)
	}
	for i, side := range s.sides {
		if s.Method == "singular" {
			break
		}
		own, err := moments(side.products)
		if err != nil {
			return p, err
		}
		if s.Penalty != nil {
			p.factors[i], err = side.factor(ctx, own.Covariance, s.Penalty.Pair()[i], &in.factors[i])
		} else {
			p.axes[i], err = side.Axes(ctx, own, 0)
		}
		if errors.Is(err, fpca.ErrNoVariation) || errors.Is(err, linalg.ErrSingular) {
			return p, fault.Input(side.role, "has a singular penalised variance at any penalty, since its curves do not vary in a shape that the penalty leaves free: lower penalty_order, or leave basis out")
		} else if err != nil {
			return p, err
		}
	}
	cross, err := moments(s.cross)
	p.means, p.cross = [2][]float64{cross.XMean, cross.YMean}, cross.Covariance
	p.trail = new(trail)
	if err != nil || s.Method == "singular" {
		return p, err
	}
	if s.Penalty != nil {
		weighted := linalg.Of(p.cross).ScaleRows(s.sides[0].roots).ScaleCols(s.sides[1].roots)
		p.cross, err = p.factors[0].Whiten(ctx, weighted, p.factors[1], in.whitened.Resize(p.cross.Rows, p.cross.Cols).Data)
		return p, err
	}
	// Each pass turns one side and transposes, so two leave the rows with x.
	for i := 0; i < len(s.sides) && err == nil; i++ {
		p.cross, err = linalg.Product(ctx, linalg.Of(p.cross).T(), linalg.Of(p.axes[i].Functions).ScaleCols(s.sides[i].Weights).T())
	}
	return p, err
}

// solve returns the first k pairs: the singular vectors of the cross-covariance, once each side is
// scaled to unit penalised variance (Leurgans, Moyeed and Silverman 1993) or to unit norm (Yang,
// Müller and Stadtmüller 2011).
func (s *study) solve(ctx context.Context, p problem, penalty [2]float64, k int) (found pairs, err error) {
	var scales [2][]float64
	for i, side := range s.sides {
		if s.Method == "singular" {
			scales[i] = side.roots
		} else if s.Penalty == nil {
			scales[i] = linalg.Sqrt(p.axes[i].Gains(penalty[i]))
		} else {
			scales[i] = array.Ones(len(side.roots))
		}
	}
	var svd linalg.Singular
	if k == 1 && s.Method == "canonical" {
		svd, err = p.trail.firstTriplet(ctx, p.cross, scales[0], scales[1])
	} else {
		svd, err = linalg.TopSVD(ctx, linalg.Of(p.cross).ScaleRows(scales[0]).ScaleCols(scales[1]).Matrix(), min(k, p.cross.Rows, p.cross.Cols))
	}
	if err != nil {
		return found, err
	}
	found.values = svd.Values
	if rank := linalg.Rank(floats.MulTo(make([]float64, len(svd.Values)), svd.Values, svd.Values)); rank < k {
		return found, fault.Param("components", "is %d, but the cross-covariance of x and y has rank %d: no more pairs than that are correlated at all", k, rank)
	}
	for i, vectors := range []array.Matrix{svd.Left, svd.Right} {
		found.functions[i] = s.sides[i].functions(vectors, scales[i], p.axes[i], p.factors[i])
	}
	return found, nil
}

// factor returns the Cholesky factor of one penalised variance, in orthonormal coordinates. That
// costs far less than axes for any penalty, which take all the eigenpairs.
func (s *side) factor(ctx context.Context, covariance array.Matrix, penalty float64, memory *array.Matrix) (linalg.Cholesky, error) {
	size := len(s.roots)
	penalised := linalg.Of(covariance).ScaleRows(s.roots).ScaleCols(s.roots).MatrixIn(memory.Resize(size, size).Data)
	rounding := 1e-13 * linalg.Trace(penalised)
	linalg.Axpy(penalty, s.Roughness.Data, penalised.Data)
	for j := 0; s.Roughness.Rows == 0 && j < size; j++ {
		penalised.Row(j)[j] += penalty
	}
	c, err := linalg.CholeskyInPlace(ctx, penalised)
	singular := errors.Is(err, linalg.ErrSingular) || size < s.dimensions() && penalty <= rounding
	for j := 0; err == nil && j < size; j++ {
		singular = singular || c.L.At(j, j) <= math.Sqrt(rounding)
	}
	if singular {
		return c, fault.Param("penalty", "is %v for %s, whose penalised variance is then singular, so that any samples would correlate perfectly: raise it, or leave it out", penalty, s.role)
	}
	return c, err
}

// functions turns singular vectors, which it overwrites, into weight functions of unit norm.
func (s *side) functions(vectors array.Matrix, scales []float64, axes crossfit.Axes, factor linalg.Cholesky) array.Matrix {
	functions := array.New(vectors.Rows, len(s.roots))
	for k := range vectors.Rows {
		f := vectors.Row(k)
		if factor.L.Rows > 0 {
			factor.Backward(f)
		}
		if axes.Variances != nil {
			f = linalg.TMulVec(axes.Functions, floats.MulTo(f, f, scales))
		} else {
			floats.Div(f, s.roots)
		}
		floats.ScaleTo(functions.Row(k), 1/math.Sqrt(s.inner(f, f)), f)
	}
	return functions
}

// flip changes the sign of both functions of pair k.
func (p pairs) flip(k int) {
	floats.Scale(-1, p.functions[0].Row(k))
	floats.Scale(-1, p.functions[1].Row(k))
}
