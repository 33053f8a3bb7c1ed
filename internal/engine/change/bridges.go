package change

import (
	"context"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/random"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// integralTail returns P(Σⱼ λⱼ ∫Bⱼ² > x) to about 1e-12, for independent Brownian bridges. It
// inverts the characteristic function by the midpoint rule (Imhof 1961; Davies 1973, Biometrika 60).
func integralTail(eigenvalues []float64, x float64) float64 {
	const exponent = 30 // both the aliasing and the truncation are below exp(−exponent)
	// The sum is a weighted one of chi-squares, so the bound of Laurent and Massart (2000) holds.
	largest := eigenvalues[0]
	beyond := floats.Sum(eigenvalues)/6 + 2*floats.Norm(eigenvalues, 2)*math.Sqrt(exponent/90.0) + 2*exponent*largest/(math.Pi*math.Pi)
	if x >= beyond {
		return 0
	}
	tail := 0.5
	for k := 0.5; ; k++ {
		t := 2 * math.Pi * k / beyond
		var logFunction complex128
		for _, lambda := range eigenvalues {
			logFunction += logCharacteristic(lambda * t)
		}
		if !(real(logFunction) > -exponent) {
			return max(0, min(1, tail))
		}
		tail += math.Exp(real(logFunction)) * math.Sin(imag(logFunction)-t*x) / (math.Pi * k)
	}
}

// logSeries holds ζ(2k) (2/π²)ᵏ / 2k from k = 1: the coefficients of (it)ᵏ in [logCharacteristic].
var logSeries = func() (coefficients []float64) {
	for k := 1.0; k <= 14; k++ {
		coefficients = append(coefficients, mathext.Zeta(2*k, 1)*math.Pow(2/(math.Pi*math.Pi), k)/(2*k))
	}
	return coefficients
}()

// logCharacteristic returns log E exp(it∫B²) = ½ log(z / sin z), z² = 2it, on its continuous branch.
func logCharacteristic(t float64) complex128 {
	if t < 0.5 { // most eigenvalues are small, and here the series is both faster and more exact
		var sum complex128
		for _, coefficient := range slices.Backward(logSeries) {
			sum = complex(-imag(sum)*t, (real(sum)+coefficient)*t)
		}
		return sum
	}
	iz := complex(-math.Sqrt(t), math.Sqrt(t))
	return (cmplx.Log(-2*iz/(1-cmplx.Exp(2*iz))) + iz) / 2
}

// bridgeMaximum is the law of the largest Σⱼ λⱼ Bⱼ(k/n)² over margin <= k <= n − margin.
type bridgeMaximum struct {
	times   []float64
	leading []float64 // the eigenvalues whose bridges are drawn
	rest    float64   // the sum of the others, whose bridges are replaced by their mean square
	// A coarser grid than every k misses peaks: on average this many local standard deviations of
	// the norm (Siegmund 1985, Sequential Analysis, chapter 10).
	missed float64
}

const mostTimes = 64

func newBridgeMaximum(eigenvalues []float64, n, margin, most int) bridgeMaximum {
	first, count := float64(margin)/float64(n), n-2*margin+1
	b := bridgeMaximum{times: []float64{first}}
	if count > 1 {
		const overshoot = 0.5826 // −ζ(½)/√(2π)
		b.times = floats.Span(make([]float64, min(count, most)), first, 1-first)
		b.missed = overshoot * (math.Sqrt(b.times[1]-first) - math.Sqrt(1/float64(n)))
	}
	const negligibleVariance = 0.002
	drawn, spare := len(eigenvalues), negligibleVariance*floats.Dot(eigenvalues, eigenvalues)
	for ; spare > eigenvalues[drawn-1]*eigenvalues[drawn-1]; drawn-- {
		spare -= eigenvalues[drawn-1] * eigenvalues[drawn-1]
	}
	b.leading, b.rest = eigenvalues[:drawn], floats.Sum(eigenvalues[drawn:])
	return b
}

// tail returns the Monte Carlo p-value of x.
func (b bridgeMaximum) tail(ctx context.Context, x float64, simulations int, seed int64) (float64, error) {
	const together = 256
	reached, err := parallel.Sum(ctx, simulations, together, 1, func(lo, hi int, count []float64) {
		count[0] += float64(b.countReaching(random.New(seed, lo/together), x, hi-lo))
	})
	if err != nil {
		return 0, err
	}
	return (1 + reached[0]) / float64(1+simulations), nil
}

// countReaching draws paths, and counts those that reach x.
func (b bridgeMaximum) countReaching(stream *random.Stream, x float64, paths int) (count int) {
	bridges, noise := array.New(len(b.leading), paths), make([]float64, paths)
	squares, rates, reached := make([]float64, paths), make([]float64, paths), make([]bool, paths)
	root := math.Sqrt(x)
	near := math.Pow(max(0, root-b.missed*math.Sqrt(b.leading[0])), 2)
	before := 0.0
	for _, t := range b.times {
		pull := (1 - t) / (1 - before)
		spread := math.Sqrt((t - before) * pull)
		clear(squares)
		clear(rates)
		for j, lambda := range b.leading {
			stream.FillNormal(noise)
			for i, last := range bridges.Row(j) {
				value := pull*last + spread*noise[i]
				bridges.Data[j*paths+i] = value
				squares[i] += lambda * value * value
				rates[i] += lambda * lambda * value * value
			}
		}
		for i, square := range squares {
			square += b.rest * t * (1 - t)
			if square >= near && !reached[i] && math.Sqrt(square)+b.missed*math.Sqrt(rates[i]/square) >= root {
				reached[i] = true
				count++
			}
		}
		before = t
	}
	return count
}
