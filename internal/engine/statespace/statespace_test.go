package statespace

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
)

func normals(rng *rand.Rand, rows, cols int, sd float64) array.Matrix {
	m := array.New(rows, cols)
	for i := range m.Data {
		m.Data[i] = sd * rng.NormFloat64()
	}
	return m
}

func covariances(rng *rand.Rand, count, order, rank int) array.Stack {
	s := array.NewStack(count, order, order)
	for t := range count {
		root := normals(rng, order, rank, 1).Dense()
		s.Matrix(t).Dense().Mul(root, root.T())
	}
	return s
}

func dense(s Sparse, cols int) *mat.Dense {
	m := array.New(len(s), cols)
	for i, row := range s {
		row.addTo(m.Row(i), 1)
	}
	return m.Dense()
}

// randomCase has 3 states with singular noise, 2 correlated sensors, controls and gaps.
func randomCase(seed uint64, times int) (*Model, array.Matrix) {
	rng := rand.New(rand.NewPCG(seed, 1))
	count := []int{1, times}[seed%2]
	m := &Model{
		Process: covariances(rng, count, 3, 2), Noise: covariances(rng, count, 2, 4), Drive: normals(rng, times, 3, 1),
		Mean: normals(rng, 1, 3, 1).Data, Covariance: covariances(rng, 1, 3, 3).Matrix(0), Diffuse: []int{2, 0, 1}[:seed/2%4],
	}
	for range count {
		transition := normals(rng, 3, 3, 0.2)
		for i, persistence := range []float64{0.8, -0.6, 0.7} {
			transition.Data[4*i] += persistence
		}
		m.Transition, m.Observation = append(m.Transition, SparseOf(transition)), append(m.Observation, SparseOf(normals(rng, 2, 3, 1)))
	}
	x := normals(rng, 2, times, 2)
	for range times / 2 {
		x.Data[rng.IntN(len(x.Data))] = math.NaN()
	}
	return m, x
}

// condition is the answer without any recursion: it writes down the joint distribution of all states
// and observations, and estimates the diffuse states by generalised least squares.
func condition(m *Model, x array.Matrix) (mean *mat.VecDense, covariance *mat.Dense, logLikelihood float64) {
	k, n := len(m.Mean), x.Cols
	steps, shocks, drive := linalg.Identity(k*n).Dense(), mat.NewDense(k*n, k*n, nil), slices.Clone(m.Drive.Data)
	block := func(of *mat.Dense, i, j int) *mat.Dense { return of.Slice(k*i, k*i+k, k*j, k*j+k).(*mat.Dense) }
	copy(drive, m.Mean)
	block(shocks, 0, 0).Copy(m.Covariance.Dense())
	var seen [][2]int
	for t := range n {
		if t > 0 {
			block(steps, t, t-1).Scale(-1, dense(m.transition(t), k))
			block(shocks, t, t).Copy(m.process(t).Dense())
		}
		for i := range x.Rows {
			if !math.IsNaN(x.At(i, t)) {
				seen = append(seen, [2]int{t, i})
			}
		}
	}
	h, noise, y := array.New(len(seen), k*n), mat.NewDense(len(seen), len(seen), nil), mat.NewDense(len(seen), 1, nil)
	for a, at := range seen {
		m.observation(at[0])[at[1]].addTo(h.Row(a)[k*at[0]:], 1)
		y.Set(a, 0, x.At(at[1], at[0]))
		for b, other := range seen {
			if other[0] == at[0] {
				noise.Set(a, b, m.noise(at[0]).At(at[1], other[1]))
			}
		}
	}
	spread := inverse(steps)
	prior, states := product(spread, mat.NewDense(k*n, 1, drive)), product(spread, shocks, spread.T())
	noise.Add(noise, product(h.Dense(), states, h.Dense().T()))
	y.Sub(y, product(h.Dense(), prior))
	precision := inverse(noise)
	gain := product(states, h.Dense().T(), precision)
	states.Sub(states, product(gain, h.Dense(), states))
	prior.Add(prior, product(gain, y))
	deviance := float64(len(seen)-len(m.Diffuse))*math.Log(2*math.Pi) + math.Log(mat.Det(noise)) + product(y.T(), precision, y).At(0, 0)
	if len(m.Diffuse) > 0 {
		unknown := product(spread, linalg.Identity(k*n).Pick(m.Diffuse).Dense().T())
		design := product(h.Dense(), unknown)
		doubt, score := inverse(product(design.T(), precision, design)), product(design.T(), precision, y)
		unknown.Sub(unknown, product(gain, design))
		prior.Add(prior, product(unknown, doubt, score))
		states.Add(states, product(unknown, doubt, unknown.T()))
		deviance -= math.Log(mat.Det(doubt)) + product(score.T(), doubt, score).At(0, 0)
	}
	return mat.VecDenseCopyOf(prior.ColView(0)), states, -deviance / 2
}

func product(factors ...mat.Matrix) *mat.Dense {
	var out mat.Dense
	out.Product(factors...)
	return &out
}

