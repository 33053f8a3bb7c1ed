package stats

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestExponentials(t *testing.T) {
	x := floats.Span(make([]float64, 20003), -expLimit, expLimit)
	got := make([]float64, len(x))
	Exponentials(got, x, 1, 0)
	for i, v := range x {
		if want := math.Exp(v); math.Abs(got[i]-want) > 0x1p-51*want {
			t.Fatalf("exp(%v) = %v, want %v", v, got[i], want)
		}
	}
	extremes := slices.Repeat([]float64{math.Inf(-1), 1e9, 1.5}, 12)
	Exponentials(extremes, extremes, 2, -3)
	if got := []float64{math.Log(extremes[0]), math.Log(extremes[1]), extremes[2]}; !floats.EqualApprox(got, []float64{-expLimit, expLimit, 1}, 1e-15) {
		t.Errorf("the logarithms at the limits, and exp(0), are %v", got)
	}
}
