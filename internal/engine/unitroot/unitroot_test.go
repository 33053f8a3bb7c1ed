package unitroot

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
)

func job(params string, x []float64) enginetest.Job {
	return enginetest.Job{Analysis: Analysis, Inputs: engine.Inputs{"x": enginetest.Series(x)}, Params: params}
}

func tested(t *testing.T, params string, x []float64) (*Result, *enginetest.Done) {
	t.Helper()
	return enginetest.First[Result](t, job(params, x))
}

// integrated returns Gaussian noise summed the given number of times.
func integrated(seed int64, length, times int) []float64 {
	x := enginetest.Noise(seed, 0, length)
	for range times {
		floats.CumSum(x, x)
	}
	return x
}

// statsmodels 0.15.0: adfuller(x, regression=...) and kpss(x, nlags=3).
func TestMatchesStatsmodelsInAnyUnits(t *testing.T) {
	for trend, want := range map[string][]float64{
		"none":     {1.507283907265, 0.9674150153365, 11, -1.947774010778, 1.589544096812, 0.01},
		"constant": {-0.4356386951726, 0.9039761904875, 11, -2.923954308449, 1.589544096812, 0.01},
		"linear":   {-3.530999964067, 0.03618889713322, 10, -3.50423910454, 0.08211633765683, 0.1},
	} {
		for _, change := range [][2]float64{{1, 0}, {1e-8, 0}, {1e8, 0}, {1, 1e9}} {
			if trend == "none" && change[1] != 0 {
				continue
			}
			x, sum := make([]float64, 60), 0
			for t := range x {
				sum += t*t*7%23 - 11 + 3*(t%4)
				x[t] = change[0]*float64(sum) + change[1]
			}
			r, _ := tested(t, fmt.Sprintf(`{"trend": %q}`, trend), x)
			got := []float64{r.ADF.Statistic, r.ADF.PValue, float64(r.ADF.Lags), r.ADF.CriticalValues[1], r.KPSS.Statistic, r.KPSS.PValue}
			enginetest.Close(t, fmt.Sprint(trend, change), got, want, 1e-10)
		}
	}
}

// Thrice-summed noise is long enough for several lanes, and its lags are too collinear for X'X.
func TestLongRegressionAgreesWithDenseQR(t *testing.T) {
	const lags = 5
	x := integrated(1, 6000, 3)
	m := adfRegression{x: x, dx: difference(x), terms: 1}
	n, k := len(m.dx)-lags, lags+2
	data := m.observations(make([]float64, n*(k+1)), lags, lags, len(m.dx)).Transpose()
	for i := range n { // with the level last, its t-ratio can be read from R
		row := data.Row(i)
		row[1], row[k-1] = row[k-1], row[1]
	}
	var qr mat.QR
	var r mat.Dense
	qr.Factorize(data.Dense())
	qr.RTo(&r)
	want := r.At(k-1, k) * math.Copysign(1, r.At(k-1, k-1)) / math.Abs(r.At(k, k)) * math.Sqrt(float64(n-k))
	got, _ := testADF(t.Context(), x, 1, new(lags))
	enginetest.Close(t, "statistic", []float64{got.Statistic}, []float64{want}, 1e-7)
}

func TestChosenLagsAreRefittedOnAllTheirRows(t *testing.T) {
	x := integrated(2, 5000, 2)
	chosen, _ := testADF(t.Context(), x, 2, nil)
	given, _ := testADF(t.Context(), x, 2, &chosen.Lags)
	enginetest.Close(t, "statistic", []float64{chosen.Statistic}, []float64{given.Statistic}, 1e-9)
}

func TestDifferences(t *testing.T) {
	for times, want := range []int{0, 1, 2, 2} {
		if got, _ := Differences(t.Context(), integrated(3, 500, times)); got != want {
			t.Errorf("noise summed %d times needs %d differences, want %d", times, got, want)
		}
	}
}

func TestALineHasNoNoiseToTest(t *testing.T) {
	r, done := tested(t, `{"trend": "linear"}`, floats.Span(make([]float64, 40), 0.1, 7))
	if !math.IsNaN(r.ADF.PValue) || !math.IsNaN(r.KPSS.PValue) || r.Differences != 1 || !done.Warned("exact_series") {
		t.Errorf("result %+v, warnings %v", r, done.Warnings)
	}
}

func TestShortSeriesKeepADegreeOfFreedom(t *testing.T) {
	for length := 6; length < 30; length++ {
		for _, trend := range []string{"none", "constant", "linear"} {
			if r, _ := tested(t, fmt.Sprintf(`{"trend": %q}`, trend), integrated(4, length, 1)); math.IsNaN(r.ADF.PValue) {
				t.Errorf("%d values, %s: %+v", length, trend, r.ADF)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	x := integrated(1, 20, 0)
	enginetest.Refused(t, job("", x[:3]), "3 observed values", "at least 4")
	enginetest.Refused(t, job(`{"lags": 9}`, x), "params/lags", "at most 8")
	enginetest.Refused(t, job(`{"kpss_lags": 20}`, x), "params/kpss_lags", "at most 19")
	enginetest.Refused(t, job("", slices.Repeat([]float64{6.5}, 20)), "constant")
	x[2], x[15] = math.NaN(), math.NaN()
	enginetest.Refused(t, job("", x), "2 missing values", "12 values at positions 3 to 14", "fill the gaps")
}

func TestAShortSeriesHasThePValuesOfItsCriticalValues(t *testing.T) {
	for _, s := range mackinnon {
		var got []float64
		for _, critical := range s.criticalValues(15) {
			got = append(got, s.pValue(s.limiting(critical, 15)))
		}
		enginetest.Close(t, "p-values", got, []float64{0.01, 0.05, 0.1}, 0.01)
	}
}
