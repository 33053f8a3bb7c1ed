package forecast

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/lagcov"
	"github.com/loeve-fda/loeve/internal/engine/lagged"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
)

// autoregression forecasts xₜ by level + Σₖ Aₖ x_{t−k}. The methods far and var fit the operators,
// mean has none, and naive has the identity at lag 1.
type autoregression struct {
	lagged.Factors
	weights  []float64
	identity bool
}

func (a autoregression) warmup() int { return lagcov.Reach(a.Lags) }

// spent counts the slopes, and the level, which persistent errors pin down less.
func (a autoregression) spent(overlap, _ float64) float64 {
	if a.identity {
		return 0
	}
	return float64(a.Regressors) + overlap
}

// addResponse adds Σₖ Aₖ past(k) to out, row by row. An empty past(k) counts as zero.
func (a autoregression) addResponse(ctx context.Context, out array.Matrix, past func(lag int) array.Matrix) error {
	if a.identity {
		floats.Add(out.Data, past(1).Data[:len(out.Data)])
	}
	if a.Loadings.Rows == 0 {
		return ctx.Err()
	}
	scores := array.New(out.Rows, a.Loadings.Rows)
	for k, lag := range a.Lags {
		if curves := past(lag); curves.Rows > 0 {
			directions := linalg.Of(a.Directions.Matrix(k)).ScaleCols(a.weights).T()
			if err := linalg.Gemm(ctx, 1, linalg.Of(curves).Rows(0, out.Rows), directions, 1, scores); err != nil {
				return err
			}
		}
	}
	return linalg.Gemm(ctx, 1, linalg.Of(scores), linalg.Of(a.Loadings), 1, out)
}

func (a autoregression) predict(ctx context.Context, history array.Matrix, from int) (array.Matrix, error) {
	out := lagcov.Repeat(a.Level, history.Rows-from)
	return out, a.addResponse(ctx, out, func(lag int) array.Matrix { return history.Slice(from-lag, history.Rows-lag) })
}

func (a autoregression) ahead(ctx context.Context, history array.Matrix, steps int) (array.Matrix, error) {
	path := joined(lastRows(history, a.warmup()), lagcov.Repeat(a.Level, steps))
	for t := a.warmup(); t < path.Rows; t++ {
		if err := a.addResponse(ctx, path.Slice(t, t+1), func(lag int) array.Matrix { return path.Slice(t-lag, t-lag+1) }); err != nil {
			return path, err
		}
	}
	return lastRows(path, steps), nil
}

// propagate uses that the error at a step is that step's own, plus the response to the earlier ones.
func (a autoregression) propagate(ctx context.Context, errors, first array.Matrix, steps int, visit func(int, array.Matrix) error) error {
	byStep := make([]array.Matrix, steps+1) // step 0 is the past, which has no error
	byStep[1] = first
	for step := 1; step <= steps; step++ {
		if step > 1 {
			byStep[step] = errors.Slice(step-1, errors.Rows).Clone()
			if err := a.addResponse(ctx, byStep[step], func(lag int) array.Matrix { return byStep[max(0, step-lag)] }); err != nil {
				return err
			}
		}
		if err := visit(step, byStep[step]); err != nil {
			return err
		}
		byStep[max(0, step-a.warmup())] = array.Matrix{}
	}
	return nil
}
