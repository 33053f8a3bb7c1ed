package arima

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/acf"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/engine/statespace"
)

type polynomial = statespace.Polynomial

// simulated returns n values of a(B) x = m(B) e, after a run-in.
func simulated(seed uint64, n int, a, m polynomial) []float64 {
	const runIn = 200
	rng, noise := rand.New(rand.NewPCG(seed, 0)), make([]float64, n+runIn+m.Degree())
	for t := range noise {
		noise[t] = rng.NormFloat64()
	}
	return polynomial(m.Apply(noise)).Over(a, n+runIn)[runIn:]
}

func airline(seed uint64, n int) []float64 {
	return simulated(seed, n, statespace.Differences(1, 1, 12), polynomial{1, -0.4}.Times([]float64{0.6}, -1, 12))
}

func mapped(x []float64, f func(t int, v float64) float64) []float64 {
	out := make([]float64, len(x))
	for t, v := range x {
		out[t] = f(t, v)
	}
	return out
}

func job(params string, x []float64, covariates ...[]float64) enginetest.Job {
	j := enginetest.Job{Analysis: Analysis, Inputs: engine.Inputs{"x": enginetest.Series(x)}, Params: params}
	if covariates != nil {
		j.Inputs["covariates"] = enginetest.Series(covariates...)
	}
	return j
}

func params(t testing.TB, text string) (p Params) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &p); err != nil {
		t.Fatal(err)
	}
	return p
}

// The covariance is summed from the Wold weights, with no filter.
func TestLikelihoodIsTheDensityOfTheDifferences(t *testing.T) {
	a := statespace.Differences(1, 1, 12).Times([]float64{0.9, -0.6}, -1, 1).Times([]float64{0.4}, 1, 12)
	x := simulated(1, 80, a, polynomial{1, 0.5}.Times([]float64{0.4}, -1, 12))
	r, _ := enginetest.First[Result](t, job(`{"order": [2, 1, 1], "seasonal_order": [1, 1, 1], "period": 12}`, x))
	stationary := Model{Summary: r.Summary}
	stationary.Order, stationary.SeasonalOrder = []int{2, 0, 1}, []int{1, 0, 1}
	psi, w := stationary.Psi(3000), statespace.Differences(1, 1, 12).Apply(x)
	covariance := mat.NewSymDense(len(w), nil)
	for i := range w {
		for j := range i + 1 {
			covariance.SetSym(i, j, r.NoiseVariance*floats.Dot(psi[i-j:], psi[:len(psi)-i+j]))
		}
	}
	normal, _ := distmv.NewNormal(make([]float64, len(w)), covariance, nil)
	enginetest.Close(t, "log-likelihood", []float64{r.LogLikelihood}, []float64{normal.LogProb(w)}, 1e-10)
	enginetest.Close(t, "variance of the residuals", []float64{floats.Dot(r.Residuals[13:], r.Residuals[13:]) / 67}, []float64{r.NoiseVariance}, 1e-10)
}

// For y = 3 + 0.5 y(t−1) + e, the mean is 6 and the intercept 3. The AR(1) estimate has the variance (1 − 0.25) / n.
func TestConstantIsTheMeanOrTheIntercept(t *testing.T) {
	x := mapped(simulated(2, 10000, polynomial{1, -0.5}, polynomial{1}), func(_ int, v float64) float64 { return v + 6 })
	for form, want := range map[string]float64{"errors": 6, "armax": 3} {
		r, _ := enginetest.First[Result](t, job(`{"order": [1, 0, 0], "covariate_form": "`+form+`"}`, x))
		enginetest.Close(t, form+" constant", []float64{*r.Coefficients.Constant}, []float64{want}, 0.04)
		enginetest.Close(t, form+" standard error", r.StandardErrors.AR, []float64{math.Sqrt(0.75 / 10000)}, 0.02)
	}
}

