package lagcov

import (
	"math"
	"testing"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/engine/lagcov/lagtest"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
)

func draw(seed int64, n, points int) *dataset.Dataset {
	return lagtest.Process{Points: points, Rank: points, Memory: 0.6}.Draw(seed, n)
}

// The shapes reach inner products, plain products, transforms in several groups and runs, and the
// span of curves that have more points than there are curves.
func TestCovariancesMatchTheDefinition(t *testing.T) {
	for name, tc := range map[string]struct {
		n, p, q int
		lags    []int
	}{
		"few points":  {40, 3, 2, Range(-38, 38)},
		"lone lags":   {40, 7, 5, []int{3, -2, 0, 1, 38}},
		"many lags":   {150, 7, 5, Range(-148, 148)},
		"past n":      {10, 7, 5, Range(-15, 15)},
		"many blocks": {30000, 10, 9, Range(0, 12)},
		"wide":        {12, 30, 20, Range(-6, 6)},
	} {
		t.Run(name, func(t *testing.T) {
			xs, ys := draw(1, tc.n, tc.p), draw(2, tc.n, tc.q)
			x, y := enginetest.Must(FromCurves(t.Context(), "x", xs)), enginetest.Must(FromCurves(t.Context(), "y", ys))
			operators := enginetest.Must(Covariances(t.Context(), y, x, tc.lags))
			got, want := array.NewStack(len(tc.lags), tc.q, tc.p), array.NewStack(len(tc.lags), tc.q, tc.p)
			centred := linalg.Of(xs.Values).Centered(x.Mean).Matrix()
			for k, h := range tc.lags {
				if err := Kernel(t.Context(), got.Matrix(k), y, x, operators.Matrix(k)); err != nil {
					t.Fatal(err)
				}
				for u := max(0, -h); u < min(tc.n, tc.n-h); u++ {
					for i, v := range ys.Values.Row(u + h) {
						linalg.Axpy((v-y.Mean[i])/float64(tc.n), centred.Row(u), want.Matrix(k).Row(i))
					}
				}
			}
			enginetest.Close(t, "kernels", got.Data, want.Data, 1e-12)
		})
	}
}

func TestStackedProductsMatchTheDefinition(t *testing.T) {
	x := draw(3, 60, 3).Values
	for _, lags := range [][]int{{0}, {0, 1, 2, 3}, {2, -1, 0, 5}, {0, 1, 40, 41}} {
		back, ahead := Extent(lags)
		var rows [][]float64
		for u := back; u < x.Rows-ahead; u++ {
			row := []float64{1}
			for _, lag := range lags {
				row = append(row, x.Row(u-lag)...)
			}
			rows = append(rows, row)
		}
		got := enginetest.Must(StackedProducts(t.Context(), linalg.Of(x), lags, back, x.Rows-ahead))
		enginetest.Close(t, "products", got.Data, enginetest.Must(linalg.Gram(t.Context(), array.FromRows(rows))).Data, 1e-13)
	}
}

func TestWindowWeights(t *testing.T) {
	for shape, want := range map[string][]float64{
		Bartlett: {1, 0.75, 0.5, 0.25, 0},
		Parzen:   {1, 0.71875, 0.25, 0.03125, 0},
		FlatTop:  {1, 1, 1, 0.5, 0},
	} {
		for h := range want {
			if w := (Window{shape, 4}); w.Weight(h) != want[h] || w.Weight(-h) != want[h] {
				t.Errorf("%s at lag %d = %v, want %v", shape, h, w.Weight(h), want[h])
			}
		}
	}
}

func TestDensityAtZeroIsTheLongRunCovariance(t *testing.T) {
	x, y := enginetest.Must(FromCurves(t.Context(), "x", draw(4, 80, 6))), enginetest.Must(FromCurves(t.Context(), "y", draw(5, 80, 4)))
	for _, response := range []*Series{x, y} {
		window := Window{Parzen, 14.5}
		want := enginetest.Must(LongRun(t.Context(), response, x, window))
		err := Sweep(t.Context(), []float64{0}, func(_ *linalg.Solver, _ int, at []linalg.Complex) error {
			enginetest.Close(t, "2πF(0)", lagtest.Times(2*math.Pi, at[0].Re.Data), want.Data, 1e-13)
			return nil
		}, enginetest.Must(Density(t.Context(), response, x, window)))
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestBandwidthsGrowWithMemoryAndIgnoreUnits(t *testing.T) {
	bandwidths := func(x *dataset.Dataset) (all []float64) {
		s := enginetest.Must(FromCurves(t.Context(), "x", x))
		for _, shape := range []string{Bartlett, Parzen, FlatTop} {
			all = append(all, enginetest.Must(Window{Shape: shape}.ForLongRun(t.Context(), s)).Bandwidth)
		}
		return append(all, enginetest.Must(Window{Shape: Bartlett}.ForSpectrum(t.Context(), s)).Bandwidth)
	}
	long := lagtest.Process{Points: 9, Rank: 5, Memory: 0.8}.Draw(1, 500)
	wide, narrow := bandwidths(long), bandwidths(lagtest.Process{Points: 9, Rank: 5}.Draw(1, 500))
	for i := range wide {
		if wide[i] < 1.5*narrow[i] {
			t.Errorf("rule %d gives %v with memory and %v without", i, wide[i], narrow[i])
		}
	}
	for _, unit := range []float64{1e-8, 1e8} {
		enginetest.Close(t, "bandwidths", bandwidths(lagtest.Rescaled(long, unit, 24)), wide, 1e-9)
	}
}
