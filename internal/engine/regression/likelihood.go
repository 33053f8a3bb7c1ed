package regression

import (
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/crossfit"
	"github.com/loeve-fda/loeve/internal/engine/folds"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/search"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// How little the linear predictors must move for a fit to have converged.
const (
	finalTolerance = 1e-9
	foldTolerance  = 1e-4
)

func noMaximum(param, when string) error {
	return fault.Param(param, `%s the likelihood has no maximum: x separates the zeros of y from its other values, or one of the two is too rare. Use the method "ridge" with a penalty above 0`, when)
}

// stiffness returns the penalty on the intercept and on each loading, in units of deviance.
func stiffness(axes crossfit.Axes, penalty float64, n int) []float64 {
	s := make([]float64, 1+len(axes.Sizes))
	floats.ScaleTo(s[1:], float64(n-1)*penalty, axes.Sizes)
	return s
}

// likelihood fits a generalised linear model to the scores (Müller and Stadtmüller 2005). For the
// method fpca it returns the loadings' covariance, the inverse of the information.
func (f *fitter) likelihood(ctx context.Context, axes crossfit.Axes, scores features, penalty float64) (array.Matrix, error) {
	all := f.allRows()
	g := newGLM(families[f.p.Family], withIntercept(scores.Matrix), f.y.Data, folds.Fold{Train: all})
	null := g.loss(all)
	switch err := g.fit(ctx, stiffness(axes, penalty, len(all)), finalTolerance); {
	case errors.Is(err, errNoMaximum) && f.p.Method == "fpca":
		return array.Matrix{}, noMaximum("components", fmt.Sprintf("is %d, with which", scores.Cols))
	case errors.Is(err, errNoMaximum):
		return array.Matrix{}, noMaximum("penalty", fmt.Sprintf("is %v, with which", penalty))
	case err != nil:
		return array.Matrix{}, err
	}
	f.model.Centre, f.model.Loadings = g.theta[:1], array.Matrix{Rows: scores.Cols, Cols: 1, Data: g.theta[1:]}
	f.out.Loss = g.loss(all)
	f.out.RSquared = 1 - f.out.Loss/null
	if f.p.Method != "fpca" {
		return array.Matrix{}, nil
	}
	return g.slopeCovariance(ctx)
}

func (g *glm) slopeCovariance(ctx context.Context) (array.Matrix, error) {
	k := len(g.theta)
	c, err := g.hessian(ctx, nil, true)
	if err != nil {
		return array.Matrix{}, err
	}
	inverse, err := c.Inverse(ctx)
	if err != nil {
		return array.Matrix{}, err
	}
	return linalg.Of(inverse).Rows(1, k).Cols(1, k).Matrix(), nil
}

// devianceByComponents returns each fold's held-out deviance with 0, 1, 2, ... components. It stops
// where a fit has no maximum, since what fewer components separate more do too.
func (f *fitter) devianceByComponents(ctx context.Context, sample crossfit.Sample) ([][]float64, error) {
	return eachFold(ctx, sample, f.folds(), mostComponents, func(fit foldFit) ([]float64, error) {
		scores, err := crossfit.Scores(ctx, sample.Values, fit.mean, sample.Weights, fit.axes.Functions)
		if err != nil {
			return nil, err
		}
		g := newGLM(families[f.p.Family], withIntercept(scores), f.y.Data, fit.Fold)
		losses := []float64{g.loss(fit.Test)}
		for k := 1; k <= scores.Cols; k++ {
			if err := g.fit(ctx, make([]float64, 1+k), foldTolerance); errors.Is(err, errNoMaximum) {
				break
			} else if err != nil {
				return nil, err
			}
			losses = append(losses, g.loss(fit.Test))
		}
		return losses, nil
	})
}

// devianceByPenalty returns the held-out deviance as a function of the penalty. The penalised fit
// does not depend on the axes that it is written in, so all folds share those of the whole sample.
// Penalties lighter than one that has failed, or has overfitted badly, are not tried.
func (f *fitter) devianceByPenalty(ctx context.Context, axes crossfit.Axes, scores array.Matrix) search.Objective {
	split, design := f.folds(), withIntercept(scores)
	fits, together := make([]*glm, len(split)), 1
	if len(design.Data) > 1<<17 { // a smaller design stays in the cache, and its steps are too quick to share out
		together = 12
	}
	hopeless, least := 0.0, math.Inf(1)
	return func(penalty float64) (float64, error) {
		if penalty < hopeless {
			return math.Inf(1), nil
		}
		for i, fold := range split {
			if fits[i] == nil {
				fits[i] = newGLM(families[f.p.Family], design, f.y.Data, fold)
			}
			fits[i].stiffness = stiffness(axes, penalty, len(fold.Train))
		}
		loss, err := 0.0, parallel.Chunks(ctx, len(fits), together, func(lo, hi int) error { return fitTogether(ctx, fits[lo:hi], foldTolerance) })
		for _, g := range fits {
			loss += g.loss(g.Test)
		}
		if errors.Is(err, errNoMaximum) {
			loss, err = math.Inf(1), nil
		}
		if least = min(least, loss); loss >= 3*least {
			hopeless = penalty
			clear(fits)
		}
		return loss, err
	}
}
