package simulate

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
)

func simulate(t testing.TB, params string, args ...any) Result {
	t.Helper()
	r, _ := enginetest.Run[Result](t, enginetest.Job{Analysis: Analysis, Params: "{" + fmt.Sprintf(params, args...) + "}"})
	return r
}

// checkCovariance holds the mean products of independent rows to a law, within 5 standard errors.
func checkCovariance(t *testing.T, x array.Matrix, law func(i, j int) float64) {
	t.Helper()
	for i := range x.Cols {
		for j := i; j < x.Cols; j++ {
			got := floats.Dot(x.Col(i), x.Col(j)) / float64(x.Rows)
			se := math.Sqrt((law(i, i)*law(j, j) + law(i, j)*law(i, j)) / float64(x.Rows))
			if !(math.Abs(got-law(i, j)) <= 5*se) {
				t.Errorf("covariance of %d and %d = %.5g, want %.5g within 5 times %.2g", i, j, got, law(i, j), se)
			}
		}
	}
}

func TestCurvesHaveTheirCovariance(t *testing.T) {
	grid := []float64{2, 2.1, 2.5, 4, 6}
	sine := func(t float64) float64 { return math.Sin(math.Pi * (t - 2) / 2) }
	for params, law := range map[string]func(s, t float64) float64{
		`"process": "wiener", "sigma": 2`:                        func(s, _ float64) float64 { return 4 * (s - 2) },
		`"process": "brownian_bridge", "sigma": 2`:               func(s, t float64) float64 { return (s - 2) * (6 - t) },
		`"process": "ornstein_uhlenbeck", "sigma": 3, "rate": 2`: func(s, t float64) float64 { return 9 * math.Exp(2*(s-t)) / 4 },
		`"process": "karhunen_loeve", "eigenvalues": [4, 6]`:     func(s, t float64) float64 { return 1 + 3*sine(s)*sine(t) },
		`"process": "karhunen_loeve", "eigenvalues": [0, 4], "basis": {"type": "polynomial"}`: func(s, t float64) float64 {
			return 3 * (s - 4) * (t - 4) / 4
		},
		`"process": "karhunen_loeve", "eigenvalues": [9], "eigenfunctions": [[2, 2.1, 2.5, 4, 6]]`: func(s, t float64) float64 { return 9 * s * t },
	} {
		t.Run(params, func(t *testing.T) {
			r := simulate(t, `%s, "grid": [2, 2.1, 2.5, 4, 6], "count": 10000, "seed": 1`, params)
			checkCovariance(t, r.Values, func(i, j int) float64 { return law(grid[i], grid[j]) })
		})
	}
}

// armaCovariance sums the products of the weights of the infinite moving average.
func armaCovariance(ar, ma []float64, lag int) float64 {
	psi := make([]float64, 2000)
	copy(psi, append([]float64{1}, ma...))
	for k := range psi {
		for l := range min(k, len(ar)) {
			psi[k] += ar[l] * psi[k-1-l]
		}
	}
	return floats.Dot(psi[lag:], psi[:len(psi)-lag])
}

func TestSeriesAreStationaryFromTheFirstValue(t *testing.T) {
	r := simulate(t, `"process": "arima", "ar": [1.2, -0.5, 0.25], "ma": [0.4, -0.7], "sigma": 2, "length": 6, "count": 10000, "seed": 2`)
	checkCovariance(t, r.Values, func(i, j int) float64 {
		return 4 * armaCovariance([]float64{1.2, -0.5, 0.25}, []float64{0.4, -0.7}, j-i)
	})
}

