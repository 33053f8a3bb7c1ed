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

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
)

// onEveryKernel runs a test with each instruction set that this processor has.
func onEveryKernel(t *testing.T, test func(t *testing.T, random *rand.Rand)) {
	best := instructions
	defer func() { instructions = best }()
	for instructions = portable; instructions <= best; instructions++ {
		t.Run([]string{"portable", "avx2", "avx512"}[instructions], func(t *testing.T) { test(t, rand.New(rand.NewPCG(1, 2))) })
	}
}

func noise(random *rand.Rand, rows, cols int) array.Matrix {
	m := array.New(rows, cols)
	for i := range m.Data {
		m.Data[i] = random.NormFloat64()
	}
	return m
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func expectNear(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if distance := floats.Distance(got, want, math.Inf(1)); distance > tolerance || floats.HasNaN(got) {
		t.Errorf("%s is off by %g (NaN: %t), want at most %g", what, distance, floats.HasNaN(got), tolerance)
	}
}

// anyView returns a rows × cols view with a random choice of everything that a view can do.
func anyView(random *rand.Rand, rows, cols int) View {
	transposed := random.IntN(2) == 0
	if transposed {
		rows, cols = cols, rows
	}
	margin := random.IntN(2) * 3
	v := Of(noise(random, rows+margin, cols+margin))
	if random.IntN(3) == 0 {
		v = v.Centered(noise(random, 1, cols+margin).Data)
	}
	if random.IntN(4) == 0 {
		v = v.ScaleRows(noise(random, 1, rows+margin).Data)
	}
	if random.IntN(4) == 0 {
		v = v.ScaleCols(noise(random, 1, cols+margin).Data)
	}
	v = v.Rows(margin, rows+margin).Cols(margin/2, cols+margin/2)
	if transposed {
		return v.T()
	}
	return v
}

// byDefinition returns alpha a b + beta c from single entries and gonum's own product.
func byDefinition(alpha float64, a, b View, beta float64, c array.Matrix) []float64 {
	entries := func(v View) array.Matrix {
		m := array.New(v.Dims())
		for i := range m.Data {
			m.Data[i] = v.at(i/m.Cols, i%m.Cols)
		}
		return m
	}
	x, y, want := entries(a), entries(b), slices.Clone(c.Data)
	x.Data, y.Data = append(x.Data, make([]float64, x.Rows)...), append(y.Data, make([]float64, y.Cols)...) // gonum wants these even of empty factors
	gonum.Implementation{}.Dgemm(blas.NoTrans, blas.NoTrans, c.Rows, c.Cols, x.Cols, alpha, x.Data, max(1, x.Cols), y.Data, max(1, y.Cols), beta, want, max(1, c.Cols))
	return want
}

func TestProductsMatchTheirDefinition(t *testing.T) {
	onEveryKernel(t, func(t *testing.T, random *rand.Rand) {
		shapes := [][3]int{{250, 30, 260}, {60, 2500, 60}, {500, 400, 3}, {3, 40, 500}, {250, 2000, 9}, {7, 2100, 9}, {2, 700, 300}, {2, 800, 490}, {65, 401, 67}, {70, 17, 64}}
		if instructions == portable { // blocking is the same for all kernels, and this one is slow under -race
			shapes = [][3]int{shapes[0], {65, 201, 67}}
		}
		for range 150 {
			shapes = append(shapes, [3]int{random.IntN(34), random.IntN(20), random.IntN(52)})
		}
		for _, shape := range shapes {
			rows, depth, cols := shape[0], shape[1], shape[2]
			a, b, beta := anyView(random, rows, depth), anyView(random, depth, cols), float64(random.IntN(3))
			c := noise(random, rows, cols)
			if beta == 0 {
				c.Data = array.Missing(len(c.Data))
			}
			want := byDefinition(-0.5, a, b, beta, c)
			if err := Gemm(t.Context(), -0.5, a, b, beta, c); err != nil {
				t.Fatal(err)
			}
			expectNear(t, fmt.Sprint("product ", shape), c.Data, want, 1e-11)

			gram := Identity(cols)
			want = byDefinition(0.25, b.T(), b, beta, gram)
			if err := Syrk(t.Context(), 0.25, b, beta, gram); err != nil {
				t.Fatal(err)
			}
			expectNear(t, fmt.Sprint("Gram matrix ", shape), gram.Data, want, 1e-13*floats.Norm(want, math.Inf(1)))
			expectNear(t, "its transpose", gram.Transpose().Data, gram.Data, 0)
		}
	})
}

// The longer samples take their mean in the same pass as the product. They drift, far from zero.
func TestCenteredProductsMatchTwoPasses(t *testing.T) {
	for n, cols := range map[int]int{30: 50, 9001: 50, 5000: 70, 4700: 163} {
		random := rand.New(rand.NewPCG(3, 4))
		x, weights := noise(random, n, cols), spectrumOf("flat", cols)
		for i := range n {
			floats.AddConst(1e3+float64(i)/100, x.Row(i))
			x.Set(i, 7, 0.1)
		}
		wantMean := must(ColumnMeans(t.Context(), x))
		z := Of(x).Centered(wantMean).ScaleCols(weights)
		gram := must(GramOf(t.Context(), z))
		tolerance := 1e-13 * Trace(gram)

		for _, rows := range []int{thinRows - 1, thinRows, 20} {
			c, mean, squares, err := CenteredProduct(t.Context(), z.Cols(0, rows).T(), x, weights)
			expectNear(t, "product", must(c, err).Data, gram.Slice(0, rows).Data, tolerance)
			expectNear(t, "its mean", mean, wantMean, 1e-11)
			expectNear(t, "squares", []float64{squares}, []float64{Trace(gram)}, tolerance)
		}

		e, mean, err := CenteredAxes(t.Context(), x, weights, Keep{Most: 3})
		expectEigenpairs(t, "axes", gram, must(e, err).Eigen, must(EigenValues(t.Context(), gram))[:3], tolerance)
		expectNear(t, "their mean", mean, wantMean, 1e-11)
		expectNear(t, "a constant's mean", mean[7:8], []float64{0.1}, 0)
		expectNear(t, "trace", []float64{e.Trace}, []float64{Trace(gram)}, tolerance)
	}
}

func TestThinProductsMatchTheirDefinition(t *testing.T) {
	onEveryKernel(t, func(t *testing.T, random *rand.Rand) {
		for _, shape := range [][3]int{{5, 256, 160}, {12, 261, 403}} {
			rows, depth, cols := shape[0], shape[1], shape[2]
			b := Of(noise(random, depth, cols+3)).Cols(1, cols+1).Centered(noise(random, 1, cols).Data)
			for beta, b := range []View{b, b.ScaleCols(noise(random, 1, cols).Data)} {
				a, c := anyView(random, rows, depth), noise(random, rows, cols)
				want := byDefinition(-0.5, a, b, float64(2*beta), c)
				err := Gemm(t.Context(), -0.5, a, b, float64(2*beta), c)
				expectNear(t, fmt.Sprint("product ", shape), must(c, err).Data, want, 1e-11)

				op, v, images := gramOperator(b.T()), noise(random, 8, depth), array.New(8, depth)
				gram := must(GramOf(t.Context(), b.T()))
				err = op.apply(t.Context(), v, images)
				expectNear(t, fmt.Sprint("images ", shape), must(images, err).Data, must(Mul(t.Context(), v, gram)).Data, 1e-13*Trace(gram))
				expectNear(t, "trace", []float64{op.trace / Trace(gram)}, []float64{1}, 1e-13)
			}
		}
	})
}

func TestGapsCountForNothing(t *testing.T) {
	onEveryKernel(t, func(t *testing.T, random *rand.Rand) {
		for _, shape := range [][2]int{{5, 3}, {37, 23}, {70, 67}} {
			x, centre := noise(random, shape[0], shape[1]), noise(random, 1, shape[1]).Data
			filled, want := Of(x).Centered(centre).Matrix(), PresentIn(make([]float64, 3*x.Cols))
			for i, v := range filled.Data {
				if j := i % x.Cols; random.IntN(5) == 0 {
					x.Data[i], filled.Data[i] = math.NaN(), 0
				} else {
					want.Count[j], want.Sum[j], want.Squares[j] = want.Count[j]+1, want.Sum[j]+v, want.Squares[j]+v*v
				}
			}
			sums := make([]float64, 3*x.Cols)
			PresentIn(sums).AddAll(Of(x).Centered(centre))
			expectNear(t, "sums", sums, slices.Concat(want.Count, want.Sum, want.Squares), 1e-12)

			v := Of(x).Centered(centre).GapsAsZero()
			expectNear(t, "products of columns", must(GramOf(t.Context(), v)).Data, must(Gram(t.Context(), filled)).Data, 1e-12)
			expectNear(t, "products of rows", must(GramOf(t.Context(), v.T())).Data, must(MulT(t.Context(), filled, filled)).Data, 1e-12)
		}
	})
}

func TestVectorKernelsStopAtTheEnd(t *testing.T) {
	onEveryKernel(t, func(t *testing.T, random *rand.Rand) {
		for n := range 80 {
			x, y := noise(random, 1, n+9).Data, noise(random, 1, n+9).Data
			expectNear(t, "dot", []float64{Dot(x[:n], y)}, []float64{floats.Dot(x[:n], y[:n])}, 1e-13)
			want := slices.Clone(y)
			floats.AddScaled(want[:n], 3, x[:n])
			Axpy(3, x[:n], y)
			expectNear(t, "axpy", y, want, 1e-14)
		}
	})
}

// The values are multiples of 2⁻¹⁰, so adding 2³⁰ is exact and the covariance must not change.
func TestCovarianceIgnoresALargeOffset(t *testing.T) {
	onEveryKernel(t, func(t *testing.T, random *rand.Rand) {
		x := noise(random, 256, 21)
		for i, v := range x.Data {
			x.Data[i] = math.Round(v*1024) / 1024
		}
		want := must(Covariance(t.Context(), x, must(ColumnMeans(t.Context(), x))))
		floats.AddConst(1<<30, x.Data)
		got := must(Covariance(t.Context(), x, must(ColumnMeans(t.Context(), x))))
		expectNear(t, "covariance", got.Data, want.Data, 0)
	})
}

func TestProductsHaveTheSameBitsOnAnyNumberOfCores(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, x := range []array.Matrix{noise(random, 5000, 70), noise(random, 300, 500)} {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
		want := must(Gram(t.Context(), x))
		runtime.GOMAXPROCS(4)
		expectNear(t, "Gram matrix", must(Gram(t.Context(), x)).Data, want.Data, 0)
	}
}

func TestShelvedMemoryIsReusedAndThenLetGo(t *testing.T) {
	var s shelf[[]float64]
	item := s.take()
	*item = make([]float64, 1)
	s.put(item)
	if s.take() != item || s.take() == item {
		t.Error("an item was not handed out exactly once")
	}
	s.put(item)
	runtime.GC()
	runtime.GC()
	if *s.take() != nil {
		t.Error("an item outlived two collections")
	}
}

func TestCanceledProductsFail(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, x := range []array.Matrix{array.New(5, 5), array.New(5000, 70), array.New(300, 500)} {
		if _, err := Gram(ctx, x); !errors.Is(err, context.Canceled) {
			t.Errorf("%d × %d: got the error %v", x.Rows, x.Cols, err)
		}
	}
}

func BenchmarkProduct(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, s := range [][3]int{{4, 4, 4}, {48, 48, 48}, {200, 200, 200}, {1000, 1000, 1000}, {10000, 1440, 10}, {5000, 10, 365}} {
		x, y, c := noise(random, s[0], s[1]), noise(random, s[1], s[2]), array.New(s[0], s[2])
		b.Run(fmt.Sprint(s), func(b *testing.B) {
			for b.Loop() {
				_ = Gemm(b.Context(), 1, Of(x), Of(y), 0, c)
			}
		})
	}
}

func BenchmarkCovariance(b *testing.B) {
	for _, s := range [][2]int{{50, 48}, {10000, 101}, {5000, 365}, {10000, 1440}} {
		x := noise(rand.New(rand.NewPCG(1, 1)), s[0], s[1])
		b.Run(fmt.Sprint(s), func(b *testing.B) {
			for b.Loop() {
				must(Covariance(b.Context(), x, x.Row(0)))
			}
		})
	}
}

// at returns the value in row i and column j, by the definition of a view.
func (v View) at(i, j int) float64 {
	if v.transposed {
		i, j = j, i
	}
	value := v.data[i*v.stride+j]
	if v.center != nil {
		value -= v.center[j]
	}
	if v.colScale != nil {
		value *= v.colScale[j]
	}
	if v.rowScale != nil {
		value *= v.rowScale[i]
	}
	return value
}
