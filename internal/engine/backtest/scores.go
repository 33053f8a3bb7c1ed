package backtest

import (
	"context"
	"math"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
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

// trials holds the outcome of each forecast, one row an origin. All is missing until it is set.
type trials struct {
	origins []int
	errors  array.Matrix
	covered array.Matrix // the share of the actual that is inside the interval
	scales  []float64    // the mean size of a change over one period, in what the origin saw
}

func newTrials(origins []int, horizon int) trials {
	return trials{origins, missing(len(origins), horizon), missing(len(origins), horizon), array.Missing(len(origins))}
}

func missing(rows, cols int) array.Matrix {
	return array.Matrix{Rows: rows, Cols: cols, Data: array.Missing(rows * cols)}
}

// inside returns 1 if the actual value is within its limits and 0 if not, or NaN if any is missing.
func inside(actual, lower, upper float64) float64 {
	switch {
	case math.IsNaN(actual + lower + upper):
		return math.NaN()
	case lower <= actual && actual <= upper:
		return 1
	}
	return 0
}

// mean averages the values that are not missing.
type mean struct{ sum, count float64 }

func (m *mean) add(v float64) {
	if !math.IsNaN(v) {
		m.sum, m.count = m.sum+v, m.count+1
	}
}

func (m *mean) value() float64 { return m.sum / m.count }

type tally struct{ absolute, squared, scaled, covered mean }

func (t *tally) add(miss, scaled, covered float64) {
	t.absolute.add(miss)
	t.squared.add(miss * miss)
	t.scaled.add(scaled)
	t.covered.add(covered)
}

func (t *tally) means() Overall {
	return Overall{t.absolute.value(), math.Sqrt(t.squared.value()), t.scaled.value(), t.covered.value()}
}

// scores averages the trials. MASE divides each error by its origin's scale (Hyndman and Koehler 2006).
func (t trials) scores(ctx context.Context) Scores {
	var all tally
	byLead := make([]tally, t.errors.Cols)
	for i, scale := range t.scales {
		if scale == 0 {
			scale = math.NaN()
		}
		for h, miss := range t.errors.Row(i) {
			miss = math.Abs(miss)
			byLead[h].add(miss, miss/scale, t.covered.At(i, h))
			all.add(miss, miss/scale, t.covered.At(i, h))
		}
	}
	columns := array.New(4, len(byLead))
	s := Scores{t.origins, t.errors, columns.Row(0), columns.Row(1), columns.Row(2), columns.Row(3), all.means()}
	for h := range byLead {
		m := byLead[h].means()
		s.MAE[h], s.RMSE[h], s.MASE[h], s.Coverage[h] = m.MAE, m.RMSE, m.MASE, m.Coverage
	}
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