// Differencing a stationary series puts the maximum at or near a unit root, where one direction is very steep.
// The values are from R 4.5.3: optimHess of the likelihood of arima(diff(x), fixed = ...), with ndeps = 3e-6,
// or 1e-5 for seed 3, where the root is on the circle and shorter steps show only rounding.
func TestStandardErrorsNearAUnitRoot(t *testing.T) {
	for seed, want := range map[uint64][]float64{
		1: {0.10776, 0.04082, 0.11299, 0.1129},
		3: {0.09458, 0.03849, 0.10234, 0.10231},
		5: {0.09708, 0.03764, 0.10341, 0.10299},
	} {
		r, _ := enginetest.First[Result](t, job(`{"order": [2, 1, 2]}`, simulated(seed, 1000, polynomial{1, -0.97, 0.38}, polynomial{1, -0.53})))
		enginetest.Close(t, "standard errors", slices.Concat(r.StandardErrors.AR, r.StandardErrors.MA), want, 0.01)
	}
}

// The likelihood of an AR(2) has a closed form in its partial autocorrelations.
func TestFitNearADoubleUnitRootReachesThePeak(t *testing.T) {
	for seed := range uint64(4) {
		x := simulated(seed, 1500, statespace.Differences(2, 0, 1), polynomial{1})
		r, _ := enginetest.First[Result](t, job(`{"order": [2, 0, 0]}`, x))
		u := mapped(x, func(_ int, v float64) float64 { return v - *r.Coefficients.Constant })
		at := func(first, second float64) float64 {
			one, two, n := (1-first)*(1+first), (1-second)*(1+second), float64(len(u))
			e := polynomial{1, -first * (1 - second), -second}.Apply(u)
			squares := one*two*u[0]*u[0] + two*(u[1]-first*u[0])*(u[1]-first*u[0]) + floats.Dot(e, e)
			return -(n*(math.Log(2*math.Pi*squares/n)+1) - math.Log(one*two*two)) / 2
		}
		first, second := r.Coefficients.AR[0]/(1-r.Coefficients.AR[1]), r.Coefficients.AR[1]
		enginetest.Close(t, "log-likelihood", []float64{r.LogLikelihood}, []float64{at(first, second)}, 1e-7)
		for _, nearer := range []float64{0.7, 1.4} {
			gain := max(at(1-nearer*(1-first), second), at(first, nearer*(1+second)-1)) - r.LogLikelihood
			if gain > 0 || !r.Converged || !(r.StandardErrors.AR[0] > 0) {
				t.Errorf("seed %d: a neighbour gains %v, converged is %v, and a standard error %v", seed, gain, r.Converged, r.StandardErrors.AR[0])
			}
		}
	}
}

// The barrier before the bound may cost a few hundredths of the log-likelihood.
func TestFitAtTheBoundIsNoLowerThanOneThatItContains(t *testing.T) {
	for seed := range uint64(4) {
		x := mapped(simulated(seed, 100, polynomial{1, -1}, polynomial{1}), func(t int, v float64) float64 { return 1000*float64(t) + v })
		smaller, _ := enginetest.First[Result](t, job(`{"order": [2, 0, 1]}`, x))
		r, _ := enginetest.First[Result](t, job(`{"order": [3, 0, 1], "horizon": 1}`, x))
		if r.LogLikelihood < smaller.LogLikelihood-0.1 || r.Upper[0]-r.Lower[0] > 8 || math.Abs(r.Forecast[0]-x[99]-1000) > 3 {
			t.Errorf("seed %d: log-likelihoods %v and %v, and limits %v to %v after %v", seed, r.LogLikelihood, smaller.LogLikelihood, r.Lower, r.Upper, x[99])
		}
	}
}

func TestVerySmoothAutoregressionIsRecovered(t *testing.T) {
	a := polynomial{1}
	for range 4 {
		a = a.Times([]float64{0.97}, -1, 1)
	}
	for seed := range uint64(6) {
		r, _ := enginetest.First[Result](t, job(`{"order": [4, 0, 0]}`, simulated(seed, 1500, a, polynomial{1})))
		enginetest.Close(t, "coefficients", r.Coefficients.AR, []float64{-a[1], -a[2], -a[3], -a[4]}, 0.02)
	}
}

