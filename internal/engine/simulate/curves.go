package simulate

import (
	"cmp"
	"context"
	"math"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/basis"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// law is a Gaussian law of curves, as a linear map of independent standard normals.
type law interface {
	// width returns how many normals make one curve.
	width() int
	// curves returns the curve of each row of z, and may overwrite z.
	curves(ctx context.Context, z array.Matrix) (array.Matrix, error)
}

func drawCurves(ctx context.Context, p Params) (grid []float64, x array.Matrix, err error) {
	if grid = p.Grid.List; grid == nil {
		domain := []float64{0, 1}
		if p.Basis != nil && p.Basis.Domain != nil {
			domain = p.Basis.Domain
		}
		if grid, err = basis.Points(p.Grid, domain[0], domain[1], nil); err != nil {
			return nil, x, err
		}
	}
	independent, err := newLaw(p, grid)
	if err != nil {
		return nil, x, err
	}
	rows, _ := p.size()
	if x, err = normals(ctx, p.Seed, forProcess, len(p.Kernels)+rows, independent.width()); err == nil {
		x, err = independent.curves(ctx, x)
	}
	switch {
	case err != nil:
	case p.Process == functionalMA:
		x, err = movingAverage(ctx, operators(p.Kernels, grid), x)
	case p.Process == functionalAR:
		x, err = autoregress(ctx, p.Seed, operators(p.Kernels, grid), independent, x)
	}
	return grid, x, err
}

func newLaw(p Params, grid []float64) (law, error) {
	if p.independent() == karhunenLoeve {
		return newExpansion(p, grid)
	}
	return newMarkov(p, grid), nil
}

// markov is a law under which x(tⱼ) = carry[j] x(tⱼ₋₁) + scale[j] zⱼ.
type markov struct{ carry, scale []float64 }

// newMarkov returns the exact transitions over each step d of the grid, whose end is b:
//
//	Wiener              carry 1                       variance σ² d
//	Brownian bridge     carry (b − tⱼ) / (b − tⱼ₋₁)   variance σ² d · carry
//	Ornstein-Uhlenbeck  carry exp(−rate d)            variance σ² (1 − carry²) / (2 rate)
//
// The first two start at 0, and the last after an infinite step, which is its stationary law.
func newMarkov(p Params, grid []float64) markov {
	m := markov{make([]float64, len(grid)), make([]float64, len(grid))}
	process, end := p.independent(), grid[len(grid)-1]
	if process == ornsteinUhlenbeck {
		m.scale[0] = p.Sigma / math.Sqrt(2*p.Rate)
	}
	for j := 1; j < len(grid); j++ {
		step := grid[j] - grid[j-1]
		carry, variance := 1.0, step
		switch process {
		case brownianBridge:
			carry = (end - grid[j]) / (end - grid[j-1])
			variance = step * carry
		case ornsteinUhlenbeck:
			carry, variance = math.Exp(-p.Rate*step), -math.Expm1(-2*p.Rate*step)/(2*p.Rate)
		}
		m.carry[j], m.scale[j] = carry, p.Sigma*math.Sqrt(variance)
	}
	return m
}

func (m markov) width() int { return len(m.scale) }

func (m markov) curves(ctx context.Context, z array.Matrix) (array.Matrix, error) {
	return z, parallel.Chunks(ctx, z.Rows, 1+chunk/z.Cols, func(lo, hi int) error {
		for i := lo; i < hi; i++ {
			row, x := z.Row(i), 0.0
			for j, normal := range row {
				x = m.carry[j]*x + m.scale[j]*normal
				row[j] = x
			}
		}
		return nil
	})
}

// expansion is the law of Σₖ sd[k] zₖ φₖ.
type expansion struct {
	sd        []float64
	functions array.Matrix
}

func newExpansion(p Params, grid []float64) (law, error) {
	e := expansion{linalg.Sqrt(p.Eigenvalues), array.FromRows(p.Eigenfunctions)}
	if p.Eigenfunctions != nil {
		return e, nil
	}
	spec := *cmp.Or(p.Basis, &basis.Spec{Type: basis.Fourier})
	if spec.Size = e.width(); spec.Type == basis.Fourier {
		spec.Size |= 1
	}
	b, err := basis.New(&spec, grid)
	if err != nil {
		return nil, err
	}
	e.functions = b.Functions(grid).Slice(0, e.width())
	return e, nil
}

func (e expansion) width() int { return len(e.sd) }

func (e expansion) curves(ctx context.Context, z array.Matrix) (array.Matrix, error) {
	return linalg.Product(ctx, linalg.Of(z).ScaleCols(e.sd), linalg.Of(e.functions))
}
