package describe

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
)

var null = math.NaN()

func describe(t testing.TB, in engine.Inputs) (Result, *enginetest.Done) {
	t.Helper()
	return enginetest.Run[Result](t, enginetest.Job{Analysis: Analysis, Inputs: in})
}

// walks returns random walks, of which column j lacks about the share missing(j).
func walks(seed uint64, n, p int, missing func(j int) float64) *dataset.Dataset {
	r := rand.New(rand.NewPCG(seed, 0))
	d := &dataset.Dataset{Kind: dataset.Curves, Grid: floats.Span(make([]float64, p), 0, 1), Values: array.New(n, p)}
	for i := range n {
		level := 0.0
		for j := range p {
			level += r.NormFloat64()
			if d.Values.Set(i, j, level); r.Float64() < missing(j) {
				d.Values.Set(i, j, null)
			}
		}
	}
	return d
}

func share(missing float64) func(int) float64 { return func(int) float64 { return missing } }

// byDefinition applies gonum to the complete rows of each pair of columns.
func byDefinition(x, y array.Matrix) (covariance, correlation []float64) {
	for i := range x.Cols {
		for j := range y.Cols {
			var u, v []float64
			for r := range x.Rows {
				if !math.IsNaN(x.At(r, i) + y.At(r, j)) {
					u, v = append(u, x.At(r, i)), append(v, y.At(r, j))
				}
			}
			c, r := null, null
			if len(u) > 1 {
				c, r = stat.Covariance(u, v, nil), stat.Correlation(u, v, nil)
			}
			covariance, correlation = append(covariance, c), append(correlation, r)
		}
	}
	return covariance, correlation
}

func TestFlatCurvesOnAnUnevenGrid(t *testing.T) {
	flat := func(v float64) []float64 { return slices.Repeat([]float64{v}, 6) }
	r, done := describe(t, engine.Inputs{"x": enginetest.Curves([]float64{0, 1, 3, 6, 12, 24}, flat(1), flat(2), flat(3))})
	enginetest.Close(t, "mean", r.Mean, flat(2), 0)
	enginetest.Close(t, "variance", r.Variance, flat(1), 0)
	enginetest.Close(t, "total variance", []float64{r.TotalVariance}, []float64{24}, 1e-15)
	enginetest.Close(t, "norms", r.Norms, []float64{math.Sqrt(24), math.Sqrt(96), math.Sqrt(216)}, 1e-15)
	enginetest.Close(t, "inner products", r.InnerProducts.Data, []float64{24, 48, 72, 48, 96, 144, 72, 144, 216}, 1e-15)
	if len(done.Warnings) > 0 {
		t.Errorf("warnings: %v", done.Warnings)
	}
}

func TestPairsFollowTheDefinition(t *testing.T) {
	for name, tc := range map[string]struct {
		rows int
		x, y func(int) float64
	}{
		"complete":        {50, share(0), share(0)},
		"few nulls":       {blockRows + 7, share(0.05), share(0.05)},
		"nulls in y":      {50, share(0), share(0.3)},
		"full to empty":   {200, func(j int) float64 { return float64(j) / 39 }, share(0.6)},
		"hardly any rows": {4, share(0.3), share(0.3)},
	} {
		t.Run(name, func(t *testing.T) {
			x, y := walks(1, tc.rows, bandCols+8, tc.x), walks(2, tc.rows, 7, tc.y)
			r, _ := describe(t, engine.Inputs{"x": x, "y": y})
			covariance, correlation := byDefinition(x.Values, x.Values)
			enginetest.Close(t, "covariance", r.Covariance.Data, covariance, 1e-12)
			enginetest.Close(t, "correlation", r.Correlation.Data, correlation, 1e-11)
			covariance, correlation = byDefinition(x.Values, y.Values)
			enginetest.Close(t, "cross covariance", r.CrossCovariance.Data, covariance, 1e-12)
			enginetest.Close(t, "cross correlation", r.CrossCorrelation.Data, correlation, 1e-11)
		})
	}
}

// The rows that a pair shares lie 1e9 of their spread from the column's mean.
func TestPairFarFromItsColumnsMean(t *testing.T) {
	x := enginetest.Curves([]float64{0, 1}, []float64{1, 2}, []float64{2, 4}, []float64{4, 5}, []float64{4e9, null})
	r, _ := describe(t, engine.Inputs{"x": x})
	enginetest.Close(t, "covariance", []float64{r.Covariance.At(0, 1), r.Correlation.At(1, 0)}, []float64{13.0 / 6, 13.0 / 14}, 1e-14)
}

