package change

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/engine/lagcov/lagtest"
	"github.com/loeve-fda/loeve/internal/engine/stats"
)

var process = lagtest.Process{Points: 9, Rank: 5, Memory: 0.4}

func job(analysis *engine.Analysis, x *dataset.Dataset, params string) enginetest.Job {
	return enginetest.Job{Analysis: analysis, Inputs: engine.Inputs{"x": x}, Params: params}
}

// shifted adds size to the curves of x from lo to hi − 1.
func shifted(x *dataset.Dataset, lo, hi int, size float64) *dataset.Dataset {
	floats.AddConst(size, x.Values.Slice(lo, hi).Data)
	return x
}

func locations(c *Changes) (all []float64) {
	for _, change := range c.Changes {
		all = append(all, float64(change.Location))
	}
	return all
}

// Closed form: for two equal eigenvalues the tail is 2 Σₖ (−1)ᵏ⁻¹ exp(−π²k²x/2). For one it is the
// limit law of the Cramér-von Mises statistic, whose 5% point is 0.46136.
func TestIntegralTail(t *testing.T) {
	for _, x := range []float64{0.05, 0.3, 1, 4, 50} {
		want := 0.0
		for k := 1.0; k < 50; k++ {
			want -= 2 * math.Pow(-1, k) * math.Exp(-math.Pi*math.Pi*k*k*x/2)
		}
		if got := integralTail([]float64{3, 3}, 3*x); math.Abs(got-want) > 1e-11 {
			t.Errorf("the tail at %v = %v, want %v", x, got, want)
		}
	}
	enginetest.Close(t, "the tail", []float64{integralTail([]float64{1}, 0.46136)}, []float64{0.05}, 1e-4)
}

// Each tolerance is about three standard errors of the simulation.
func TestBridgeMaximum(t *testing.T) {
	const kolmogorov5 = 1.3581
	got, _ := newBridgeMaximum([]float64{2}, 1e6, 2, mostTimes).tail(t.Context(), 2*kolmogorov5*kolmogorov5, 40000, 1)
	enginetest.Close(t, "Kolmogorov's tail", []float64{got}, []float64{0.05}, 0.07)

	eigenvalues := []float64{1, 0.5, 0.3, 0.03, 0.02}
	everyPoint := newBridgeMaximum(eigenvalues, 200, 10, 200)
	everyPoint.leading, everyPoint.rest = eigenvalues, 0
	want, _ := everyPoint.tail(t.Context(), 1.2, 20000, 2)
	got, _ = newBridgeMaximum(eigenvalues, 200, 10, mostTimes).tail(t.Context(), 1.2, 20000, 3)
	enginetest.Close(t, "the tail on a coarse grid", []float64{got}, []float64{want}, 0.05)
}

// Closed form: four flat curves at 0 and four at 2 have the sums −1, −2, −3, −4, −3, −2, −1, 0.
func TestStationarityOfAStep(t *testing.T) {
	x := shifted(lagtest.Process{Points: 3}.Draw(0, 8), 4, 8, 2)
	r, done := enginetest.Run[Test](t, job(Stationarity, x, `{"bandwidth": 1}`))
	enginetest.Close(t, "cusum", r.Cusum, lagtest.Times(1.0/8, []float64{1, 4, 9, 16, 9, 4, 1, 0}), 1e-14)
	enginetest.Close(t, "statistic and eigenvalue", append(r.Eigenvalues, r.Statistic), []float64{1, 44.0 / 64}, 1e-14)
	if !done.Warned("low_power") {
		t.Error("8 curves give no warning")
	}
}

func TestStationarityTellsAShiftFromDependence(t *testing.T) {
	steady, _ := enginetest.Run[Test](t, job(Stationarity, process.Draw(1, 400), ""))
	moved, _ := enginetest.Run[Test](t, job(Stationarity, shifted(process.Draw(1, 400), 200, 400, 1.5), ""))
	if steady.PValue < 0.05 || moved.PValue > 0.01 {
		t.Errorf("the p-values are %v without a shift and %v with one", steady.PValue, moved.PValue)
	}
	for _, unit := range []float64{1e-8, 1e8} {
		other, _ := enginetest.Run[Test](t, job(Stationarity, lagtest.Rescaled(process.Draw(1, 400), unit, 16), ""))
		enginetest.Close(t, "test", []float64{other.PValue, other.Statistic / (16 * unit * unit)}, []float64{steady.PValue, steady.Statistic}, 1e-9)
	}
}

// The flat-top estimate is 1 − 2 (99/100), and Bartlett's is 1 − 99/100.
func TestNegativeLongRunVarianceIsReplaced(t *testing.T) {
	x := enginetest.Curves([]float64{0, 1}, slices.Repeat([][]float64{{1, 1}, {-1, -1}}, 50)...)
	r, done := enginetest.Run[Test](t, job(Stationarity, x, `{"bandwidth": 2}`))
	enginetest.Close(t, "eigenvalues", r.Eigenvalues, []float64{0.01}, 1e-12)
	if r.Shape != "bartlett" || !done.Warned("window_replaced") {
		t.Errorf("the window is %s, with the warnings %v", r.Shape, done.Warnings)
	}
}

func TestBandwidthNearTheLengthIsFlagged(t *testing.T) {
	if _, done := enginetest.Run[Test](t, job(Stationarity, process.Draw(1, 40), `{"bandwidth": 30}`)); !done.Warned("bandwidth_too_wide") {
		t.Errorf("the warnings are %v", done.Warnings)
	}
}

