package particle

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/engine/random"
	"github.com/loeve-fda/loeve/internal/engine/stats"
)

func job(params string, rows ...[]float64) enginetest.Job {
	return enginetest.Job{Analysis: Analysis, Inputs: engine.Inputs{"x": enginetest.Series(rows...)}, Params: "{" + params + "}"}
}

func filtered(t testing.TB, params string, x []float64) *Result {
	t.Helper()
	result, _ := enginetest.Run[engine.Timed[Result]](t, job(params, x))
	return result.Series[0].Fields
}

const linear = `"model": "linear_gaussian", "mean": 2, "persistence": 0.8, "state_sd": 0.6, "noise_sd": 0.9`

func linearSample() []float64 {
	draws, x, state := random.New(5, 0), make([]float64, 40), 0.0
	for t := range x {
		state = 0.8*state + 0.6*draws.NormFloat64()
		x[t] = 2 + state + 0.9*draws.NormFloat64()
	}
	x[10], x[11] = math.NaN(), math.NaN()
	return x
}

// kalman is the exact filter of the linear model.
func kalman(x []float64) (exact Filtered, logLikelihood float64) {
	mean, variance := 2.0, 1.0
	for _, v := range x {
		if total := variance + 0.81; !math.IsNaN(v) {
			logLikelihood += distuv.Normal{Mu: mean, Sigma: math.Sqrt(total)}.LogProb(v)
			mean, variance = mean+variance/total*(v-mean), variance*0.81/total
		}
		sd := math.Sqrt(variance)
		exact = Filtered{append(exact.Mean, mean), append(exact.SD, sd), append(exact.Lower, mean-stats.Z(0.95)*sd), append(exact.Upper, mean+stats.Z(0.95)*sd)}
		mean, variance = 2+0.8*(mean-2), 0.64*variance+0.36
	}
	return exact, logLikelihood
}

// Every error must shrink as 1/√particles. The bounds are about four Monte Carlo standard deviations.
func TestConvergesToTheKalmanFilter(t *testing.T) {
	x := linearSample()
	want, logLikelihood := kalman(x)
	for _, particles := range []int{1000, 10_000, 100_000, 200_000} {
		got, unit := filtered(t, fmt.Sprintf(`%s, "seed": 1, "particles": %d`, linear, particles), x), 1/math.Sqrt(float64(particles))
		rms := func(a, b []float64) float64 { return floats.Distance(a, b, 2) / math.Sqrt(float64(len(a))) / unit }
		if mean, sd := rms(got.Filtered.Mean, want.Mean), rms(got.Filtered.SD, want.SD); mean > 2 || sd > 1.5 {
			t.Errorf("%d particles: the mean is off by %g/√N and the sd by %g/√N", particles, mean, sd)
		}
		if lower, upper := rms(got.Filtered.Lower, want.Lower), rms(got.Filtered.Upper, want.Upper); max(lower, upper) > 6 {
			t.Errorf("%d particles: the limits are off by %g/√N and %g/√N", particles, lower, upper)
		}
		if math.Abs(got.LogLikelihood-logLikelihood) > 25*unit {
			t.Errorf("%d particles: log-likelihood = %g, want %g", particles, got.LogLikelihood, logLikelihood)
		}
	}
}

// With a state that is known exactly, the likelihood is the observation density alone.
func TestDensities(t *testing.T) {
	x := []float64{3, 0, 1}
	for model, logProb := range map[string]func(float64) float64{
		`"linear_gaussian", "noise_sd": 2`:    distuv.Normal{Mu: 0.7, Sigma: 2}.LogProb,
		`"student_t", "noise_sd": 2, "df": 3`: distuv.StudentsT{Mu: 0.7, Sigma: 2, Nu: 3}.LogProb,
		`"stochastic_volatility"`:             distuv.Normal{Sigma: math.Exp(0.35)}.LogProb,
		`"poisson"`:                           distuv.Poisson{Lambda: math.Exp(0.7)}.LogProb,
	} {
		got := filtered(t, `"mean": 0.7, "persistence": 0.5, "state_sd": 0, "particles": 21, "model": `+model, x)
		enginetest.Close(t, model, []float64{got.LogLikelihood}, []float64{logProb(3) + logProb(0) + logProb(1)}, 1e-13)
		enginetest.Close(t, model+" limits", append(got.Filtered.Lower, got.Filtered.Upper...), slices.Repeat([]float64{0.7}, 6), 1e-13)
	}
}

