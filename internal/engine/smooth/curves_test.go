package smooth

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/basis"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/engine/random"
	"github.com/loeve-fda/loeve/internal/tree"
)

func job(x *dataset.Dataset, params string, args ...any) enginetest.Job {
	return enginetest.Job{Analysis: Analysis, Inputs: engine.Inputs{"x": x}, Params: fmt.Sprintf(params, args...)}
}

func smoothed(t *testing.T, x *dataset.Dataset, params string, args ...any) Result {
	t.Helper()
	r, _ := enginetest.Run[Result](t, job(x, params, args...))
	return r
}

func even(n int) []float64 { return floats.Span(make([]float64, n), 0, 1) }

// waves returns noisy curves on [0, 1] with a share of their values missing.
func waves(n, p int, noise, gaps float64) *dataset.Dataset {
	rng, x := random.New(1, 0), &dataset.Dataset{Kind: dataset.Curves, Grid: even(p), Values: array.New(n, p)}
	for i := range n {
		phase := rng.NormFloat64()
		for j, t := range x.Grid {
			x.Values.Set(i, j, math.Sin(4*math.Pi*t+phase)+noise*rng.NormFloat64())
			if rng.Float64() < gaps {
				x.Values.Set(i, j, math.NaN())
			}
		}
	}
	return x
}

// visits returns noisy sparse curves with no two times equal.
func visits(n, points int) *dataset.Dataset {
	rng, x := random.New(2, 0), &dataset.Dataset{Kind: dataset.SparseCurves}
	for range n {
		t, y := make([]float64, points), make([]float64, points)
		for j := range t {
			t[j] = rng.Float64()
			y[j] = math.Sin(5*t[j]) + 0.1*rng.NormFloat64()
		}
		x.Points.Append(t, y)
	}
	return x
}

// direct solves one row's normal equations in full, skipping its missing values.
func direct(t *testing.T, design, penalty mat.Matrix, y []float64) (coefficients []float64, df float64) {
	t.Helper()
	b, y := mat.DenseCopyOf(design), slices.Clone(y)
	for j := range y {
		if math.IsNaN(y[j]) {
			y[j] = 0
			clear(b.RawRowView(j))
		}
	}
	var system, solved, hat mat.Dense
	system.Mul(b.T(), b)
	system.Add(&system, penalty)
	if err := solved.Solve(&system, b.T()); err != nil {
		t.Fatal(err)
	}
	hat.Mul(&solved, b)
	var c mat.VecDense
	c.MulVec(&solved, mat.NewVecDense(len(y), y))
	return c.RawVector().Data, mat.Trace(&hat)
}

func TestCurvesMatchTheNormalEquations(t *testing.T) {
	for _, spec := range []string{`{"size": 12}`, `{"degree": 5, "size": 45}`, `{"type": "fourier", "size": 15, "period": 1.3}`, `{"type": "polynomial", "size": 8}`, `{"type": "finite_element"}`} {
		for order := range 2 {
			for _, x := range []*dataset.Dataset{waves(6, 40, 0.2, 0), waves(6, 40, 0.2, 0.1)} {
				r := smoothed(t, x, `{"basis": %s, "penalty": 0.003, "penalty_order": %d}`, spec, order)
				var b basis.Basis
				if err := tree.Into(r.Basis, &b); err != nil {
					t.Fatal(err)
				}
				penalty := b.Roughness(order)
				floats.Scale(0.003, penalty.Data)
				for i := range x.Rows() {
					want, df := direct(t, b.Design(x.Grid, 0).Dense().Dense(), penalty.Dense(), x.Values.Row(i))
					enginetest.Close(t, spec, r.Coefficients.Row(i), want, 1e-9)
					enginetest.Close(t, spec+" df", r.DF[i:i+1], []float64{df}, 1e-9)
				}
			}
		}
	}
}

// The samples take the different routes: one spectrum, solves, a spectrum for each row, and the
// return from a spectrum to solves on data that are all but exact.
func TestChosenPenaltyMinimisesGCV(t *testing.T) {
	for name, tc := range map[string]struct {
		x     *dataset.Dataset
		basis string
	}{
		"shared":  {waves(200, 60, 0.2, 0), `{"size": 30}`},
		"mixed":   {waves(200, 60, 0.2, 0.002), `{}`},
		"gaps":    {waves(5, 200, 0.2, 0.1), `{"size": 60}`},
		"sparse":  {visits(30, 12), `{}`},
		"fourier": {waves(5, 60, 0.2, 0.1), `{"type": "fourier", "size": 21}`},
		"precise": {waves(200, 300, 1e-7, 0), `{"degree": 7, "size": 70}`},
	} {
		best := smoothed(t, tc.x, `{"basis": %s}`, tc.basis)
		for _, factor := range []float64{0.01, 0.9, 1.1, 100} {
			if other := smoothed(t, tc.x, `{"basis": %s, "penalty": %g}`, tc.basis, factor*best.Penalty.(float64)); other.GCV < best.GCV {
				t.Errorf("%s: GCV is %g, but %g at %g times the penalty", name, best.GCV, other.GCV, factor)
			}
		}
	}
}

