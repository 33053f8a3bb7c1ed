package random

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

func normals(seed int64, index, n int) []float64 {
	draws := make([]float64, n)
	New(seed, index).FillNormal(draws)
	return draws
}

// From the state (1, 2, 3, 4) the first output is rotl(1 + 4, 23) + 1; the rest follow the paper's recurrence.
func TestGeneratorFollowsItsRecurrence(t *testing.T) {
	x := xoshiro{1, 2, 3, 4}
	for i, want := range []uint64{41943041, 58720359, 3588806011781223, 3591011842654386} {
		if got := x.Uint64(); got != want {
			t.Errorf("output %d = %d, want %d", i, got, want)
		}
	}
}

func TestStreamsRepeatAndAreUncorrelated(t *testing.T) {
	const n = 40000
	first := normals(1, 0, n)
	if !slices.Equal(first, normals(1, 0, n)) {
		t.Error("the same seed and index gave different draws")
	}
	for _, other := range [][]float64{normals(1, 1, n), normals(0, 1, n), normals(2, 0, n), normals(0, 0, n)} {
		if r := stat.Correlation(first, other, nil); math.Abs(r) > 4/math.Sqrt(n) {
			t.Errorf("two streams have the correlation %g", r)
		}
	}
}

func TestNormalDrawsFitTheirDistribution(t *testing.T) {
	const n, bins, width = 4_000_000, 90, 0.1 // out to 4.5, well into the tail
	var counts [bins]float64
	for _, draw := range normals(7, 0, n) {
		counts[min(max(int(math.Floor(draw/width))+bins/2, 0), bins-1)]++
	}
	statistic, below := 0.0, 0.0
	for i, count := range counts {
		upTo := distuv.UnitNormal.CDF(float64(i+1-bins/2) * width)
		if i == bins-1 {
			upTo = 1
		}
		expected := n * (upTo - below)
		statistic, below = statistic+(count-expected)*(count-expected)/expected, upTo
	}
	if p := (distuv.ChiSquared{K: bins - 1}).Survival(statistic); p < 0.001 {
		t.Errorf("chi-square = %g on %d bins, p = %g", statistic, bins, p)
	}
}

func BenchmarkFillNormal(b *testing.B) {
	s, draws := New(1, 0), make([]float64, 1000)
	for b.Loop() {
		s.FillNormal(draws)
	}
}
