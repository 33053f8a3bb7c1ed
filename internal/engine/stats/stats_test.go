package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSelectAgreesWithSorting(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for range 2000 {
		values, distinct := make([]float64, 1+r.IntN(200)), 1+r.IntN(300)
		for i := range values {
			values[i] = float64(r.IntN(distinct))
		}
		sorted, k := slices.Sorted(slices.Values(values)), r.IntN(len(values))
		got := Select(values, k)
		if got != sorted[k] || slices.Max(values[:k+1]) != got || slices.Min(values[k:]) != got {
			t.Fatalf("rank %d is %v, want %v, in %v", k, got, sorted[k], values)
		}
	}
}

// R 4: quantile(c(7, 1, 4, 10, 2, 3), c(0, 0.1, 0.5, 0.75, 1)).
func TestQuantileIsTypeSeven(t *testing.T) {
	for p, want := range map[float64]float64{0: 1, 0.1: 1.5, 0.5: 3.5, 0.75: 6.25, 1: 10} {
		if got := Quantile([]float64{7, 1, 4, 10, 2, 3}, p); got != want {
			t.Errorf("quantile at %v = %v, want %v", p, got, want)
		}
	}
	if !math.IsNaN(Median(nil)) {
		t.Error("the median of nothing must be missing")
	}
}

func TestMomentsSkipGaps(t *testing.T) {
	values := []float64{math.NaN(), 1e9 - 4, 1e9, math.NaN(), 1e9 + 4}
	if mean, variance, size := Mean(values), Variance(values), MaxAbs(values); mean != 1e9 || variance != 16 || size != 1e9+4 {
		t.Errorf("mean, variance, size = %v, %v, %v", mean, variance, size)
	}
	if len(Observed(values)) != 3 || Constant(values, 1e9) || !Constant(values, 1e13) {
		t.Error("Observed or Constant misjudged", values)
	}
}

func TestZ(t *testing.T) {
	if got := Z(0.95); math.Abs(got-1.959963984540054) > 1e-14 {
		t.Errorf("Z(0.95) = %v", got)
	}
}