func inverse(a mat.Matrix) *mat.Dense {
	var out mat.Dense
	if err := out.Inverse(a); err != nil {
		panic(err)
	}
	return &out
}

// smoothWith returns the results of a new filter.
func smoothWith(t *testing.T, f *Filter) (means array.Matrix, variances array.Stack, d Density, err error) {
	k := f.predicted.Cols
	variances = array.NewStack(f.data[0].Cols, k, k)
	all, err := Smooth(t.Context(), f, Smoothing{
		Combinations: SparseOf(linalg.Identity(k)), Visit: func(int) { f.AddTo(&d) },
		Covariance: func(t int, v array.Matrix) { copy(variances.Matrix(t).Data, v.Data) },
	})
	return all.Matrix(0), variances, d, err
}

func smoothAll(t *testing.T, m *Model, x array.Matrix) (means array.Matrix, variances array.Stack, d Density, err error) {
	err = Carefully(NewFilter(m, x), func(f *Filter) (err error) {
		means, variances, d, err = smoothWith(t, f)
		return err
	})
	return means, variances, d, err
}

func TestWideFilterCountsTheWorkOfADenseTransition(t *testing.T) {
	const k = 10
	transition := array.Matrix{Rows: k, Cols: k, Data: slices.Repeat([]float64{0.1}, k*k)}
	model := &Model{Mean: make([]float64, k), Covariance: array.New(k, k), Process: array.NewStack(1, k, k),
		Transition: []Sparse{SparseOf(transition)}, Observation: []Sparse{SparseOf(transition.Slice(0, 1))}}
	w := newWide(model, nil)
	if w.predict(model, 1); w.products < k*k*k {
		t.Errorf("a step counts %d products", w.products)
	}
}

func TestSmootherMatchesJointDistribution(t *testing.T) {
	const times = 12
	for seed := range uint64(32) {
		m, x := randomCase(seed, times)
		mean, covariance, logLikelihood := condition(m, x)
		for _, f := range []*Filter{NewFilter(m, x), newRootFilter(m, x)} {
			means, variances, density, err := smoothWith(t, f)
			if errors.As(err, new(imprecise)) && f.riccati.roots == nil && len(m.Diffuse) > 0 {
				continue
			} else if err != nil {
				t.Fatal(err)
			}
			enginetest.Close(t, "log-likelihood", []float64{density.Log()}, []float64{logLikelihood}, 1e-9)
			enginetest.Close(t, "means", means.Transpose().Data, mean.RawVector().Data, 1e-8)
			for i := range times {
				enginetest.Close(t, "covariance", variances.Matrix(i).Data, mat.DenseCopyOf(covariance.Slice(3*i, 3*i+3, 3*i, 3*i+3)).RawMatrix().Data, 1e-6)
			}
		}
	}
}

