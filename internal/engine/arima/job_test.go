package arima

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/engine/univariate"
)

func TestModelGoesOnWithoutFittingAgain(t *testing.T) {
	x, z := simulated(1, 64, polynomial{1, -0.6}, polynomial{1}), simulated(2, 66, polynomial{1}, polynomial{1})
	first := job(`{"order": [1, 0, 0], "horizon": 2}`, x[:60], z[:62])
	first.Inputs["x"].Time.Numbers = mapped(x[:60], func(t int, _ float64) float64 { return float64(1960 + t) })
	fitted, done := enginetest.First[Result](t, first)

	later := enginetest.Job{Analysis: Analysis, Model: done, Inputs: engine.Inputs{"new_x": enginetest.Series(x[60:]), "covariates": enginetest.Series(z[60:])}}
	result, _ := enginetest.Run[univariate.Result[Model, Result]](t, later)
	got, c := result.Series[0].Fields, fitted.Coefficients
	mean := func(t int) float64 { return *c.Constant + c.Covariates[0]*z[t] }
	enginetest.Close(t, "forecast", got.Forecast[:1], []float64{mean(64) + c.AR[0]*(x[63]-mean(63))}, 1e-12)
	enginetest.Close(t, "the first new prediction", got.Fitted[60:61], fitted.Forecast[:1], 1e-12)
	enginetest.Close(t, "forecast_time", result.ForecastTime.Numbers, []float64{2024, 2025}, 0)

	first.Inputs["new_x"], first.Inputs["covariates"] = later.Inputs["new_x"], enginetest.Series(z)
	atOnce, _ := enginetest.First[Result](t, first)
	enginetest.Close(t, "limits with new_x in the fitting job", atOnce.Upper, got.Upper, 0)

	later.Inputs["new_x"].Time.Numbers = []float64{2019, 2020, 2021, 2022}
	enginetest.Refused(t, later, "new_x/time", "follow")
	delete(later.Inputs, "covariates")
	enginetest.Refused(t, later, "covariates", "required")
}

func TestOneBadSeriesFailsAlone(t *testing.T) {
	x := simulated(3, 30, polynomial{1}, polynomial{1})
	j := enginetest.Job{Analysis: Analysis, Inputs: engine.Inputs{"x": enginetest.Series(x, array.Missing(30), slices.Repeat([]float64{2}, 30))}}
	_, done := enginetest.Run[univariate.Result[Model, Result]](t, j)
	j = enginetest.Job{Analysis: Analysis, Model: done, Inputs: engine.Inputs{"new_x": enginetest.Series([]float64{1}, []float64{1}, []float64{3})}}
	result, _ := enginetest.Run[univariate.Result[Model, Result]](t, j)
	if s := result.Series; s[0].Error != nil || s[1].Error == nil || s[2].Error == nil {
		t.Errorf("the errors are %v, %v and %v; want none, a missing fit and a broken pattern", s[0].Error, s[1].Error, s[2].Error)
	}
}

func TestRefusals(t *testing.T) {
	enginetest.Refused(t, job(`{}`, []float64{100, 103, 101}), "at least 4")
	x := simulated(4, 40, polynomial{1}, polynomial{1})
	line := mapped(x, func(t int, _ float64) float64 { return 0.1 * float64(t) })
	strike := job(`{}`, x, line, make([]float64, 40))
	strike.Inputs["covariates"].IDs = []string{"price", "strike"}
	gappy := slices.Clone(x)
	gappy[7] = math.NaN()
	for _, tc := range []struct {
		job   enginetest.Job
		words []string
	}{
		{job(`{"order": [0, 0, 0], "seasonal_order": [0, 1, 0], "period": 12}`, x[:9]), []string{"9 observed", "at least 15"}},
		{strike, []string{`leave out "strike"`}},
		{job(`{"order": [0, 2, 0]}`, x, line), []string{"row 0", "differenced"}},
		{job(`{"order": [1, 0, 0]}`, x, x), []string{"exactly"}},
		{job(`{"horizon": 2}`, x, line), []string{"covariates", "42"}},
		{job(`{"covariate_form": "armax"}`, x), []string{"order"}},
		{job(`{"covariate_form": "armax", "order": [1, 0, 0]}`, gappy), []string{"no gaps"}},
		{job(`{"order": [0, 2, 1], "constant": true}`, x), []string{"constant"}},
		{job(`{"order": [0, 3, 0]}`, x), []string{"order/1"}},
		{job(`{"seasonal_order": [1, 0, 0]}`, x), []string{"period"}},
		{job(`{"seasonal_order": [0, 1, 1], "period": 8760}`, x), []string{"fourier"}},
		{job(`{"fourier": [{"period": 7, "harmonics": 4}]}`, x), []string{"harmonics", "only 3"}},
		{job(`{"box_cox": 0}`, x), []string{"positive"}},
		{job(`{"box_cox": -1}`, []float64{1, 1e-170, 3, 2, 5}), []string{"box_cox", "overflow"}},
	} {
		enginetest.Refused(t, tc.job, tc.words...)
	}
}

