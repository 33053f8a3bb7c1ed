package forecast

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/engine/lagcov/lagtest"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
)

var (
	process = lagtest.Process{Points: 9, Rank: 4, Memory: 0.7}
	methods = []string{"far", "var", "arima", "naive", "mean"}
)

func job(in engine.Inputs, params string, args ...any) enginetest.Job {
	return enginetest.Job{Analysis: Analysis, Inputs: in, Params: fmt.Sprintf(params, args...)}
}

func run(t testing.TB, in engine.Inputs, params string, args ...any) Result {
	t.Helper()
	r, _ := enginetest.Run[Result](t, job(in, params, args...))
	return r
}

func width(o Outlook, step int) float64 {
	return floats.Sum(o.Upper.Row(step-1)) - floats.Sum(o.Lower.Row(step-1))
}

func TestNaiveAndMean(t *testing.T) {
	x := process.Draw(1, 40)
	mean, _ := linalg.ColumnMeans(t.Context(), x.Values)
	for method, want := range map[string][]float64{"naive": x.Values.Row(39), "mean": mean} {
		r := run(t, engine.Inputs{"x": x}, `{"method": %q, "horizon": 3}`, method)
		enginetest.Close(t, method, r.Forecast.Data, slices.Repeat(want, 3), 1e-13)
	}
}

// Closed form: h steps ahead the mean is 0.7ʰ times the last curve, and the variance of score k is
// (1 − 0.49ʰ) / (0.51 (k + 1)²).
func TestForecastAndBandApproachTheConditionalLaw(t *testing.T) {
	x := process.Draw(2, 10000)
	for _, method := range methods[:3] {
		r := run(t, engine.Inputs{"x": x}, `{"method": %q, "horizon": 3}`, method)
		for h := 1.0; h <= 3; h++ {
			upper := lagtest.Times(math.Pow(0.7, h), x.Values.Row(9999))
			for j := range upper {
				variance := 0.0
				for k := range process.Rank {
					variance += math.Pow(process.Cosine(k)[j]/float64(k+1), 2) * (1 - math.Pow(0.49, h)) / 0.51
				}
				upper[j] += 1.96 * math.Sqrt(variance)
			}
			enginetest.Close(t, method+": upper", r.Upper.Row(int(h)-1), upper, 0.12)
		}
	}
}

