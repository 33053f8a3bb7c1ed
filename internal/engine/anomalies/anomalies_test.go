package anomalies

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/engine/random"
	"github.com/loeve-fda/loeve/internal/engine/stats"
)

func job(params string, rows ...[]float64) enginetest.Job {
	return enginetest.Job{Analysis: Analysis, Inputs: engine.Inputs{"x": enginetest.Series(rows...)}, Params: params}
}

func detected(t testing.TB, params string, x []float64) (*Result, *enginetest.Done) {
	t.Helper()
	return enginetest.First[Result](t, job(params, x))
}

// monthly returns a line, a season of amplitude 10 and standard normal noise.
func monthly(seed, length int) []float64 {
	x := enginetest.Noise(1, seed, length)
	for t := range x {
		x[t] += 0.1*float64(t) + 10*math.Sin(math.Pi*float64(t)/6)
	}
	return x
}

// plainPrediction is the repeated-median line, straight from its definition.
func plainPrediction(p points, t float64, window int) float64 {
	var near []int
	for i, s := range p.t {
		if s != t && math.Abs(s-t) < 100 {
			near = append(near, i)
		}
	}
	slices.SortStableFunc(near, func(i, j int) int { return cmp.Compare(math.Abs(p.t[i]-t), math.Abs(p.t[j]-t)) })
	over := func(skip int, f func(i int) float64) float64 {
		var values []float64
		for _, i := range near[:window] {
			if i != skip {
				values = append(values, f(i))
			}
		}
		return stats.Median(values)
	}
	slope := over(-1, func(i int) float64 { return over(i, func(j int) float64 { return p.slope(i, j) }) })
	return over(-1, func(i int) float64 { return p.y[i] - slope*(p.t[i]-t) })
}

// The sample has ties, single and long gaps, and the seam between two tasks.
func TestSlidingLinesFollowTheirDefinition(t *testing.T) {
	const length = 1100
	var p points
	draws := random.New(2, 0)
	for t := 3; t < length-2; t++ {
		if draws.IntN(5) > 0 && (t < 1010 || t > 1030) {
			p.t, p.y = append(p.t, float64(t)), append(p.y, math.Round(3*draws.NormFloat64()))
		}
	}
	for _, window := range []int{3, 10, 21} {
		want := make([]float64, length)
		for t := range want {
			want[t] = plainPrediction(p, float64(t), window)
		}
		got, _ := p.predict(t.Context(), length, window)
		enginetest.Close(t, fmt.Sprint("window ", window), got, want, 1e-13)
	}
}

func TestFindsPlantedErrorsInAnyUnits(t *testing.T) {
	for _, change := range [][2]float64{{1, 0}, {1e-8, 0}, {1e8, 0}, {1, 1e9}} {
		x := monthly(1, 240)
		x[0], x[99], x[100], x[150] = x[0]+9, x[99]-9, x[100]-9, math.NaN()
		for t := range x {
			x[t] = change[0]*x[t] + change[1]
		}
		r, _ := detected(t, `{"period": 12}`, x)
		if !slices.Equal(r.Indices, []int{0, 99, 100}) || r.Cleaned[99] != r.Expected[99] || r.Cleaned[98] != x[98] {
			t.Errorf("%v: indices = %v", change, r.Indices)
		}
		if !math.IsNaN(r.Scores[150]) || math.IsNaN(r.Expected[150]) {
			t.Errorf("%v: at the gap the score is %v and the expected value %v", change, r.Scores[150], r.Expected[150])
		}
	}
}

func TestSeriesWithoutNoise(t *testing.T) {
	x := slices.Repeat([]float64{0.1, 0.5, 0.3}, 20)
	if r, _ := detected(t, `{"period": 3}`, x); len(r.Indices) > 0 || stats.MaxAbs(r.Scores) != 0 {
		t.Errorf("an exact season has the scores %v", r.Scores)
	}
	x = slices.Repeat([]float64{6.5}, 30)
	x[7] = 7
	if r, _ := detected(t, "", x); !slices.Equal(r.Indices, []int{7}) {
		t.Errorf("indices = %v, want 7", r.Indices)
	}
}

