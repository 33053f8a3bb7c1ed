package spectral

import (
	"context"
	"math"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/lagcov"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// Spectrum is the catalogue's entry for spectrum.
var Spectrum = engine.Define(engine.Definition[SpectrumParams, *SpectrumResult]{
	Name:  "spectrum",
	Roles: []engine.Role{lagcov.RoleX, lagcov.RoleY},
	Check: func(in engine.Shapes, p SpectrumParams) error {
		if err := checkComponents(in, p.Components); err != nil {
			return err
		}
		return p.check()
	},
	Memory: func(in engine.Shapes, params SpectrumParams) float64 {
		n, p, q := pairSizes(in)
		operators := math.Pow(min(n, p), 2)
		if in.Has("y") {
			operators += min(n, q) * (min(n, p) + min(n, q))
		}
		result := float64(2*len(params.KernelFrequencies))*p*q + float64((len(params.Frequencies.Frequencies)+129)*(params.Components+8))
		if params.KernelFrequencies != nil {
			result += 3 * parallel.Workers(float64(len(params.KernelFrequencies))) * p * q
		}
		return 8 * (lagcov.WorkingNumbers(n, max(p, q), max(p, q)) + params.MostSpectralLags(n)*operators + lagcov.SweepNumbers(operators) + result)
	},
	Run: spectrum,
})

// SpectrumParams are the parameters of spectrum.
type SpectrumParams struct {
	Frequencies
	Components int `json:"components"`
	lagcov.Window
}

// SpectrumResult is the answer of spectrum.
type SpectrumResult struct {
	Grids
	Frequencies
	lagcov.Window
	Components  int          `json:"components"`
	Trace       []float64    `json:"trace"`
	Eigenvalues array.Matrix `json:"eigenvalues"`
	TraceY      []float64    `json:"trace_y,omitzero"`
	CrossNorm   []float64    `json:"cross_norm,omitzero"`
	Coherence   []float64    `json:"coherence,omitzero"`
	Kernels     Kernels      `json:"kernels,omitzero"`
}

func checkComponents(in engine.Shapes, components int) error {
	x := in.Of("x")
	if err := lagcov.CheckLength(x.Rows); err != nil {
		return err
	}
	return lagcov.CheckRank(components, min(x.Rows-1, x.Columns))
}

func spectrum(ctx context.Context, in engine.Inputs, p SpectrumParams) (*SpectrumResult, error) {
	s, err := newPair(ctx, in["x"], in["y"])
	if err != nil {
		return nil, err
	}
	static, err := s.x.Eigenvalues(ctx)
	if err != nil {
		return nil, err
	}
	if err := lagcov.CheckRank(p.Components, len(static)); err != nil {
		return nil, err
	}
	r := &SpectrumResult{Grids: s.grids, Frequencies: p.withDefault(), Components: p.Components}
	if r.Components == 0 {
		r.Components = min(3, len(static))
	}
	if r.Window, err = p.ForSpectrum(ctx, s.x, s.y); err != nil {
		return nil, err
	}
	densities, err := s.densities(ctx, r.Window)
	if err != nil {
		return nil, err
	}
	if err := r.summarise(engine.Part(ctx, 0.3, 1), densities); err != nil || r.KernelFrequencies == nil {
		return r, err
	}
	r.Kernels = newKernels(len(r.KernelFrequencies), len(s.y.Mean), len(s.x.Mean))
	return r, lagcov.Sweep(engine.Quiet(ctx), r.KernelFrequencies, func(_ *linalg.Solver, f int, values []linalg.Complex) error {
		if err := lagcov.Kernel(ctx, r.Kernels.Re.Matrix(f), s.y, s.x, values[0].Re); err != nil {
			return err
		}
		return lagcov.Kernel(ctx, r.Kernels.Im.Matrix(f), s.y, s.x, values[0].Im)
	}, densities[len(densities)-1])
}

// densities returns that of x and, if there is a y, that of y and that of y on x.
func (s pair) densities(ctx context.Context, w lagcov.Window) ([]lagcov.Transform, error) {
	sides := [][2]*lagcov.Series{{s.x, s.x}}
	if s.y != s.x {
		sides = append(sides, [2]*lagcov.Series{s.y, s.y}, [2]*lagcov.Series{s.y, s.x})
	}
	densities := make([]lagcov.Transform, len(sides))
	for i, side := range sides {
		var err error
		if densities[i], err = lagcov.Density(ctx, side[0], side[1], w); err != nil {
			return nil, err
		}
	}
	return densities, nil
}

func (r *SpectrumResult) summarise(ctx context.Context, densities []lagcov.Transform) error {
	frequencies := r.Frequencies.Frequencies
	m := len(frequencies)
	r.Trace, r.Eigenvalues = make([]float64, m), array.New(m, r.Components)
	if len(densities) > 1 {
		r.TraceY, r.CrossNorm, r.Coherence = make([]float64, m), make([]float64, m), make([]float64, m)
	}
	return lagcov.Sweep(ctx, frequencies, func(solver *linalg.Solver, f int, values []linalg.Complex) error {
		r.Trace[f] = linalg.Trace(values[0].Re)
		if len(values) > 1 {
			r.TraceY[f], r.CrossNorm[f] = linalg.Trace(values[1].Re), norm(values[2])
			if r.CrossNorm[f] > 0 {
				r.Coherence[f] = min(1, r.CrossNorm[f]/norm(values[0])*r.CrossNorm[f]/norm(values[1]))
			}
		}
		top, err := solver.TopHermitian(ctx, values[0], r.Components)
		copy(r.Eigenvalues.Row(f), top.Values[:lagcov.Rank(top.Values)])
		return err
	}, densities...)
}

func norm(a linalg.Complex) float64 {
	return math.Sqrt(lagcov.SquaredNorm(a.Re) + lagcov.SquaredNorm(a.Im))
}
