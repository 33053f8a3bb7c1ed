package linalg

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
)

func TestSVDOfKnownSingularValues(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, shape := range [][2]int{{1, 1}, {1, 6}, {20, 20}, {70, 41}, {41, 70}} {
		n := min(shape[0], shape[1])
		left, right := orthonormalRows(random, n, shape[0]), orthonormalRows(random, n, shape[1])
		for _, name := range []string{"decaying", "graded", "flat", "repeated", "rank two", "zero"} {
			what, want := fmt.Sprint(name, shape), spectrumOf(name, n)
			a := must(Product(t.Context(), Of(left).ScaleRows(want).T(), Of(right)))
			s := must(SVD(t.Context(), a))
			expectNear(t, what+": values", s.Values, want, 1e-13)
			expectNear(t, what+": product", must(Product(t.Context(), Of(s.Left).ScaleRows(s.Values).T(), Of(s.Right))).Data, a.Data, 1e-13)
			for _, vectors := range []array.Matrix{s.Left, s.Right} {
				expectNear(t, what+": v' v", must(MulT(t.Context(), vectors, vectors)).Data, Identity(n).Data, 1e-14)
			}
			expectNear(t, what+": leading values", must(TopSVD(t.Context(), a, min(n, 3))).Values, want[:min(n, 3)], 1e-13)
		}
	}
}

func TestCholeskySolves(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, n := range []int{1, 7, 33, 150} {
		want := spectrumOf("flat", n)
		a, x := withSpectrum(random, want), noise(random, 101, n)
		c, b := must(NewCholesky(t.Context(), a)), must(Mul(t.Context(), x, a))
		expectNear(t, "L L'", must(MulT(t.Context(), c.L, c.L)).Data, a.Data, 1e-14)
		one := slices.Clone(b.Row(0))
		c.Solve(one)
		expectNear(t, "one solution", one, x.Row(0), 1e-13)
		if err := errors.Join(c.ForwardRows(t.Context(), b), c.BackwardRows(t.Context(), b)); err != nil {
			t.Fatal(err)
		}
		expectNear(t, "solutions", b.Data, x.Data, 1e-13)
		expectNear(t, "a a⁻¹", must(Mul(t.Context(), a, must(c.Inverse(t.Context())))).Data, Identity(n).Data, 1e-14)
		expectNear(t, "log det", []float64{c.LogDet()}, []float64{math.Log(floats.Prod(want))}, 1e-12)
	}
}

func TestCholeskyJudgesEachVariableOnItsOwnScale(t *testing.T) {
	if _, err := NewCholesky(t.Context(), array.FromRows([][]float64{{1e40, 0.5}, {0.5, 1e-40}})); err != nil {
		t.Errorf("a correlation of 0.5: %v", err)
	}
	repeated := noise(rand.New(rand.NewPCG(1, 1)), 200, 100)
	for i := range repeated.Rows {
		repeated.Set(i, 90, 3*repeated.At(i, 2))
	}
	for _, a := range []array.Matrix{must(Gram(t.Context(), repeated)), array.FromRows([][]float64{{1, 2}, {2, 1}}), array.New(1, 1)} {
		if _, err := NewCholesky(t.Context(), a); !errors.Is(err, ErrSingular) {
			t.Errorf("order %d: got the error %v", a.Rows, err)
		}
	}
}

func TestTwoMatricesAreDiagonalisedAtOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	a, b := withSpectrum(random, spectrumOf("indefinite", 12)), withSpectrum(random, spectrumOf("decaying", 12))
	half := array.Matrix{Rows: 12, Cols: 12, Data: floats.SubTo(make([]float64, 12*12), b.Data, a.Data)}
	scale(0.5, half.Data) // so that b = a + 2 half
	e := must(Diagonalise(t.Context(), a, half, 2))
	bv := must(Mul(t.Context(), e.Vectors, b))
	expectNear(t, "a v", must(Mul(t.Context(), e.Vectors, a)).Data, Of(bv).ScaleRows(e.Values).Matrix().Data, 1e-12)
	expectNear(t, "v' b v", must(MulT(t.Context(), bv, e.Vectors)).Data, Identity(12).Data, 1e-13)
}

func TestLeastSquaresInWildUnits(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	units := []float64{1e-9, 1, 1e9, 1}
	x, want := noise(random, 30, 4), noise(random, 4, 3)
	y := must(Mul(t.Context(), x, want))
	b := must(must(NewQR(t.Context(), Of(x).ScaleCols(units).Matrix())).Coefficients(t.Context(), Of(y)))
	expectNear(t, "coefficients", Of(b).ScaleRows(units).Matrix().Data, want.Data, 1e-13)

	for i := range x.Rows {
		x.Set(i, 1, 0)
		x.Set(i, 3, x.At(i, 0)-1e6*x.At(i, 2))
	}
	_, err := NewQR(t.Context(), x)
	if collinear, _ := errors.AsType[*CollinearError](err); collinear == nil || !slices.Equal(collinear.Columns, []int{1, 3}) {
		t.Errorf("got the error %v, want the columns 1 and 3", err)
	}
}

func TestQuadrature(t *testing.T) {
	expectNear(t, "trapezoid", Trapezoid([]float64{0, 1, 10}), []float64{0.5, 5, 4.5}, 0)
	expectNear(t, "product", TrapezoidProduct([]float64{0, 4}, []float64{0, 1, 3}), []float64{1, 3, 2, 1, 3, 2}, 0)
	nodes, weights := GaussLegendre(3, 0, 2)
	for i, x := range nodes {
		nodes[i] = math.Pow(x, 5)
	}
	expectNear(t, "∫ x⁵", []float64{Dot(nodes, weights)}, []float64{64.0 / 6}, 1e-14)
}

func TestSignFollowsTheFirstOfNearlyEqualPeaks(t *testing.T) {
	expectNear(t, "signs", []float64{Sign([]float64{1, -2}), Sign([]float64{-1, 1 + 1e-10}), Sign([]float64{-1, 1 + 1e-6})}, []float64{-1, -1, 1}, 0)
}

func BenchmarkFactor(b *testing.B) {
	for _, n := range []int{10, 65, 365, 1000} {
		x := noise(rand.New(rand.NewPCG(1, 1)), 4*n, n)
		a := must(Gram(b.Context(), x))
		c := must(NewCholesky(b.Context(), a))
		for name, run := range map[string]func(){
			"cholesky": func() { must(NewCholesky(b.Context(), a)) },
			"solve":    func() { _ = c.ForwardRows(b.Context(), x.Clone()) },
			"qr":       func() { must(NewQR(b.Context(), x)) },
			"svd":      func() { must(SVD(b.Context(), x)) },
		} {
			b.Run(fmt.Sprint(name, n), func(b *testing.B) {
				for b.Loop() {
					run()
				}
			})
		}
	}
}
