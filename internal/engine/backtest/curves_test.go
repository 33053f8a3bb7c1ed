package backtest

import (
	"fmt"
	"math"
	"testing"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/engine/random"
)

var grid = []float64{0, 1, 2, 4, 5, 8}

// days returns curves whose values each follow an autoregression.
func days(seed, count int) *dataset.Dataset {
	x := &dataset.Dataset{Kind: dataset.Curves, Grid: grid, Values: array.New(count, len(grid))}
	random.New(2, seed).FillNormal(x.Values.Data)
	for i := len(grid); i < len(x.Values.Data); i++ {
		x.Values.Data[i] += 0.7 * x.Values.Data[i-len(grid)]
	}
	return x
}

func curveJob(x *dataset.Dataset, method, more string) enginetest.Job {
	return job(x, fmt.Sprintf(`"forecast_curves", "params": {"method": %s}`, method), more)
}

func TestErrorsOfCurvesAreNormsOverWhatWasObserved(t *testing.T) {
	x := days(1, 24)
	copy(x.Values.Row(20), []float64{0, 0, 0, 0, 0, 0})
	copy(x.Values.Row(21), []float64{4, 0, 0, 0, 0, 0})          // weight 0.5 of 8
	copy(x.Values.Row(22), []float64{7, 3, math.NaN(), 3, 3, 3}) // 3 above wherever it is known
	copy(x.Values.Row(23), append(array.Missing(4), 1, 1))       // too little to score
	r, done := enginetest.Run[Result](t, curveJob(x, `"naive"`, `"initial": 21`))
	enginetest.Close(t, "errors", r.Curves.Errors.Data, []float64{1, 3, math.NaN()}, 1e-14)
	if r.Series != nil || !done.Warned("gaps_filled") || !done.Warned("errors_missing") {
		t.Errorf("result %+v, warnings %v", r, done.Warnings)
	}
}

// With a gap of 2, a curve between the origin and the one scored must change nothing, though filling
// the whole series would copy from it into the lost curve before the origin.
func TestNoCurveIsFilledFromTheFuture(t *testing.T) {
	for _, method := range []string{`"naive"`, `"far"`, `"auto", "period": 2`} {
		var outcomes []Overall
		for _, shift := range []float64{0, 100} {
			x := days(2, 43)
			copy(x.Values.Row(39), array.Missing(len(grid)))
			x.Values.Set(38, 2, math.NaN())
			for j := range 2 * len(grid) {
				x.Values.Data[40*len(grid)+j] += shift
			}
			j := curveJob(x, method, `"initial": 40, "gap": 2, "window": 36`)
			j.Inputs["covariates"], j.Inputs["covariate_curves"] = enginetest.Series(quarterly(1, 43)), days(3, 43)
			r, _ := enginetest.Run[Result](t, j)
			outcomes = append(outcomes, r.Curves.Overall)
		}
		if outcomes[0] != outcomes[1] {
			t.Errorf("%s: %+v became %+v", method, outcomes[0], outcomes[1])
		}
	}
}

// The best forecast has 0.92 times the error of the last curve, and the bands should cover as asked.
func TestAnAutoregressionBeatsTheLastCurve(t *testing.T) {
	r, _ := enginetest.Run[Result](t, curveJob(days(4, 500), `"var", "lags": 1, "components": 6`, `"level": 0.8, "step": 2`))
	if got := r.Curves.Overall; got.MASE > 1 || got.MASE < 0.85 || math.Abs(got.Coverage-0.8) > 0.05 {
		t.Errorf("overall = %+v", got)
	}
}

func TestRefusalsOfCurves(t *testing.T) {
	x := days(1, 30)
	enginetest.Refused(t, job(x, `"naive"`, ""), "forecaster/analysis", "forecast_curves")
	enginetest.Refused(t, curveJob(x, `"mean", "components": 2`, ""), "forecaster/params/components")
	enginetest.Refused(t, curveJob(x, `"far", "penalty": 1`, ""), "forecaster/params/penalty")
	x.Values.Set(29, 5, math.NaN())
	enginetest.Refused(t, curveJob(x, `"far"`, `"gaps": "refuse"`), "row 29")
	enginetest.Refused(t, curveJob(x, `"far", "gaps": "drop"`, ""), "order in time")
}
