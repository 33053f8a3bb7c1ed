package spectral

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/engine/lagcov"
	"github.com/loeve-fda/loeve/internal/engine/lagcov/lagtest"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
)

var process = lagtest.Process{Points: 9, Rank: 5, Memory: 0.6}

func job(analysis *engine.Analysis, params string, x *dataset.Dataset, y ...*dataset.Dataset) enginetest.Job {
	j := enginetest.Job{Analysis: analysis, Params: params, Inputs: engine.Inputs{"x": x}}
	if y != nil {
		j.Inputs["y"] = y[0]
	}
	return j
}

func run[R any](t testing.TB, j enginetest.Job) R {
	t.Helper()
	result, _ := enginetest.Run[R](t, j)
	return result
}

// Closed form: flat curves that alternate between 1 and −1 on a domain of length 10 have
// ‖C_h‖ = 10 (n − h)/n, and rank one, so that n acf² is compared with χ²(1).
func TestAutocovarianceOfAlternatingCurves(t *testing.T) {
	x := enginetest.Curves([]float64{0, 1, 10}, slices.Repeat([][]float64{{1, 1, 1}, {-1, -1, -1}}, 5)...)
	r := run[AutocovarianceResult](t, job(Autocovariance, `{"lags": 2, "bandwidth": 2}`, x))
	enginetest.Close(t, "norms", r.Norms, []float64{10, 9, 8}, 1e-14)
	enginetest.Close(t, "acf", r.ACF, []float64{1, 0.9, 0.8}, 1e-14)
	enginetest.Close(t, "long run", r.LongRunCovariance.Data, slices.Repeat([]float64{0.1}, 9), 1e-13)
	enginetest.Close(t, "bound, df, p", []float64{r.Bound, r.WhiteNoise.DF, r.WhiteNoise.PValue},
		[]float64{1.959963984540054 / math.Sqrt(10), 2, math.Exp(-14.5 / 2)}, 1e-12)
}

func TestCrossCovariancePeaksWhereXComesFirst(t *testing.T) {
	all := lagtest.Process{Points: 9, Rank: 5}.Draw(1, 203)
	r := run[AutocovarianceResult](t, job(Autocovariance, `{"lags": 5}`, lagtest.Rows(all, 3, 203), lagtest.Rows(all, 0, 200)))
	if peak := r.Lags[floats.MaxIdx(r.ACF)]; peak != 3 || r.WhiteNoise != nil {
		t.Errorf("y is x three steps late, but the peak is at lag %d and white_noise is %v", peak, r.WhiteNoise)
	}
}

func TestSpectrumIntegratesToTheCovariance(t *testing.T) {
	const points = 32
	frequencies := lagcov.HalfCircle(points)
	list, _ := json.Marshal(frequencies)
	x, y := process.Draw(1, 120), lagtest.Process{Points: 6, Rank: 4}.Draw(2, 120)
	for _, response := range [][]*dataset.Dataset{nil, {y}} {
		r := run[SpectrumResult](t, job(Spectrum, fmt.Sprintf(`{"bandwidth": 14, "kernel_frequencies": %s}`, list), x, response...))
		want := run[AutocovarianceResult](t, job(Autocovariance, "", x, response...)).Kernels.Matrix(0)
		got := make([]float64, len(want.Data))
		for f := range frequencies {
			linalg.Axpy(2*math.Pi/points*lagcov.Multiplicity(f, points), r.Kernels.Re.Matrix(f).Data, got)
		}
		enginetest.Close(t, "the integral", got, want.Data, 1e-13)
	}
}

// Closed form: score k has the density 1 / (2π (k + 1)² |1 − 0.6 exp(−iθ)|²).
func TestSpectrumApproachesThatOfAnAutoregression(t *testing.T) {
	r := run[SpectrumResult](t, job(Spectrum, `{"lag_window": "parzen", "frequencies": [0.5, 1.5, 3]}`, process.Draw(3, 20000)))
	for f, theta := range r.Frequencies.Frequencies {
		first := 1 / (2 * math.Pi * (1.36 - 1.2*math.Cos(theta)))
		enginetest.Close(t, "eigenvalues", r.Eigenvalues.Row(f), []float64{first, first / 4, first / 9}, 0.1)
	}
}