// Five diffuse states with nearly the same persistence are seen through their sum, beside a stationary one.
func TestBarelyFixedStartMatchesJointDistribution(t *testing.T) {
	const times, k = 100, 6
	rng := rand.New(rand.NewPCG(1, 1))
	m, transition := Univariate(k), array.New(k, k)
	for i := range k {
		transition.Set(i, i, 1-0.008*float64(i))
		m.Process.Matrix(0).Set(i, i, 0.01)
	}
	transition.Set(5, 5, -0.5)
	m.Transition[0], m.Drive, m.Diffuse, m.Covariance.Data[35] = SparseOf(transition), normals(rng, times, k, 1), []int{4, 0, 1, 2, 3}, 2
	m.Observation[0], m.Noise = Sparse{Row{}.Append(array.Ones(k), 0), Row{{5, 1}}}, covariances(rng, 1, 2, 4)
	x := normals(rng, 2, times, 2)
	x.Data[2], x.Data[times+3] = math.NaN(), math.NaN()
	mean, covariance, logLikelihood := condition(m, x)
	err := Carefully(NewFilter(m, x), func(f *Filter) error {
		means, variances, density, err := smoothWith(t, f)
		if err == nil {
			enginetest.Close(t, "log-likelihood", []float64{density.Log()}, []float64{logLikelihood}, 1e-7)
			enginetest.Close(t, "means", means.Transpose().Data, mean.RawVector().Data, 1e-6)
			enginetest.Close(t, "first variance", variances.Data[:1], []float64{covariance.At(0, 0)}, 1e-6)
			if f.vague == nil || f.head() != nil {
				t.Errorf("the vague start is %+v", f.vague)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestRootsAgreeAcrossBlocksAndExactObservations(t *testing.T) {
	const times = 6000
	for _, exact := range []bool{false, true} {
		m, x := randomCase(6, times)
		if exact {
			m.Noise = array.Stack{Count: 1, Rows: 2, Cols: 2, Data: []float64{1, 2, 2, 4}}
		}
		if block, _ := rootBlockFor(times, 3, 2, 3, 3); block > times/2 {
			t.Fatalf("a block holds %d times", block)
		}
		wantMeans, wantVariances, want, err := smoothWith(t, NewFilter(m, x))
		means, variances, density, rootErr := smoothWith(t, newRootFilter(m, x))
		if err := errors.Join(err, rootErr); err != nil {
			t.Fatal(err)
		}
		enginetest.Close(t, "means", means.Data, wantMeans.Data, 1e-10)
		enginetest.Close(t, "covariances", variances.Data, wantVariances.Data, 1e-8)
		enginetest.Close(t, "log-likelihood", []float64{density.Log()}, []float64{want.Log()}, 1e-12)
	}
}

// Listing a matrix for each time rules out the steady state. The length needs several blocks of gains.
func TestSteadyStateAndBlocksChangeNothing(t *testing.T) {
	const times = 25000
	m, _ := randomCase(6, times)
	x := normals(rand.New(rand.NewPCG(1, 1)), 2, times, 1)
	for at := 500; at < len(x.Data); at += 997 {
		x.Data[at] = math.NaN()
	}
	if block, _ := blockFor(times, 3, 2, 3); block > times/2 {
		t.Fatalf("a block holds %d times", block)
	}
	means, variances, density, _ := smoothAll(t, m, x)
	m.Transition = slices.Repeat(m.Transition, times)
	wantMeans, wantVariances, want, _ := smoothAll(t, m, x)
	enginetest.Close(t, "means", means.Data, wantMeans.Data, 1e-12)
	enginetest.Close(t, "covariances", variances.Data, wantVariances.Data, 1e-12)
	enginetest.Close(t, "log-likelihood", []float64{density.Log()}, []float64{want.Log()}, 1e-12)

	// Far from its ends, a stretch is smoothed as it is within the whole.
	block, _ := blockFor(times, 3, 2, 3)
	m.Drive, m.Diffuse = m.Drive.Slice(block-200, block+200), nil
	part, _, _, _ := smoothAll(t, m, x.Transpose().Slice(block-200, block+200).Transpose())
	enginetest.Close(t, "means across a block's end", part.Row(0)[190:210], means.Row(0)[block-10:block+10], 1e-10)
}

func TestStateThatNoSensorSeesIsUndetermined(t *testing.T) {
	m := Univariate(2) // only the sum of two random walks is seen
	m.Transition[0], m.Observation[0][0], m.Diffuse = SparseOf(linalg.Identity(2)), Row{{0, 0.3}, {1, 0.7}}, []int{0, 1}
	m.Noise.Data[0] = 1
	if _, _, _, err := smoothAll(t, m, Of([]float64{1, 2, 4, 3})); !errors.Is(err, ErrUndetermined) {
		t.Errorf("got the error %v", err)
	}
}

// arma11 is (1 − 0.6 B) lags(B) u = (1 + 0.4 B) e.
type arma11 struct{ lags Polynomial }

func (arma11) Moments() (Moments, bool) {
	first := (1 + 0.24) * (0.6 + 0.4) / 0.64
	return Moments{Autocovariance: []float64{(1 + 0.48 + 0.16) / 0.64, first, 0.6 * first}, AR: Row{{1, 0.6}}}, true
}

func (p arma11) Model() *Model {
	m, _ := p.Moments()
	return Integrated(m, []float64{1, 1}, p.lags)
}

func TestBothRoutesGiveOneLikelihood(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	x, z := normals(rng, 1, 300, 5).Data, normals(rng, 2, 300, 1)
	for _, gap := range []int{0, 2, 3, 7, 40, 41, 299} {
		x[gap] = math.NaN()
	}
	for _, lags := range []Polynomial{Differences(0, 0, 1), Differences(2, 0, 1), Differences(1, 1, 4)} {
		var answers [2][]float64
		for i, states := range []int{100, 0} {
			r, err := NewRegression(t.Context(), x, [][]float64{z.Row(0), z.Row(1)}, lags, states)
			if err != nil || r.differenced != (states > 0) {
				t.Fatalf("differenced: %v, error: %v", r.differenced, err)
			}
			l := NewLikelihood(r)
			d := l.Profile(t.Context(), arma11{lags})
			l.Hold()
			enginetest.Close(t, "held", []float64{l.Held(t.Context(), arma11{lags}).Log()}, []float64{d.Log()}, 1e-12)
			answers[i] = slices.Concat([]float64{d.Log(), float64(d.Count), r.Scale}, l.Coefficients(), l.Variances())
		}
		enginetest.Close(t, "likelihood, count, scale, coefficients and variances", answers[0], answers[1], 1e-11)
	}
}

func TestLikelihoodAllocatesNothingAStep(t *testing.T) {
	for _, states := range []int{100, 0} {
		var allocations [2]float64
		for i, n := range []int{100, 2000} {
			x := normals(rand.New(rand.NewPCG(3, 3)), 1, n, 1).Data
			x[50] = math.NaN()
			r, _ := NewRegression(t.Context(), x, nil, Differences(1, 0, 1), states)
			l, ctx := NewLikelihood(r), t.Context()
			allocations[i] = testing.AllocsPerRun(3, func() { l.Profile(ctx, arma11{Differences(1, 0, 1)}) })
		}
		if allocations[0] != allocations[1] {
			t.Errorf("allocations grow with the length: %v", allocations)
		}
	}
}
