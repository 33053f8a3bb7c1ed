package spectral

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/lagcov"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/fault"
)

// DynamicFPCA is the catalogue's entry for dynamic_fpca.
var DynamicFPCA = engine.Define(engine.Definition[DynamicParams, *DynamicResult]{
	Name:   "dynamic_fpca",
	Roles:  []engine.Role{lagcov.RoleX},
	Check:  checkDynamic,
	Memory: dynamicMemory,
	Run:    dynamicFPCA,
})

// DynamicParams are the parameters of dynamic_fpca.
type DynamicParams struct {
	Components        int     `json:"components"`
	VarianceExplained float64 `json:"variance_explained"`
	Lags              *int    `json:"lags"`
	lagcov.Window
}

// DynamicResult is the answer of dynamic_fpca.
type DynamicResult struct {
	Grid       []float64 `json:"grid"`
	Mean       []float64 `json:"mean"`
	Components int       `json:"components"`
	Lags       []int     `json:"lags"`
	lagcov.Window
	Eigenvalues             []float64   `json:"eigenvalues"`
	VarianceExplained       []float64   `json:"variance_explained"`
	StaticVarianceExplained []float64   `json:"static_variance_explained"`
	Filters                 array.Stack `json:"filters"`
	FilterEnergy            []float64   `json:"filter_energy"`
	dataset.Names
	Scores              array.Matrix `json:"scores"`
	Reconstruction      array.Matrix `json:"reconstruction,omitzero"`
	ReconstructionError float64      `json:"reconstruction_error"`
}

// longestLag returns how far the filters may reach.
func (p DynamicParams) longestLag(n int) int {
	if p.Lags != nil {
		return *p.Lags
	}
	return min(60, n/4)
}

func checkDynamic(in engine.Shapes, p DynamicParams) error {
	const defaultShare = 0.95
	if p.Components > 0 && p.VarianceExplained != defaultShare {
		return fault.Param("variance_explained", "has no effect when components is given: leave one of them out")
	}
	if err := checkComponents(in, p.Components); err != nil {
		return err
	}
	n := in.Of("x").Rows
	return lagcov.CheckLags("lags", []int{p.longestLag(n)}, n)
}

func dynamicMemory(in engine.Shapes, params DynamicParams) float64 {
	n, p := in.Size("x")
	dim, window, reach := min(n, p), params.MostSpectralLags(n), params.longestLag(int(n))
	components := dim
	if params.Components > 0 {
		components = float64(params.Components)
	}
	points, terms := float64(lagcov.IntegrationPoints(int(window), reach)), float64(2*reach+1)
	filters := components*(points*dim+3*terms*p) + 2*points*dim
	result := n*components + in.Bulky("reconstruction", n*p)
	return 8 * (lagcov.WorkingNumbers(n, p, p) + window*dim*dim + lagcov.SweepNumbers(dim*dim) + filters + result)
}