func TestSearchDropsTheConstantThatCovariatesHold(t *testing.T) {
	x := simulated(5, 60, polynomial{1}, polynomial{1})
	odd := mapped(x, func(t int, _ float64) float64 { return float64(t % 2) })
	if r, _ := enginetest.First[Result](t, job(`{}`, x, odd, mapped(odd, func(_ int, v float64) float64 { return 1 - v }))); r.Constant {
		t.Error("the model has a constant beside a full set of dummies")
	}
}

func TestFitThatDoesNotConvergeSaysSo(t *testing.T) {
	wave := mapped(make([]float64, 60), func(t int, _ float64) float64 { return math.Sin(0.7 * float64(t)) })
	if r, done := enginetest.First[Result](t, job(`{"order": [2, 0, 0]}`, wave)); r.Converged || !done.Warned("not_converged") {
		t.Errorf("a sine has no stationary maximum, but converged is %v and the warnings are %v", r.Converged, done.Warnings)
	}
}

// Short and awkward series must give an answer that keeps to the spec, or a fault.
func TestAwkwardSeriesNeverBreakAFit(t *testing.T) {
	options := []string{`{}`, `{"period": 4}`, `{"order": [1, 1, 1]}`, `{"order": [1, 0, 1], "seasonal_order": [1, 1, 0], "period": 3}`,
		`{"seasonal_order": [0, 1, 1], "period": 2}`, `{"order": [2, 0, 1], "covariate_form": "armax"}`, `{"fourier": [{"period": 5.5}]}`, `{"box_cox": "auto"}`}
	for seed := range uint64(160) {
		x := simulated(seed, 1+int(seed)/5, polynomial{1, -float64(seed%3) / 2}, polynomial{1})
		x = mapped(x, func(_ int, v float64) float64 {
			if seed%7 < 3 && math.Mod(math.Abs(v)*100, 1) < 0.4 {
				return math.NaN()
			}
			return 1 + math.Floor(math.Abs(v))
		})
		if _, err := job(options[seed%8], x).Try(t); err != nil {
			enginetest.Refused(t, job(options[seed%8], x))
		}
	}
}

// expiring ends after a number of looks, so that each place where a fit looks gets its turn.
type expiring struct {
	context.Context
	looks *atomic.Int64
}

func (c expiring) Err() error {
	if c.looks.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

func TestFitStopsWhereverItIsCancelled(t *testing.T) {
	x := airline(6, 60)
	x[30] = math.NaN()
	for _, text := range []string{`{"period": 12}`, `{"order": [2, 1, 2], "fourier": [{"period": 12}]}`} {
		for looks := int64(0); looks < 400; looks += 1 + looks/8 {
			ctx := expiring{t.Context(), new(atomic.Int64)}
			ctx.looks.Store(looks)
			if _, err := Fit(ctx, Data{X: x}, params(t, text)); !errors.Is(err, context.Canceled) {
				t.Fatalf("%s, after %d looks: the error is %v", text, looks, err)
			}
		}
	}
}