func TestSameResultOnAnyCoresAndInAnyBatch(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for _, particles := range []int{10_000, mostWhole + 1} {
		x, params := linearSample(), fmt.Sprintf(`%s, "seed": 3, "particles": %d`, linear, particles)
		runtime.GOMAXPROCS(1)
		alone := filtered(t, params, x)
		runtime.GOMAXPROCS(5)
		batch, _ := enginetest.Run[engine.Timed[Result]](t, job(params, make([]float64, len(x)), x))
		if !reflect.DeepEqual(alone, filtered(t, params, x)) || !reflect.DeepEqual(alone, batch.Series[1].Fields) {
			t.Error("the same seed gave different results")
		}
		if !slices.Contains(alone.Resampled, true) || alone.Resampled[11] {
			t.Errorf("resampled = %v, want some, and none within a gap", alone.Resampled)
		}
	}
}

func randomCloud(draws *random.Stream, skewed bool) *cloud {
	c := new(newCloud(make([]float64, 10+draws.IntN(2000))))
	for i := range c.states {
		a := math.Round(100*draws.NormFloat64()) / 100
		if skewed {
			a = math.Exp(a)
		}
		c.states[i], c.weights[i] = a, draws.ExpFloat64()
	}
	c.total = floats.Sum(c.weights)
	return c
}

func TestSummaryAgreesWithSorting(t *testing.T) {
	for seed := range 100 {
		c := randomCloud(random.New(1, seed), seed%2 == 0)
		states, weights := slices.Clone(c.states), slices.Clone(c.weights)
		stat.SortWeighted(states, weights)
		wantMean, wantSD := stat.PopMeanStdDev(states, weights)
		mean, sd := c.moments(t.Context())
		lower, upper := c.quantiles(t.Context(), 0.025, mean, sd)
		enginetest.Close(t, "summary", []float64{mean, sd, lower, upper},
			[]float64{wantMean, wantSD, stat.Quantile(0.025, stat.Empirical, states, weights), stat.Quantile(0.975, stat.Empirical, states, weights)}, 1e-12)
	}
}

func TestResamplingIsSystematic(t *testing.T) {
	c, got := &cloud{states: []float64{1, 2, 3, 4, 5}, weights: []float64{0, 5, 0.5, 3.5, 1}, total: 10}, make([]float64, 5)
	for offset, want := range map[float64][]float64{0.1: {2, 2, 2, 4, 4}, 0.6: {2, 2, 3, 4, 5}} {
		if c.resample(got, offset); !slices.Equal(got, want) {
			t.Errorf("offset %v: resampled %v, want %v", offset, got, want)
		}
	}
}

func TestAnOutlierWarnsAndLeavesNumbers(t *testing.T) {
	x := linearSample()
	x[20] = 1e6
	result, done := enginetest.Run[engine.Timed[Result]](t, job(linear+`, "particles": 500`, x))
	if r := result.Series[0].Fields; !done.Warned("few_effective_particles") || floats.HasNaN(r.Filtered.Mean) || r.LogLikelihood > -1e11 {
		t.Errorf("warnings %v, log-likelihood %v", done.Warnings, r.LogLikelihood)
	}
}

func TestRefusals(t *testing.T) {
	const state = `"state_sd": 1, "particles": 16, "persistence": `
	gaps := append([]float64{1}, slices.Repeat([]float64{math.NaN()}, 400)...)
	enginetest.Refused(t, job(state+`0.5, "model": "poisson"`, []float64{1, 2.5}), "2.5", "position 1", "counts")
	enginetest.Refused(t, job(state+`0.5, "model": "student_t", "noise_sd": 1`, gaps), "params/df")
	enginetest.Refused(t, job(state+`0.5, "model": "linear_gaussian"`, gaps), "params/noise_sd")
	enginetest.Refused(t, job(state+`0.5, "model": "poisson", "noise_sd": 1`, gaps), "params/noise_sd")
	enginetest.Refused(t, job(state+`1, "model": "poisson"`, gaps), "params/initial_sd")
	enginetest.Refused(t, job(state+`10, "initial_sd": 1, "model": "poisson"`, gaps), "params/persistence")
	enginetest.Refused(t, job(state+`0.5, "model": "linear_gaussian", "noise_sd": 1e-200`, gaps), "no particle")
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, particles := range []int{100, mostWhole + 1} {
		if _, err := run(ctx, make([]float64, 1000), Params{Model: "poisson", Particles: particles}); !errors.Is(err, context.Canceled) {
			t.Errorf("%d particles: error = %v", particles, err)
		}
	}
}

func BenchmarkVolatility(b *testing.B) {
	draws, x, state := random.New(1, 0), make([]float64, 1000), 0.0
	for t := range x {
		state = 0.95*state + 0.25*draws.NormFloat64()
		x[t] = math.Exp(state/2) * draws.NormFloat64()
	}
	for b.Loop() {
		filtered(b, `"model": "stochastic_volatility", "persistence": 0.95, "state_sd": 0.25`, x)
	}
}