func TestChangepointFindsAShiftThatIsUndone(t *testing.T) {
	x := shifted(process.Draw(2, 400), 120, 300, 5)
	for _, data := range []*dataset.Dataset{x, lagtest.Rescaled(x, 1e-8, 16)} {
		r, _ := enginetest.Run[Changes](t, job(Changepoint, data, `{"seed": 1, "level": 0.99}`))
		enginetest.Close(t, "locations", locations(&r), []float64{120, 300}, 0)
		if r.Means.Rows != 3 || r.Changes[0].ID != "120" {
			t.Errorf("%d means for the changes %v", r.Means.Rows, r.Changes)
		}
	}
	if r, _ := enginetest.Run[Changes](t, job(Changepoint, x, `{"seed": 1, "max_changes": 1}`)); len(r.Changes) != 1 {
		t.Errorf("max_changes 1 gives %v", r.Changes)
	}
}

func TestSeriesAreAnsweredAloneAndKeepTheirGaps(t *testing.T) {
	step := append(array.Ones(60), slices.Repeat([]float64{4}, 60)...)
	step[5], step[60] = math.NaN(), math.NaN()
	x := enginetest.Series(step, slices.Repeat([]float64{7}, 120), process.Draw(3, 120).Values.Col(0))
	x.Time.Numbers = floats.Span(make([]float64, 120), 1900, 2019)
	r, done := enginetest.Run[Result](t, job(Changepoint, x, `{"seed": 1, "level": 0.99}`))
	first := r.Series[0].Fields
	enginetest.Close(t, "location and levels", append(locations(first), first.Levels...), []float64{61, 1, 4}, 0)
	if first.Changes[0].ID != "1961" || !math.IsNaN(first.Cusum[5]) || !done.Warned("gaps_skipped") {
		t.Errorf("the first series gives %v, and the warnings are %v", first.Changes, done.Warnings)
	}
	if r.Series[1].Error == nil || len(r.Series[2].Fields.Changes) > 0 || !done.Warned("low_power") {
		t.Errorf("the constant series gives %v and the steady one %v", r.Series[1].Error, r.Series[2].Fields.Changes)
	}
}

func TestManyShiftsThatHideEachOtherAreFound(t *testing.T) {
	curves, noise := process.Draw(1, 1000), enginetest.Noise(1, 1, 1000)
	for lo := 100; lo < 1000; lo += 200 {
		shifted(curves, lo, lo+100, 20)
		floats.AddConst(5, noise[lo:lo+100])
	}
	want := floats.Span(make([]float64, 9), 100, 900)
	r, done := enginetest.Run[Changes](t, job(Changepoint, curves, `{"seed": 1}`))
	if enginetest.Close(t, "locations in curves", locations(&r), want, 0); done.Warned("low_power") || r.Changes[0].PValue > 0.001 {
		t.Errorf("the changes are %v, and the warnings %v", r.Changes, done.Warnings)
	}
	exact := slices.Repeat(slices.Concat(slices.Repeat([]float64{0.1}, 100), slices.Repeat([]float64{0.7}, 100)), 5)
	for _, x := range [][]float64{noise, enginetest.Scaled(1e-9, noise), exact} {
		found, _ := enginetest.First[Changes](t, job(Changepoint, enginetest.Series(x), `{"seed": 1}`))
		enginetest.Close(t, "locations in a series", locations(found), want, 0.002)
	}
	if r, done := enginetest.Run[Changes](t, job(Changepoint, curves, `{"seed": 1, "max_changes": 4}`)); len(r.Changes) != 4 || !done.Warned("max_changes_reached") {
		t.Errorf("max_changes 4 gives %v, and the warnings %v", r.Changes, done.Warnings)
	}
}

func TestDependenceIsNotTakenForSteps(t *testing.T) {
	for seed := range int64(100) {
		x := lagtest.Process{Points: 3, Rank: 1, Memory: 0.95}.Draw(seed, 300).Values.Col(0)
		floats.AddConst(-stats.Mean(x), x)
		if found := findSteps(t.Context(), x, 10); found != nil {
			t.Errorf("seed %d: steps at %v", seed, found.bounds)
		}
	}
}

func TestRefusals(t *testing.T) {
	x := process.Draw(4, 19)
	enginetest.Refused(t, job(Stationarity, lagtest.Rows(x, 0, 7), ""), "at least 8")
	enginetest.Refused(t, job(Changepoint, x, ""), "min_size", "lower it to 9")
	enginetest.Refused(t, job(Changepoint, x, `{"min_size": 5, "level": 0.9999, "simulations": 100}`), "simulations")
	enginetest.Refused(t, job(Changepoint, lagtest.Process{Points: 3}.Draw(0, 30), ""), "no variation")
	x.Values.Set(3, 3, math.NaN())
	enginetest.Refused(t, job(Changepoint, x, `{"min_size": 5, "gaps": "drop"}`), "order in time")
}

func BenchmarkTests(b *testing.B) {
	x := lagtest.Process{Points: 96, Rank: 96, Memory: 0.6}.Draw(1, 3650)
	for _, analysis := range []*engine.Analysis{Stationarity, Changepoint} {
		b.Run(analysis.Name, func(b *testing.B) {
			for b.Loop() {
				enginetest.Run[struct{}](b, job(analysis, x, ""))
			}
		})
	}
}
