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
	means [2][]float64
	axes  [2]crossfit.Axes // none for the method singular
	cross array.Matrix     // the covariances of the two sides' scores on their axes, or of their coordinates
}

// pairs are weight functions of unit norm in each side's coordinates, with positive covariances.
type pairs struct {
	functions [2]array.Matrix
	values    []float64
}

// problem takes a fold's training rows, or all rows if fold is nil.
func (s *study) problem(ctx context.Context, fold *folds.Fold) (p problem, err error) {
	moments := func(products *crossfit.Products) (crossfit.Moments, error) {
		if fold == nil {
			return products.Moments, nil
		}
		return products.Train(ctx, *fold)
	}
	cross, err := moments(s.cross)
	p = problem{means: [2][]float64{cross.XMean, cross.YMean}, cross: cross.Covariance}
	if err != nil || s.Method == "singular" {
		return p, err
	}
	for i, side := range s.sides {
		own, err := moments(side.products)
		if err != nil {
			return p, err
		}
		if s.Penalty != nil {
			p.axes[i], err = side.whitened(ctx, own.Covariance, s.Penalty.Pair()[i])
		} else {
			p.axes[i], err = side.Axes(ctx, own, 0)
		}
		if errors.Is(err, fpca.ErrNoVariation) || errors.Is(err, linalg.ErrSingular) {
			return p, fault.Input(side.role, "has a singular penalised variance at any penalty, since its curves do not vary in a shape that the penalty leaves free: lower penalty_order, or leave basis out")
		} else if err != nil {
			return p, err
		}
		// Each pass turns one side and transposes, so two leave the rows with x.
		if p.cross, err = linalg.Product(ctx, linalg.Of(p.cross).T(), linalg.Of(p.axes[i].Functions).ScaleCols(side.Weights).T()); err != nil {
			return p, err
		}
	}
	return p, nil
}

// solve returns the first k pairs: the singular vectors of the cross-covariance, once each side is
// scaled to unit penalised variance (Leurgans, Moyeed and Silverman 1993) or to unit norm (Yang,
// Müller and Stadtmüller 2011).
func (s *study) solve(ctx context.Context, p problem, penalty [2]float64, k int) (found pairs, err error) {
	var scales [2][]float64
	for i, side := range s.sides {
		if scales[i] = linalg.Sqrt(p.axes[i].Gains(penalty[i])); s.Method == "singular" {
			scales[i] = linalg.Sqrt(side.Weights)
		}
	}
	svd, err := s.triplets(ctx, linalg.Of(p.cross).ScaleRows(scales[0]).ScaleCols(scales[1]), min(k, p.cross.Rows, p.cross.Cols))
	if err != nil {
		return found, err
	}
	found.values = svd.Values
	if rank := linalg.Rank(floats.MulTo(make([]float64, len(svd.Values)), svd.Values, svd.Values)); rank < k {
		return found, fault.Param("components", "is %d, but the cross-covariance of x and y has rank %d: no more pairs than that are correlated at all", k, rank)
	}
	for i, vectors := range []array.Matrix{svd.Left, svd.Right} {
		if found.functions[i], err = s.sides[i].functions(ctx, vectors, scales[i], p.axes[i]); err != nil {
			return found, err
		}
	}
	return found, nil
}

// triplets returns the k leading singular triplets. The search for a penalty asks hundreds of times
// for the first of a matrix of correlations, which its square gives to full accuracy with no copy.
func (s *study) triplets(ctx context.Context, a linalg.View, k int) (linalg.Singular, error) {
	if k > 1 || s.Method == "singular" {
		return linalg.TopSVD(ctx, a.Matrix(), k)
	}
	e, _, err := linalg.PrincipalAxes(ctx, a, linalg.Keep{Most: 1})
	if err != nil || len(e.Values) == 0 {
		return linalg.Singular{}, err
	}
	left, err := linalg.Product(ctx, a, linalg.Of(e.Vectors).T())
	floats.Scale(1/math.Sqrt(e.Values[0]), left.Data)
	return linalg.Singular{Values: linalg.Sqrt(e.Values), Left: left.Transpose(), Right: e.Vectors}, err
}

// whitened returns functions that are orthonormal in one penalised variance, as axes with no more
// penalty to add. They take a Cholesky factor, where axes for any penalty take all the eigenpairs.
func (s *side) whitened(ctx context.Context, covariance array.Matrix, penalty float64) (crossfit.Axes, error) {
	roots, size := linalg.Sqrt(s.Weights), s.Roughness
	if size.Rows == 0 {
		size = linalg.Identity(len(roots))
	}
	penalised := linalg.Of(covariance).ScaleRows(roots).ScaleCols(roots).Matrix()
	rounding := 1e-13 * linalg.Trace(penalised)
	linalg.Axpy(penalty, size.Data, penalised.Data)
	c, err := linalg.CholeskyInPlace(ctx, penalised)
	singular := errors.Is(err, linalg.ErrSingular) || len(roots) < s.dimensions() && penalty <= rounding
	for j := 0; err == nil && j < len(roots); j++ {
		singular = singular || c.L.At(j, j) <= math.Sqrt(rounding)
	}
	if singular {
		return crossfit.Axes{}, fault.Param("penalty", "is %v for %s, whose penalised variance is then singular, so that any samples would correlate perfectly: raise it, or leave it out", penalty, s.role)
	} else if err != nil {
		return crossfit.Axes{}, err
	}
	inverse := array.New(len(roots), len(roots))
	for j, root := range roots {
		inverse.Set(j, j, 1/root)
	}
	err = c.ForwardRows(ctx, inverse)
	return crossfit.Axes{Functions: inverse.Transpose(), Variances: array.Ones(len(roots)), Sizes: make([]float64, len(roots))}, err
}

// functions turns singular vectors into weight functions of unit norm.
func (s *side) functions(ctx context.Context, vectors array.Matrix, scales []float64, axes crossfit.Axes) (functions array.Matrix, err error) {
	if axes.Variances == nil {
		for k := range vectors.Rows {
			floats.Div(vectors.Row(k), scales)
		}
		return vectors, nil
	}
	functions, err = linalg.Product(ctx, linalg.Of(vectors).ScaleCols(scales), linalg.Of(axes.Functions))
	for k := range functions.Rows {
		floats.Scale(1/math.Sqrt(s.inner(functions.Row(k), functions.Row(k))), functions.Row(k))
	}
	return functions, err
}

// flip changes the sign of both functions of pair k.
func (p pairs) flip(k int) {
	floats.Scale(-1, p.functions[0].Row(k))
	floats.Scale(-1, p.functions[1].Row(k))
}
