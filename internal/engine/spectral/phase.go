package spectral

import (
	"context"
	"math/cmplx"

	"gonum.org/v1/gonum/cmplxs"
	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/fft"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// eigenPath is one eigenvector of a spectral density at each frequency of a half circle.
type eigenPath [][]complex128

func newEigenPath(frequencies, dim int) eigenPath {
	path, all := make(eigenPath, frequencies), make([]complex128, frequencies*dim)
	for f := range path {
		path[f] = all[f*dim : (f+1)*dim]
	}
	return path
}

func (p eigenPath) set(f int, re, im []float64) { cmplxs.Complex(p[f], re, im) }

// smoothPhase spends the freedom in each vector's phase on a path that is smooth and real at both
// ends, so that its Fourier coefficients are real and die out fast. Each vector is turned to match
// the one before, and the turn still needed at π is spread evenly.
func (p eigenPath) smoothPhase() {
	turn := func(v []complex128, angle float64) { cmplxs.Scale(cmplx.Rect(1, -angle), v) }
	turn(p[0], angleFromReal(p[0]))
	last := len(p) - 1
	for f := 1; f <= last; f++ {
		turn(p[f], cmplx.Phase(cmplxs.Dot(p[f-1], p[f])))
	}
	left := angleFromReal(p[last])
	for f, v := range p {
		turn(v, left*float64(f)/float64(last))
	}
}

// angleFromReal returns the least angle by which a real vector was turned to give v.
func angleFromReal(v []complex128) float64 {
	var square complex128
	for _, z := range v {
		square += z * z
	}
	return cmplx.Phase(square) / 2
}

// filter returns (1/2π) ∫ φ(θ) exp(−ilθ) dθ, one row a lag l from −reach to reach, shifted so that
// its largest term is in the middle.
func (p eigenPath) filter(ctx context.Context, reach int) array.Matrix {
	points, dim := 2*(len(p)-1), len(p[0])
	plan, conjugate := fft.NewReal(ctx, points), make([]complex128, len(p))
	byCoordinate, energy := array.New(dim, points), make([]float64, points)
	for j := range dim {
		for f, v := range p {
			conjugate[f] = cmplx.Conj(v[j])
		}
		for l, v := range plan.Inverse(byCoordinate.Row(j), conjugate) {
			energy[l] += v * v
		}
	}
	first := floats.MaxIdx(energy) - reach + points
	filter := array.New(2*reach+1, dim)
	for l := range filter.Rows {
		for j := range dim {
			filter.Set(l, j, byCoordinate.At(j, (first+l)%points))
		}
	}
	return filter
}

func filtersOf(ctx context.Context, paths []eigenPath, reach int) ([]array.Matrix, error) {
	filters := make([]array.Matrix, len(paths))
	return filters, parallel.For(ctx, len(paths), func(k int) error {
		paths[k].smoothPhase()
		filters[k] = paths[k].filter(ctx, reach)
		return ctx.Err()
	})
}