func TestLongSeriesFollowTheirRecursionAcrossChunks(t *testing.T) {
	const common = `"length": 40000, "seed": 3`
	e := simulate(t, `"process": "white_noise", "length": 40001, "seed": 3`).Values.Data
	w := simulate(t, `"process": "arima", "ar": [0.5, 0.2], "ma": [0.4], %s`, common).Values.Data
	for i := 3; i < len(w); i++ {
		if want := 0.5*w[i-1] + 0.2*w[i-2] + e[i+1] + 0.4*e[i]; math.Abs(w[i]-want) > 1e-13 {
			t.Fatalf("value %d = %v, want %v", i, w[i], want)
		}
	}
	floats.AddConst(0.5, w)
	summed := simulate(t, `"process": "arima", "ar": [0.5, 0.2], "ma": [0.4], "drift": 0.5, "differences": 2, %s`, common)
	enginetest.Close(t, "summed twice", summed.Values.Data, floats.CumSum(w, floats.CumSum(w, w)), 1e-13)
	walk := simulate(t, `"process": "random_walk", %s`, common)
	enginetest.Close(t, "walk", walk.Values.Data, floats.CumSum(e[:40000], e[:40000]), 1e-13)
	if walk.Kind != "series" || walk.Summary != nil || walk.Grid != nil {
		t.Errorf("kind %s, summary %v, grid %v", walk.Kind, walk.Summary, walk.Grid)
	}
}

// On the grid 0, 4 both weights are 2.
const twoLags = `"grid": [0, 4], "kernels": [[[0.25, 0.1], [0, -0.2]], [[0.05, 0], [0.15, 0.1]]], "innovation": "ornstein_uhlenbeck", "seed": 4`

func TestDependentCurvesFollowTheirRecursion(t *testing.T) {
	e := simulate(t, `"process": "ornstein_uhlenbeck", "grid": [0, 4], "seed": 4, "count": 52`).Values.Slice(2, 52)
	for _, process := range dependentProcesses {
		x := simulate(t, `"process": %q, "count": 50, %s`, process, twoLags).Values
		past := map[string]array.Matrix{functionalAR: x, functionalMA: e}[process]
		for i := 2; i < x.Rows; i++ {
			one, two := past.Row(i-1), past.Row(i-2)
			enginetest.Close(t, process, x.Row(i), []float64{
				e.At(i, 0) + 0.5*one[0] + 0.2*one[1] + 0.1*two[0],
				e.At(i, 1) - 0.4*one[1] + 0.3*two[0] + 0.2*two[1],
			}, 1e-13)
		}
	}
}

// On one point the autoregression is a scalar one.
func TestStationaryStartHasTheStationaryLaw(t *testing.T) {
	starts := array.New(3000, 2)
	for seed := range starts.Rows {
		start, err := stationaryStart(t.Context(), int64(seed), array.FromRows([][]float64{{-0.3, 1.25}}), markov{[]float64{0}, []float64{2}})
		if err != nil {
			t.Fatal(err)
		}
		copy(starts.Row(seed), start)
	}
	checkCovariance(t, starts, func(i, j int) float64 { return 4 * armaCovariance([]float64{1.25, -0.3}, nil, j-i) })
}

func TestStationaryCovarianceSolvesItsEquation(t *testing.T) {
	a, q := array.FromRows([][]float64{{0.9999, 5}, {0, -0.5}}), array.FromRows([][]float64{{2, 1}, {1, 3}})
	s, err := stationaryCovariance(t.Context(), a, q)
	if err != nil {
		t.Fatal(err)
	}
	as, _ := linalg.Mul(t.Context(), a, s)
	want, _ := linalg.MulT(t.Context(), as, a)
	floats.Add(want.Data, q.Data)
	enginetest.Close(t, "S", s.Data, want.Data, 1e-14)
}

func TestMeanAndNoiseAreAddedLast(t *testing.T) {
	const common = `"grid": 3, "count": 10000, "seed": 5`
	plain, r := simulate(t, common), simulate(t, `"mean": [10, 20, 30], "noise": 0.5, %s`, common)
	for j := range 3 {
		mean, variance := stat.MeanVariance(r.Values.Col(j), nil)
		enginetest.Close(t, "summary", []float64{r.Summary.Mean[j], r.Summary.Variance[j]}, []float64{mean, variance}, 1e-13)
	}
	for k := range r.Values.Data {
		r.Values.Data[k] -= plain.Values.Data[k] + float64(10+10*(k%3))
	}
	checkCovariance(t, r.Values, func(i, j int) float64 { return 0.25 * linalg.Identity(3).At(i, j) })
}