// However close the knots, a great penalty leaves the least-squares line.
func TestGreatPenaltyLeavesALine(t *testing.T) {
	x := enginetest.Curves([]float64{0, 1e-7, 2e-7, 1, 2, 3}, []float64{1, -2, 1, 3, 2, 10})
	want := smoothed(t, x, `{"basis": {"type": "polynomial", "size": 2}}`)
	for _, penalty := range []float64{1e12, 1e100} {
		got := smoothed(t, x, `{"penalty": %g}`, penalty)
		enginetest.Close(t, "values", got.Values.Data, want.Values.Data, 1e-7)
		enginetest.Close(t, "df", got.DF, []float64{2}, 1e-7)
	}
}

func TestHighOrdersKeepTheirDigits(t *testing.T) {
	x := waves(1, 365, 0.2, 0)
	for order, tolerance := range map[int]float64{3: 1e-9, 4: 1e-8, 6: 1e-4} {
		want := smoothed(t, x, `{"basis": {"type": "polynomial", "size": %d}, "penalty": 0}`, order)
		got := smoothed(t, x, `{"basis": {"degree": %d}, "penalty_order": %d, "penalty": 1e12}`, order+1, order)
		enginetest.Close(t, fmt.Sprint("values at order ", order), got.Values.Data, want.Values.Data, tolerance)
		enginetest.Close(t, fmt.Sprint("df at order ", order), got.DF, []float64{float64(order)}, tolerance)
	}
}

func TestTimesThatAllButCoincideFitAsEqualOnesDo(t *testing.T) {
	for _, curves := range []int{6, 9} {
		jittered := func(jitter float64) *dataset.Dataset {
			x := visits(curves, 11)
			for j, noise := range x.Points.T {
				x.Points.T[j] = float64(j%11)/10 + jitter*noise
			}
			return x
		}
		for _, params := range []string{`{"penalty": 1e-3}`, `{"basis": {"degree": 5}, "penalty_order": 3, "penalty": 1e-5}`} {
			want := smoothed(t, jittered(0), "%s", params)
			for _, jitter := range []float64{1e-16, 1e-12, 1e-8} {
				enginetest.Close(t, fmt.Sprint("values with a jitter of ", jitter), smoothed(t, jittered(jitter), "%s", params).Values.Data, want.Values.Data, 1e-6)
			}
		}
	}
}

func TestDerivativeOfAParabola(t *testing.T) {
	x := enginetest.Curves([]float64{0, 1, 3, 4, 7}, []float64{0, 1, 9, 16, 49})
	r := smoothed(t, x, `{"penalty_order": 3, "derivative": 1, "grid": [0.5, 6]}`)
	enginetest.Close(t, "slopes", r.Values.Data, []float64{1, 12}, 1e-10)
}

func TestResultsFollowUnitsAndOrigins(t *testing.T) {
	for _, x := range []*dataset.Dataset{waves(100, 33, 0.2, 0), waves(5, 129, 0.2, 0.1)} {
		want := smoothed(t, x, `{}`)
		for _, tc := range []struct{ start, second, zero, unit float64 }{{1.7e9, 1024, 1e6, 1}, {0, 1e8, 0, 1e-8}, {0, 1e-8, 0, -1e8}} {
			moved := &dataset.Dataset{Kind: x.Kind, Grid: slices.Clone(x.Grid), Values: x.Values.Clone()}
			floats.Scale(tc.second, moved.Grid)
			floats.AddConst(tc.start, moved.Grid)
			floats.Scale(tc.unit, moved.Values.Data)
			floats.AddConst(tc.zero, moved.Values.Data)
			got := smoothed(t, moved, `{}`)
			floats.AddConst(-tc.zero, got.Values.Data)
			floats.Scale(1/tc.unit, got.Values.Data)
			enginetest.Close(t, fmt.Sprint(tc), got.Values.Data, want.Values.Data, 1e-6)
		}
	}
}

func TestCoresChangeNoBit(t *testing.T) {
	x := waves(700, 50, 0.2, 0.001)
	want := smoothed(t, x, `{}`)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	enginetest.Close(t, "values", smoothed(t, x, `{}`).Values.Data, want.Values.Data, 0)
}

