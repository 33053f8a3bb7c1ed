package decompose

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
	"github.com/loeve-fda/loeve/internal/engine/stats"
)

func job(params string, x []float64) enginetest.Job {
	return enginetest.Job{Analysis: Analysis, Inputs: engine.Inputs{"x": enginetest.Series(x)}, Params: "{" + params + "}"}
}

func decomposed(t *testing.T, params string, x []float64) *Result {
	t.Helper()
	r, _ := enginetest.First[Result](t, job(params, x))
	return r
}

func sample(length int) []float64 {
	x := make([]float64, length)
	for t := range x {
		x[t] = float64(t*t*7%23+3*(t%4)) + 0.5*float64(t)
	}
	return x
}

func TestSTLMatchesItsPeers(t *testing.T) {
	for _, tc := range []struct {
		params string
		length int
		want   []float64 // the trend and then the season, at the first, middle and last times
	}{
		// statsmodels 0.15.0: STL(x, period=4, seasonal=11, trend=7, low_pass=5, seasonal_deg=0).fit(2, 0).
		{`"period": 4`, 60, []float64{5.0712899004649, 36.7897232554655, 47.9695418705897, -3.6360853206577, 2.7565863136344, 4.5473874521163}},
		// The same with trend=13, robust=True and fit(1, 15).
		{`"period": 4, "robust": true, "trend_window": 13`, 60, []float64{9.7144616117591, 35.8044502994583, 47.4459005275494, -3.8272823864806, 2.9902974836534, 4.4574334050859}},
		// R 4.5.3: stl(ts(x, frequency = 5), s.window = 11, s.jump = 1, t.jump = 1, l.jump = 1). The window outgrows each phase.
		{`"period": 5`, 26, []float64{4.361187251771, 25.995599935272, 19.105156154233, -3.283878734952, -2.585423918102, -1.568451958088}},
	} {
		r, middle, last := decomposed(t, tc.params, sample(tc.length)), tc.length/2, tc.length-1
		enginetest.Close(t, tc.params, []float64{r.Trend[0], r.Trend[middle], r.Trend[last], r.Seasonal[0], r.Seasonal[middle], r.Seasonal[last]}, tc.want, 1e-11)
	}
}

// R 4.5.3: decompose(ts(x + 1, frequency = 4), "multiplicative")$figure.
func TestClassicalMatchesR(t *testing.T) {
	x := sample(60)
	floats.AddConst(1, x)
	r := decomposed(t, `"period": 4, "method": "classical", "type": "multiplicative"`, x)
	enginetest.Close(t, "pattern", r.SeasonalPattern, []float64{0.8653250380919, 0.9286926847842, 1.0314476490013, 1.1745346281226}, 1e-12)
	floats.Mul(r.Remainder, r.Trend)
	enginetest.Close(t, "trend times remainder", r.Remainder[2:58], r.Adjusted[2:58], 1e-14)
}

func TestLongClassicalFollowsItsDefinitionAcrossChunks(t *testing.T) {
	x := sample(2*chunk + 1001)
	x[chunk+20] = math.NaN()
	trend, sums, counts := array.Missing(len(x)), make([]float64, 4), make([]float64, 4)
	for at := 2; at < len(x)-2; at++ {
		if trend[at] = floats.Dot(x[at-2:at+3], []float64{1, 2, 2, 2, 1}) / 8; !math.IsNaN(trend[at]) {
			sums[at%4], counts[at%4] = sums[at%4]+x[at]-trend[at], counts[at%4]+1
		}
	}
	floats.Div(sums, counts)
	floats.AddConst(-floats.Sum(sums)/4, sums)
	want := newParts(x, trend, slices.Repeat(sums, len(x))[:len(x)], nil)
	r := decomposed(t, `"period": 4, "method": "classical"`, x)
	enginetest.Close(t, "trend", r.Trend, want.Trend, 1e-14)
	enginetest.Close(t, "seasonal", r.Seasonal, want.Seasonal, 1e-11)
	enginetest.Close(t, "remainder", r.Remainder, want.Remainder, 1e-11)
	enginetest.Close(t, "adjusted", r.Adjusted, floats.SubTo(slices.Clone(x), x, want.Seasonal), 1e-14)
	detrended := floats.SubTo(slices.Clone(x), x, trend)
	enginetest.Close(t, "strength", []float64{r.SeasonalStrength}, []float64{1 - stats.Variance(want.Remainder)/stats.Variance(detrended)}, 1e-10)
}

func TestCentredAverage(t *testing.T) {
	nan := math.NaN()
	x := []float64{1e18, 2, 4, 6, 10, nan, 1, 2, 6}
	enginetest.Close(t, "odd", CentredAverage(x, 3)[2:], []float64{4, 20. / 3, nan, nan, nan, 3, nan}, 1e-15)
	enginetest.Close(t, "even", CentredAverage(x, 2)[2:], []float64{4, 6.5, nan, nan, nan, 2.75, nan}, 1e-15)
	enginetest.Close(t, "too wide", CentredAverage(x[:4], 4), array.Missing(4), 0)
}