func TestSeriesIsCoherentWithItself(t *testing.T) {
	x := process.Draw(4, 60)
	r := run[SpectrumResult](t, job(Spectrum, "", x, x))
	enginetest.Close(t, "coherence", r.Coherence, slices.Repeat([]float64{1}, 129), 1e-12)
}

// Rescaling adds 1000 to the values, which costs about three digits more.
func TestResultsFollowUnitsAndOrigins(t *testing.T) {
	x := process.Draw(5, 100)
	acf, spectrum, dynamic := run[AutocovarianceResult](t, job(Autocovariance, "", x)), run[SpectrumResult](t, job(Spectrum, "", x)), run[DynamicResult](t, job(DynamicFPCA, "", x))
	for _, unit := range []float64{1e-8, 1e8} {
		other := lagtest.Rescaled(x, unit, 16)
		a, s, d := run[AutocovarianceResult](t, job(Autocovariance, "", other)), run[SpectrumResult](t, job(Spectrum, "", other)), run[DynamicResult](t, job(DynamicFPCA, "", other))
		enginetest.Close(t, "acf", a.ACF, acf.ACF, 1e-10)
		enginetest.Close(t, "long run", a.LongRunCovariance.Data, lagtest.Times(unit*unit, acf.LongRunCovariance.Data), 1e-10)
		enginetest.Close(t, "eigenvalues", s.Eigenvalues.Data, lagtest.Times(16*unit*unit, spectrum.Eigenvalues.Data), 1e-10)
		enginetest.Close(t, "filters", d.Filters.Data, lagtest.Times(0.25, dynamic.Filters.Data), 1e-8)
		enginetest.Close(t, "scores", d.Scores.Data, lagtest.Times(4*unit, dynamic.Scores.Data), 1e-8)
	}
}

// The finer grid also has more points than there are curves.
func TestResultsIgnoreTheSpacingOfTheGrid(t *testing.T) {
	coarse, fine := process.Draw(6, 40), lagtest.Process{Points: 65, Rank: 5, Memory: 0.6}.Draw(6, 40)
	enginetest.Close(t, "eigenvalues", run[SpectrumResult](t, job(Spectrum, "", fine)).Eigenvalues.Data, run[SpectrumResult](t, job(Spectrum, "", coarse)).Eigenvalues.Data, 1e-11)
	got, want := run[DynamicResult](t, job(DynamicFPCA, "", fine)), run[DynamicResult](t, job(DynamicFPCA, "", coarse))
	enginetest.Close(t, "shares", append(got.VarianceExplained, got.ReconstructionError), append(want.VarianceExplained, want.ReconstructionError), 1e-9)
}

func TestOneDynamicComponentRebuildsOneLaggedFactor(t *testing.T) {
	const n = 600
	factor := lagtest.Process{Points: 2, Rank: 1}.Draw(7, n+2).Values.Col(0)
	x := lagtest.Process{Points: 9}.Draw(0, n)
	for u := range n {
		for lag, size := range []float64{0.8, 1, 0.6} {
			linalg.Axpy(size*factor[u+2-lag], process.Cosine(lag), x.Values.Row(u))
		}
	}
	r := run[DynamicResult](t, job(DynamicFPCA, `{"bandwidth": 40}`, x))
	if r.Components != 1 || len(r.Lags) != 3 || r.ReconstructionError > 0.01 || r.StaticVarianceExplained[0] > 0.6 {
		t.Errorf("%d components at lags %v leave %v, and a static one explains %v", r.Components, r.Lags, r.ReconstructionError, r.StaticVarianceExplained)
	}
}

// With bandwidth 1 the density is the same at every frequency, so the components are the static ones.
func TestDynamicComponentsWithoutMemoryAreStatic(t *testing.T) {
	x := process.Draw(8, 50)
	r := run[DynamicResult](t, job(DynamicFPCA, `{"bandwidth": 1, "components": 5}`, x))
	enginetest.Close(t, "shares", r.VarianceExplained, r.StaticVarianceExplained, 1e-12)
	enginetest.Close(t, "reconstruction", r.Reconstruction.Data, x.Values.Data, 1e-10)
}

