package forecast

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/lagcov"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/fault"
)

// application is one use of a fit.
type application struct {
	*model
	method     forecaster
	weights    []float64
	regressors array.Matrix // from the first row of x to the last that is forecast
	widths     array.Matrix // half the band at each step, before the transform is undone
	walk       walk
}

func apply(ctx context.Context, m *model, in engine.Inputs, p Params) (*Result, error) {
	r, err := m.forecast(ctx, in, p)
	if err != nil {
		return nil, err
	}
	r.ForecastTime = dataset.Timeline{Stamps: m.Dates}.Next(p.Horizon)
	return r, nil
}

func (m *model) forecast(ctx context.Context, in engine.Inputs, p Params) (r *Result, err error) {
	n, given := m.Remainder.Rows, sizesOf(in)
	if err := given.check(n, p.Horizon); err != nil {
		return nil, err
	}
	rows := n + given.later + p.Horizon
	if !given.known(rows) {
		rows = n + max(given.later, p.Horizon)
	}
	a := application{model: m, weights: linalg.Trapezoid(m.Grid)}
	a.method = m.Dynamics.forecaster(a.weights)
	if a.regressors, err = m.Effects.Design.regressors(ctx, in, rows); err != nil {
		return nil, err
	}
	r = &Result{Summary: m.Summary, Level: p.Level, Band: p.Band, model: m}
	if in["partial"] != nil {
		return r, a.update(ctx, r, in["partial"], p)
	}
	errors, err := errorsOf(ctx, a.method, m.Remainder, max(a.method.warmup(), n-mostOrigins-p.Horizon))
	if err != nil {
		return nil, err
	}
	if a.widths, err = a.bandWidths(ctx, errors, errors, p); err != nil {
		return nil, err
	}
	if a.walk, err = a.rivalWalk(ctx, errors, p); err != nil {
		return nil, err
	}
	if r.Outlook, err = a.lookAhead(ctx, m.Remainder); err != nil || in["new_x"] == nil {
		return r, err
	}
	return r, a.follow(ctx, r, in["new_x"])
}

// lookAhead forecasts the curves after history.
func (a application) lookAhead(ctx context.Context, history array.Matrix) (Outlook, error) {
	ahead, err := a.method.ahead(ctx, history, a.widths.Rows)
	if err != nil {
		return Outlook{}, err
	}
	return a.restore(ctx, ahead, history.Rows, a.walk.widened(a.widths, ahead, history.Row(history.Rows-1)))
}

// restore turns forecasts of the remainder from row first on into curves with a band.
func (a application) restore(ctx context.Context, forecast array.Matrix, first int, widths array.Matrix) (Outlook, error) {
	if err := a.Effects.add(ctx, 1, forecast, a.regressors, first); err != nil {
		return Outlook{}, err
	}
	o := Outlook{Forecast: forecast, Lower: forecast.Clone(), Upper: forecast.Clone()}
	floats.Sub(o.Lower.Data, widths.Data)
	floats.Add(o.Upper.Data, widths.Data)
	for _, m := range []array.Matrix{o.Forecast, o.Lower, o.Upper} {
		undoTransform(a.Transform, m.Data)
		if i := slices.IndexFunc(m.Data, func(v float64) bool { return math.IsInf(v, 0) || math.IsNaN(v) }); i >= 0 {
			return o, fault.Param("horizon", "reaches step %d, where the forecast or its band overflows: forecast fewer steps, or use another method", i/m.Cols+1)
		}
	}
	return o, nil
}

// follow forecasts each later curve from those before it, scores that, and looks past the last.
func (a application) follow(ctx context.Context, r *Result, later *dataset.Dataset) error {
	n := a.Remainder.Rows
	values, err := transformed(a.Transform, "new_x", later)
	if err != nil {
		return err
	}
	history := joined(a.Remainder, values)
	if err := a.Effects.add(ctx, -1, history.Slice(n, history.Rows), a.regressors, n); err != nil {
		return err
	}
	predictions, err := a.method.predict(ctx, history, n)
	if err != nil {
		return err
	}
	widths := lagcov.Repeat(a.widths.Row(0), values.Rows)
	for t := range widths.Rows {
		a.walk.widen(widths.Row(t), predictions.Row(t), history.Row(n+t-1), 1)
	}
	each, err := a.restore(ctx, predictions, n, widths)
	if err != nil {
		return err
	}
	r.NewIDs, r.Predictions = later.IDs, each.Forecast
	r.score(each, later.Values, a.weights)
	if a.regressors.Rows >= history.Rows+a.widths.Rows {
		r.Next = new(Outlook)
		*r.Next, err = a.lookAhead(ctx, history)
		r.Next.ForecastTime = a.datesAfter(later, a.widths.Rows)
	}
	return err
}

func (r *Result) score(each Outlook, actual array.Matrix, weights []float64) {
	var squares, covered float64
	for t := range actual.Rows {
		squares += lagcov.SquaredDistance(actual.Row(t), each.Forecast.Row(t), weights)
		inside, rounding := 0, stats.Rounding*stats.MaxAbs(actual.Row(t))
		for j, v := range actual.Row(t) {
			if v >= each.Lower.At(t, j)-rounding && v <= each.Upper.At(t, j)+rounding {
				inside++
			}
		}
		if r.Band != simultaneous || inside == actual.Cols {
			covered += float64(inside)
		}
	}
	r.RMSE = new(math.Sqrt(squares / (float64(actual.Rows) * floats.Sum(weights))))
	r.Coverage = new(covered / float64(len(actual.Data)))
}

// transformed returns the values of d on the scale on which they are modelled. Gaps stay gaps.
func transformed(transform, role string, d *dataset.Dataset) (array.Matrix, error) {
	if transform == "none" {
		return d.Values, nil
	}
	function, domain := math.Sqrt, "that are not negative"
	if transform == "log" {
		function, domain = math.Log, `above zero (for zeros, use "sqrt")`
	}
	values := d.Values.Clone()
	for i, v := range values.Data {
		if v < 0 || v == 0 && transform == "log" {
			return values, fault.Param("transform", "is %q, which needs values %s, but %s has %v in %s", transform, domain, role, v, d.Name(i/values.Cols))
		}
		values.Data[i] = function(v)
	}
	return values, nil
}

func undoTransform(transform string, values []float64) {
	for i, v := range values {
		switch transform {
		case "log":
			values[i] = math.Exp(v)
		case "sqrt":
			values[i] = max(0, v) * max(0, v)
		}
	}
}
