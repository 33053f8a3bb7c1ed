package backtest

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/arima"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/engine/random"
	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/engine/univariate"
)

// job takes the forecaster's fields from its name on, and then the backtest's other parameters.
func job(x *dataset.Dataset, forecaster, more string) enginetest.Job {
	params := strings.TrimSuffix(fmt.Sprintf(`{"forecaster": {"analysis": %s}, %s`, forecaster, more), ", ") + "}"
	return enginetest.Job{Analysis: Analysis, Inputs: engine.Inputs{"x": x}, Params: params}
}

func scored(t *testing.T, j enginetest.Job) (*SeriesScores, *enginetest.Done) {
	t.Helper()
	result, done := enginetest.Run[Result](t, j)
	return result.Series[0].Fields, done
}

// quarterly returns a random walk with a season and noise.
func quarterly(seed, length int) []float64 {
	draws, x, level := random.New(1, seed), make([]float64, length), 20.0
	for t := range x {
		level += draws.NormFloat64()
		x[t] = level + 2*float64(t%4) + 0.5*draws.NormFloat64()
	}
	return x
}

// From origin 3 the changes seen are 2 and 1, and from origin 4 also 4.
func TestNaiveByHand(t *testing.T) {
	s, _ := scored(t, job(enginetest.Series([]float64{1, 3, 2, 6, 5, 13}), `"naive"`, `"horizon": 2`))
	enginetest.Close(t, "errors", s.Errors.Data, []float64{4, 3, -1, 7}, 0)
	enginetest.Close(t, "by lead", slices.Concat(s.MAE, s.RMSE, s.MASE, s.Coverage),
		[]float64{2.5, 5, math.Sqrt(8.5), math.Sqrt(29), (4/1.5 + 3./7) / 2, 2.5, 0.5, 1}, 1e-15)
	if !slices.Equal(s.Origins, []int{3, 4}) || s.Overall.MAE != 3.75 || s.Overall.Coverage != 0.75 {
		t.Errorf("origins %v, overall %+v", s.Origins, s.Overall)
	}
}

func TestSeasonalNaiveGoesBackPastAGap(t *testing.T) {
	nan := math.NaN()
	x := enginetest.Series([]float64{1, 10, 2, 20, 3, nan, 4, 40, nan})
	s, done := scored(t, job(x, `"seasonal_naive"`, `"period": 2, "initial": 6, "gap": 1, "horizon": 2`))
	enginetest.Close(t, "forecasts and errors", append(s.Forecasts.Data, s.Errors.Data...), []float64{20, 3, 20, nan}, 0)
	if !done.Warned("errors_missing") || s.Overall.MASE != 5 || !math.IsNaN(s.MAE[1]) {
		t.Errorf("scores %+v, warnings %v", s.Scores, done.Warnings)
	}
	s, _ = scored(t, job(x, `"seasonal_naive"`, `"period": 2, "initial": 6, "gap": 1, "horizon": 2, "window": 2`))
	enginetest.Close(t, "forecasts from a window without the phase", s.Forecasts.Data, []float64{nan, 3}, 0)
}

func TestChangesAgreeWithDirectSums(t *testing.T) {
	x := quarterly(1, 60)
	x[1], x[20] = 1e15, math.NaN()
	for _, window := range []int{0, 3, 4, 5, 11, 100} {
		size := func(at int) float64 { return math.Abs(x[at+4] - x[at]) }
		var c changes
		c.set(floats.SubTo(make([]float64, len(x)-4), x[4:], x[:len(x)-4]), 4, window)
		for origin := 1; origin <= len(x); origin++ {
			start, sizes := Schedule{Window: window}.start(origin), []float64{}
			for at := start; at+4 < origin; at++ {
				sizes = append(sizes, size(at))
			}
			got := c.within(start, origin).meanSize()
			enginetest.Close(t, fmt.Sprint("window ", window, ", origin ", origin), []float64{got}, []float64{stats.Mean(sizes)}, 1e-13)
		}
	}
}

