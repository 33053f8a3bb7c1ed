package forecast

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/search"
	"github.com/loeve-fda/loeve/internal/fault"
)

// update forecasts from a next curve that is partly seen. Its error on the seen points predicts
// its error on the others, by a ridge regression on the method's past one-step errors.
func (a application) update(ctx context.Context, r *Result, partial *dataset.Dataset, p Params) error {
	n := a.Remainder.Rows
	values, err := transformed(a.Transform, "partial", partial)
	if err != nil {
		return err
	}
	if array.CountMissing(values.Data) == values.Cols {
		return fault.Input("partial", "has only nulls: give the values seen so far, or leave it out")
	}
	seen := values.Clone()
	if err := a.Effects.add(ctx, -1, seen, a.regressors, n); err != nil {
		return err
	}
	errors, err := errorsOf(ctx, a.method, a.Remainder, a.method.warmup())
	if err != nil {
		return err
	}
	next, err := a.method.ahead(ctx, a.Remainder, 1)
	if err != nil {
		return err
	}
	left, err := r.complete(ctx, next.Data, seen.Data, errors, a.weights, p.Penalty)
	if err != nil {
		return err
	}
	errors, left = lastRows(errors, mostOrigins+p.Horizon), lastRows(left, mostOrigins+p.Horizon)
	if a.widths, err = a.bandWidths(ctx, errors, left, p); err != nil {
		return err
	}
	if a.walk, err = a.rivalWalk(ctx, errors, p); err != nil {
		return err
	}
	later, err := a.method.ahead(ctx, joined(a.Remainder, next), p.Horizon)
	if err != nil {
		return err
	}
	ahead := joined(next, later.Slice(0, p.Horizon-1))
	widths := a.walk.widened(a.widths, ahead, next.Data)
	copy(widths.Row(0), a.widths.Row(0)) // a walk that ignores what was seen is no rival at this step
	if r.Outlook, err = a.restore(ctx, ahead, n, widths); err != nil {
		return err
	}
	for j, v := range partial.Values.Data {
		if !math.IsNaN(v) {
			r.Forecast.Data[j], r.Lower.Data[j], r.Upper.Data[j] = v, v, v
		}
	}
	return nil
}

// complete corrects the forecast by what is seen of the curve, and returns the errors that the same
// correction would have left in the past.
func (r *Result) complete(ctx context.Context, forecast, seen []float64, errors array.Matrix, weights []float64, penalty float64) (array.Matrix, error) {
	var points []int
	for j, v := range seen {
		if !math.IsNaN(v) {
			points = append(points, j)
		}
	}
	g, err := newRidge(ctx, errors, points, weights)
	if err != nil {
		return errors, err
	}
	left := array.New(errors.Rows, errors.Cols)
	if r.Penalty = penalty; penalty == 0 {
		best, err := search.LogGrid(ctx, func(penalty float64) (float64, error) {
			err := g.leaveOneOut(ctx, left, penalty)
			return squaredNorms(left, weights), err
		}, 1e-8, 10, 10, 0.1)
		if err != nil {
			return errors, err
		}
		r.Penalty = best.X
	}
	surprise := floats.SubTo(make([]float64, len(seen)), seen, forecast)
	floats.Add(forecast, g.predict(surprise, r.Penalty))
	for _, j := range points {
		forecast[j] = seen[j]
	}
	return left, g.leaveOneOut(ctx, left, r.Penalty)
}

// ridge regresses whole error curves on their seen points. It works on the principal axes of those,
// where any penalty is a rescaling.
type ridge struct {
	errors array.Matrix
	seen   []int
	total  float64      // the errors' sum of squared norms, which penalties are relative to
	axes   linalg.Eigen // as weights on the seen points
	scores array.Matrix
	cross  array.Matrix // of the scores with the errors
}

func newRidge(ctx context.Context, errors array.Matrix, seen []int, weights []float64) (*ridge, error) {
	// Past errors of zero carry no information, and must not divide.
	g := &ridge{errors: errors, seen: seen, total: max(squaredNorms(errors, weights), 1e-290)}
	roots, known := make([]float64, len(seen)), errors.Transpose().Pick(seen).Transpose()
	for i, j := range seen {
		roots[i] = math.Sqrt(weights[j])
	}
	products, err := linalg.GramOf(ctx, linalg.Of(known).ScaleCols(roots))
	if err != nil {
		return nil, err
	}
	if g.axes, err = linalg.TopEigen(ctx, products, min(len(seen), errors.Rows)); err != nil {
		return nil, err
	}
	for k := range g.axes.Values {
		floats.Mul(g.axes.Vectors.Row(k), roots)
	}
	if g.scores, err = linalg.MulT(ctx, known, g.axes.Vectors); err == nil {
		g.cross, err = linalg.TMul(ctx, g.scores, errors)
	}
	return g, err
}

func (g *ridge) shrinkage(penalty float64) []float64 {
	factors := slices.Clone(g.axes.Values)
	for k, value := range factors {
		factors[k] = 1 / (max(0, value) + penalty*g.total)
	}
	return factors
}

// predict returns the error curve that goes with the given errors at the seen points.
func (g *ridge) predict(surprise []float64, penalty float64) []float64 {
	known := make([]float64, len(g.seen))
	for i, j := range g.seen {
		known[i] = surprise[j]
	}
	scores := linalg.MulVec(g.axes.Vectors, known)
	floats.Mul(scores, g.shrinkage(penalty))
	return linalg.TMulVec(g.cross, scores)
}

// leaveOneOut sets left to each error curve less its prediction from all the other curves.
func (g *ridge) leaveOneOut(ctx context.Context, left array.Matrix, penalty float64) error {
	factors := g.shrinkage(penalty)
	copy(left.Data, g.errors.Data)
	err := linalg.Gemm(ctx, -1, linalg.Of(g.scores).ScaleCols(factors), linalg.Of(g.cross), 1, left)
	for t := range left.Rows {
		leverage := 0.0
		for k, score := range g.scores.Row(t) {
			leverage += factors[k] * score * score
		}
		floats.Scale(1/(1-leverage), left.Row(t))
		for _, j := range g.seen {
			left.Set(t, j, 0)
		}
	}
	return err
}
