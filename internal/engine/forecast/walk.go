package forecast

import (
	"context"
	"math"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/lagcov"
	"github.com/loeve-fda/loeve/internal/engine/stats"
)

// walk is the rival that a method's own errors do not allow for. A stretch of a random walk looks
// as if it returned to its mean, so a fit pulls its forecasts there, and its errors in the sample
// reward it for that. Bands therefore widen towards those that would hold if the curves were a
// random walk, as far as the data leave that open.
type walk struct {
	weight float64
	z      float64   // the normal quantile of the level
	widths []float64 // of the one-step band about the last curve
}

// rivalWalk weighs a random walk against the method that made the errors, which are the latest.
func (a application) rivalWalk(ctx context.Context, errors array.Matrix, p Params) (w walk, err error) {
	const negligible = 1e-3
	if a.Method == "naive" {
		return w, nil
	}
	weight := a.walkWeight(errors)
	if !(weight > negligible) {
		return w, nil
	}
	a.method = dynamics{}.forecaster(a.weights)
	changes, err := errorsOf(ctx, a.method, a.Remainder, max(1, a.Remainder.Rows-errors.Rows))
	if err != nil {
		return w, err
	}
	p.Horizon = 1
	widths, err := a.bandWidths(ctx, changes, changes, p)
	return walk{weight, stats.Z(p.Level), widths.Data}, err
}

// walkWeight is 1/(1 + eᵍ), where g is the most that a model gains on a random walk, as rows times the
// log ratio of their squared one-step errors, less a charge for fitting. The models are the method, charged
// as in BIC, and a pull to the mean and a drift, which tell against a walk even if the method is a poor one.
func (a application) walkWeight(errors array.Matrix) float64 {
	const chance = 6 // a gain by a pull or a drift that few random walks reach
	n := a.Remainder.Rows
	from := max(1, n-errors.Rows)
	zero, rows := make([]float64, errors.Cols), float64(n-from)
	var changes, before, after float64
	for t := from; t < n; t++ {
		changes += lagcov.SquaredDistance(a.Remainder.Row(t), a.Remainder.Row(t-1), a.weights)
		before += lagcov.SquaredDistance(a.Remainder.Row(t-1), zero, a.weights)
		after += lagcov.SquaredDistance(a.Remainder.Row(t), zero, a.weights)
	}
	cross := (before + after - changes) / 2
	pulled := max(0, after-cross*cross/before)
	fitted := squaredNorms(lastRows(errors, n-from), a.weights)
	drifted := max(0, changes-lagcov.SquaredDistance(a.Remainder.Row(n-1), a.Remainder.Row(from-1), a.weights)/rows)
	evidence := max(rows*math.Log(changes/min(pulled, drifted))-chance, rows*math.Log(changes/fitted)-a.method.spent(1, rows)*math.Log(rows))
	return 1 / (1 + math.Exp(evidence))
}

// widen stretches in place the widths of a forecast some steps after the curve last. If that were a
// walk, the forecast's distance from it would add to the error.
func (w walk) widen(widths, forecast, last []float64, step int) {
	for j, width := range w.widths {
		width *= math.Sqrt(float64(step))
		distance := math.Abs(forecast[j] - last[j])
		needed := min(math.Hypot(width, w.z*distance), width+distance)
		widths[j] += w.weight * max(0, needed-widths[j])
	}
}

// widened returns the widths of the forecasts of each step after the curve last.
func (w walk) widened(widths, forecast array.Matrix, last []float64) array.Matrix {
	widths = widths.Clone()
	for h := range widths.Rows {
		w.widen(widths.Row(h), forecast.Row(h), last, h+1)
	}
	return widths
}
