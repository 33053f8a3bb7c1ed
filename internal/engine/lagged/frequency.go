package lagged

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/lagcov"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// frequencyTuning says which eigenpairs of the density of x are inverted at each frequency: the
// first most, if their eigenvalues reach the threshold.
type frequencyTuning struct {
	window    lagcov.Window
	most      int
	threshold float64
}

// fitFrequency estimates the frequency response and returns its Fourier coefficients:
//
//	A(θ) = Fʸˣ(θ) Σⱼ φⱼ φⱼ* / λⱼ,   Aₖ = (1/2π) ∫ A(θ) exp(ikθ) dθ,
//
// where (λⱼ, φⱼ) are the leading eigenpairs of Fˣˣ(θ). Components is the most used at any frequency.
//
// Reference: Hörmann, Kidziński and Kokoszka (2015), Journal of Time Series Analysis 36, 541-561.
func (p Problem) fitFrequency(ctx context.Context, t frequencyTuning) (kernels array.Stack, components int, err error) {
	own, err := lagcov.Density(ctx, p.X, p.X, t.window)
	if err != nil {
		return kernels, 0, err
	}
	cross, err := lagcov.DensityImager(ctx, p.Y, p.X, t.window, t.most)
	if err != nil {
		return kernels, 0, err
	}
	points := lagcov.IntegrationPoints(t.window.Reach(p.X.N), lagcov.Reach(p.Lags))
	terms, err := expandResponse(engine.Part(ctx, 0.3, 0.9), own, cross, points, t.most, t.threshold)
	if err != nil {
		return kernels, 0, err
	}
	terms = terms[:max(1, terms.reaching(t.threshold))]
	transposed := array.New(len(p.Lags)*p.X.Dim, p.Y.Dim)
	if err := terms.addCoefficients(ctx, transposed, p.Lags); err != nil {
		return kernels, 0, err
	}
	kernels = array.NewStack(len(p.Lags), len(p.Y.Mean), len(p.X.Mean))
	for k := range p.Lags {
		if err := lagcov.Kernel(ctx, kernels.Matrix(k), p.Y, p.X, transposed.Slice(k*p.X.Dim, (k+1)*p.X.Dim).Transpose()); err != nil {
			return kernels, 0, err
		}
	}
	return kernels, slices.MaxFunc(terms, func(a, b responseTerm) int { return a.order - b.order }).order, nil
}

// responseTerm is what one eigenpair at one frequency adds to the integral: u φ* dθ/2π.
type responseTerm struct {
	eigenvalue, frequency float64
	order                 int          // of the eigenpair, from 1
	u, phi                [2][]float64 // real and imaginary parts; u = Fʸˣ φ / λ carries the weight
}

// responseTerms are in order of decreasing eigenvalue, so that a threshold keeps the first few.
type responseTerms []responseTerm

// expandResponse returns the terms of the first eigenpair at each frequency, and of those up to most that reach the threshold.
func expandResponse(ctx context.Context, own lagcov.Transform, cross lagcov.Imager, points, most int, threshold float64) (terms responseTerms, err error) {
	frequencies := lagcov.HalfCircle(points)
	values, vectors, err := leadingPairs(ctx, own, frequencies, most, threshold)
	if err != nil {
		return nil, err
	}
	images, err := cross.Images(engine.Quiet(ctx), frequencies, vectors)
	if err != nil {
		return nil, err
	}
	for f, image := range images {
		for j, value := range values[f] {
			term := responseTerm{eigenvalue: value, frequency: frequencies[f], order: j + 1}
			term.phi, term.u = [2][]float64{vectors[f].Re.Row(j), vectors[f].Im.Row(j)}, [2][]float64{image.Re.Row(j), image.Im.Row(j)}
			for _, part := range term.u {
				floats.Scale(lagcov.Multiplicity(f, points)/(float64(points)*value), part)
			}
			terms = append(terms, term)
		}
	}
	slices.SortFunc(terms, func(a, b responseTerm) int { return cmp.Compare(b.eigenvalue, a.eigenvalue) })
	return terms, nil
}

