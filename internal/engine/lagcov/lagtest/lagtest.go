// Package lagtest simulates series of curves for tests.
package lagtest

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine/random"
)

// Process is a Gaussian series of curves on [0, 1]. The score on cosine k, from 0, is an AR(1)
// whose noise has the standard deviation 1/(k + 1).
type Process struct {
	Points, Rank int
	Memory       float64 // the autoregressive coefficient; 1 for a random walk
}

// Grid returns even points, on which the trapezoid rule keeps the cosines orthonormal.
func (p Process) Grid() []float64 { return floats.Span(make([]float64, p.Points), 0, 1) }

// Cosine returns basis function k on the grid.
func (p Process) Cosine(k int) []float64 {
	f := p.Grid()
	for j, t := range f {
		if f[j] = 1; k > 0 {
			f[j] = math.Sqrt2 * math.Cos(float64(k)*math.Pi*t)
		}
	}
	return f
}

// Draw returns n consecutive curves.
func (p Process) Draw(seed int64, n int) *dataset.Dataset {
	const burnIn = 50
	x := &dataset.Dataset{Kind: dataset.Curves, Grid: p.Grid(), Values: array.New(n, p.Points)}
	for k := range p.Rank {
		stream, cosine, score := random.New(seed, k), p.Cosine(k), 0.0
		for t := -burnIn; t < n; t++ {
			if score = p.Memory*score + stream.NormFloat64()/float64(k+1); t >= 0 {
				floats.AddScaled(x.Values.Row(t), score, cosine)
			}
		}
	}
	return x
}

// Rows returns curves lo to hi − 1 of x.
func Rows(x *dataset.Dataset, lo, hi int) *dataset.Dataset {
	return &dataset.Dataset{Kind: x.Kind, Grid: x.Grid, Values: x.Values.Slice(lo, hi)}
}

// Rescaled returns x in other units and from other origins: its values times unit, plus 1000 units,
// on a grid times stretch, plus 2,460,000.
func Rescaled(x *dataset.Dataset, unit, stretch float64) *dataset.Dataset {
	y := &dataset.Dataset{Kind: x.Kind, Grid: Times(stretch, x.Grid), Values: x.Values.Clone()}
	floats.AddConst(2460000, y.Grid)
	floats.AddConst(1000, y.Values.Data)
	floats.Scale(unit, y.Values.Data)
	return y
}

// Times returns the values multiplied by a factor.
func Times(factor float64, values []float64) []float64 {
	return floats.ScaleTo(make([]float64, len(values)), factor, values)
}
