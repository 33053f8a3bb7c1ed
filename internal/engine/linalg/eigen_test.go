package linalg

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
)

// spectra gives eigenvalue i of n, descending, for the kinds of matrix that trouble eigensolvers.
var spectra = map[string]func(i, n float64) float64{
	"decaying":   func(i, _ float64) float64 { return 1 / ((i + 1) * (i + 1)) },
	"graded":     func(i, _ float64) float64 { return math.Pow(10, -i) },
	"flat":       func(i, n float64) float64 { return 1 - 1e-3*i/n },
	"clustered":  func(i, _ float64) float64 { return 1 - 3e-15*i },
	"identity":   func(_, _ float64) float64 { return 1 },
	"repeated":   func(i, _ float64) float64 { return math.Pow(0.5, math.Floor(i/5)) },
	"rank two":   func(i, _ float64) float64 { return max(0, 1-i/2) },
	"indefinite": func(i, n float64) float64 { return 0.3 - i/n },
	"zero":       func(_, _ float64) float64 { return 0 },
}

func spectrumOf(name string, n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = spectra[name](float64(i), float64(n))
	}
	return values
}

func orthonormalRows(random *rand.Rand, rows, cols int) array.Matrix {
	return must(NewQR(context.Background(), noise(random, cols, rows))).Q
}

func withSpectrum(random *rand.Rand, values []float64) array.Matrix {
	q := orthonormalRows(random, len(values), len(values))
	return must(Product(context.Background(), Of(q).ScaleRows(values).T(), Of(q)))
}

func expectEigenpairs(t *testing.T, what string, a array.Matrix, e Eigen, want []float64, tolerance float64) {
	t.Helper()
	expectNear(t, what+": values", e.Values, want, tolerance)
	expectNear(t, what+": a v", must(Mul(t.Context(), e.Vectors, a)).Data, Of(e.Vectors).ScaleRows(e.Values).Matrix().Data, tolerance)
	expectNear(t, what+": v' v", must(MulT(t.Context(), e.Vectors, e.Vectors)).Data, Identity(len(want)).Data, 1e-13)
}

func TestSymmetricEigenpairsOfKnownSpectra(t *testing.T) {
	onEveryKernel(t, func(t *testing.T, random *rand.Rand) {
		var s Solver
		for name := range spectra {
			for _, n := range []int{1, 2, 3, 8, 9, 31, 65, 16} {
				want := spectrumOf(name, n)
				a := withSpectrum(random, want)
				for _, k := range []int{0, 1, n / 4, n / 2, n} {
					expectEigenpairs(t, fmt.Sprint(name, " ", k, " of ", n), a, must(s.Top(t.Context(), a, k)), want[:k], 5e-14)
				}
				expectNear(t, name+": values alone", must(EigenValues(t.Context(), a)), want, 5e-14)
			}
		}
	})
}

// At this order a few pairs are sought by iteration, which must either find every copy of a repeated
// eigenvalue or leave the matrix to the direct route.
func TestFewEigenpairsOfKnownSpectra(t *testing.T) {
	onEveryKernel(t, func(t *testing.T, random *rand.Rand) {
		const n = 205
		q := orthonormalRows(random, n, n)
		check := func(name string, want []float64) {
			a := must(Product(t.Context(), Of(q).ScaleRows(want).T(), Of(q)))
			for _, k := range []int{1, 2, 3, 7} {
				expectEigenpairs(t, fmt.Sprint(name, " ", k), a, must(TopEigen(t.Context(), a, k)), want[:k], 5e-14)
			}
		}
		for name := range spectra {
			check(name, spectrumOf(name, n))
		}
		for _, gap := range []float64{0, 1e-14, 1e-12, 1e-10, 1e-8, 1e-6} {
			want := spectrumOf("decaying", n)
			want[2], want[3] = want[1]-gap, want[1]-2*gap
			check(fmt.Sprint("three within ", gap), want)
		}
	})
}

// Wilkinson's matrix has pairs of eigenvalues that agree to rounding; glued copies make clusters of them.
func TestMatricesThatAreTridiagonalAlready(t *testing.T) {
	for _, glue := range []float64{0, 1e-200, 1e-14, 1e-8, 1} {
		const n = 5 * 21
		a := array.New(n, n)
		for i := range n {
			a.Set(i, i, math.Abs(float64(i%21-10)))
			if joint := []float64{glue, 1}[min(1, i%21)]; i > 0 {
				a.Set(i, i-1, joint)
				a.Set(i-1, i, joint)
			}
		}
		want := must(EigenValues(t.Context(), a))
		for _, k := range []int{3, 26, n} {
			expectEigenpairs(t, fmt.Sprint("glue ", glue), a, must(TopEigen(t.Context(), a, k)), want[:k], 2e-13)
		}
	}
}

