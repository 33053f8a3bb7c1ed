// Package kalman filters, smooths and forecasts a linear Gaussian model that the user states in full:
//
//	a(t) = F a(t−1) + B u(t) + w(t),   x(t) = H a(t) + v(t).
//
// The algorithms are those of package statespace.
package kalman

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/statespace"
	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/fault"
)

// Analysis is kalman.
var Analysis = engine.Define(engine.Definition[Params, *Result]{
	Name: "kalman",
	Roles: []engine.Role{
		{Name: "x", Kinds: engine.OnlySeries, Required: true},
		{Name: "controls", Kinds: engine.OnlySeries, Complete: true},
	},
	Check:  check,
	Memory: memory,
	Run:    run,
})

// Result is the answer for the one vector series.
type Result struct {
	dataset.Names
	Time          dataset.Timeline `json:"time,omitzero"`
	ForecastTime  dataset.Timeline `json:"forecast_time,omitzero"`
	LogLikelihood float64          `json:"log_likelihood"`
	Predicted     States           `json:"predicted"`
	Filtered      States           `json:"filtered"`
	Smoothed      States           `json:"smoothed"`
	Innovations   array.Matrix     `json:"innovations"`
	Forecast      array.Matrix     `json:"forecast"`
	StandardError array.Matrix     `json:"forecast_standard_error"`
	Lower         array.Matrix     `json:"lower"`
	Upper         array.Matrix     `json:"upper"`
	ForecastState States           `json:"forecast_state"`
}

// States is the distribution of the state at each of some times.
type States struct {
	Mean       array.Matrix `json:"mean"`                // state × time
	Covariance array.Stack  `json:"covariance,omitzero"` // time × state × state
}

func newCovariances(ctx context.Context, k, times int) array.Stack {
	if !engine.Wants(ctx, "covariance", times*k*k) {
		return array.Stack{}
	}
	return array.NewStack(times, k, k)
}

func (s *States) set(t int, state statespace.State) {
	if !state.Finite {
		state.Mean, state.Covariance.Data = array.Missing(len(state.Mean)), array.Missing(len(state.Covariance.Data))
	}
	for i, v := range state.Mean {
		s.Mean.Set(i, t, v)
	}
	if s.Covariance.Count > 0 {
		copy(s.Covariance.Matrix(t).Data, state.Covariance.Data)
	}
}

func memory(in engine.Shapes, p Params) float64 {
	x, states := in.Of("x"), p.Transition.Rows
	horizon, _ := p.leads(x.Columns, x.Period, in.Of("controls").Columns)
	n, h, k, m := float64(x.Columns), float64(horizon), float64(states), float64(x.Rows)
	results := n*(4*k+m) + 3*in.Bulky("covariance", n*k*k) + h*(2*k+4*m) + in.Bulky("covariance", h*k*k)
	matrices := len(p.Transition.Data) + len(p.Observation.Data) + len(p.Process.Data) + len(p.Noise.Data) + len(p.Control.Data)
	return 8*results + 64*float64(matrices) + statespace.SmoothingBytes(x.Columns, states, x.Rows, states, states)
}

