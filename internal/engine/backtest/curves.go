package backtest

import (
	"context"
	"math"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/forecast"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/fault"
)

// testCurves backtests forecast_curves. Gaps are filled within each training window, since a filled
// curve draws on later ones, and only observed values are scored.
func testCurves(ctx context.Context, in engine.Inputs, p Params) (*Scores, error) {
	x, own := in["x"], p.curveParams()
	if err := announceGaps(ctx, x, p.gapPolicy()); err != nil {
		return nil, err
	}
	var t trials
	var changes changes
	t.reset(p.origins(x.Rows()), p.Horizon)
	setMissing(t.errors)
	weights := linalg.Trapezoid(x.Grid)
	steps := make([]float64, max(0, x.Rows()-p.Period))
	for at := range steps {
		steps[at] = distance(weights, x.Values.Row(at+p.Period), x.Values.Row(at))
	}
	changes.set(steps, p.Period, p.Window)
	err := eachOrigin(ctx, t.origins, func(ctx context.Context, i int) error {
		start, origin := p.start(t.origins[i]), t.origins[i]
		t.scales[i] = changes.within(start, origin).meanSize()
		seen, err := seenFrom(ctx, in, start, origin, p)
		if err != nil {
			return err
		}
		result, err := forecast.Curves(ctx, seen, own)
		for h := 0; h < p.Horizon && err == nil; h++ {
			lead := p.Gap + h
			actual := x.Values.Row(origin + lead)
			if miss := distance(weights, actual, result.Forecast.Row(lead)); !math.IsNaN(miss) {
				t.errors.Set(i, h, miss)
				t.covered.Set(i, h, shareInside(actual, result.Lower.Row(lead), result.Upper.Row(lead)))
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return new(t.scores(ctx)), ctx.Err()
}

func (p Params) curveParams() forecast.Params {
	own := p.Forecaster.curves.Params
	own.Horizon, own.Level = p.leads(), p.Level
	return own
}

var curvesInTime = engine.Role{Name: "x", TimeOrder: true}

// announceGaps refuses gaps that the policy does not allow, and otherwise says what becomes of them.
func announceGaps(ctx context.Context, x *dataset.Dataset, policy engine.GapPolicy) error {
	if policy.Gaps != "interpolate" {
		_, _, err := engine.FillGaps(ctx, curvesInTime, x, policy)
		return err
	}
	if count := array.CountMissing(x.Values.Data); count > 0 {
		engine.Warn(ctx, "gaps_filled", "#/inputs/x", "x has %s: each origin fills those in its own training curves, and forecasts are scored on observed values alone",
			fault.Count(count, "missing value"))
	}
	return nil
}

// seenFrom returns the forecaster's inputs: the curves before the origin, and what is known ahead.
func seenFrom(ctx context.Context, in engine.Inputs, start, origin int, p Params) (engine.Inputs, error) {
	past, _, err := engine.FillGaps(ctx, curvesInTime, rows(in["x"], start, origin), p.gapPolicy())
	seen := engine.Inputs{"x": past}
	if d := in["covariates"]; d != nil {
		seen["covariates"] = columns(d, start, origin+p.leads())
	}
	if d := in["covariate_curves"]; d != nil {
		seen["covariate_curves"] = rows(d, start, origin+p.leads())
	}
	return seen, err
}

// rows returns curves lo to hi − 1, sharing their numbers. Messages still name them as in d.
func rows(d *dataset.Dataset, lo, hi int) *dataset.Dataset {
	part := &dataset.Dataset{Kind: d.Kind, Grid: d.Grid, Values: d.Values.Slice(lo, hi), Origin: make([]int, hi-lo)}
	for i := range part.Origin {
		part.Origin[i] = d.OriginOf(lo + i)
	}
	if d.IDs != nil {
		part.IDs = d.IDs[lo:hi]
	}
	return part
}

// distance returns the root mean square of a − b over the part of the domain where both are known,
// or NaN if that is under half the grid's points.
func distance(weights, a, b []float64) float64 {
	var squares, length float64
	known := 0
	for j, w := range weights {
		if d := a[j] - b[j]; !math.IsNaN(d) {
			squares, length, known = squares+w*d*d, length+w, known+1
		}
	}
	if 2*known < len(weights) {
		return math.NaN()
	}
	return math.Sqrt(squares / length)
}

func shareInside(actual, lower, upper []float64) float64 {
	var share mean
	for j, v := range actual {
		share = share.with(inside(v, lower[j], upper[j]))
	}
	return share.value()
}
