package regression

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/crossfit"
	"github.com/loeve-fda/loeve/internal/engine/folds"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/search"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// mostComponents is the greatest number that cross-validation tries.
const mostComponents = 20

// A foldFit is a fold with the mean and the axes of its training rows.
type foldFit struct {
	folds.Fold
	mean []float64
	axes crossfit.Axes
}

// eachFold finds the first k axes in every fold, or all if k is 0, and keeps what summarise makes of them.
func eachFold[S any](ctx context.Context, sample crossfit.Sample, split []folds.Fold, k int, summarise func(foldFit) (S, error)) ([]S, error) {
	products, err := crossfit.NewProducts(ctx, sample.Values, sample.Values)
	if err != nil {
		return nil, err
	}
	summaries, step := make([]S, len(split)), engine.Steps(ctx, len(split))
	return summaries, parallel.For(ctx, len(split), func(i int) error {
		defer step()
		train, err := products.Train(ctx, split[i])
		if err != nil {
			return err
		}
		axes, err := sample.Axes(ctx, train, k)
		if err == nil {
			summaries[i], err = summarise(foldFit{split[i], train.XMean, axes})
		}
		return err
	})
}

// A heldOut is a fold's least-squares loss on its held-out rows, as a quadratic in the gains of its axes.
type heldOut struct {
	axes      crossfit.Axes // without their functions
	constant  float64
	linear    []float64
	quadratic array.Matrix
}

// loss takes the gains of the first few axes, and leaves out the rest.
func (h heldOut) loss(gains []float64) float64 {
	sum := h.constant
	for k, gain := range gains {
		sum += gain * (2*linalg.Dot(gains[:k], h.quadratic.Row(k)) + gain*h.quadratic.At(k, k) - 2*h.linear[k])
	}
	return max(0, sum)
}

// closeFit is the share of the total below which a loss that is expanded from it has lost half its digits.
const closeFit = 1e-8

// setCloseError takes the held-out loss of the choice from the residuals themselves.
func (f *fitter) setCloseError(ctx context.Context, sample crossfit.Sample, k int, penalty float64) error {
	losses, err := eachHeldOut(engine.Quiet(ctx), f, sample, k, func(axes crossfit.Axes, y, scores, effects array.Matrix) (float64, error) {
		err := linalg.Gemm(ctx, -1, linalg.Of(scores), linalg.Of(effects).ScaleRows(axes.Gains(penalty)), 1, y)
		return linalg.Dot(y.Data, y.Data), err
	})
	f.out.CVError = new(floats.Sum(losses) / float64(f.x.Rows))
	return err
}

func (f *fitter) heldOutSquares(ctx context.Context, sample crossfit.Sample, k int) ([]heldOut, error) {
	return eachHeldOut(ctx, f, sample, k, func(axes crossfit.Axes, y, scores, effects array.Matrix) (heldOut, error) {
		h, err := expandSquares(ctx, y, scores, effects)
		h.axes = crossfit.Axes{Variances: axes.Variances, Sizes: axes.Sizes}
		return h, err
	})
}

// eachHeldOut is [eachFold] for a summary of the held-out residuals, y − scores diag(gains) effects.
func eachHeldOut[S any](ctx context.Context, f *fitter, sample crossfit.Sample, k int, summarise func(axes crossfit.Axes, y, scores, effects array.Matrix) (S, error)) ([]S, error) {
	cross, err := crossfit.NewProducts(ctx, sample.Values, f.y)
	if err != nil {
		return nil, err
	}
	roots := linalg.Sqrt(f.yWeights)
	return eachFold(ctx, sample, f.folds(), k, func(fit foldFit) (none S, _ error) {
		train, err := cross.Train(ctx, fit.Fold)
		if err != nil {
			return none, err
		}
		scores, err := crossfit.Scores(ctx, sample.Values.Pick(fit.Test), fit.mean, sample.Weights, fit.axes.Functions)
		if err != nil {
			return none, err
		}
		effects, err := linalg.Product(ctx, linalg.Of(fit.axes.Functions).ScaleCols(sample.Weights), linalg.Of(train.Covariance).ScaleCols(roots))
		if err != nil {
			return none, err
		}
		return summarise(fit.axes, linalg.Of(f.y.Pick(fit.Test)).Centered(train.YMean).ScaleCols(roots).Matrix(), scores, effects)
	})
}