func TestRegressionRecoversAnExactModelThroughGaps(t *testing.T) {
	pattern, trend, x := []float64{-3, 1, 2}, make([]float64, 50), make([]float64, 50)
	for t := range x {
		trend[t] = 100 + float64(t)*(2-0.03*float64(t))
		x[t] = trend[t] + pattern[t%3]
	}
	x[0], x[7], x[8] = math.NaN(), math.NaN(), math.NaN()
	for params, degree := range map[string]int{``: 2, `, "degree": 10`: 10} {
		r := decomposed(t, `"method": "regression", "period": 3`+params, x)
		enginetest.Close(t, "trend", r.Trend, trend, 1e-12)
		enginetest.Close(t, "pattern and degree", append(r.SeasonalPattern, float64(*r.Degree)), append(pattern, float64(degree)), 1e-12)
	}
}

func TestUnitsAndOrigin(t *testing.T) {
	for _, method := range []string{`"stl"`, `"stl", "robust": true, "trend_window": 13`, `"classical"`, `"regression"`} {
		params := `"period": 4, "method": ` + method
		want := decomposed(t, params, sample(61))
		for _, change := range [][2]float64{{1e-8, 0}, {1e8, 0}, {1, 1e7}} {
			x := floats.ScaleTo(make([]float64, 61), change[0], sample(61))
			floats.AddConst(change[1], x)
			got := decomposed(t, params, x)
			floats.Scale(1/change[0], got.Remainder)
			enginetest.Close(t, fmt.Sprint(method, change), append(got.Remainder, got.SeasonalStrength), append(want.Remainder, want.SeasonalStrength), 1e-7)
		}
	}
}

func TestAGapKeepsItsPlace(t *testing.T) {
	x := slices.Repeat([]float64{1, 5, 3, 2}, 6)
	x[9] = math.NaN()
	r := decomposed(t, `"period": 4`, x)
	enginetest.Close(t, "trend", r.Trend, slices.Repeat([]float64{2.75}, 24), 1e-13)
	enginetest.Close(t, "season", r.Seasonal, slices.Repeat([]float64{-1.75, 2.25, 0.25, -0.75}, 6), 1e-13)
	if array.CountMissing(r.Remainder) != 1 || !math.IsNaN(r.Remainder[9]) {
		t.Errorf("remainder = %v", r.Remainder)
	}
}

// Long gaps, at the ends too, and a phase that is never seen must leave the parts within the noise.
func TestSTLBridgesLongGaps(t *testing.T) {
	for seed := range int64(20) {
		x := enginetest.Noise(seed, 0, 400)
		for t := range x {
			if t < 30 || t > 100 && t < 250 || t > 385 || t%12 == 5 {
				x[t] = math.NaN()
			}
		}
		r := decomposed(t, fmt.Sprintf(`"period": 12, "robust": %v`, seed%2 == 0), x)
		if parts := append(r.Trend, r.Seasonal...); floats.HasNaN(parts) || floats.Norm(parts, math.Inf(1)) > 4 {
			t.Errorf("seed %d: the parts reach %v", seed, floats.Norm(parts, math.Inf(1)))
		}
	}
}

func TestAConstantHasNoStrength(t *testing.T) {
	for _, method := range []string{`"stl"`, `"classical"`, `"regression"`} {
		if r := decomposed(t, `"period": 4, "method": `+method, slices.Repeat([]float64{0.1}, 24)); r.SeasonalStrength+r.TrendStrength != 0 {
			t.Errorf("%s: strengths %v and %v", method, r.SeasonalStrength, r.TrendStrength)
		}
	}
}

func TestRefusals(t *testing.T) {
	for params, words := range map[string][]string{
		``:                                      {"params/period"},
		`"period": 12`:                          {"20 observed values", "at least 24"},
		`"period": 4, "type": "multiplicative"`: {"position 0", "positive"},
		`"period": 4, "seasonal_window": 8`:     {"params/seasonal_window", "odd"},
		`"period": 4, "degree": 1`:              {"params/degree"},
		`"method": "classical"`:                 {"params/trend_window"},
		`"method": "classical", "period": 4, "trend_window": 18`: {"at most 17"},
		`"method": "regression", "robust": true`:                 {"params/robust"},
	} {
		enginetest.Refused(t, job(params, sample(20)), words...)
	}
	enginetest.Refused(t, job(`"period": 2, "method": "regression"`, slices.Repeat([]float64{1, math.NaN()}, 8)), "position 1 of the period")
}

func TestRobustSTLSurvivesACodeForMissing(t *testing.T) {
	rng, x := rand.New(rand.NewPCG(1, 0)), make([]float64, 240)
	for i := range x {
		x[i] = math.Sin(math.Pi*float64(i)/6) + 0.1*rng.NormFloat64()
	}
	x[100] = 3
	want, _ := STL(t.Context(), x, 12, STLOptions{Robust: true})
	for _, code := range []float64{9999, -1e9} {
		x[100] = code
		got, _ := STL(t.Context(), x, 12, STLOptions{Robust: true})
		enginetest.Close(t, "season", got.Seasonal, want.Seasonal, 0.01)
	}
}
