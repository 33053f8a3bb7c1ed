package structural

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/engine/statespace"
)

var truth = settings{1, 0.1, 0.001, 0.02, 0.3, 9, 0.9}

func simulated(seed uint64, n int, l layout) []float64 {
	rng, model, x := rand.New(rand.NewPCG(seed, 0)), l.model(truth), make([]float64, n)
	state := make([]float64, l.states())
	for t := range x {
		before := slices.Clone(state)
		for i, row := range model.Transition[0] {
			state[i] = row.Dot(before) + math.Sqrt(model.Process.Matrix(0).At(i, i))*rng.NormFloat64()
		}
		x[t] = model.Observation[0][0].Dot(state) + rng.NormFloat64()
	}
	return x
}

var quarterly = layout{slope: true, seasonal: "dummy", period: 4}

func job(params string, x []float64, covariates ...[]float64) enginetest.Job {
	j := enginetest.Job{Analysis: Analysis, Inputs: engine.Inputs{"x": enginetest.Series(x)}, Params: params}
	if covariates != nil {
		j.Inputs["covariates"] = enginetest.Series(covariates...)
	}
	return j
}

// The fit uses the reduced form and the result the states, so their likelihoods must move together.
func TestReducedFormHasTheDiffuseLikelihood(t *testing.T) {
	for _, l := range []layout{quarterly, {false, true, "none", 1}, {true, true, "trigonometric", 6}, {false, false, "trigonometric", 5}} {
		data := Data{X: simulated(1, 60, l), Covariates: statespace.Of(simulated(2, 60, l))}
		data.X[30] = math.NaN()
		regression, err := prepare(t.Context(), data, l, 1)
		if err != nil {
			t.Fatal(err)
		}
		var gaps []float64
		for _, s := range []settings{truth, {0, 2, 0.1, 0.5, 1, 3, 0.5}} {
			m := &Model{Trend: map[bool]string{false: "level"}[l.slope], Seasonal: l.seasonal, Period: l.period}
			m.describe(l, s)
			result, _ := report(t.Context(), m, data, 0, 0.95)
			p := newProcess(l, l.unitAutocovariances())
			p.settings = s
			floats.Scale(1/regression.Scale/regression.Scale, p.settings[:parts])
			gaps = append(gaps, result.LogLikelihood-statespace.NewLikelihood(regression).Marginal(t.Context(), p).Log())
		}
		enginetest.Close(t, "the constant between the two", gaps[:1], gaps[1:], 1e-9)
	}
}

// A level that never moves, beside a step, is the comparison of two means.
func TestFixedLevelIsLeastSquares(t *testing.T) {
	x, step := []float64{1, 2, 6, 10, 14}, []float64{5, 5, 5, 6, 6, 6}
	r, _ := enginetest.First[Result](t, job(`{"trend": "level", "variances": {"level": 0}}`, x, step))
	const variance = (14 + 8) / 3.0
	c, e := r.Components, r.ComponentStandardErrors
	enginetest.Close(t, "estimates", []float64{*r.Variances.Irregular, r.Coefficients.Covariates[0], c.Level[0], r.Forecast[0]}, []float64{variance, 9, -42, 12}, 1e-4)
	got := []float64{r.StandardErrors.Covariates[0], r.StandardError[0], e.Irregular[0], e.Level[0]}
	floats.Mul(got, got)
	floats.Scale(1 / *r.Variances.Irregular, got)
	enginetest.Close(t, "variances", got, []float64{1.0/3 + 0.5, 1.5, 1.0 / 3, 36.0/3 + 25.0/2}, 1e-10)
	enginetest.Close(t, "fitted", r.Fitted, []float64{math.NaN(), 1, 1.5, math.NaN(), 10}, 1e-12)
}

