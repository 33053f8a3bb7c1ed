package pace

import (
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine/basis"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/engine/random"
	"github.com/loeve-fda/loeve/internal/tree"
)

// truth is the model of Yao, Müller and Wang (2005) on [0, 10], with eigenvalues 4 and 1.
func truth(t float64, scores [2]float64) float64 {
	sin, cos := math.Sincos(math.Pi * t / 10)
	return t + math.Sin(t) + (-2*scores[0]*cos+scores[1]*sin)/math.Sqrt(5)
}

// visits draws curves of that model at random times, with a noise variance of 0.25.
func visits(seed int64, n, least, most int) (*dataset.Dataset, [][2]float64) {
	rng, x, scores := random.New(seed, 0), &dataset.Dataset{Kind: dataset.SparseCurves}, make([][2]float64, n)
	for i := range scores {
		scores[i] = [2]float64{rng.NormFloat64(), rng.NormFloat64()}
		t := make([]float64, least+rng.IntN(most-least+1))
		y := make([]float64, len(t))
		for j := range t {
			t[j] = float64(rng.IntN(10<<16)) / (1 << 16)
		}
		slices.Sort(t)
		for j := range t {
			y[j] = truth(t[j], scores[i]) + rng.NormFloat64()/2
		}
		x.Points.Append(t, y)
	}
	return x, scores
}

// sparse makes curves from times, values, times, values and so on.
func sparse(parts ...[]float64) *dataset.Dataset {
	x := &dataset.Dataset{Kind: dataset.SparseCurves}
	for curve := range slices.Chunk(parts, 2) {
		x.Points.Append(curve[0], curve[1])
	}
	return x
}

func mustFit(t testing.TB, x *dataset.Dataset, opt Options) (*Model, *Prediction) {
	t.Helper()
	m, err := Fit(t.Context(), x, opt)
	if err != nil {
		t.Fatal(err)
	}
	p, err := m.Predict(t.Context(), "x", x, 0.95)
	if err != nil {
		t.Fatal(err)
	}
	return m, p
}

// intercept solves a weighted regression directly. Each row is a value and its distances from the point.
func intercept(t *testing.T, rows [][]float64, bandwidth float64) float64 {
	x, y := mat.NewDense(len(rows), len(rows[0]), nil), mat.NewVecDense(len(rows), nil)
	for i, row := range rows {
		root := math.Exp(-floats.Dot(row[1:], row[1:]) / (4 * bandwidth * bandwidth))
		floats.ScaleTo(x.RawRowView(i), root, row)
		y.SetVec(i, x.At(i, 0))
		x.Set(i, 0, root)
	}
	var b mat.VecDense
	if err := b.SolveVec(x, y); err != nil {
		t.Fatal(err)
	}
	return b.AtVec(0)
}

// With 30 curves the nodes are the times themselves, and with 120 they are Chebyshev points.
func TestSmoothersMatchDirectRegressions(t *testing.T) {
	for _, n := range []int{30, 120} {
		x, _ := visits(1, n, 1, 8)
		m, _ := mustFit(t, x, Options{Bandwidth: Bandwidth{0.5, 1.2}, Grid: basis.Grid{Count: new(7)}})
		mean, covariance := make([]float64, 7), array.New(7, 7)
		for a, s := range m.Grid {
			var rows [][]float64
			for j, time := range x.Points.T {
				rows = append(rows, []float64{x.Points.Y[j], time - s})
			}
			mean[a] = intercept(t, rows, 0.5)
		}
		for cell := range covariance.Data {
			var rows [][]float64
			for i := range n {
				times, y := x.Points.Curve(i)
				for pair := range len(y) * len(y) {
					if j, l := pair/len(y), pair%len(y); j != l {
						product := (y[j] - locate(m.Grid, times[j]).in(mean)) * (y[l] - locate(m.Grid, times[l]).in(mean))
						rows = append(rows, []float64{product, times[j] - m.Grid[cell/7], times[l] - m.Grid[cell%7]})
					}
				}
			}
			covariance.Data[cell] = intercept(t, rows, 1.2)
		}
		enginetest.Close(t, "mean", m.Mean, mean, 1e-9)
		enginetest.Close(t, "covariance", m.Covariance.Data, covariance.Data, 1e-8)
	}
}