func TestSeedFixesTheDrawsOnAnyCores(t *testing.T) {
	on := func(cores, seed int) []float64 {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		return simulate(t, `"count": 400, "noise": 1, "seed": %d`, seed).Values.Data
	}
	if first := on(1, 6); !slices.Equal(first, on(4, 6)) || first[1] == on(1, 7)[1] {
		t.Error("the draws must follow the seed, and the seed alone")
	}
	drawn := simulate(t, "")
	if again := simulate(t, `"seed": %d`, drawn.Seed); !slices.Equal(again.Values.Data, drawn.Values.Data) || len(drawn.Values.Data) != 100*101 {
		t.Error("the seed in the result must repeat the 100 curves of 101 points")
	}
}

func TestRefusals(t *testing.T) {
	for params, words := range map[string][]string{
		`"process": "arima", "ar": [0.7, 0.5]`:                                           {"#/params/ar", "stationary"},
		`"process": "arima", "ar": [0.7, 0.3]`:                                           {"#/params/ar", "differences"},
		`"process": "arima", "ar": [2, -1]`:                                              {"#/params/ar"},
		`"process": "functional_ar", "grid": 2, "kernels": [[[1, 1], [1, 1]]]`:           {"#/params/kernels", "stationary"},
		`"process": "functional_ar", "grid": 2, "kernels": [[[2, 1], [0, 2]]]`:           {"#/params/kernels", "stationary"},
		`"process": "functional_ar", "grid": 2, "kernels": [[[1e300, -1e300], [1, 2]]]`:  {"#/params/kernels", "stationary"},
		`"process": "functional_ma"`:                                                     {"#/params/kernels", "required"},
		`"process": "functional_ma", "kernels": [[[1, 1], [1, 1]]]`:                      {"#/params/kernels/0", "101 points"},
		`"process": "functional_ma", "grid": 2, "kernels": [[[1, 1], [1]]]`:              {"#/params/kernels/0/1"},
		`"process": "karhunen_loeve"`:                                                    {"#/params/eigenvalues"},
		`"process": "karhunen_loeve", "eigenvalues": [1], "sigma": 2`:                    {"#/params/sigma"},
		`"process": "karhunen_loeve", "eigenvalues": [1, 2], "eigenfunctions": [[1, 2]]`: {"#/params/eigenfunctions", "1 row"},
		`"process": "karhunen_loeve", "eigenvalues": [1, 2], "basis": {"size": 1}`:       {"#/params/basis/size"},
		`"process": "random_walk", "grid": 10`:                                           {"#/params/grid", "length"},
		`"process": "random_walk", "ar": [0.5]`:                                          {"#/params/ar", "arima"},
		`"rate": 2`:                                                                      {"#/params/rate", "ornstein_uhlenbeck"},
		`"length": 20`:                                                                   {"#/params/length", "grid"},
		`"grid": [0, 2, 1]`:                                                              {"#/params/grid/2"},
		`"mean": [1, 2]`:                                                                 {"#/params/mean", "101"},
		`"count": 1000000, "grid": 1000`:                                                 {"#/params/count"},
		`"grid": [0, 1e300], "sigma": 1e60`:                                              {"#/params", "larger units"},
	} {
		enginetest.Refused(t, enginetest.Job{Analysis: Analysis, Params: "{" + params + "}"}, words...)
	}
}

func BenchmarkSimulate(b *testing.B) {
	for name, params := range map[string]string{
		"wiener":         `"count": 10000, "grid": 365`,
		"karhunen_loeve": `"process": "karhunen_loeve", "eigenvalues": [5, 4, 3, 2, 1], "count": 10000, "grid": 365`,
		"arima":          `"process": "arima", "ar": [0.5, 0.2], "ma": [0.4, 0.1], "differences": 1, "length": 3650000`,
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				simulate(b, "%s", params)
			}
		})
	}
}