func TestSeasonalARMAXRecoversItsCoefficients(t *testing.T) {
	a, z := polynomial{1, -0.5}.Times([]float64{0.6}, -1, 4), simulated(4, 3001, polynomial{1}, polynomial{1})
	x, effect := simulated(3, 3000, a, polynomial{1, 0.3}), polynomial(z).Over(a, 3000)
	floats.AddScaled(x, 2, effect)
	r, _ := enginetest.First[Result](t, job(`{"order": [1, 0, 1], "seasonal_order": [1, 0, 0], "period": 4, "covariate_form": "armax"}`, x, z))
	c := r.Coefficients
	enginetest.Close(t, "coefficients", slices.Concat(c.AR, c.SeasonalAR, c.MA, c.Covariates), []float64{0.5, 0.6, 0.3, 2}, 0.02)
	next := *c.Constant + c.Covariates[0]*z[3000] + c.AR[0]*x[2999] + c.SeasonalAR[0]*(x[2996]-c.AR[0]*x[2995]) + c.MA[0]*r.Residuals[2999]
	enginetest.Close(t, "forecast", r.Forecast, []float64{next}, 1e-10)
}

func TestResultsFollowUnitsAndOrigin(t *testing.T) {
	gappy := airline(5, 72)
	gappy[20], gappy[41] = math.NaN(), math.NaN()
	for _, x := range [][]float64{gappy, simulated(6, 72, polynomial{1, -0.6}, polynomial{1, 0.5})} {
		floats.AddConst(20, x)
		want, _ := enginetest.First[Result](t, job(`{"period": 12}`, x))
		for _, change := range [][2]float64{{1e-6, 0}, {1e8, 0}, {1, 1e7}} {
			got, _ := enginetest.First[Result](t, job(`{"period": 12}`, mapped(x, func(_ int, v float64) float64 { return change[0]*v + change[1] })))
			if !slices.Equal(got.Order, want.Order) || !slices.Equal(got.SeasonalOrder, want.SeasonalOrder) {
				t.Fatalf("%v: the orders %v %v became %v %v", change, want.Order, want.SeasonalOrder, got.Order, got.SeasonalOrder)
			}
			enginetest.Close(t, "psi", got.Psi, want.Psi, 1e-5)
			enginetest.Close(t, "upper", mapped(got.Upper, func(_ int, v float64) float64 { return (v - change[1]) / change[0] }), want.Upper, 1e-5)
		}
	}
}

// Generalised least squares does not depend on a covariate's origin, but for the constant.
func TestCovariateFarFromZeroIsNotTheConstant(t *testing.T) {
	const origin = 1e12
	far := mapped(simulated(12, 205, polynomial{1}, polynomial{1}), func(_ int, v float64) float64 { return origin + v })
	near := mapped(far, func(_ int, v float64) float64 { return v - origin })
	x := mapped(simulated(13, 200, polynomial{1, -0.5}, polynomial{1}), func(t int, v float64) float64 { return 7 + 2*near[t] + v })
	gappy := func(every int) []float64 {
		return mapped(x, func(t int, v float64) float64 { return []float64{v, math.NaN()}[t%every/(every-1)] })
	}
	for params, x := range map[string][]float64{
		`{}`: x, `{"order": [1, 0, 0], "covariate_form": "armax"}`: x, `{"order": [1, 0, 0]}`: gappy(90), `{"order": [1, 0, 1]}`: gappy(4),
	} {
		want, _ := enginetest.First[Result](t, job(params, x, near))
		got, _ := enginetest.First[Result](t, job(params, x, far))
		invariants := func(r *Result) []float64 {
			return slices.Concat(r.Coefficients.AR, r.Coefficients.Covariates, r.StandardErrors.Covariates, []float64{r.LogLikelihood / 100})
		}
		enginetest.Close(t, params, invariants(got), invariants(want), 1e-6)
		enginetest.Close(t, "constant", []float64{*got.Coefficients.Constant, *got.StandardErrors.Constant},
			[]float64{-origin * want.Coefficients.Covariates[0], origin * want.StandardErrors.Covariates[0]}, 1e-6)
		enginetest.Close(t, "forecast", got.Forecast, want.Forecast, 1e-4)
	}
	enginetest.Refused(t, job(`{"order": [1, 0, 0]}`, x, mapped(far, func(t int, _ float64) float64 { return 0.1*float64(t+3) - 0.1*float64(t) })), "collinear")
}