func TestPartsAddUpAndFollowUnits(t *testing.T) {
	x, z := simulated(3, 80, quarterly), simulated(4, 84, quarterly)
	x[9] = math.NaN()
	want, _ := enginetest.First[Result](t, job(`{"period": 4}`, x, z))
	sum := slices.Clone(want.Components.Irregular)
	for _, part := range [][]float64{want.Components.Level, want.Components.Seasonal, want.Components.Regression} {
		floats.Add(sum, part)
	}
	sum[9] = math.NaN()
	enginetest.Close(t, "the sum of the parts", sum, x, 1e-10)
	for _, unit := range []float64{1e-8, 1e8} {
		moved := floats.ScaleTo(make([]float64, len(x)), unit, x)
		floats.AddConst(1e6*unit, moved)
		got, _ := enginetest.First[Result](t, job(`{"period": 4}`, moved, floats.ScaleTo(make([]float64, len(z)), 1/unit, z)))
		floats.Scale(1/unit, got.Upper)
		floats.AddConst(-1e6, got.Upper)
		enginetest.Close(t, "upper", got.Upper, want.Upper, 1e-4)
	}
}

func TestFitIsNoWorseThanTheTruth(t *testing.T) {
	for seed := range uint64(4) {
		l := quarterly
		l.cycle = seed%2 == 0
		data, known := Data{X: simulated(seed, 120, l)}, &Model{Seasonal: "dummy", Period: 4}
		known.describe(l, truth)
		fitted, err := Fit(t.Context(), data, Params{Period: 4, Cycle: l.cycle})
		if err != nil {
			t.Fatal(err)
		}
		got, _ := report(t.Context(), fitted, data, 0, 0.95)
		if want, _ := report(t.Context(), known, data, 0, 0.95); got.LogLikelihood < want.LogLikelihood || !got.Converged {
			t.Errorf("seed %d: log-likelihood %v (converged: %v), but the truth has %v", seed, got.LogLikelihood, got.Converged, want.LogLikelihood)
		}
	}
}

// A wave has peaks where other parts take it up, and a higher one where the slope does.
func TestSmoothWaveGoesToTheSlope(t *testing.T) {
	x := []float64{0.02, 0.79, 0.96, 0.46, -0.41, -1.02, -0.98, -0.38, 0.41, 0.8, 0.38, -0.48, -1.22, -1.37, -0.82, -0.05, 0.39, 0.17, -0.62, -1.47}
	slope, _ := enginetest.First[Result](t, job(`{"period": 4, "variances": {"irregular": 0, "level": 0, "seasonal": 0}}`, x))
	for _, params := range []string{`{"period": 4}`, `{"period": 4, "variances": {"level": 0}}`} {
		if r, _ := enginetest.First[Result](t, job(params, x)); r.LogLikelihood < slope.LogLikelihood-0.01 {
			t.Errorf("%s: log-likelihood %v, but the slope alone has %v", params, r.LogLikelihood, slope.LogLikelihood)
		}
	}
}

func TestGapsAtTheStartChangeNoStandardError(t *testing.T) {
	const gaps, params = 1000, `{"period": 4, "variances": {"irregular": 1, "level": 0.1, "slope": 0.01, "seasonal": 0.02}}`
	x := simulated(1, 60, quarterly)
	want, _ := enginetest.First[Result](t, job(params, x))
	got, _ := enginetest.First[Result](t, job(params, append(array.Missing(gaps), x...)))
	enginetest.Close(t, "the level's", got.ComponentStandardErrors.Level[gaps:], want.ComponentStandardErrors.Level, 1e-8)
}

