package fft

import (
	"context"
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/cmplxs"
	"gonum.org/v1/gonum/dsp/fourier"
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
		plan, got := NewComplex(t.Context(), n), slices.Clone(x)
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

func TestPassesMatchPortableGo(t *testing.T) {
	for radix := 2; radix <= 5; radix++ {
		for _, stride := range []int{1, 2, 3, 6} {
			const count = 12
			roots, from := newRoots(count*radix), pairs(noise(2*count*radix))
			got, want := pass{&roots, from, make([]complex128, len(from)), radix, stride, count}, pass{&roots, from, make([]complex128, len(from)), radix, stride, count}
			for _, ends := range [][2]int{{0, 4}, {4, 10}, {11, 12}} {
				got.run(ends[0], ends[1])
				want.runGo(ends[0], ends[1])
			}
			if !cmplxs.EqualApprox(got.to, want.to, 1e-14) {
				t.Errorf("radix %d, stride %d: got %v, want %v", radix, stride, got.to, want.to)
			}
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
		plan := NewReal(t.Context(), n)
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

func noise(n int) []float64 {
	rng, x := rand.New(rand.NewPCG(3, 0)), make([]float64, n, n+2)
	for j := range x {
		x[j] = rng.NormFloat64()
	}
	return x
}

// The long lengths are shared between cores. Large prime factors are left to the tests above, since
// gonum loses digits on them.
func TestRealMatchesGonum(t *testing.T) {
	for _, n := range []int{2, 3, 30, 74, 144, 365, 961, 1 << 16, 100_000, 3 * 3 * 3 * 7 * 11 * 31} {
		x, plan := noise(n), NewReal(t.Context(), n)
		got, want := plan.Forward(nil, x), fourier.NewFFT(n).Coefficients(nil, x)
		if worst := cmplxs.Distance(got, want, math.Inf(1)); !(worst < 1e-11*math.Sqrt(float64(n))) {
			t.Errorf("n = %d: a coefficient differs from gonum's by %g", n, worst)
		}
		if !slices.Equal(plan.ForwardOver(x, noise(n)), got) {
			t.Errorf("n = %d: the coefficients change when they overwrite the sequence", n)
		}
	}
}

func TestLongTransformStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	values := pairs(noise(1 << 17))
	plan, before := NewComplex(ctx, len(values)), slices.Clone(values)
	cancel()
	if plan.Forward(values); !slices.Equal(values, before) {
		t.Error("a pass ran after the context had ended")
	}
}

func BenchmarkBesideGonum(b *testing.B) {
	for _, n := range []int{144, 256, 365, 1001, 4096, 100_000} {
		x, dst, ours, gonum := noise(n), make([]complex128, n), NewReal(b.Context(), n), fourier.NewFFT(n)
		for name, forward := range map[string]func([]complex128, []float64) []complex128{"ours": ours.Forward, "gonum": gonum.Coefficients} {
			b.Run(fmt.Sprint(n, "/", name), func(b *testing.B) {
				for b.Loop() {
					forward(dst[:n/2+1], x)
				}
			})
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