func run(ctx context.Context, in engine.Inputs, p Params) (*Result, error) {
	x := in["x"]
	var controls array.Matrix
	if in["controls"] != nil {
		controls = in["controls"].Values
	}
	horizon, err := p.leads(x.Values.Cols, x.Period, controls.Cols)
	if err != nil {
		return nil, err
	}
	r := &Result{Names: x.Names, Time: x.Time, ForecastTime: x.Time.Next(horizon)}
	model := p.model(controls, x.Values.Cols+horizon)
	shift := model.Balance(ctx, x.Values.Cols)
	k, n := p.Transition.Rows, x.Values.Cols
	r.Predicted, r.Filtered = States{array.New(k, n), newCovariances(ctx, k, n)}, States{array.New(k, n), newCovariances(ctx, k, n)}
	r.Innovations, r.Smoothed.Covariance = array.New(x.Rows(), n), newCovariances(ctx, k, n)
	var filter *statespace.Filter
	err = statespace.Carefully(statespace.NewFilter(model, x.Values), func(f *statespace.Filter) error {
		filter = f
		return r.smooth(ctx, f, x.Values)
	})
	r.LogLikelihood += shift
	switch {
	case errors.Is(err, statespace.ErrUndetermined):
		return nil, fault.Param("diffuse", "has a state that the data never fix, because no observation sees it or too few are present: "+
			"give it an initial_covariance, and list only the others in diffuse")
	case err != nil:
		return nil, err
	case filter.Indistinct:
		return nil, fault.Param("diffuse", "has states that x barely tells apart, as a short series does a trend and slow harmonics, so rounding would decide the answer: "+
			"use fewer states or a longer series, or give them a moderate initial_covariance")
	case filter.Impossible >= 0:
		return nil, fault.Input("x", "differs at position %d from a value that the model predicts with no variance, so the model cannot have produced it: "+
			"raise observation_covariance or process_covariance", filter.Impossible)
	}
	if err := r.forecast(ctx, filter, horizon, stats.Z(p.Level)); err != nil {
		return nil, err
	}
	if r.overflows() {
		return nil, fault.Param("transition", "makes the state or its variance overflow: check it for growth that no observation holds back, or lower horizon")
	}
	return r, nil
}

func (r *Result) smooth(ctx context.Context, f *statespace.Filter, x array.Matrix) error {
	k, n := r.Filtered.Mean.Rows, x.Cols
	var density statespace.Density
	want := statespace.Smoothing{Combinations: statespace.SparseOf(linalg.Identity(k)), Visit: func(t int) {
		f.AddTo(&density)
		predicted := f.PredictedState()
		r.Predicted.set(t, predicted)
		r.Filtered.set(t, f.FilteredState())
		for i := range x.Rows {
			if r.Innovations.Set(i, t, x.At(i, t)-f.Expected(0, i)); !predicted.Finite {
				r.Innovations.Set(i, t, math.NaN())
			}
		}
		if t%1024 == 0 {
			engine.Progress(ctx, 0.5*float64(t)/float64(n))
		}
	}}
	if r.Smoothed.Covariance.Count > 0 {
		want.Covariance = func(t int, v array.Matrix) { copy(r.Smoothed.Covariance.Matrix(t).Data, v.Data) }
	}
	means, err := statespace.Smooth(ctx, f, want)
	r.Smoothed.Mean, r.LogLikelihood = means.Matrix(0), density.Log()
	return err
}

func (r *Result) forecast(ctx context.Context, f *statespace.Filter, horizon int, z float64) error {
	k, m, n := r.Filtered.Mean.Rows, r.Innovations.Rows, r.Innovations.Cols
	r.ForecastState = States{array.New(k, horizon), newCovariances(ctx, k, horizon)}
	r.Forecast, r.StandardError, r.Lower, r.Upper = array.New(m, horizon), array.New(m, horizon), array.New(m, horizon), array.New(m, horizon)
	return f.Run(ctx, n+horizon, func(t int) {
		r.ForecastState.set(t-n, f.PredictedState())
		for i := range m {
			mean, deviation := f.Expected(0, i), math.Sqrt(f.Variance(i))
			r.Forecast.Set(i, t-n, mean)
			r.StandardError.Set(i, t-n, deviation)
			r.Lower.Set(i, t-n, mean-z*deviation)
			r.Upper.Set(i, t-n, mean+z*deviation)
		}
	})
}

// overflows looks where no value may be missing. An overflow in the filter reaches all later times and the smoother.
func (r *Result) overflows() bool {
	lists := [][]float64{
		{r.LogLikelihood}, r.Smoothed.Mean.Data, r.Smoothed.Covariance.Data, r.Lower.Data, r.Upper.Data,
		r.ForecastState.Mean.Data, r.ForecastState.Covariance.Data,
	}
	return slices.ContainsFunc(lists, func(list []float64) bool {
		total := floats.Sum(list)
		return math.IsNaN(total) || math.IsInf(total, 0)
	})
}