// Propagated errors must be those of forecasting afresh from each origin. ARIMA's filter only
// approaches its steady state, hence 1e-6.
func TestPropagatedErrorsAreThoseOfRepeatedForecasts(t *testing.T) {
	x, weights := process.Draw(3, 200).Values, linalg.Trapezoid(process.Grid())
	for _, method := range methods {
		p := Params{Lags: engine.CountOrList[int]{List: []int{1, 3}}}
		d, err := fitDynamics(t.Context(), &Summary{Method: method}, x, weights, p)
		if err != nil {
			t.Fatal(err)
		}
		f := d.forecaster(weights)
		errors, _ := errorsOf(t.Context(), f, x, 180)
		ahead, _ := f.ahead(t.Context(), x.Slice(0, 184), 6)
		err = f.propagate(t.Context(), errors, errors, 6, func(step int, errors array.Matrix) error {
			want := floats.SubTo(make([]float64, x.Cols), x.Row(183+step), ahead.Row(step-1))
			enginetest.Close(t, fmt.Sprint(method, " at step ", step), errors.Row(4), want, 1e-6)
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestForecastsFollowUnitsAndOrigins(t *testing.T) {
	x := process.Draw(4, 100)
	for _, method := range append(methods, "auto") {
		const params = `{"method": %q, "horizon": 3, "band": "simultaneous", "seed": 1}`
		want := run(t, engine.Inputs{"x": x}, params, method)
		for _, unit := range []float64{1e-8, 1e8} {
			got := lagtest.Times(1/unit, run(t, engine.Inputs{"x": lagtest.Rescaled(x, unit, 16)}, params, method).Upper.Data)
			floats.AddConst(-1000, got)
			enginetest.Close(t, method, got, want.Upper.Data, 1e-5) // ARIMA's optimiser stops near here
		}
	}
}

func TestPredictionsNeverLookAhead(t *testing.T) {
	all := process.Draw(5, 110)
	x := lagtest.Rows(all, 0, 100)
	for _, method := range methods {
		long := run(t, engine.Inputs{"x": x, "new_x": lagtest.Rows(all, 100, 110)}, `{"method": %q}`, method)
		short := run(t, engine.Inputs{"x": x, "new_x": lagtest.Rows(all, 100, 104)}, `{"method": %q}`, method)
		enginetest.Close(t, method, long.Predictions.Slice(0, 5).Data, slices.Concat(short.Predictions.Data, short.Next.Forecast.Data), 1e-10)
		enginetest.Close(t, method, long.Predictions.Row(0), long.Forecast.Data, 1e-10)
	}
}

func TestWeekendsAreForecastGivenThePeriod(t *testing.T) {
	load := process.Draw(6, 144)
	floats.AddConst(100, load.Values.Data)
	for day := range load.Rows() {
		if day%7 >= 5 {
			floats.Scale(0.85, load.Values.Row(day))
		}
	}
	r := run(t, engine.Inputs{"x": load}, `{"period": 7, "horizon": 4}`)
	enginetest.Close(t, "Friday to Monday", r.Forecast.Col(4), []float64{100, 85, 85, 100}, 0.03)
	if halfWidth := width(r.Outlook, 2) / 18; halfWidth > 4 {
		t.Errorf("the weekend widens the band to ±%v", halfWidth)
	}
}

func TestTransformsKeepTheBandAboveZero(t *testing.T) {
	x := process.Draw(7, 120)
	for i, v := range x.Values.Data {
		x.Values.Data[i] = min(300, 20*math.Exp(v/2))
	}
	in := engine.Inputs{"x": x}
	if plain := run(t, in, `{"horizon": 3}`); slices.Min(plain.Lower.Data) >= 0 || plain.Band != "pointwise" {
		t.Fatalf("the plain %s band should go below zero", plain.Band)
	}
	for _, transform := range []string{"log", "sqrt"} {
		if r := run(t, in, `{"horizon": 3, "transform": %q}`, transform); slices.Min(r.Lower.Data) < 0 || width(r.Outlook, 1) <= 0 {
			t.Errorf("%s gives the lower limits %v", transform, r.Lower.Data)
		}
	}
	r := run(t, in, `{"method": "naive", "transform": "log"}`)
	enginetest.Close(t, "the last curve", r.Forecast.Data, x.Values.Row(119), 1e-14)
}

func TestSimultaneousBandIsWider(t *testing.T) {
	for _, n := range []int{40, 400} { // simulated, and from the errors' own quantile
		in := engine.Inputs{"x": process.Draw(8, n)}
		whole, each := run(t, in, `{"method": "var", "band": "simultaneous", "seed": 1}`), run(t, in, `{"method": "var"}`)
		if ratio := width(whole.Outlook, 1) / width(each.Outlook, 1); ratio < 1.1 || ratio > 1.5 {
			t.Errorf("with %d curves it is %v times as wide", n, ratio)
		}
	}
}

func TestBandGrowsPastWhatCanBeMeasured(t *testing.T) {
	walk := lagtest.Process{Points: 9, Rank: 4, Memory: 1}.Draw(9, 20)
	r, done := enginetest.Run[Result](t, job(engine.Inputs{"x": walk}, `{"method": "naive", "horizon": 50}`))
	if !done.Warned("band_extrapolated") || width(r.Outlook, 50) < 1.5*width(r.Outlook, 6) {
		t.Errorf("the widths at 6 and 50 steps are %v and %v, with the warnings %v", width(r.Outlook, 6), width(r.Outlook, 50), done.Warnings)
	}
}

// withCovariates returns 100 curves that are an exact function of what is known ahead, and the next.
func withCovariates() (in engine.Inputs, next []float64) {
	weather, price := lagtest.Process{Points: 5, Rank: 1, Memory: 0.5}.Draw(10, 101), process.Draw(11, 101).Values.Col(0)
	x := lagtest.Process{Points: 9}.Draw(0, 101)
	for u := range x.Rows() {
		linalg.Axpy(2*price[u], process.Cosine(1), x.Values.Row(u))
		linalg.Axpy(math.Pow(weather.Values.At(u, 0), 2)+float64(u%7), process.Cosine(2), x.Values.Row(u))
	}
	covariates := enginetest.Series(price)
	covariates.IDs = []string{"price"}
	return engine.Inputs{"x": lagtest.Rows(x, 0, 100), "covariates": covariates, "covariate_curves": weather}, x.Values.Row(100)
}

func TestExactEffectsAreRecovered(t *testing.T) {
	in, next := withCovariates()
	r := run(t, in, `{"period": 7}`)
	enginetest.Close(t, "forecast and band", slices.Concat(r.Forecast.Data, r.Upper.Data), slices.Repeat(next, 2), 1e-11)
}

func TestUselessCovariateIsNamed(t *testing.T) {
	in, _ := withCovariates()
	strike := make([]float64, 101)
	in["covariates"] = enginetest.Series(in["covariates"].Values.Data, strike)
	in["covariates"].IDs = []string{"price", "strike"}
	enginetest.Refused(t, job(in, ""), `"strike"`)
	// A strike in the held-out quarter alone is unknown to the comparison of methods, but no fault.
	in["covariates"].Values.Set(1, 90, 1)
	if r := run(t, in, ""); len(r.Candidates) != 5 {
		t.Errorf("the candidates are %v", r.Candidates)
	}
}

func seenUpTo(x *dataset.Dataset, row, points int) *dataset.Dataset {
	return enginetest.Curves(x.Grid, slices.Concat(x.Values.Row(row)[:points], array.Missing(len(x.Grid)-points)))
}

// Curves of rank 4 are fixed by 6 of their points, so the update is exact, and the next step is
// what it would be had the whole curve been seen.
func TestPartialCurveIsCompleted(t *testing.T) {
	all := process.Draw(12, 201)
	x := lagtest.Rows(all, 0, 200)
	for _, method := range methods {
		r := run(t, engine.Inputs{"x": x, "partial": seenUpTo(all, 200, 6)}, `{"method": %q, "horizon": 2}`, method)
		whole := run(t, engine.Inputs{"x": x, "new_x": lagtest.Rows(all, 200, 201)}, `{"method": %q}`, method)
		enginetest.Close(t, method, r.Forecast.Data, slices.Concat(all.Values.Row(200), whole.Next.Forecast.Data), 1e-3)
		if first, second := width(r.Outlook, 1), width(r.Outlook, 2)/width(whole.Outlook, 1); first > 0.01 || math.Abs(second-1) > 0.05 {
			t.Errorf("%s: the first band is %v wide, and the second %v of a one-step band", method, first, second)
		}
	}
}

func TestModelAnswersLikeTheFittingJob(t *testing.T) {
	all, known := process.Draw(13, 90), process.Draw(14, 95)
	for _, method := range methods {
		for role, data := range map[string]*dataset.Dataset{"new_x": lagtest.Rows(all, 80, 90), "partial": seenUpTo(all, 80, 2)} {
			_, fitted := enginetest.Run[Result](t, job(engine.Inputs{"x": lagtest.Rows(all, 0, 80), "covariate_curves": known}, `{"method": %q, "period": 2}`, method))
			want := run(t, engine.Inputs{"x": lagtest.Rows(all, 0, 80), "covariate_curves": known, role: data}, `{"method": %q, "period": 2, "horizon": 3}`, method)
			j := job(engine.Inputs{"covariate_curves": known, role: data}, `{"horizon": 3}`)
			j.Model = fitted
			got, _ := enginetest.Run[Result](t, j)
			enginetest.Close(t, method, slices.Concat(got.Upper.Data, got.Predictions.Data), slices.Concat(want.Upper.Data, want.Predictions.Data), 0)
			delete(j.Inputs, "covariate_curves")
			enginetest.Refused(t, j, "covariate_curves")
		}
	}
}

func TestForecastsContinueTheDates(t *testing.T) {
	all := process.Draw(15, 31)
	dated := func(lo, hi int) *dataset.Dataset {
		d := lagtest.Rows(all, lo, hi)
		for day := lo + 1; day <= hi; day++ {
			d.IDs = append(d.IDs, fmt.Sprintf("2025-01-%02d", day))
		}
		return d
	}
	check := func(what string, o Outlook, want ...string) {
		if !slices.Equal(o.ForecastTime.Stamps, want) {
			t.Errorf("%s: forecast_time = %v, want %v", what, o.ForecastTime, want)
		}
	}
	const params = `{"method": "naive", "horizon": 2}`
	r, fitted := enginetest.Run[Result](t, job(engine.Inputs{"x": dated(0, 30)}, params))
	check("x", r.Outlook, "2025-01-31", "2025-02-01")
	check("partial", run(t, engine.Inputs{"x": dated(0, 30), "partial": seenUpTo(all, 30, 2)}, params).Outlook, "2025-01-31", "2025-02-01")
	check("no dates", run(t, engine.Inputs{"x": all}, params).Outlook)
	for what, later := range map[string]*dataset.Dataset{"dated new_x": dated(30, 31), "bare new_x": lagtest.Rows(all, 30, 31)} {
		j := job(engine.Inputs{"new_x": later}, `{"horizon": 2}`)
		j.Model = fitted
		r, _ := enginetest.Run[Result](t, j)
		check(what, r.Outlook, "2025-01-31", "2025-02-01")
		check(what, *r.Next, "2025-02-01", "2025-02-02")
	}
}

func TestShortAndDegenerateSeriesAreForecast(t *testing.T) {
	line, weekly := lagtest.Process{Points: 9}.Draw(0, 30), lagtest.Process{Points: 9}.Draw(0, 30)
	for u := range 30 {
		floats.AddConst(float64(u), line.Values.Row(u))
		floats.AddConst(float64(u%5), weekly.Values.Row(u))
	}
	enginetest.Close(t, "a line", run(t, engine.Inputs{"x": line}, `{"horizon": 2}`).Forecast.Col(0), []float64{30, 31}, 1e-8)
	enginetest.Close(t, "a cycle", run(t, engine.Inputs{"x": weekly}, `{"horizon": 3, "period": 5}`).Upper.Col(0), []float64{0, 1, 2}, 1e-12)
	for _, method := range append(methods, "auto") {
		x := process.Draw(15, 9)
		r := run(t, engine.Inputs{"x": lagtest.Rows(x, 0, 8), "partial": seenUpTo(x, 8, 3)}, `{"method": %q, "horizon": 4, "period": 2, "band": "simultaneous"}`, method)
		if width(r.Outlook, 4) <= 0 {
			t.Errorf("%s has no band on 8 curves", method)
		}
	}
}

func TestRefusals(t *testing.T) {
	x := process.Draw(16, 30)
	for words, params := range map[string]string{
		"two full periods":     `{"period": 16}`,
		"at most 28":           `{"lags": 29}`,
		"at most 4 directions": `{"method": "arima", "components": 5}`,
		"tell apart":           `{"method": "var", "components": 4, "lags": 7}`,
		"params/components":    `{"method": "naive", "components": 1}`,
		"params/lags":          `{"method": "arima", "lags": 1}`,
		"without the input":    `{"penalty": 1}`,
		"above zero":           `{"transform": "log"}`,
	} {
		enginetest.Refused(t, job(engine.Inputs{"x": x}, "%s", params), words)
	}
	enginetest.Refused(t, job(engine.Inputs{"x": x, "partial": seenUpTo(x, 0, 2), "new_x": x}, ""), "with new_x")
	enginetest.Refused(t, job(engine.Inputs{"x": x, "partial": x}, ""), "must be one")
	enginetest.Refused(t, job(engine.Inputs{"x": x, "covariate_curves": x}, ""), "needs 31")
	enginetest.Refused(t, job(engine.Inputs{"x": lagtest.Process{Points: 3}.Draw(0, 30)}, ""), "no variation")
	enginetest.Refused(t, job(engine.Inputs{"x": lagtest.Process{Points: 5, Rank: 2, Memory: 1.3}.Draw(0, 30)}, `{"method": "var", "horizon": 5000}`), "overflows")
}

func BenchmarkMethods(b *testing.B) {
	x := lagtest.Process{Points: 48, Rank: 48, Memory: 0.6}.Draw(1, 3650)
	for _, method := range append(methods, "auto") {
		b.Run(method, func(b *testing.B) {
			for b.Loop() {
				run(b, engine.Inputs{"x": x}, `{"method": %q, "horizon": 7}`, method)
			}
		})
	}
}