func TestWhatDoesNotExistIsNullWithAWarning(t *testing.T) {
	r, done := describe(t, engine.Inputs{"x": enginetest.Curves([]float64{0, 1, 2, 3},
		[]float64{0.1, 0.7, 1, null}, []float64{0.1, 0.7, 2, null}, []float64{0.1, 9, null, 5})})
	enginetest.Close(t, "mean", r.Mean, []float64{0.1, 10.4 / 3, 1.5, 5}, 1e-15)
	enginetest.Close(t, "correlation", r.Correlation.Data, []float64{
		null, null, null, null,
		null, 1, null, null, // constant in the rows that it shares with the next
		null, null, 1, null,
		null, null, null, null,
	}, 0)
	if !slices.Equal(r.Count, []int{3, 3, 2, 1}) || r.Variance[0] != 0 || !math.IsNaN(r.TotalVariance) {
		t.Errorf("count %v, variance %v, total %v", r.Count, r.Variance, r.TotalVariance)
	}
	for _, code := range []string{"incomplete_curves", "too_few_values", "too_few_pairs", "constant_points"} {
		if !done.Warned(code) {
			t.Errorf("no warning %s in %v", code, done.Warnings)
		}
	}
}

func TestOnlyIncompleteCurvesLackInnerProducts(t *testing.T) {
	r, _ := describe(t, engine.Inputs{"x": enginetest.Curves([]float64{0, 2}, []float64{1, 2}, []float64{null, 1}, []float64{0, 3})})
	enginetest.Close(t, "inner products", r.InnerProducts.Data, []float64{5, null, 6, null, null, null, 6, null, 9}, 1e-15)
	enginetest.Close(t, "norms", r.Norms, []float64{math.Sqrt(5), null, 3}, 1e-15)
}

// An offset of 1e6 spreads costs 6 digits.
func TestUnitsAndOrigin(t *testing.T) {
	for _, missing := range []float64{0, 0.1} {
		want, _ := describe(t, engine.Inputs{"x": walks(3, 40, 9, share(missing))})
		for _, unit := range []float64{1e-8, 1e8} {
			x := walks(3, 40, 9, share(missing))
			floats.AddConst(1e6, x.Values.Data)
			floats.Scale(unit, x.Values.Data)
			got, _ := describe(t, engine.Inputs{"x": x})
			floats.Scale(1/(unit*unit), got.Covariance.Data)
			enginetest.Close(t, "covariance", got.Covariance.Data, want.Covariance.Data, 1e-9)
			enginetest.Close(t, "correlation", got.Correlation.Data, want.Correlation.Data, 1e-9)
		}
	}
}

func TestSameBitsOnAnyCores(t *testing.T) {
	x := walks(4, 2500, 70, share(0.1))
	on := func(cores int) []float64 {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		r, _ := describe(t, engine.Inputs{"x": x})
		return slices.Concat(r.Mean, r.Variance, r.Correlation.Data)
	}
	enginetest.Close(t, "moments", on(4), on(1), 0)
}

func TestBulkyFieldsAreLeftOut(t *testing.T) {
	r, done := describe(t, engine.Inputs{"x": walks(5, 1001, 2, share(0))})
	if _, listed := done.Result.Get("omitted"); !listed || r.InnerProducts.Data != nil || r.Covariance.Rows != 2 {
		t.Errorf("omitted is listed: %v, with %d inner products and %d rows of covariances", listed, len(r.InnerProducts.Data), r.Covariance.Rows)
	}
}

func TestOneCurveIsRefused(t *testing.T) {
	enginetest.Refused(t, enginetest.Job{Analysis: Analysis, Inputs: engine.Inputs{"x": walks(6, 1, 3, share(0))}}, "#/inputs/x", "at least 2")
}

func BenchmarkDescribe(b *testing.B) {
	for name, missing := range map[string]float64{"complete": 0, "5% missing": 0.05, "half missing": 0.5} {
		in := engine.Inputs{"x": walks(7, 10_000, 365, share(missing))}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				describe(b, in)
			}
		})
	}
}