// expandSquares expands ‖y − scores diag(gains) effects‖².
func expandSquares(ctx context.Context, y, scores, effects array.Matrix) (h heldOut, err error) {
	matched, err := linalg.TMul(ctx, scores, y)
	if err != nil {
		return h, err
	}
	h.constant = linalg.Dot(y.Data, y.Data)
	for k := range effects.Rows {
		h.linear = append(h.linear, linalg.Dot(matched.Row(k), effects.Row(k)))
	}
	overlaps, err := linalg.GramOf(ctx, linalg.Of(effects).T())
	if err != nil {
		return h, err
	}
	if h.quadratic, err = linalg.Gram(ctx, scores); err == nil {
		floats.Mul(h.quadratic.Data, overlaps.Data)
	}
	return h, err
}

// chooseComponents returns the number with the least held-out loss, and the fewest among those
// that differ by rounding alone.
func (f *fitter) chooseComponents(ctx context.Context) (int, error) {
	sample, err := crossfit.Compact(engine.Quiet(ctx), f.x, f.xWeights)
	if err != nil {
		return 0, err
	}
	byComponents := f.squaresByComponents
	if f.p.Family != "gaussian" {
		byComponents = f.devianceByComponents
	}
	byFold, err := byComponents(ctx, sample)
	if err != nil {
		return 0, err
	}
	losses := byFold[0]
	for _, fold := range byFold[1:] {
		losses = losses[:min(len(losses), len(fold))]
		floats.Add(losses, fold[:len(losses)])
	}
	if len(losses) == 1 || math.IsInf(floats.Min(losses[1:]), 1) {
		return 0, noMaximum("components", "cannot be chosen, since even with 1 component in some fold")
	}
	least := floats.Min(losses[1:]) + 1e-13*losses[0]
	k := 1 + slices.IndexFunc(losses[1:], func(loss float64) bool { return loss <= least })
	if k == mostComponents {
		engine.Warn(ctx, "search_limit", "#/params/components", `cross-validation chose %d components, the most that it tries: more, or the method "ridge", may predict better`, k)
	}
	if f.out.CVError = new(losses[k] / float64(f.x.Rows)); f.p.Family == "gaussian" && losses[k] < closeFit*losses[0] {
		err = f.setCloseError(ctx, sample, k, 0)
	}
	return k, err
}

// squaresByComponents returns each fold's held-out loss with 0, 1, 2, ... components.
func (f *fitter) squaresByComponents(ctx context.Context, sample crossfit.Sample) ([][]float64, error) {
	held, err := f.heldOutSquares(ctx, sample, mostComponents)
	if err != nil {
		return nil, err
	}
	losses := make([][]float64, len(held))
	for i, h := range held {
		gains := h.axes.Gains(0)
		for k := range len(gains) + 1 {
			losses[i] = append(losses[i], h.loss(gains[:k]))
		}
	}
	return losses, nil
}

// penaltyOnScores returns the given penalty, or else the one with the least held-out loss.
func (f *fitter) penaltyOnScores(ctx context.Context, axes crossfit.Axes, sample crossfit.Sample, scores array.Matrix) (penalty float64, err error) {
	if f.out.Penalty = f.p.Penalty; f.p.Penalty != nil {
		return *f.p.Penalty, nil
	}
	lo, hi := axes.Range()
	if f.p.Family != "gaussian" {
		return f.choosePenalty(ctx, f.devianceByPenalty(ctx, axes, scores), lo, hi)
	}
	if f.p.Method == "ridge" {
		sample = crossfit.Sample{Values: scores, Weights: array.Ones(scores.Cols)}
	}
	held, err := f.heldOutSquares(engine.Part(ctx, 0.1, 0.9), sample, 0)
	if err != nil {
		return 0, err
	}
	loss := func(penalty float64) (sum float64, _ error) {
		for _, h := range held {
			sum += h.loss(h.axes.Gains(penalty))
		}
		return sum, nil
	}
	if penalty, err = f.choosePenalty(engine.Part(ctx, 0.9, 1), loss, lo, hi); err != nil {
		return 0, err
	}
	total := 0.0
	for _, h := range held {
		total += h.constant
	}
	if *f.out.CVError*float64(f.x.Rows) < closeFit*total {
		err = f.setCloseError(ctx, sample, 0, penalty)
	}
	return penalty, err
}

func (f *fitter) choosePenalty(ctx context.Context, loss search.Objective, lo, hi float64) (float64, error) {
	best, err := crossfit.BestPenalty(ctx, loss, lo, hi)
	if err == nil && math.IsInf(best.Value, 1) {
		return 0, noMaximum("penalty", "cannot be chosen, since at any value in some fold")
	}
	f.out.Penalty, f.out.CVError = &best.X, new(best.Value/float64(f.x.Rows))
	return best.X, err
}
