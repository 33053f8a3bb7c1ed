// Package spectral describes how a series of curves depends on its past, by lag and by frequency:
// autocovariances, spectral densities, dynamic principal components and linear filters.
package spectral

import (
	"context"
	"math"
	"strconv"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/lagcov"
	"github.com/loeve-fda/loeve/internal/fault"
)

// Grids says where the two arguments of a kernel lie. XGrid is left out if there is one series.
type Grids struct {
	Grid  []float64 `json:"grid"`
	XGrid []float64 `json:"x_grid,omitzero"`
}

// Kernels holds complex kernels, one for each frequency.
type Kernels struct {
	Re array.Stack `json:"re"`
	Im array.Stack `json:"im"`
}

func newKernels(count, rows, cols int) Kernels {
	return Kernels{array.NewStack(count, rows, cols), array.NewStack(count, rows, cols)}
}

// pair is the inputs x and y. Without y, both are the same series.
type pair struct {
	x, y  *lagcov.Series
	grids Grids
}

func newPair(ctx context.Context, x, y *dataset.Dataset) (p pair, err error) {
	p.x, err = lagcov.FromCurves(ctx, "x", x)
	if err != nil || y == nil {
		return pair{p.x, p.x, Grids{Grid: x.Grid}}, err
	}
	p.y, err = lagcov.FromCurves(ctx, "y", y)
	p.grids = Grids{y.Grid, x.Grid}
	return p, err
}

// pairSizes returns the number of curves and the points of x and of the response.
func pairSizes(in engine.Shapes) (n, p, q float64) {
	n, p = in.Size("x")
	if in.Has("y") {
		return n, p, float64(in.Of("y").Columns)
	}
	return n, p, p
}

// Frequencies are the parameters that say where a function of frequency is wanted.
type Frequencies struct {
	Frequencies       []float64 `json:"frequencies"`
	KernelFrequencies []float64 `json:"kernel_frequencies,omitzero"`
}

func (f Frequencies) check() error {
	if err := checkRadians("frequencies", f.Frequencies); err != nil {
		return err
	}
	return checkRadians("kernel_frequencies", f.KernelFrequencies)
}

func checkRadians(name string, frequencies []float64) error {
	const rounding = 1e-4 // π is often typed as 3.1416
	for i, theta := range frequencies {
		if math.Abs(theta) > math.Pi+rounding {
			return fault.Param(name+"/"+strconv.Itoa(i),
				"is %v, but a frequency is in radians per curve, from -π to π: for a cycle of s curves give 2π/s", theta)
		}
	}
	return nil
}

func (f Frequencies) withDefault() Frequencies {
	if f.Frequencies == nil {
		f.Frequencies = lagcov.HalfCircle(256)
	}
	return f
}