// The matrix min(i, j) has the eigenvalues 1 / (4 sin²((2k − 1) π / (4n + 2))). At this order the
// reduction is shared between cores, and a few pairs come from the Lanczos iteration.
func TestLargeMatrixOfMinima(t *testing.T) {
	const n = 701
	a, want := array.New(n, n), make([]float64, n)
	for i := range n {
		for j := range n {
			a.Set(i, j, float64(min(i, j)+1))
		}
		want[i] = 0.25 / math.Pow(math.Sin(float64(2*i+1)*math.Pi/(4*n+2)), 2)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	for _, k := range []int{5, 100, n} {
		runtime.GOMAXPROCS(4)
		e := must(TopEigen(t.Context(), a, k))
		expectEigenpairs(t, fmt.Sprint(k, " pairs"), a, e, want[:k], 2e-14*want[0])
		runtime.GOMAXPROCS(1)
		expectNear(t, "vectors on one core", must(TopEigen(t.Context(), a, k)).Vectors.Data, e.Vectors.Data, 0)
	}
}

// hermitian returns Σₖ values[k] vₖ vₖ* for random orthonormal complex vectors.
func hermitian(random *rand.Rand, values []float64) Complex {
	n := len(values)
	a, found := Complex{array.New(n, n), array.New(n, n)}, array.New(2*n, 2*n)
	for k, value := range values {
		v := found.Row(2 * k)
		copy(v, noise(random, 1, 2*n).Data)
		orthonormalize(found.Slice(0, 2*k), v)
		re, im := v[:n], v[n:]
		scale(-1, found.Row(2*k + 1)[:copy(found.Row(2*k+1), im)])
		copy(found.Row(2*k + 1)[n:], re)
		for i := range n {
			Axpy(value*re[i], re, a.Re.Row(i))
			Axpy(value*im[i], im, a.Re.Row(i))
			Axpy(value*im[i], re, a.Im.Row(i))
			Axpy(-value*re[i], im, a.Im.Row(i))
		}
	}
	return a
}

// asReal returns the rows [re, im] and [−im, re] of each row, interleaved or one set after the other.
func asReal(a Complex, sign float64, place func(i, part int) int) array.Matrix {
	m := array.New(2*a.Re.Rows, 2*a.Re.Cols)
	for i := range a.Re.Rows {
		im := floats.ScaleTo(make([]float64, a.Re.Cols), sign, a.Im.Row(i))
		copy(m.Row(place(i, 0)), slices.Concat(a.Re.Row(i), im))
		scale(-1, im)
		copy(m.Row(place(i, 1)), slices.Concat(im, a.Re.Row(i)))
	}
	return m
}

// Each complex eigenpair must give two of the real matrix [[re, −im], [im, re]].
func TestHermitianEigenpairsOfKnownSpectra(t *testing.T) {
	onEveryKernel(t, func(t *testing.T, random *rand.Rand) {
		var s Solver
		check := func(name string, n int, counts ...int) {
			want := spectrumOf(name, n)
			a := hermitian(random, want)
			doubled := asReal(a, -1, func(i, part int) int { return part*n + i })
			for _, k := range counts {
				e := must(s.TopHermitian(t.Context(), a, k))
				var twice, wantTwice []float64
				for i, value := range e.Values {
					twice, wantTwice = append(twice, value, value), append(wantTwice, want[i], want[i])
				}
				vectors := asReal(e.Vectors, 1, func(i, part int) int { return 2*i + part })
				expectEigenpairs(t, fmt.Sprint(name, " ", k, " of ", n), doubled, Eigen{twice, vectors}, wantTwice, 5e-14)
			}
		}
		for name := range spectra {
			for _, n := range []int{1, 2, 5, 8, 41, 16} {
				check(name, n, 1, n/4, n)
			}
		}
		if instructions != portable {
			check("decaying", 333, 4)
		}
	})
}

func TestEigenvaluesFollowExtremeUnits(t *testing.T) {
	want := spectrumOf("decaying", 20)
	a := withSpectrum(rand.New(rand.NewPCG(1, 1)), want)
	for _, unit := range []float64{1e-290, 1e290} {
		scaled := a.Clone()
		scale(unit, scaled.Data)
		e := must(TopEigen(t.Context(), scaled, 3))
		scale(1/unit, e.Values)
		expectEigenpairs(t, fmt.Sprint("unit ", unit), a, e, want[:3], 1e-14)
	}
}

func TestEigenRefusals(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(-1)} {
		for _, n := range []int{4, 400} {
			a := Identity(n)
			a.Set(1, 2, bad)
			if _, err := TopEigen(t.Context(), a, 2); !errors.Is(err, ErrNotFinite) {
				t.Errorf("%g in a matrix of order %d: got the error %v", bad, n, err)
			}
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := EigenSym(ctx, Identity(50)); !errors.Is(err, context.Canceled) {
		t.Errorf("canceled: got the error %v", err)
	}
}

// The data are built with known singular values, in shapes that take each route: the product on
// either side, and the Krylov iteration on either side with its fall-back.
func TestPrincipalAxesOfKnownSpectra(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for _, shape := range [][2]int{{40, 30}, {30, 70}, {640, 600}, {600, 640}} {
		n := min(shape[0], shape[1], 60)
		left, right := orthonormalRows(random, n, shape[0]), orthonormalRows(random, n, shape[1])
		for _, name := range []string{"decaying", "graded", "flat", "repeated", "rank two", "zero"} {
			want := spectrumOf(name, n)
			a := must(Product(t.Context(), Of(left).ScaleRows(Sqrt(want)).T(), Of(right)))
			gram := must(Gram(t.Context(), a))
			for _, keep := range []Keep{{Most: 6}, {Most: 12}, {Most: n, Share: 0.9}} {
				e, trace, err := PrincipalAxes(t.Context(), Of(a), keep)
				if err != nil {
					t.Fatal(err)
				}
				what := fmt.Sprint(name, shape, keep)
				expectNear(t, what+": trace", []float64{trace}, []float64{floats.Sum(want)}, 1e-12)
				expectEigenpairs(t, what, gram, e, want[:keep.Count(want, floats.Sum(want))], 1e-12)
			}
		}
	}
}

// The squares of the singular values fall by twelve decades, and each must keep its own digits.
func TestSmallAxesKeepTheirDigits(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 12))
	want := []float64{1, 1e-3, 1e-6, 1e-9, 2e-12, 1e-12}
	for _, shape := range [][2]int{{3000, 70}, {30, 70}, {700, 660}} {
		design := noise(random, shape[0], 1+len(want))
		for i := range design.Rows {
			design.Set(i, 0, 1) // so that the rest have a mean of 0
		}
		left, right := must(NewQR(t.Context(), design)).Q.Slice(1, design.Cols), orthonormalRows(random, len(want), shape[1])
		x := must(Product(t.Context(), Of(left).ScaleRows(Sqrt(want)).T(), Of(right)))
		e, _, err := CenteredAxes(t.Context(), x, array.Ones(x.Cols), Keep{Most: len(want)})
		floats.Div(must(e, err).Values, want)
		expectNear(t, fmt.Sprint(shape, " values"), e.Values, array.Ones(len(want)), 1e-9)
		FixSigns(e.Vectors)
		FixSigns(right)
		expectNear(t, fmt.Sprint(shape, " axes"), e.Vectors.Data, right.Data, 1e-9)
	}
}