// dynamicFPCA finds the filters whose few outputs best rebuild the series: the Fourier coefficients
// of the leading eigenvectors of its spectral density.
//
// Reference: Hörmann, Kidziński and Hallin (2015), Journal of the Royal Statistical Society B 77.
func dynamicFPCA(ctx context.Context, in engine.Inputs, p DynamicParams) (*DynamicResult, error) {
	x, err := lagcov.FromCurves(ctx, "x", in["x"])
	if err != nil {
		return nil, err
	}
	static, err := x.Eigenvalues(ctx)
	if err != nil {
		return nil, err
	}
	if err := lagcov.CheckRank(p.Components, len(static)); err != nil {
		return nil, err
	}
	r := &DynamicResult{Grid: in["x"].Grid, Mean: x.Mean, Components: p.Components, Names: in["x"].Names}
	if r.Window, err = p.ForSpectrum(ctx, x); err != nil {
		return nil, err
	}
	density, err := lagcov.Density(ctx, x, x, r.Window)
	if err != nil {
		return nil, err
	}
	keep := linalg.Keep{Most: len(static), Share: p.VarianceExplained}
	if r.Components == 0 {
		// No static component explains more than its dynamic counterpart, which bounds the search.
		r.Components = keep.Count(static, x.Trace)
	}
	points := lagcov.IntegrationPoints(r.Reach(x.N), p.longestLag(x.N))
	paths, err := r.decompose(engine.Part(ctx, 0.2, 0.8), density, points)
	if err != nil {
		return nil, err
	}
	if p.Components == 0 {
		r.Components = keep.Count(r.Eigenvalues, x.Trace)
	}
	r.Eigenvalues = r.Eigenvalues[:r.Components]
	r.VarianceExplained = floats.ScaleTo(make([]float64, r.Components), 1/x.Trace, r.Eigenvalues)
	r.StaticVarianceExplained = floats.ScaleTo(make([]float64, r.Components), 1/x.Trace, static[:r.Components])
	if err := r.cutFilters(ctx, x, paths[:r.Components], p); err != nil {
		return nil, err
	}
	return r, r.project(ctx, in["x"].Values, x.Trace)
}

// decompose integrates the leading eigenvalues over frequency, and returns their eigenvectors.
func (r *DynamicResult) decompose(ctx context.Context, density lagcov.Transform, points int) ([]eigenPath, error) {
	frequencies := lagcov.HalfCircle(points)
	paths, values := make([]eigenPath, r.Components), array.New(len(frequencies), r.Components)
	for k := range paths {
		paths[k] = newEigenPath(len(frequencies), density.Terms.Cols)
	}
	err := lagcov.Sweep(ctx, frequencies, func(solver *linalg.Solver, f int, at []linalg.Complex) error {
		top, err := solver.TopHermitian(ctx, at[0], r.Components)
		for k := range top.Values {
			values.Set(f, k, max(0, top.Values[k]))
			paths[k].set(f, top.Vectors.Re.Row(k), top.Vectors.Im.Row(k))
		}
		return err
	}, density)
	r.Eigenvalues = make([]float64, r.Components)
	for f := range frequencies {
		linalg.Axpy(lagcov.Multiplicity(f, points)*2*math.Pi/float64(points), values.Row(f), r.Eigenvalues)
	}
	return paths, err
}

// cutFilters turns the eigenvectors into filters, and keeps the lags that matter.
func (r *DynamicResult) cutFilters(ctx context.Context, x *lagcov.Series, paths []eigenPath, p DynamicParams) error {
	longest := p.longestLag(x.N)
	filters, err := filtersOf(ctx, paths, longest)
	if err != nil {
		return err
	}
	middle := func(k, reach int) array.Matrix { return filters[k].Slice(longest-reach, longest+reach+1) }
	energies := func(reach int) (energy []float64) {
		for k := range filters {
			energy = append(energy, min(1, lagcov.SquaredNorm(middle(k, reach))))
		}
		return energy
	}
	const wanted, tolerable = 0.99, 0.9
	reach := 0
	for reach < longest && (p.Lags != nil || slices.Min(energies(reach)) < wanted) {
		reach++
	}
	r.Lags, r.FilterEnergy = lagcov.Range(-reach, reach), energies(reach)
	if worst := floats.MinIdx(r.FilterEnergy); r.FilterEnergy[worst] < tolerable {
		engine.Warn(ctx, "filter_cut_short", "#/params/lags", "the filter of component %d keeps only %.0f%% of its energy within %s: raise lags, or lower bandwidth",
			worst+1, 100*r.FilterEnergy[worst], fault.Count(reach, "lag"))
	}
	r.Filters = array.NewStack(len(filters), len(r.Lags), len(r.Grid))
	for k := range filters {
		functions, err := x.Functions(ctx, middle(k, reach))
		if err != nil {
			return err
		}
		floats.ScaleTo(r.Filters.Matrix(k).Data, linalg.Sign(functions.Row(reach)), functions.Data)
	}
	return nil
}