// leadingPairs returns the eigenpairs for [expandResponse]. Every few frequencies go first, and tell
// about how many reach the threshold between them, so that few vectors are found in vain.
func leadingPairs(ctx context.Context, own lagcov.Transform, frequencies []float64, most int, threshold float64) ([][]float64, []linalg.Complex, error) {
	const every = 16
	values, vectors := make([][]float64, len(frequencies)), make([]linalg.Complex, len(frequencies))
	var places [2][]int
	var angles [2][]float64
	for f, theta := range frequencies {
		round := min(f%every, len(frequencies)-1-f, 1)
		places[round], angles[round] = append(places[round], f), append(angles[round], theta)
	}
	for round, done := range [][2]float64{{0, 1.0 / every}, {1.0 / every, 1}} {
		err := lagcov.Sweep(engine.Part(ctx, done[0], done[1]), angles[round], func(solver *linalg.Solver, i int, at []linalg.Complex) error {
			f, tried := places[round][i], most
			if before := f - f%every; round == 1 {
				tried = min(most, 1+max(len(values[before]), len(values[min(before+every, len(values)-1)])))
			}
			top, err := solver.TopHermitian(ctx, at[0], tried)
			if err == nil && tried < most && countReaching(top.Values, threshold) == tried {
				top, err = solver.TopHermitian(ctx, at[0], most)
			}
			if err != nil {
				return err
			}
			kept := countReaching(top.Values, threshold)
			values[f], vectors[f] = top.Values[:kept], top.Vectors
			if kept < len(top.Values) {
				vectors[f] = linalg.Complex{Re: top.Vectors.Re.Slice(0, kept).Clone(), Im: top.Vectors.Im.Slice(0, kept).Clone()}
			}
			return nil
		}, own)
		if err != nil {
			return nil, nil, err
		}
	}
	return values, vectors, nil
}

// countReaching counts the eigenvalues that are not negligible and reach the threshold, which the first need not.
func countReaching(values []float64, threshold float64) int {
	count := lagcov.Rank(values)
	for count > 1 && values[count-1] < threshold {
		count--
	}
	return count
}

// reaching counts the terms whose eigenvalue is at least the threshold.
func (terms responseTerms) reaching(threshold float64) int {
	if below := slices.IndexFunc(terms, func(t responseTerm) bool { return t.eigenvalue < threshold }); below >= 0 {
		return below
	}
	return len(terms)
}

// addCoefficients adds the transpose of Σ Re(exp(ikθ) u φ*) for each lag k to dst, one under another.
func (terms responseTerms) addCoefficients(ctx context.Context, dst array.Matrix, lags []int) error {
	dim := dst.Rows / len(lags)
	for some := range slices.Chunk(terms, 256) {
		vectors := array.New(2*len(some), dim)
		for i, term := range some {
			copy(vectors.Row(2*i), term.phi[0])
			copy(vectors.Row(2*i+1), term.phi[1])
		}
		newTurned := func() array.Matrix { return array.New(2*len(some), dst.Cols) }
		err := parallel.ForWith(ctx, len(lags), newTurned, func(turned array.Matrix, k int) error {
			for i, term := range some {
				sin, cos := math.Sincos(float64(lags[k]) * term.frequency)
				re, im := turned.Row(2*i), turned.Row(2*i+1)
				for j := range re {
					re[j], im[j] = cos*term.u[0][j]-sin*term.u[1][j], sin*term.u[0][j]+cos*term.u[1][j]
				}
			}
			return linalg.Gemm(ctx, 1, linalg.Of(vectors).T(), linalg.Of(turned), 1, dst.Slice(k*dim, (k+1)*dim))
		})
		if err != nil {
			return err
		}
	}
	return nil
}
