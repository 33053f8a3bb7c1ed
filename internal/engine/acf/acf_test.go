package acf

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/engine/random"
)

func job(params string, rows ...[]float64) enginetest.Job {
	return enginetest.Job{Analysis: Analysis, Inputs: engine.Inputs{"x": enginetest.Series(rows...)}, Params: params}
}

func first(t *testing.T, j enginetest.Job) *Result {
	t.Helper()
	r, _ := enginetest.First[Result](t, j)
	return r
}

func series(length int, at func(t int) float64) []float64 {
	x := make([]float64, length)
	for t := range x {
		x[t] = at(t)
	}
	return x
}

// statsmodels 0.15.0: acf(x, nlags=3), pacf(x, 3, method="ldb"), acorr_ljungbox(x, [3], model_df=1).
func TestMatchesStatsmodelsInAnyUnits(t *testing.T) {
	for _, change := range [][2]float64{{1, 0}, {1e-8, 0}, {1e8, 0}, {1, 1e6}} {
		x := series(60, func(t int) float64 { return change[0]*(float64(t*t*7%23+3*(t%4))+0.5*float64(t)) + change[1] })
		r := first(t, job(`{"lags": 3, "fitted_parameters": 1}`, x))
		enginetest.Close(t, "acf", r.ACF, []float64{1, 0.6367084832161, 0.4928815458867, 0.4346399498683}, 1e-11)
		enginetest.Close(t, "pacf", r.PACF, []float64{1, 0.6367084832161, 0.1471300265715, 0.1260235325744}, 1e-11)
		enginetest.Close(t, "Ljung-Box", []float64{r.LjungBox.Statistic, 1e13 * r.LjungBox.PValue}, []float64{53.470824183196, 24.488267304662}, 1e-9)
	}
}

func TestGapsCountAsTheMean(t *testing.T) {
	r := first(t, job(`{"lags": 2}`, []float64{1, 3, math.NaN(), 5, 7})) // u = -3, -1, 0, 1, 3
	enginetest.Close(t, "autocovariance", r.Autocovariance, []float64{20. / 4, 6. / 4, -1. / 4}, 1e-15)
}

func TestPartialsOfASineStayInRange(t *testing.T) {
	r := first(t, job(`{"lags": 15}`, series(40, func(t int) float64 { return math.Sin(math.Pi * float64(t) / 4) })))
	if len(r.PACF) != 16 || !(slices.Min(r.PACF) > -1 && slices.Max(r.PACF[1:]) < 1) {
		t.Errorf("pacf = %v", r.PACF)
	}
}

// x = 0.5 x₋₁ − 0.25 x₋₂ + e has the autocorrelations 0.4, −0.05, −0.125.
func TestDurbinLevinsonRecoversAnAutoregression(t *testing.T) {
	partial, ar, _ := DurbinLevinson(t.Context(), []float64{1, 0.4, -0.05, -0.125})
	enginetest.Close(t, "partial", partial, []float64{1, 0.4, -0.25, 0}, 1e-15)
	enginetest.Close(t, "coefficients", ar, []float64{0.5, -0.25, 0}, 1e-15)
}

func TestProductsFollowTheirDefinitionOnBothPaths(t *testing.T) {
	u, v := make([]float64, 5003), make([]float64, 5003)
	random.New(1, 0).FillNormal(u)
	random.New(1, 1).FillNormal(v)
	for _, lags := range []int{7, 300, 301, 5002} {
		got, _ := laggedProducts(t.Context(), u, v, lags)
		enginetest.Close(t, "products", got, series(lags+1, func(h int) float64 { return floats.Dot(u[h:], v[:len(v)-h]) }), 1e-13)
	}
}

func TestALeadingSeriesPeaksAtANegativeLag(t *testing.T) {
	noise := enginetest.Noise(2, 0, 203)
	j := job(`{"lags": 5}`, noise[3:])
	j.Inputs["y"] = enginetest.Series(noise[:200])
	if r := first(t, j); floats.MaxIdx(r.CrossCorrelation)-5 != -3 || slices.Max(r.CrossCorrelation) < 0.95 {
		t.Errorf("cross-correlation = %v", r.CrossCorrelation)
	}
}

func TestDefaultLags(t *testing.T) {
	x := series(1000, func(t int) float64 { return float64(t % 7) })
	for params, want := range map[string]int{`{}`: 30, `{"period": 24}`: 48, `{"period": 600}`: 999} {
		if got := first(t, job(params, x)).Lags; got != want {
			t.Errorf("%s: lags = %d, want %d", params, got, want)
		}
	}
	if test, _ := CheckResiduals(t.Context(), x[:60], 12, 2); test.Lags != 12 || test.DF != 10 {
		t.Errorf("the test of 60 residuals is %+v", test)
	}
}

func TestABadSeriesFailsAlone(t *testing.T) {
	constant, varied := slices.Repeat([]float64{6.5}, 20), series(20, func(t int) float64 { return float64(t % 3) })
	many, done := enginetest.Run[engine.Many[Result]](t, job("", constant, varied))
	if many.Series[0].Error == nil || many.Series[1].Error != nil || !done.Warned("series_failed") {
		t.Errorf("result = %+v", many)
	}
	enginetest.Refused(t, job("", constant), "constant", "undefined")
	enginetest.Refused(t, job("", []float64{1e-170, 2e-170, 0}), "smaller units")
	enginetest.Refused(t, job(`{"lags": 20}`, varied), "20 observed values", "at least 21")
	enginetest.Refused(t, job(`{"lags": 2, "fitted_parameters": 2}`, varied), "params/fitted_parameters")
	j := job("", varied)
	j.Inputs["y"] = enginetest.Series(constant)
	enginetest.Refused(t, j, "inputs/y", "constant")
	j.Inputs["y"] = enginetest.Series(varied, varied)
	enginetest.Refused(t, j, "inputs/y", "one series")
}