func TestNoForecastChangesWhenLaterValuesDo(t *testing.T) {
	const cut = 40
	x := quarterly(2, 52)
	x[cut-1] = math.NaN() // which filling would take from the future
	changed := slices.Concat(x[:cut], quarterly(3, 12))
	for _, forecaster := range []string{`"naive"`, `"seasonal_naive"`, `"arima", "params": {"box_cox": "auto"}`, `"structural"`} {
		const more = `"period": 4, "initial": 36, "step": 4, "horizon": 3, "window": 38`
		before, _ := scored(t, job(enginetest.Series(x), forecaster, more))
		after, _ := scored(t, job(enginetest.Series(changed), forecaster, more))
		if a, b := before.Forecasts, after.Forecasts; !slices.Equal(a.Slice(0, 2).Data, b.Slice(0, 2).Data) || slices.Equal(a.Row(2), b.Row(2)) {
			t.Errorf("%s: only the origins after %d may change, but %v became %v", forecaster, cut, a.Data, b.Data)
		}
	}
}

func TestAnOriginIsAnOrdinaryFitOfItsWindow(t *testing.T) {
	x, z := quarterly(4, 60), quarterly(5, 60)
	j := job(enginetest.Series(x), `"arima", "params": {"order": [1, 0, 0]}`, `"initial": 50, "window": 30, "gap": 2, "horizon": 3, "step": 5`)
	j.Inputs["covariates"] = enginetest.Series(z)
	s, _ := scored(t, j)
	direct, _ := enginetest.Run[struct {
		Series []univariate.Prediction `json:"series"`
	}](t, enginetest.Job{
		Analysis: arima.Analysis, Params: `{"order": [1, 0, 0]}`,
		Inputs: engine.Inputs{"x": enginetest.Series(x[25:55]), "covariates": enginetest.Series(z[25:60])},
	})
	enginetest.Close(t, "forecasts", s.Forecasts.Row(1), direct.Series[0].Forecast[2:], 1e-12)
}

func TestFailedFitsAreNullAndNamed(t *testing.T) {
	x, forecaster := enginetest.Series(quarterly(6, 30)), `"arima", "params": {"order": [2, 1, 2]}`
	s, done := scored(t, job(x, forecaster, `"initial": 3, "step": 12`))
	if array.CountMissing(s.Errors.Data) != 1 || !math.IsNaN(s.Errors.At(0, 0)) || !done.Warned("fits_failed") || math.IsNaN(s.Overall.MAE) {
		t.Errorf("errors %v, warnings %v", s.Errors.Data, done.Warnings)
	}
	enginetest.Refused(t, job(x, forecaster, `"window": 3`), "too short", "origin 15")
}

func TestAConstantHasNoMASE(t *testing.T) {
	s, done := scored(t, job(enginetest.Series(slices.Repeat([]float64{6.5}, 20)), `"arima"`, ""))
	if s.Overall.MAE != 0 || s.Overall.Coverage != 1 || !math.IsNaN(s.Overall.MASE) || !done.Warned("mase_undefined") {
		t.Errorf("overall %+v, warnings %v", s.Overall, done.Warnings)
	}
}

func TestDefaultsOfTheForecasterAreFilled(t *testing.T) {
	request, _, err := job(enginetest.Series(quarterly(1, 20)), `"structural"`, "").Plan(t)
	if err != nil || !strings.Contains(string(request.Params), `"trend":"linear"`) {
		t.Errorf("params %s, error %v", request.Params, err)
	}
}

func TestRefusals(t *testing.T) {
	x := enginetest.Series(quarterly(1, 20))
	for _, tc := range [][3]string{
		{`"naive"`, `"initial": 18, "horizon": 3`, "need 21 values, but x has 20"},
		{`"naive"`, `"gaps": "drop"`, "params/gaps"},
		{`"seasonal_naive"`, ``, "params/period"},
		{`"seasonal_naive"`, `"period": 4, "window": 3`, "raise window"},
		{`"ets"`, ``, "forecaster/analysis"},
		{`"forecast_curves"`, ``, "takes curves"},
		{`"arima", "params": {"ordr": [1, 0, 0]}`, ``, "forecaster/params/ordr"},
		{`"arima", "params": {"order": [0, 3, 0]}`, ``, "forecaster/params/order/1"},
		{`"arima", "params": {"horizon": 5}`, ``, "forecaster/params/horizon"},
		{`"structural", "params": {"level": 0.8}`, ``, "forecaster/params/level"},
	} {
		enginetest.Refused(t, job(x, tc[0], tc[1]), tc[2])
	}
	j := job(x, `"arima"`, "")
	j.Inputs["covariates"] = enginetest.Series(quarterly(2, 19))
	enginetest.Refused(t, j, "inputs/covariates", "19 columns")
	j.Params = job(x, `"naive"`, "").Params
	enginetest.Refused(t, j, "inputs/covariates", "not used")
}