// law returns a curve's covariance with the given noise, its residuals, and H = diag(λ) Φ'.
func law(m *Model, t, y []float64, noise float64) (s *mat.SymDense, r []float64, h array.Matrix) {
	s, r, h = mat.NewSymDense(len(t), nil), make([]float64, len(t)), array.New(len(m.Eigenvalues), len(t))
	for j := range t {
		s.SetSym(j, j, noise)
		r[j] = y[j] - locate(m.Grid, t[j]).in(m.Mean)
	}
	for k, value := range m.Eigenvalues {
		for j := range t {
			h.Set(k, j, value*locate(m.Grid, t[j]).in(m.Eigenfunctions.Row(k)))
		}
		s.SymRankOne(s, 1/value, mat.NewVecDense(len(t), h.Row(k)))
	}
	return s, r, h
}

func TestScoresAndBandsAreConditionalMoments(t *testing.T) {
	x, _ := visits(2, 40, 1, 25)
	m, p := mustFit(t, x, Options{Components: 2})
	for i := range x.Rows() {
		times, y := x.Points.Curve(i)
		s, r, h := law(m, times, y, m.NoiseVariance)
		var solved, explained mat.Dense
		if err := solved.Solve(s, h.Slice(0, 2).Dense().T()); err != nil {
			t.Fatal(err)
		}
		explained.Mul(h.Slice(0, 2).Dense(), &solved)
		scores := []float64{floats.Dot(mat.Col(nil, 0, &solved), r), floats.Dot(mat.Col(nil, 1, &solved), r)}
		v := []float64{m.Eigenvalues[0] - explained.At(0, 0), m.Eigenvalues[1] - explained.At(1, 1)}
		enginetest.Close(t, "scores", p.Scores.Row(i), scores, 1e-10)
		enginetest.Close(t, "variances", p.ScoreVariances.Row(i), v, 1e-10)
		a, b := m.Eigenfunctions.At(0, 17), m.Eigenfunctions.At(1, 17)
		fitted, half := m.Mean[17]+a*scores[0]+b*scores[1], 1.959963984540054*math.Sqrt(a*a*v[0]+b*b*v[1]-2*a*b*explained.At(0, 1))
		enginetest.Close(t, "band", []float64{p.Lower.At(i, 17), p.Fitted.At(i, 17), p.Upper.At(i, 17)}, []float64{fitted - half, fitted, fitted + half}, 1e-10)
	}
}

// Two refits whose curves are known to be 0 and 0.6 have the mean 0.3 and the jackknife variance 0.3².
func TestDefaultBandIsTheErrorAgainstTheWholeCurve(t *testing.T) {
	x, _ := visits(2, 40, 1, 25)
	m, _ := mustFit(t, x, Options{Explained: 0.5})
	certain := func(level float64) process { return process{Mean: []float64{level, level}, Loadings: array.New(1, 2)} }
	m.Jackknife = &jackknife{[]float64{0, 10}, []process{certain(0), certain(0.6)}}
	p, err := m.Predict(t.Context(), "x", x, 0.95)
	if err != nil {
		t.Fatal(err)
	}
	for i := range x.Rows() {
		times, y := x.Points.Curve(i)
		s, r, h := law(m, times, y, m.NoiseVariance)
		cross, prior := make([]float64, len(times)), 0.0
		for k, value := range m.Eigenvalues {
			phi := m.Eigenfunctions.At(k, 17)
			floats.AddScaled(cross, phi, h.Row(k))
			prior += value * phi * phi
		}
		var weights mat.VecDense
		if err := weights.SolveVec(s, mat.NewVecDense(len(cross), cross)); err != nil {
			t.Fatal(err)
		}
		predicted := floats.Dot(weights.RawVector().Data, r)
		dropped, bias := m.Mean[17]+predicted-p.Fitted.At(i, 17), 0.3-predicted
		half := 1.959963984540054 * math.Sqrt(prior-floats.Dot(weights.RawVector().Data, cross)+dropped*dropped+2*0.09+bias*bias)
		enginetest.Close(t, "half-width", []float64{p.Upper.At(i, 17) - p.Fitted.At(i, 17)}, []float64{half}, 1e-9)
	}
}