func TestMessyVisitsKeepTheirNames(t *testing.T) {
	x := &dataset.Dataset{Kind: dataset.SparseCurves, IDs: []string{"7", "007"}, Labels: []string{"a", "b"}}
	x.Points.Append([]float64{3}, []float64{math.NaN()})
	x.Points.Append([]float64{6, 2, 2, 9}, []float64{70, 50, 54, math.NaN()})
	r, done := enginetest.Run[Result](t, job(x, `{"grid": 3}`))
	enginetest.Close(t, "values", r.Values.Data, []float64{52, 61, 70}, 1e-10)
	enginetest.Close(t, "noise", []float64{r.NoiseVariance}, []float64{8}, 1e-10)
	if !done.Warned("tied_times") || r.Kind != dataset.Curves || !slices.Equal(r.IDs, []string{"007"}) || !slices.Equal(r.Labels, []string{"b"}) {
		t.Errorf("kind %s, names %v, warnings %v", r.Kind, r.Names, done.Warnings)
	}
}

func TestNothingToSmooth(t *testing.T) {
	r, done := enginetest.Run[Result](t, job(enginetest.Curves([]float64{0, 2}, []float64{1, 3}), `{"grid": 3}`))
	enginetest.Close(t, "two points", r.Values.Data, []float64{1, 2, 3}, 1e-12)
	if !done.Warned("no_residuals") || !math.IsNaN(r.GCV) {
		t.Errorf("gcv %g, warnings %v", r.GCV, done.Warnings)
	}
	flat := slices.Repeat([]float64{6.5}, 20)
	r = smoothed(t, enginetest.Curves(even(20), flat), `{}`)
	enginetest.Close(t, "a constant", r.Values.Data, flat, 1e-15)
	enginetest.Close(t, "its df", r.DF, []float64{2}, 1e-3)
}

func TestCurveRefusals(t *testing.T) {
	x, lone := waves(2, 6, 0.1, 0), waves(3, 6, 0.1, 0)
	lone.IDs = []string{"ann", "bo", "cy"}
	copy(lone.Values.Row(1), array.Missing(5))
	copy(lone.Values.Row(2), array.Missing(6))
	enginetest.Refused(t, job(lone, `{}`), "inputs/x", `"bo", "cy"`)
	enginetest.Refused(t, job(x, `{"basis": {"size": 15}, "penalty": 0}`), "basis.size", "row 0, row 1")
	enginetest.Refused(t, job(waves(1, 99, 0.1, 0), `{"basis": {"type": "fourier", "size": 61, "period": 2}, "penalty": 0}`), "basis.size")
	enginetest.Refused(t, job(visits(1, 1), `{}`), "two times")
	for params, word := range map[string]string{
		`{"grid": [0, 2]}`:      "outside the domain",
		`{"grid": [0.5, 0.5]}`:  "must increase",
		`{"grid": [[0], [1]]}`:  "one axis",
		`{"penalty": [1, 2]}`:   "penalty: is a pair",
		`{"basis": [{}, {}]}`:   "basis: is a pair",
		`{"derivative": 4}`:     "derivative: is 4",
		`{"penalty_order": 4}`:  "penalty_order: is 4",
		`{"basis": {"siz": 5}}`: `"size"`,
	} {
		enginetest.Refused(t, job(x, "%s", params), word)
	}
}

func BenchmarkSmooth(b *testing.B) {
	for _, tc := range []struct {
		name string
		job  enginetest.Job
	}{
		{"small", job(waves(50, 48, 0.2, 0), `{}`)},
		{"splines", job(waves(2000, 365, 0.2, 0), `{"basis": {"size": 65}}`)},
		{"defaults", job(waves(2000, 365, 0.2, 0), `{}`)},
		{"long", job(waves(1, 1_000_000, 0.2, 0), `{"basis": {"size": 2000}}`)},
		{"fourier", job(waves(2000, 365, 0.2, 0), `{"basis": {"type": "fourier"}}`)},
		{"gaps", job(waves(2000, 365, 0.2, 0.05), `{"basis": {"size": 65}}`)},
		{"fourier-gaps", job(waves(200, 365, 0.2, 0.05), `{"basis": {"type": "fourier"}}`)},
		{"sparse", job(visits(2000, 10), `{}`)},
		{"tensor", job(hills(100, 128, 128, 0), `{}`)},
		{"tensor-many", job(hills(5000, 20, 20, 0), `{"basis": {"size": 8}}`)},
		{"tensor-gaps", job(hills(20, 64, 64, 0.05), `{"basis": {"size": 15}}`)},
		{"mesh", job(hills(100, 128, 128, 0), `{"basis": %s}`, squareMesh(50))},
	} {
		b.Run(tc.name, func(b *testing.B) {
			b.ReportAllocs()
			request, _, err := tc.job.Plan(b)
			for err == nil && b.Loop() {
				_, err = Analysis.Run(b.Context(), request)
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}
