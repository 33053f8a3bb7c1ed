package correlation

import (
	"context"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/crossfit"
	"github.com/loeve-fda/loeve/internal/engine/folds"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// A validation holds the folds, and their problems if it is to try several penalties.
type validation struct {
	*study
	folds    []folds.Fold
	problems []problem
}

func (v *validation) problemOf(ctx context.Context, f int, in *room) (problem, error) {
	if v.problems != nil {
		return v.problems[f], nil
	}
	return v.problem(ctx, &v.folds[f], in)
}

// correlations returns those of the held-out scores of all folds together, each fold's pairs being
// signed to agree with those of the whole sample.
func (v *validation) correlations(ctx context.Context, whole pairs, penalty [2]float64) ([]float64, error) {
	n, k := v.cross.Count, len(whole.values)
	held, step := [2]array.Matrix{array.New(k, n), array.New(k, n)}, engine.Steps(ctx, len(v.folds))
	err := parallel.ForWith(ctx, len(v.folds), newRoom, func(in *room, f int) error {
		defer step()
		p, err := v.problemOf(ctx, f, in)
		if err != nil {
			return err
		}
		found, err := v.solve(ctx, p, penalty, k)
		if err != nil {
			return err
		}
		for c := range k {
			if v.sides[0].inner(found.functions[0].Row(c), whole.functions[0].Row(c)) < 0 {
				found.flip(c)
			}
		}
		for i, side := range v.sides {
			side.scoreRows(held[i], v.folds[f].Test, p.means[i], found.functions[i])
		}
		return nil
	})
	return pearson(held[0], held[1]), err
}

// scoreRows stores the scores of some rows in their columns of out.
func (s *side) scoreRows(out array.Matrix, rows []int, mean []float64, functions array.Matrix) {
	weighted, centred := linalg.Of(functions).ScaleCols(s.Weights).Matrix(), make([]float64, len(mean))
	for _, i := range rows {
		linalg.Difference(centred, s.Values.Row(i), mean)
		for c := range weighted.Rows {
			out.Set(c, i, linalg.Dot(centred, weighted.Row(c)))
		}
	}
}

// pearson correlates each row of x with the same row of y.
func pearson(x, y array.Matrix) []float64 {
	correlations := make([]float64, x.Rows)
	for c := range correlations {
		correlations[c] = max(-1, min(1, stat.Correlation(x.Row(c), y.Row(c), nil)))
	}
	return correlations
}

// choosePenalty returns the pair, in proportion to the two scales, with the greatest first held-out correlation.
func (v *validation) choosePenalty(ctx context.Context, whole problem) ([2]float64, error) {
	problems, step := make([]problem, len(v.folds)), engine.Steps(engine.Part(ctx, 0, 0.5), len(v.folds))
	err := parallel.ForWith(ctx, len(v.folds), newRoom, func(in *room, f int) (err error) {
		defer step()
		problems[f], err = v.problem(ctx, &v.folds[f], in)
		return err
	})
	if fault.Is(err, fault.Invalid) {
		return [2]float64{}, fault.Param("penalty", "cannot be chosen, because without some fold the curves vary too little: give one")
	} else if err != nil {
		return [2]float64{}, err
	}
	v.problems = problems
	both := func(penalty float64) [2]float64 {
		return [2]float64{penalty, penalty * whole.axes[1].Scale / whole.axes[0].Scale}
	}
	lo, hi := whole.axes[0].Range()
	for lo < hi/50 && !whole.restrains(both(lo), v.cross.Count) {
		lo *= math.Sqrt(10)
	}
	best, err := crossfit.BestPenalty(engine.Part(ctx, 0.5, 1), func(penalty float64) (float64, error) {
		found, err := v.solve(ctx, whole, both(penalty), 1)
		if err != nil {
			return 0, err
		}
		held, err := v.correlations(engine.Quiet(ctx), found, both(penalty))
		if fault.Is(err, fault.Invalid) {
			return math.Inf(1), nil
		}
		return -held[0], err
	}, lo, hi)
	return both(best.X), err
}

// restrains reports whether a penalty leaves the two sides fewer than n − 1 degrees of freedom
// between them. With more, any two samples correlate almost perfectly.
func (p problem) restrains(penalty [2]float64, n int) bool {
	freedom := 0.0
	for i, axes := range p.axes {
		freedom += linalg.Dot(axes.Variances, axes.Gains(penalty[i]))
	}
	return freedom < float64(n-1)
}