func TestDefaultBandsCoverInSmallSamples(t *testing.T) {
	const samples = 12
	mean := 0.0
	for seed := range int64(samples) {
		x, scores := visits(seed, 60, 1, 5)
		m, p := mustFit(t, x, Options{})
		_, coverage := accuracy(m, p, scores)
		mean += coverage / samples
	}
	if mean < 0.88 || mean > 0.99 {
		t.Errorf("95%% bands cover %g", mean)
	}
}

func TestNoiseMaximisesTheLikelihood(t *testing.T) {
	x, _ := visits(3, 40, 1, 25)
	m, _ := mustFit(t, x, Options{})
	likelihood := func(noise float64) (sum float64) {
		for i := range x.Rows() {
			times, y := x.Points.Curve(i)
			s, r, _ := law(m, times, y, noise)
			normal, _ := distmv.NewNormal(make([]float64, len(r)), s, nil)
			sum += normal.LogProb(r)
		}
		return sum
	}
	if best := likelihood(m.NoiseVariance); likelihood(m.NoiseVariance*1.001) > best || likelihood(m.NoiseVariance/1.001) > best {
		t.Errorf("the noise variance %g is not the likeliest", m.NoiseVariance)
	}
}

// accuracy returns the root mean square error of the trajectories, and how often their bands cover.
func accuracy(m *Model, p *Prediction, scores [][2]float64) (rmse, coverage float64) {
	for cell, fitted := range p.Fitted.Data {
		want := truth(m.Grid[cell%len(m.Grid)], scores[cell/len(m.Grid)])
		rmse += (fitted - want) * (fitted - want)
		if p.Lower.Data[cell] <= want && want <= p.Upper.Data[cell] {
			coverage++
		}
	}
	cells := float64(len(p.Fitted.Data))
	return math.Sqrt(rmse / cells), coverage / cells
}

func TestDefaultsRecoverTheTruth(t *testing.T) {
	x, scores := visits(4, 5000, 3, 8)
	m, p := mustFit(t, x, Options{})
	enginetest.Close(t, "eigenvalues", m.Eigenvalues[:m.Components], []float64{4, 1}, 0.1)
	if rmse, coverage := accuracy(m, p, scores); rmse > 0.35 || coverage < 0.92 || math.Abs(m.NoiseVariance-0.25) > 0.025 {
		t.Errorf("error %g, coverage %g, noise variance %g", rmse, coverage, m.NoiseVariance)
	}
}

func TestRowOrderAndCoresChangeNoBit(t *testing.T) {
	x, _ := visits(5, 1500, 1, 5)
	order := random.New(5, 1).Perm(x.Rows())
	want, scores := mustFit(t, x, Options{})
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	got, shuffled := mustFit(t, x.Pick(order), Options{})
	if !reflect.DeepEqual(got, want) {
		t.Error("the models differ")
	}
	enginetest.Close(t, "scores", shuffled.Scores.Data, scores.Scores.Pick(order).Data, 0)
}

func TestResultsFollowUnitsAndOrigins(t *testing.T) {
	x, _ := visits(6, 60, 1, 5)
	want, scores := mustFit(t, x, Options{})
	for _, tc := range []struct{ start, second, zero, unit float64 }{{2460000, 1, 0, 1}, {1.7e9, 1, 1e6, 1}, {0, 1e8, 0, 1e-8}, {0, 1e-8, 0, 1e8}} {
		moved := &dataset.Dataset{Kind: x.Kind, Points: dataset.Points{Ends: x.Points.Ends}}
		for j, time := range x.Points.T {
			moved.Points.T = append(moved.Points.T, tc.start+tc.second*time)
			moved.Points.Y = append(moved.Points.Y, tc.zero+tc.unit*x.Points.Y[j])
		}
		got, p := mustFit(t, moved, Options{})
		floats.Scale(1/(tc.unit*tc.unit*tc.second), got.Eigenvalues)
		floats.Scale(1/(tc.unit*math.Sqrt(tc.second)), p.Scores.Data)
		enginetest.Close(t, fmt.Sprint("eigenvalues ", tc), got.Eigenvalues[:got.Components], want.Eigenvalues[:want.Components], 1e-6)
		enginetest.Close(t, fmt.Sprint("scores ", tc), p.Scores.Data, scores.Scores.Data, 1e-5)
		floats.Sub(p.Upper.Data, p.Lower.Data)
		floats.Scale(1/tc.unit, p.Upper.Data)
		enginetest.Close(t, fmt.Sprint("widths ", tc), p.Upper.Data, floats.SubTo(p.Lower.Data, scores.Upper.Data, scores.Lower.Data), 1e-5)
	}
}