func TestFilterByWeights(t *testing.T) {
	x := enginetest.Curves([]float64{0, 1}, []float64{1, 2}, []float64{2, 6}, []float64{6, 1})
	r := run[FilterResult](t, job(Filter, `{"weights": [1, -1], "frequencies": [0, 1]}`, x))
	enginetest.Close(t, "values", r.Values.Data, []float64{-2, -1, 1, 4, 4, -5}, 1e-15)
	enginetest.Close(t, "response", slices.Concat(r.Response.Re, r.Response.Im, r.Gain), []float64{0, 1 - math.Cos(1), 0, math.Sin(1), 0, 2 * math.Sin(0.5)}, 1e-15)
	r, done := enginetest.Run[FilterResult](t, job(Filter, `{"weights": [2], "lags": [-1], "edge": "missing"}`, x))
	enginetest.Close(t, "values", r.Values.Data, []float64{4, 12, 12, 2, math.NaN(), math.NaN()}, 0)
	if !done.Warned("edge_missing") {
		t.Error("the nulls come with no warning")
	}
}

// A kernel of 1 integrates: to 1 + 3t on [0, 2] it gives 8, and from there to [0, 8] its norm is 4.
func TestFilterByOperators(t *testing.T) {
	j := job(Filter, `{"lags": [1], "frequencies": [0.3], "kernel_frequencies": [0.3]}`, enginetest.Curves([]float64{0, 0.5, 2}, []float64{1, 2.5, 7}, []float64{0, 0, 0}, []float64{2, 2, 2}))
	operators := enginetest.Series([]float64{1, 1, 1, 1, 1, 1})
	operators.Kind, operators.Axes = dataset.Surfaces, [][]float64{{0, 8}, {0, 0.5, 2}}
	j.Inputs["operators"] = operators
	r := run[FilterResult](t, j)
	enginetest.Close(t, "values", r.Values.Data, []float64{4, 4, 8, 8, 0, 0}, 1e-14)
	enginetest.Close(t, "gain and kernel", []float64{r.Gain[0], r.Kernels.Im.Data[0]}, []float64{4, -math.Sin(0.3)}, 1e-14)
	operators.Axes[1] = []float64{0, 1, 2}
	enginetest.Refused(t, j, "operators/axes/1", "grid of x")
}

func TestRefusals(t *testing.T) {
	x, same := process.Draw(9, 20), enginetest.Curves([]float64{0, 1}, slices.Repeat([][]float64{{2, 4}}, 9)...)
	for words, j := range map[string]enginetest.Job{
		"at least 8":           job(Spectrum, "", lagtest.Rows(x, 0, 7)),
		"no variation":         job(DynamicFPCA, "", same),
		"inputs/y":             job(Autocovariance, "", lagtest.Rows(x, 0, 9), same),
		"same number":          job(Spectrum, "", x, same),
		"at most 18":           job(Autocovariance, `{"lags": [19]}`, x),
		"kernel_lags":          job(Autocovariance, `{"kernel_lags": [-19]}`, x),
		"radians":              job(Spectrum, `{"frequencies": [1, 7]}`, x),
		"lag_window":           job(Spectrum, `{"lag_window": "flat_top"}`, x),
		"at most 5 directions": job(DynamicFPCA, `{"components": 6}`, x),
		"variance_explained":   job(DynamicFPCA, `{"components": 2, "variance_explained": 0.5}`, x),
		"exactly one":          job(Filter, "", x),
		"one lag for each":     job(Filter, `{"weights": [1, 2], "lags": [1]}`, x),
		"kernel_frequencies":   job(Filter, `{"weights": [1], "kernel_frequencies": [1]}`, x),
		"#/params/level":       job(Autocovariance, `{"level": 1e-300}`, x),
		"change the units":     job(Spectrum, "", lagtest.Rescaled(x, 1e55, 1e40)),
	} {
		enginetest.Refused(t, j, words)
	}
}

func BenchmarkAnalyses(b *testing.B) {
	draw := func(points int) *dataset.Dataset {
		return lagtest.Process{Points: points, Rank: points, Memory: 0.6}.Draw(1, 3650)
	}
	for name, j := range map[string]enginetest.Job{
		"autocovariance": job(Autocovariance, "", draw(96)),
		"spectrum":       job(Spectrum, `{"bandwidth": 30}`, draw(96)),
		"dynamic_fpca":   job(DynamicFPCA, `{"bandwidth": 30, "components": 3, "lags": 30}`, draw(48)),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				run[struct{}](b, j)
			}
		})
	}
}
