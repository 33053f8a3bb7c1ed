package fpca

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
)

// walks returns n random walks on p even points of [0, 1], with steps of one size and noise of another.
func walks(seed uint64, n, p int, step, noise float64) *dataset.Dataset {
	random := rand.New(rand.NewPCG(seed, 0))
	x := &dataset.Dataset{Kind: dataset.Curves, Grid: floats.Span(make([]float64, p), 0, 1), Values: array.New(n, p)}
	for i := range n {
		level := 0.0
		for j := range p {
			level += step * random.NormFloat64()
			x.Values.Set(i, j, level+noise*random.NormFloat64())
		}
	}
	return x
}

// Each curve is plus or minus one step of the Wiener process, so the sample covariance is exactly
// min(s, t). Only the trapezoid rule, off by about h²/12, separates the result from theory.
func TestWienerEigenpairs(t *testing.T) {
	const steps = 400
	grid, x := floats.Span(make([]float64, steps+1), 0, 1), array.New(2*steps, steps+1)
	for i := range x.Rows {
		floats.AddConst(float64(1-i%2*2)*math.Sqrt(float64(x.Rows-1)/2/steps), x.Row(i)[i/2+1:])
	}
	m, err := Fit(t.Context(), x, linalg.Trapezoid(grid), Options{Components: 4})
	if err != nil {
		t.Fatal(err)
	}
	enginetest.Close(t, "total variance", []float64{m.TotalVariance}, []float64{0.5}, 1e-13)
	for k, got := range m.Eigenvalues {
		odd, want := float64(2*k+1), make([]float64, len(grid))
		if exact := 4 / (odd * odd * math.Pi * math.Pi); math.Abs(got-exact) > 1e-6 {
			t.Errorf("eigenvalue %d = %.9f, want %.9f", k+1, got, exact)
		}
		for j, s := range grid {
			want[j] = math.Sqrt2 * math.Sin(odd*math.Pi*s/2)
		}
		floats.Scale(linalg.Sign(want), want)
		enginetest.Close(t, "eigenfunction", m.Eigenfunctions.Row(k), want, 1e-10)
	}
}

// The last case takes the Krylov iteration, and the first has eigenvalues that span ten decades.
func TestScoresOfAWideSampleAreItsProjections(t *testing.T) {
	for _, tc := range []struct {
		rows, points, components int
		unit                     float64 // of the first curve
	}{{12, 50, 0, 3e4}, {60, 70, 5, 1}, {620, 2501, 6, 1}} {
		x := walks(8, tc.rows, tc.points, 1, 0.1)
		floats.Scale(tc.unit, x.Values.Row(0))
		m, scores, err := fitWithScores(t.Context(), x.Values, linalg.Trapezoid(x.Grid), Options{Components: tc.components})
		enginetest.Close(t, "scores", scores.Data, enginetest.Must(enginetest.Must(m, err).Scores(t.Context(), x.Values)).Data, 1e-12)
	}
}

// Tall and wide samples take different routes from the data, and both must agree with the route
// from the covariance matrix. With every component kept, the curves come back.
func TestRoutesAgree(t *testing.T) {
	for _, shape := range [][2]int{{60, 20}, {20, 60}, {2, 5}} {
		x := walks(2, shape[0], shape[1], 1, 1)
		weights := linalg.Trapezoid(x.Grid)
		for _, opt := range []Options{{}, {Components: 3}, {Explained: 0.9}} {
			m := enginetest.Must(Fit(t.Context(), x.Values, weights, opt))
			other := enginetest.Must(FromCovariance(t.Context(), enginetest.Must(linalg.Covariance(t.Context(), x.Values, m.Mean)), m.Mean, weights, shape[0], opt))
			enginetest.Close(t, "eigenvalues", m.Eigenvalues, other.Eigenvalues, 1e-13)
			enginetest.Close(t, "eigenfunctions", m.Eigenfunctions.Data, other.Eigenfunctions.Data, 1e-10)
			if share := floats.Sum(m.Eigenvalues) / m.TotalVariance; opt.Explained > 0 && (share < 0.9 || share-m.Eigenvalues[m.Components()-1]/m.TotalVariance >= 0.9) {
				t.Errorf("%v: %d components explain %g, which is not the first share past 0.9", shape, m.Components(), share)
			}
			if opt == (Options{}) {
				enginetest.Close(t, "rebuilt curves", enginetest.Must(m.Reconstruct(t.Context(), enginetest.Must(m.Scores(t.Context(), x.Values)))).Data, x.Values.Data, 1e-12)
			}
		}
	}
}

func BenchmarkAnalysis(b *testing.B) {
	for _, c := range []struct {
		n, p   int
		step   float64
		params string
	}{
		{50, 48, 1, `{"components": 3}`},
		{10000, 101, 1, `{"components": 4, "basis": {"size": 10}}`},
		{2000, 365, 1, `{"components": 4, "method": "penalized"}`},
		{3650, 480, 1, `{"components": 3}`},
		{10000, 1440, 1, `{"components": 10}`},
		{10000, 1440, 1, `{}`},
		{10000, 1440, 0, `{"components": 10}`},
		{1000, 16384, 1, `{"components": 10}`},
	} {
		b.Run(fmt.Sprint(c), func(b *testing.B) {
			job := enginetest.Job{Analysis: Analysis, Inputs: engine.Inputs{"x": walks(1, c.n, c.p, c.step, 1)}, Params: c.params}
			request, _, err := job.Plan(b)
			for err == nil && b.Loop() {
				_, err = Analysis.Run(b.Context(), request)
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}