func TestNewSubjectsAloneAndInABatch(t *testing.T) {
	x, _ := visits(7, 60, 1, 5)
	fitted, _ := mustFit(t, x, Options{Grid: basis.Grid{List: floats.Span(make([]float64, 21), 0, 20)}})
	var m Model
	if err := tree.Into(tree.From(fitted), &m); err != nil {
		t.Fatal(err)
	}
	batch := sparse([]float64{1, 2, 9}, []float64{1, 3, 9}, []float64{4.5}, []float64{6.1}, []float64{3, 23}, []float64{1, 2})
	batch.IDs = []string{"ann", "bo", "cy"}
	alone, _ := m.Predict(t.Context(), "new_x", batch.Pick([]int{1}), 0.9)
	both, _ := fitted.Predict(t.Context(), "new_x", batch.Pick([]int{0, 1}), 0.9)
	enginetest.Close(t, "scores", alone.Scores.Data, both.Scores.Row(1), 0)
	enginetest.Close(t, "band", alone.Upper.Data, both.Upper.Row(1), 0)
	if _, err := m.Predict(t.Context(), "new_x", batch, 0.9); err == nil || !strings.Contains(err.Error(), `23 in the curve "cy", outside the range of the fit, 0 to 20`) {
		t.Errorf("error = %v", err)
	}
}

// Two times cannot carry a plane. What they do show is the covariance between them.
func TestTwoTimesGiveARandomLevel(t *testing.T) {
	times := []float64{0, 4}
	m, _ := mustFit(t, sparse(times, []float64{1, 2}, times, []float64{2, 3}, times, []float64{3, 4}), Options{})
	enginetest.Close(t, "eigenvalues", m.Eigenvalues[:m.Components], []float64{4 * 2.0 / 3}, 1e-5)
}

func TestRefusals(t *testing.T) {
	x, _ := visits(8, 60, 2, 5)
	many, _ := visits(8, 600, 4, 5)
	times, same, one := []float64{0, 1, 2}, []float64{2, 4, 3}, []float64{1}
	for want, tc := range map[string]struct {
		x   *dataset.Dataset
		opt Options
	}{
		"has 1 curve":                    {sparse(times, same), Options{}},
		"no curve with two points":       {sparse(one, one, []float64{2}, one), Options{}},
		"at the time 1":                  {sparse([]float64{1, 1}, []float64{1, 2}, one, one), Options{}},
		"its curves are identical":       {sparse(times, same, times, same, times[1:], same[1:]), Options{}},
		"has no variation: its":          {sparse(times, times, []float64{0.5, 3}, []float64{0.5, 3}), Options{}},
		"not positively correlated":      {sparse(times[:2], []float64{1, -1}, times[:2], []float64{-1, 1}), Options{}},
		"components: is 90":              {x, Options{Components: 90}},
		"must span the range":            {x, Options{Grid: basis.Grid{List: times}}},
		"grid: has 5000 points":          {x, Options{Grid: basis.Grid{Count: new(5000)}}},
		"bandwidth/mean: is 1e-300":      {x, Options{Bandwidth: Bandwidth{Mean: 1e-300}}},
		"bandwidth/covariance: is 0.02,": {x, Options{Bandwidth: Bandwidth{Covariance: 0.02}}},
		"it must be at least 0.0594":     {many, Options{Bandwidth: Bandwidth{Covariance: 0.02}}},
	} {
		if _, err := Fit(t.Context(), tc.x, tc.opt); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want %q", err, want)
		}
	}
}

func BenchmarkFit(b *testing.B) {
	for _, n := range []int{60, 2000, 100_000} {
		x, _ := visits(1, n, 3, 11)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				mustFit(b, x, Options{Grid: basis.Grid{Count: new(51)}})
			}
		})
	}
}
