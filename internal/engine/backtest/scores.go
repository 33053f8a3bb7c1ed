package backtest

import (
	"context"
	"math"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/stats"
)

// Scores are the errors from every origin, and their means at each lead.
type Scores struct {
	Origins  []int        `json:"origins"`
	Errors   array.Matrix `json:"errors"`
	MAE      []float64    `json:"mae"`
	RMSE     []float64    `json:"rmse"`
	MASE     []float64    `json:"mase"`
	Coverage []float64    `json:"coverage"`
	Overall  Overall      `json:"overall"`
}

// Overall holds the means over all origins and leads.
type Overall struct {
	MAE      float64 `json:"mae"`
	RMSE     float64 `json:"rmse"`
	MASE     float64 `json:"mase"`
	Coverage float64 `json:"coverage"`
}

// trials holds the outcome of each forecast, one row an origin.
type trials struct {
	origins []int
	errors  array.Matrix
	covered array.Matrix // the share of the actual that is inside the interval; read only where there is an error
	scales  []float64    // the mean size of a change over one period, in what the origin saw
}

// reset makes room for new errors, and reuses the memory of what is not part of a result.
func (t *trials) reset(origins []int, horizon int) {
	t.origins, t.errors, t.scales = origins, array.New(len(origins), horizon), resized(t.scales, len(origins))
	t.covered = array.Matrix{Rows: len(origins), Cols: horizon, Data: resized(t.covered.Data, len(t.errors.Data))}
}

func setMissing(m array.Matrix) {
	for i := range m.Data {
		m.Data[i] = math.NaN()
	}
}

// inside returns 1 if the actual value is within its limits and 0 if not, or NaN if any is missing.
func inside(actual, lower, upper float64) float64 {
	if sum := actual + lower + upper; math.IsNaN(sum) {
		return sum
	}
	return float64(1 - stats.Below(actual, lower) - stats.Below(upper, actual))
}

// mean averages the values that are not missing.
type mean struct{ sum, count float64 }

func (m mean) with(v float64) mean {
	if math.IsNaN(v) {
		return m
	}
	return mean{m.sum + v, m.count + 1}
}

func (m mean) plus(other mean) mean { return mean{m.sum + other.sum, m.count + other.count} }

func (m mean) value() float64 { return m.sum / m.count }

type tally struct{ absolute, squared, scaled, covered mean }

func (t tally) plus(other tally) tally {
	return tally{t.absolute.plus(other.absolute), t.squared.plus(other.squared), t.scaled.plus(other.scaled), t.covered.plus(other.covered)}
}

func (t tally) means() Overall {
	return Overall{t.absolute.value(), math.Sqrt(t.squared.value()), t.scaled.value(), t.covered.value()}
}

// tally sums the trials at one lead. MASE divides each error by its origin's scale (Hyndman and Koehler 2006).
func (t *trials) tally(lead int) tally {
	var absolute, scaled, covered mean
	var squares float64
	errors, shares, at := t.errors.Data, t.covered.Data, lead
	for _, scale := range t.scales {
		if miss := errors[at]; !math.IsNaN(miss) {
			miss = math.Abs(miss)
			absolute, squares, covered = absolute.plus(mean{miss, 1}), squares+miss*miss, covered.with(shares[at])
			if scale > 0 {
				scaled = scaled.plus(mean{miss / scale, 1})
			}
		}
		at += t.errors.Cols
	}
	return tally{absolute, mean{squares, absolute.count}, scaled, covered}
}

func (t *trials) scores(ctx context.Context) Scores {
	var all tally
	columns := array.New(4, t.errors.Cols)
	s := Scores{Origins: t.origins, Errors: t.errors, MAE: columns.Row(0), RMSE: columns.Row(1), MASE: columns.Row(2), Coverage: columns.Row(3)}
	for h := 0; h < t.errors.Cols && ctx.Err() == nil; h++ {
		sums := t.tally(h)
		m := sums.means()
		s.MAE[h], s.RMSE[h], s.MASE[h], s.Coverage[h], all = m.MAE, m.RMSE, m.MASE, m.Coverage, all.plus(sums)
	}
	s.Overall = all.means()
	scored := int(all.absolute.count)
	if scored < len(t.errors.Data) {
		engine.Warn(ctx, "errors_missing", "#/inputs/x", "an error is null where the actual value or its forecast is missing, and the means leave it out")
	}
	if int(all.scaled.count) < scored {
		engine.Warn(ctx, "mase_undefined", "#/params/period", "mase leaves out the origins whose training values never change over one period, or are too few to tell")
	}
	if int(all.covered.count) < scored {
		engine.Warn(ctx, "coverage_undefined", "#/inputs/x", "coverage leaves out the forecasts that have no interval")
	}
	return s
}