func TestBoxCoxKeepsLimitsPositiveInAnyUnits(t *testing.T) {
	x := mapped(simulated(7, 100, polynomial{1, -0.7}, polynomial{1}), func(_ int, v float64) float64 { return 20 * math.Exp(v) })
	for _, power := range []string{"0", "2", "-0.1", `"auto"`} {
		want, _ := enginetest.First[Result](t, job(`{"order": [1, 0, 0], "box_cox": `+power+`}`, x))
		if floats.Min(want.Lower) < 0 {
			t.Errorf("power %s: lower = %v", power, want.Lower)
		}
		got, _ := enginetest.First[Result](t, job(`{"order": [1, 0, 0], "box_cox": `+power+`}`, floats.ScaleTo(make([]float64, len(x)), 1e-8, x)))
		floats.Scale(1e8, got.Upper)
		enginetest.Close(t, "upper at power "+power, got.Upper, want.Upper, 1e-5)
	}
}

func TestExactSeriesAreContinued(t *testing.T) {
	for name, tc := range map[string]struct {
		value       func(t int) float64
		differences [2]int
	}{
		"constant":        {func(int) float64 { return 6.5 }, [2]int{0, 0}},
		"line":            {func(t int) float64 { return 0.1 * float64(t) }, [2]int{1, 0}},
		"parabola":        {func(t int) float64 { return float64(t * t) }, [2]int{2, 0}},
		"line and season": {func(t int) float64 { return float64(t) + []float64{1, 5, 3, 2}[t%4] }, [2]int{0, 1}},
	} {
		whole := mapped(make([]float64, 27), func(t int, _ float64) float64 { return tc.value(t) })
		x := slices.Clone(whole[:24])
		x[0], x[9], x[23] = math.NaN(), math.NaN(), math.NaN()
		r, done := enginetest.First[Result](t, job(`{"order": [2, 0, 2], "period": 4, "horizon": 3}`, x))
		enginetest.Close(t, name, slices.Concat(r.Fitted, r.Lower), whole, 1e-13)
		if [2]int{r.Order[1], r.SeasonalOrder[1]} != tc.differences || !done.Warned("exact_series") || r.LjungBox != nil || !math.IsNaN(r.AIC) {
			t.Errorf("%s: %+v, %v", name, r.Summary, done.Warnings)
		}
	}
}

// With every other value missing, no difference is ever seen. A random walk's steps of two have twice the variance.
func TestGapsKeepTheirPlace(t *testing.T) {
	x, squares := simulated(8, 201, polynomial{1, -1}, polynomial{1}), 0.0
	for i := 1; i < len(x); i += 2 {
		step := x[i+1] - x[i-1]
		x[i], squares = math.NaN(), squares+step*step
	}
	r, _ := enginetest.First[Result](t, job(`{"order": [0, 1, 0]}`, x))
	enginetest.Close(t, "variance", []float64{r.NoiseVariance}, []float64{squares / 200}, 1e-12)
	if r.Observations != 100 || array.CountMissing(r.Residuals) != 101 || array.CountMissing(r.Fitted) != 1 {
		t.Errorf("%d observations, residuals %v", r.Observations, r.Residuals)
	}
}

func TestSeasonThatIsNeverObservedHasNoForecast(t *testing.T) {
	x := airline(9, 120)
	for i := 3; i < len(x); i += 12 {
		x[i] = math.NaN()
	}
	r, done := enginetest.First[Result](t, job(`{"order": [0, 1, 1], "seasonal_order": [0, 1, 1], "period": 12, "horizon": 12}`, x))
	if array.CountMissing(r.Forecast) != 1 || !math.IsNaN(r.Forecast[3]) || !done.Warned("unbounded_forecast") {
		t.Errorf("forecast %v, warnings %v", r.Forecast, done.Warnings)
	}
}

