package fft

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/cmplxs"
	"gonum.org/v1/gonum/floats"
)

var lengths = []int{1, 2, 3, 4, 7, 30, 31, 37, 74, 128, 365, 961, 1009}

func byDefinition(x []complex128, k int) (sum complex128) {
	for j, v := range x {
		sum += v * cmplx.Rect(1, -2*math.Pi*float64(j*k%len(x))/float64(len(x)))
	}
	return sum
}

func TestComplexMatchesDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	for _, n := range append(lengths, 10007, 2*3*4*5*7*125) {
		x := make([]complex128, n)
		for j := range x {
			x[j] = complex(rng.NormFloat64(), rng.NormFloat64())
		}
		plan, got := NewComplex(n), slices.Clone(x)
		plan.Forward(got)
		for k := 0; k < n; k += 1 + n/50 {
			if want := byDefinition(x, k); cmplx.Abs(got[k]-want) > 1e-13*math.Sqrt(float64(n)) {
				t.Fatalf("n = %d: coefficient %d = %v, want %v", n, k, got[k], want)
			}
		}
		if plan.Inverse(got); !cmplxs.EqualApprox(got, x, 1e-13) {
			t.Errorf("n = %d: the inverse does not give the sequence back", n)
		}
	}
}

func TestRealMatchesDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 0))
	for _, n := range lengths {
		x, z := make([]float64, n), make([]complex128, n)
		for j := range x {
			x[j] = rng.NormFloat64()
			z[j] = complex(x[j], 0)
		}
		plan := NewReal(n)
		got := plan.Forward(nil, x)
		for k := range n/2 + 1 {
			if want := byDefinition(z, k); cmplx.Abs(got[k]-want) > 1e-12*math.Sqrt(float64(n)) {
				t.Fatalf("n = %d: coefficient %d = %v, want %v", n, k, got[k], want)
			}
		}
		if !floats.EqualApprox(plan.Inverse(nil, got), x, 1e-12) {
			t.Errorf("n = %d: the inverse does not give the sequence back", n)
		}
	}
}

func TestFastLength(t *testing.T) {
	for n, want := range map[int]int{0: 1, 1: 1, 7: 8, 11: 12, 512: 512, 513: 540, 10007: 10125} {
		if got := FastLength(n); got != want {
			t.Errorf("FastLength(%d) = %d, want %d", n, got, want)
		}
	}
}
