package lagcov

import (
	"context"
	"math"
	"runtime"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/fft"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// Transform is the function θ ↦ Σₕ weightₕ Termsₕ exp(−ihθ): a spectral density, or the frequency
// response of a filter.
type Transform struct {
	Lags  []int
	Terms array.Stack

	weights   []float64 // nil for ones
	hermitian bool      // the terms at negative lags are left out, being transposes
}

// Density returns the spectral density of y on x, (1/2π) Σₕ W(h/b) C_h exp(−ihθ).
// Reference: Panaretos and Tavakoli (2013), Annals of Statistics 41, 568-603.
func Density(ctx context.Context, y, x *Series, w Window) (Transform, error) {
	lags := w.lags(y, x)
	terms, err := Covariances(ctx, y, x, lags)
	return DensityFrom(lags, terms, w, y == x), err
}

// DensityFrom is [Density] from the covariances at consecutive lags, which it shares. Those of a
// series on itself (own) start at lag 0. Lags beyond the window cost nothing.
func DensityFrom(lags []int, covariances array.Stack, w Window, own bool) Transform {
	t, last := Transform{hermitian: own}, 0
	for i, h := range lags {
		weight := w.Weight(h) / (2 * math.Pi)
		if weight == 0 {
			continue
		}
		if own && h == 0 {
			weight /= 2
		}
		t.Lags, t.weights, last = append(t.Lags, h), append(t.weights, weight), i
	}
	t.Terms = part(covariances, last+1-len(t.Lags), last+1)
	return t
}

// evaluate writes the real and then the imaginary part at each frequency into values.
func (t Transform) evaluate(ctx context.Context, values array.Stack, frequencies []float64) error {
	waves := array.New(2*len(frequencies), len(t.Lags))
	for f, theta := range frequencies {
		for i, h := range t.Lags {
			sin, cos := math.Sincos(float64(h) * theta)
			waves.Set(2*f, i, cos)
			waves.Set(2*f+1, i, -sin)
		}
	}
	err := linalg.Gemm(ctx, 1, linalg.Of(waves).ScaleCols(t.weights), linalg.Of(flat(t.Terms)), 0, flat(part(values, 0, waves.Rows)))
	for f := 0; t.hermitian && f < len(frequencies); f++ {
		addAdjoint(values.Matrix(2*f), values.Matrix(2*f+1))
	}
	return err
}

func addAdjoint(re, im array.Matrix) {
	for i := range re.Rows {
		for j := i; j < re.Cols; j++ {
			upper, lower := i*re.Cols+j, j*re.Cols+i
			sum, difference := re.Data[upper]+re.Data[lower], im.Data[upper]-im.Data[lower]
			re.Data[upper], re.Data[lower] = sum, sum
			im.Data[lower], im.Data[upper] = -difference, difference
		}
	}
}

const largestBatch = 12 // of frequencies evaluated in one product

// Visitor is given the value of each transform at frequency number f, valid until it returns, and
// an eigensolver for its own use.
type Visitor func(solver *linalg.Solver, f int, values []linalg.Complex) error

// Sweep evaluates the transforms at each of the frequencies, in parallel, and reports progress.
func Sweep(ctx context.Context, frequencies []float64, visit Visitor, transforms ...Transform) error {
	numbers := 0
	for _, t := range transforms {
		numbers += 2 * t.Terms.Rows * t.Terms.Cols
	}
	// Each batch reads all the terms, so large ones want batches too: at an eighth of the lags, the
	// values take a quarter of the terms' memory.
	batch := max(1, min(largestBatch, len(frequencies), max(spareNumbers/numbers, len(transforms[0].Lags)/8)))
	type scratch struct {
		solver linalg.Solver
		stacks []array.Stack
	}
	newScratch := func() *scratch {
		s := new(scratch)
		for _, t := range transforms {
			s.stacks = append(s.stacks, array.NewStack(2*batch, t.Terms.Rows, t.Terms.Cols))
		}
		return s
	}
	step := engine.Steps(ctx, len(frequencies))
	return parallel.ForWith(ctx, (len(frequencies)+batch-1)/batch, newScratch, func(s *scratch, b int) error {
		some := frequencies[b*batch : min(len(frequencies), (b+1)*batch)]
		for k, t := range transforms {
			if err := t.evaluate(ctx, s.stacks[k], some); err != nil {
				return err
			}
		}
		values := make([]linalg.Complex, len(transforms))
		for f := range some {
			for k, stack := range s.stacks {
				values[k] = linalg.Complex{Re: stack.Matrix(2 * f), Im: stack.Matrix(2*f + 1)}
			}
			if err := visit(&s.solver, b*batch+f, values); err != nil {
				return err
			}
			step()
		}
		return nil
	})
}

// IntegrationPoints returns the even number N of frequencies 2πj/N over which to integrate a
// function of a density whose window reaches the given lag, for coefficients up to another.
func IntegrationPoints(windowReach, lagReach int) int {
	return 2 * fft.FastLength(max(256, 2*(windowReach+1+lagReach)))
}

// HalfCircle returns the frequencies 2πj/N from 0 to π, for an even N. The transform of a real
// sequence takes conjugate values on the other half.
func HalfCircle(points int) []float64 {
	frequencies := make([]float64, points/2+1)
	for j := range frequencies {
		frequencies[j] = math.Pi * (float64(2*j) / float64(points))
	}
	return frequencies
}

// Multiplicity returns how many of the N points of the circle frequency j of [HalfCircle] stands for.
func Multiplicity(j, points int) float64 {
	if j == 0 || 2*j == points {
		return 1
	}
	return 2
}

// SweepNumbers bounds the numbers that [Sweep] and its eigensolvers hold, for transforms whose
// terms have the given number of entries together.
func SweepNumbers(entries float64) float64 {
	return float64(runtime.GOMAXPROCS(0)) * (2*largestBatch + 8) * entries
}