func TestLongAndSeveralPeriodsUseFourierTerms(t *testing.T) {
	for _, tc := range []struct {
		params string
		n      int
		season func(angle float64) float64
		want   []Season
	}{
		{`{"period": 365, "horizon": 100}`, 900, func(a float64) float64 { return 9*math.Sin(a/365) + 3*math.Cos(3*a/365) }, []Season{{365, 3}}},
		{`{"period": 24, "fourier": [{"period": 24}, {"period": 168}], "horizon": 100}`, 2000,
			func(a float64) float64 { return 5*math.Sin(a/24) + math.Sin(a/12) + 3*math.Cos(a/168) }, []Season{{24, 2}, {168, 1}}},
	} {
		truth := mapped(make([]float64, tc.n+100), func(t int, _ float64) float64 { return 50 + tc.season(2*math.Pi*float64(t)) })
		x := simulated(10, tc.n, polynomial{1, -0.5}, polynomial{1})
		floats.Add(x, truth[:tc.n])
		r, done := enginetest.First[Result](t, job(tc.params, x))
		if !slices.Equal(r.Fourier, tc.want) || done.Memory > 50e6 {
			t.Errorf("%s: the seasons are %v, and the memory %g", tc.params, r.Fourier, done.Memory)
		}
		enginetest.Close(t, "forecast", r.Forecast[10:], truth[tc.n+10:], 0.015)
	}
}

func TestCandidatesAreHeadedByTheChosenModel(t *testing.T) {
	r, _ := enginetest.First[Result](t, job(`{"period": 12}`, airline(11, 144)))
	if first := r.Candidates[0]; first.AICc != r.AICc || !slices.Equal(first.Order, r.Order) || !r.Converged {
		t.Errorf("chose %+v, but the first candidate is %+v", r.Summary, first)
	}
	truth, _ := enginetest.First[Result](t, job(`{"period": 12, "order": [0, 1, 1], "seasonal_order": [0, 1, 1]}`, airline(11, 144)))
	if r.AICc > truth.AICc+0.01 {
		t.Errorf("AICc is %v, and that of the true orders %v", r.AICc, truth.AICc)
	}
}

// A climb from the neighbouring model ends on a lower peak of these orders. The value is that of R 4.5.3: arima(diff(diff(head(
// AirPassengers, 126), 12)), c(1, 0, 1), include.mean = FALSE, method = "ML", init = c(0.6, -0.9), transform.pars = FALSE).
func TestSearchFindsTheHigherPeakOfAMixedModel(t *testing.T) {
	r, _ := enginetest.First[Result](t, job(`{"period": 12}`, enginetest.Data(t, "series-airpassengers").Values.Row(0)[:126]))
	enginetest.Close(t, "log-likelihood", []float64{r.LogLikelihood}, []float64{-423.5082106}, 1e-8)
}

// The factors nearly cancel, so the peak lies far along a ridge from white noise.
func TestSearchOfALongSeriesFindsFactorsThatNearlyCancel(t *testing.T) {
	x := simulated(5, 10_000, polynomial{1, -1.2, 0.9}, polynomial{1, -1.1, 0.8})
	want, _ := enginetest.First[Result](t, job(`{"order": [2, 0, 2], "constant": false}`, x))
	if got, _ := enginetest.First[Result](t, job(`{}`, x)); got.Candidates[0].AICc > want.AICc+0.01 {
		t.Errorf("the search ends at %v, and the true orders have an AICc of %v", got.Candidates[0], want.AICc)
	}
}

func TestStepsBetweenCoefficientsAndPartialsUndoEachOther(t *testing.T) {
	partials, c := []float64{0.9, -0.5, 0, 0.3}, make([]float64, 4)
	for k, partial := range partials {
		acf.StepUp(c[:k+1], partial)
	}
	if !acf.ToPartial(c) || acf.ToPartial([]float64{0.6, 0.5}) {
		t.Error("stationarity is misjudged")
	}
	enginetest.Close(t, "partials", c, partials, 1e-14)
}

func BenchmarkAutomatic(b *testing.B) {
	j := job(`{"period": 12}`, airline(1, 144))
	for b.Loop() {
		enginetest.First[Result](b, j)
	}
}

func BenchmarkLong(b *testing.B) {
	j := job(`{"order": [2, 1, 2]}`, simulated(1, 100_000, polynomial{1, -0.5, 0.3}.Times([]float64{1}, -1, 1), polynomial{1, 0.4, 0.2}))
	for b.Loop() {
		enginetest.First[Result](b, j)
	}
}