func TestOneHugeValueHidesNoOther(t *testing.T) {
	x := monthly(1, 240)
	x[50], x[150] = 9.97e36, x[150]+9
	if r, done := detected(t, `{"period": 12}`, x); !slices.Contains(r.Indices, 50) || !slices.Contains(r.Indices, 150) || done.Warned("many_anomalies") {
		t.Errorf("indices = %v, warnings %v", r.Indices, done.Warnings)
	}
}

// solar returns hourly values that are 0 by night, and by day have noise that grows to a standard deviation of 1 at noon.
func solar(seed, days int) []float64 {
	x := enginetest.Noise(3, seed, 24*days)
	for t := range x {
		x[t] = max(0, -math.Cos(math.Pi*float64(t)/12)) * (10 + x[t])
	}
	return x
}

func TestNoiseThatStopsAtNightIsOrdinary(t *testing.T) {
	const night, noon = 24 * 5, 24*9 + 12
	x := solar(1, 60)
	x[night], x[noon] = 3, 2
	r, done := detected(t, `{"period": 24}`, x)
	if !slices.Equal(r.Indices, []int{night, noon}) || done.Warned("many_anomalies") {
		t.Fatalf("indices = %v, warnings %v", r.Indices, done.Warnings)
	}
	enginetest.Close(t, "scale at noon", r.PhaseScales[12:13], []float64{1}, 0.3)
	if r, _ := detected(t, `{"period": 12}`, monthly(1, 240)); r.PhaseScales != nil {
		t.Errorf("even noise has the scales %v", r.PhaseScales)
	}
}

func TestErrorInAQuietPhaseIsFound(t *testing.T) {
	const quietest = 24*5 + 18 // where the noise has a standard deviation of 0.3
	x := enginetest.Noise(4, 1, 24*14)
	for at := range x {
		x[at] *= 1 + 0.7*math.Sin(math.Pi*float64(at)/12)
	}
	x[quietest] += 4
	if r, _ := detected(t, `{"period": 24}`, x); !slices.Equal(r.Indices, []int{quietest}) || r.PhaseScales == nil {
		t.Errorf("indices = %v, with the scales %v", r.Indices, r.PhaseScales)
	}
}

func TestNoiseThatGrowsIsWarnedOf(t *testing.T) {
	x := enginetest.Noise(1, 1, 240)
	copy(x[160:], enginetest.Scaled(20, x[160:]))
	if r, done := detected(t, "", x); !done.Warned("many_anomalies") {
		t.Errorf("%d values are flagged, with the warnings %v", len(r.Indices), done.Warnings)
	}
}

func TestTooFewPeriodsOrValues(t *testing.T) {
	if r, done := detected(t, `{"period": 12}`, monthly(2, 47)); r.Period != 1 || !done.Warned("season_ignored") {
		t.Errorf("period %d, warnings %v", r.Period, done.Warnings)
	}
	enginetest.Refused(t, job("", monthly(1, 10)), "10 observed values", "at least 11")
	enginetest.Refused(t, job(`{"window": 30}`, monthly(1, 30)), "at least 31")
}

func BenchmarkMonthly(b *testing.B) {
	x := monthly(1, 20_000)
	for b.Loop() {
		detected(b, `{"period": 12}`, x)
	}
}

// SciPy 1.15.2: stats.t.isf(0.005 / 24, 0.37 * 24) and stats.norm.isf(0.005 / 240).
func TestTheThresholdAllowsForTheScaleOfAShortSeries(t *testing.T) {
	enginetest.Close(t, "thresholds", []float64{usualThreshold(24), usualThreshold(240)}, []float64{5.46539171802, 4.09803812365}, 1e-8)
}