// With costly gaps the starts are compared on a filled series, which must not move the peak.
func TestManyGapsEndAtTheExactPeak(t *testing.T) {
	l := layout{slope: true, seasonal: "dummy", period: 24}
	data := Data{X: simulated(1, 1200, l)}
	for at := 5; at < len(data.X); at += 13 {
		data.X[at] = math.NaN()
	}
	regression, _ := prepare(t.Context(), data, l, 1)
	if !regression.GapsAreCostly() {
		t.Fatal("the gaps are cheap")
	}
	const params = `{"period": 24, "variances": {"level": 0.1, "slope": 0.001, "seasonal": 0.02%s}}`
	r, _ := enginetest.First[Result](t, job(fmt.Sprintf(params, ""), data.X))
	for _, factor := range []float64{0.99, 1.01} {
		near, _ := enginetest.First[Result](t, job(fmt.Sprintf(params, fmt.Sprintf(`, "irregular": %v`, factor**r.Variances.Irregular)), data.X))
		if near.LogLikelihood > r.LogLikelihood {
			t.Errorf("%v times the irregular variance gains %v", factor, near.LogLikelihood-r.LogLikelihood)
		}
	}
}

// A line in noise puts two variances at zero, where the differenced series is worst conditioned.
func TestLongLineInNoise(t *testing.T) {
	for _, seed := range []uint64{0, 4, 5} {
		rng, x := rand.New(rand.NewPCG(seed, 0)), make([]float64, 10500)
		for i := range x {
			x[i] = 0.01*float64(i) + rng.NormFloat64()
		}
		r, _ := enginetest.First[Result](t, job(`{}`, x))
		line, _ := enginetest.First[Result](t, job(`{"variances": {"irregular": 1, "level": 0, "slope": 0}}`, x))
		if r.LogLikelihood < line.LogLikelihood || !r.Converged {
			t.Errorf("seed %d: log-likelihood %v (converged: %v), but the truth has %v", seed, r.LogLikelihood, r.Converged, line.LogLikelihood)
		}
	}
}

func TestModelGoesOnWithoutFittingAgain(t *testing.T) {
	x := simulated(6, 60, quarterly)
	fitted, done := enginetest.First[Result](t, job(`{"period": 4}`, x[:50]))
	got, _ := enginetest.First[Result](t, enginetest.Job{Analysis: Analysis, Model: done, Inputs: engine.Inputs{"new_x": enginetest.Series(x[50:])}, Params: `{"horizon": 3}`})
	enginetest.Close(t, "the first new prediction", got.Fitted[50:51], fitted.Forecast[:1], 1e-12)
	if *got.Variances.Level != *fitted.Variances.Level || len(got.Forecast) != 3 || len(got.Components.Level) != 60 {
		t.Errorf("got %+v", got)
	}
}

func TestConstantSeriesIsContinued(t *testing.T) {
	r, done := enginetest.First[Result](t, job(`{"horizon": 2}`, slices.Repeat([]float64{6.5}, 20)))
	if !slices.Equal(r.Upper, []float64{6.5, 6.5}) || *r.Variances.Irregular != 0 || !done.Warned("exact_series") {
		t.Errorf("got %+v with %v", r, done.Warnings)
	}
}

func TestRefusals(t *testing.T) {
	x := simulated(7, 40, quarterly)
	neverSeen := slices.Clone(x)
	for i := 0; i < len(x); i += 4 {
		neverSeen[i] = math.NaN()
	}
	enginetest.Refused(t, job(`{"period": 12}`, x[:9]), "9 observed", "at least 18")
	enginetest.Refused(t, job(`{}`, array.Missing(9)), "0 observed")
	enginetest.Refused(t, job(`{"period": 4}`, neverSeen), "never observed")
	enginetest.Refused(t, job(`{"period": 8760}`, x), "period", "arima")
	enginetest.Refused(t, job(`{"seasonal": "dummy"}`, x), "period")
	enginetest.Refused(t, job(`{"trend": "level", "variances": {"slope": 1}}`, x), "variances/slope")
	enginetest.Refused(t, job(`{"trend": "level", "variances": {"level": 0, "irregular": 0}}`, x), "all 0")
	enginetest.Refused(t, job(`{}`, x, make([]float64, 40)), "covariates", "row 0")
}
