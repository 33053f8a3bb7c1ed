package regression

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/crossfit"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// A varying is the normal equations for smooth coefficients b(t), made diagonal by turning the
// predictors to uncorrelated ones and the basis to its smooth axes.
type varying struct {
	axes       crossfit.Axes // on the grid
	predictors linalg.Eigen
	right      array.Matrix // one row a turned predictor, one column an axis
}

// coefficients solves the equations at a penalty. A combination of predictors that does not vary,
// as may happen in a fold, gets none.
func (v varying) coefficients(ctx context.Context, penalty float64) (array.Matrix, error) {
	turned := array.New(v.right.Rows, v.right.Cols)
	for k, variance := range v.predictors.Values {
		if variance > 0 {
			floats.MulTo(turned.Row(k), v.right.Row(k), v.axes.Gains(penalty/variance))
			floats.Scale(1/variance, turned.Row(k))
		}
	}
	onAxes, err := linalg.TMul(ctx, v.predictors.Vectors, turned)
	if err != nil {
		return onAxes, err
	}
	return linalg.Mul(ctx, onAxes, v.axes.Functions)
}

// A varyingBasis is the basis of the coefficients.
type varyingBasis struct {
	functions, roughness array.Matrix
	weights              []float64
}

// axes returns the smooth axes under a variance of the predictor at each point.
func (b varyingBasis) axes(ctx context.Context, variances []float64) (crossfit.Axes, error) {
	roots := make([]float64, len(variances))
	for j, v := range variances {
		roots[j] = math.Sqrt(max(0, v) * b.weights[j])
	}
	gram, err := linalg.GramOf(ctx, linalg.Of(b.functions).ScaleCols(roots).T())
	if err != nil {
		return crossfit.Axes{}, err
	}
	axes, err := crossfit.SmoothAxes(ctx, gram, b.roughness)
	if err == nil {
		axes.Functions, err = linalg.Mul(ctx, axes.Functions, b.functions)
	}
	return axes, err
}

// equations takes sums about their own means. With scalar predictors all folds have the same axes,
// which may be passed in.
func (b varyingBasis) equations(ctx context.Context, s sums, axes crossfit.Axes) (v varying, err error) {
	xx := s.xx.Clone()
	floats.Scale(1/(s.count-1), xx.Data)
	v = varying{axes: axes, predictors: linalg.Eigen{Values: []float64{1}, Vectors: linalg.Identity(1)}}
	if s.pointwise {
		v.axes, err = b.axes(ctx, xx.Data)
	} else if v.predictors, err = uncorrelated(ctx, xx); err == nil && axes.Variances == nil {
		v.axes, err = b.axes(ctx, array.Ones(len(b.weights)))
	}
	if err != nil {
		return v, err
	}
	onAxes, err := crossfit.Scores(ctx, s.xy, nil, b.weights, v.axes.Functions)
	if err != nil {
		return v, err
	}
	floats.Scale(1/(s.count-1), onAxes.Data)
	v.right, err = linalg.Mul(ctx, v.predictors.Vectors, onAxes)
	return v, err
}

// uncorrelated returns the eigenpairs of a covariance, with 0 for the eigenvalues lost in rounding.
func uncorrelated(ctx context.Context, covariance array.Matrix) (linalg.Eigen, error) {
	e, err := linalg.EigenSym(ctx, covariance)
	clear(e.Values[linalg.Rank(e.Values):])
	return e, err
}

// smoothCoefficients minimises loss / (n − 1) + penalty Σ R(bⱼ), with the intercept free at every point.
func (f *fitter) smoothCoefficients(ctx context.Context) (err error) {
	if f.p.Model == functionOnScalar {
		if _, err := f.scalarDesign(ctx); err != nil {
			return err
		}
	}
	b := varyingBasis{weights: f.yWeights}
	if b.functions, b.roughness, err = f.roughBasis(f.model.Grid); err != nil {
		return err
	}
	whole, err := f.sumsOver(ctx, f.allRows(), &f.model)
	if err != nil {
		return err
	}
	v, err := b.equations(ctx, whole, crossfit.Axes{})
	if err != nil {
		return err
	}
	variances := v.predictors.Values
	if variances[len(variances)-1] == 0 {
		return fault.Input("x", "has variables that are nearly collinear, or too unlike in scale to share a penalty: standardise them, or leave some out")
	}
	if f.out.Penalty = f.p.Penalty; f.p.Penalty == nil {
		err = f.chooseSmoothness(ctx, b, whole, v)
	} else if !v.axes.Determined(*f.p.Penalty / variances[0]) {
		err = tooLight(*f.p.Penalty)
	}
	if err == nil {
		f.model.Loadings, err = v.coefficients(ctx, *f.out.Penalty)
	}
	return err
}

func (f *fitter) chooseSmoothness(ctx context.Context, b varyingBasis, whole sums, all varying) error {
	split := f.folds()
	fits, parts := make([]varying, len(split)), make([]foldSums, len(split))
	err := parallel.For(ctx, len(split), func(i int) (err error) {
		if parts[i], err = f.split(ctx, whole, split[i]); err == nil {
			fits[i], err = b.equations(ctx, parts[i].train, all.axes)
			parts[i].train = sums{}
		}
		return err
	})
	if err != nil {
		return err
	}
	lo, hi := all.axes.Range()
	variance := all.predictors.Values[0]
	_, err = f.choosePenalty(engine.Part(ctx, 0.3, 1), func(penalty float64) (sum float64, _ error) {
		for i, fit := range fits {
			coefficients, err := fit.coefficients(ctx, penalty)
			if err != nil {
				return 0, err
			}
			loss, err := f.heldOutLoss(ctx, parts[i], coefficients)
			if err != nil {
				return 0, err
			}
			sum += loss
		}
		return sum, nil
	}, lo*variance, hi*variance)
	return err
}