// The largest direction lies in one row alone, which the sample that starts the iteration skips.
func TestPrincipalAxesFindWhatASampleOfRowsLacks(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	const rows, cols = 1700, 520
	a := Of(noise(random, rows, cols)).ScaleCols(append(spectrumOf("decaying", cols-1), 0)).Matrix()
	clear(a.Row(100))
	a.Set(100, cols-1, 90)
	gram := must(Gram(t.Context(), a))
	want := must(EigenValues(t.Context(), gram))[:4]
	for _, view := range []View{Of(a), Of(a.Transpose()).T()} {
		e, trace, converged, err := gramOperator(view).krylov(t.Context(), Keep{Most: 4})
		if !converged {
			t.Fatalf("did not converge, with the error %v", err)
		}
		expectEigenpairs(t, "axes", gram, e, want, 1e-12*want[0])
		expectNear(t, "trace", []float64{trace}, []float64{Trace(gram)}, 1e-12*want[0])
	}
}

func BenchmarkEigen(b *testing.B) {
	for _, n := range []int{10, 48, 96, 365, 1000, 2000} {
		x := noise(rand.New(rand.NewPCG(1, 1)), 2*n, n)
		a := Complex{must(Gram(b.Context(), x)), x.Slice(0, n)}
		var s Solver
		for _, k := range []int{3, n} {
			b.Run(fmt.Sprint("real/", k, "of", n), func(b *testing.B) {
				for b.Loop() {
					must(s.Top(b.Context(), a.Re, k))
				}
			})
			b.Run(fmt.Sprint("complex/", k, "of", n), func(b *testing.B) {
				for b.Loop() {
					must(s.TopHermitian(b.Context(), a, k))
				}
			})
		}
	}
}
