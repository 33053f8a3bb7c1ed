package smooth

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/basis"
	"github.com/loeve-fda/loeve/internal/engine/mesh"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// Analysis is the catalogue's entry for smooth.
var Analysis = engine.Define(engine.Definition[Params, *Result]{
	Name:   "smooth",
	Roles:  []engine.Role{{Name: "x", Kinds: []dataset.Kind{dataset.Curves, dataset.SparseCurves, dataset.Surfaces}, Required: true}},
	Check:  check,
	Memory: memory,
	Run:    run,
})

// Result is the answer of the analysis. It is also a dataset.
type Result struct {
	Kind dataset.Kind `json:"kind"`
	Grid []float64    `json:"grid,omitzero"`
	Axes [][]float64  `json:"axes,omitzero"`
	dataset.Names
	Values        array.Matrix `json:"values"`
	Coefficients  array.Matrix `json:"coefficients"`
	Basis         any          `json:"basis"`   // a pair on a tensor basis
	Penalty       any          `json:"penalty"` // likewise
	DF            []float64    `json:"df"`
	GCV           float64      `json:"gcv"`
	NoiseVariance float64      `json:"noise_variance"`
}

func run(ctx context.Context, in engine.Inputs, p Params) (*Result, error) {
	x := in["x"]
	grids, err := p.grids(x.Kind)
	if err != nil {
		return nil, err
	}
	r, smooth := &Result{Kind: dataset.Surfaces, Names: x.Names}, smoothTensor
	switch {
	case x.Kind != dataset.Surfaces:
		r.Kind, smooth = dataset.Curves, smoothCurves
	case p.onMesh():
		smooth = smoothMesh
	}
	f, err := smooth(ctx, r, x, p, grids)
	if err != nil {
		return nil, err
	}
	r.Coefficients, r.DF, r.GCV, r.NoiseVariance = f.Coefficients, f.DF, f.GCV, f.NoiseVariance
	if r.Penalty = f.Penalties; len(f.Penalties) == 1 {
		r.Penalty = f.Penalties[0]
	}
	if math.IsNaN(f.GCV) {
		engine.Warn(ctx, "no_residuals", "#/inputs/x", "the fits pass through every point, so gcv and noise_variance are null")
	} else if p.Penalty == nil && floats.Sum(f.DF) > 0.95*f.Count {
		engine.Warn(ctx, "little_smoothing", "#/params/penalty",
			"GCV chose fits that all but pass through the points, as it does if noise is slight or correlated, or points are few: give penalty to smooth more")
	}
	return r, nil
}

// axis is what the parameters settle for one variable.
type axis struct {
	basis      basis.Basis
	order      int
	derivative int
	points     []float64
}

func settle(b basis.Basis, p Params, derivative int, grid basis.Grid, own []float64) (a axis, err error) {
	a = axis{basis: b, derivative: derivative}
	if piecewise := b.Type == basis.BSpline || b.Type == basis.FiniteElement; piecewise && derivative >= b.Width() {
		return a, fault.Param("derivative", "is %d, but pieces of degree %d have no such derivative: use a bspline basis of degree %d, and a penalty_order of %d",
			derivative, b.Width()-1, derivative+3, min(derivative+2, 6))
	}
	if a.order, err = b.PenaltyOrder(p.PenaltyOrder); err != nil {
		return a, err
	}
	a.points, err = b.Points(grid, own)
	return a, err
}

// leastStep returns the shortest time between two observations of one curve, or 0 if there is none.
func leastStep(points dataset.Points) (least float64) {
	for i := range points.Ends {
		t, _ := points.Curve(i)
		for j := 1; j < len(t); j++ {
			if step := t[j] - t[j-1]; step > 0 && (least == 0 || step < least) {
				least = step
			}
		}
	}
	return least
}

func smoothCurves(ctx context.Context, r *Result, x *dataset.Dataset, p Params, grids [2]basis.Grid) (*Fit, error) {
	times := x.Grid
	if times == nil {
		times = x.Points.T
	}
	spec := p.spec(0)
	b, err := basis.New(spec, times)
	if err != nil {
		return nil, err
	}
	if x.Grid == nil && (spec == nil || spec.Knots == nil) { // each curve may have its own spelling of a time
		b = b.Uncrowded(leastStep(x.Points) / 100)
	}
	a, err := settle(b, p, p.Derivative[0], grids[0], x.Grid)
	if err != nil {
		return nil, err
	}
	f, err := Curves(ctx, x, b, a.order, p.Penalty)
	if err != nil {
		return nil, err
	}
	r.Grid, r.Basis = a.points, b
	r.Values, err = b.Evaluate(ctx, f.Coefficients, a.points, a.derivative)
	return f, err
}

func smoothTensor(ctx context.Context, r *Result, x *dataset.Dataset, p Params, grids [2]basis.Grid) (*Fit, error) {
	var axes [2]axis
	for i, own := range x.Axes {
		b, err := basis.NewCapped(p.spec(i), own, surfaceKnots)
		if err == nil {
			axes[i], err = settle(b, p, p.Derivative.Pair()[i], grids[i], own)
		}
		if err != nil {
			return nil, err
		}
	}
	penalties := p.Penalty
	if len(penalties) == 1 {
		penalties = slices.Repeat(penalties, 2)
	}
	bases := [2]basis.Basis{axes[0].basis, axes[1].basis}
	f, err := OnTensor(ctx, x, bases, [2]int{axes[0].order, axes[1].order}, penalties)
	if err != nil {
		return nil, err
	}
	r.Axes, r.Basis = [][]float64{axes[0].points, axes[1].points}, bases
	return f, r.evaluate(ctx, newTensor(bases, r.Axes, p.Derivative.Pair()), f.Coefficients)
}

func smoothMesh(ctx context.Context, r *Result, x *dataset.Dataset, p Params, grids [2]basis.Grid) (*Fit, error) {
	m, err := mesh.New(p.Basis[0].Mesh)
	if err == nil {
		err = m.CheckOverlap(ctx)
	}
	if err != nil {
		return nil, err
	}
	lo, hi := m.Bounds()
	r.Axes, r.Basis = make([][]float64, 2), p.Basis[0]
	for i, own := range x.Axes {
		if r.Axes[i], err = basis.Points(grids[i], lo[i], hi[i], own); err != nil {
			return nil, err
		}
	}
	f, err := OnMesh(ctx, x, m, p.Penalty)
	if err != nil {
		return nil, err
	}
	points, err := m.Locate(ctx, r.Axes)
	if err == nil {
		err = r.evaluate(ctx, triangles(points), f.Coefficients)
	}
	if err != nil {
		return nil, err
	}
	if off := array.CountMissing(r.Values.Row(0)); off > 0 {
		engine.Warn(ctx, "off_mesh", "#/params/basis/mesh", "values are null at %s off the mesh", fault.Count(off, "point"))
	}
	m.Restore(f.Coefficients)
	return f, nil
}

func (r *Result) evaluate(ctx context.Context, d design, coefficients array.Matrix) error {
	r.Values = array.New(coefficients.Rows, len(r.Axes[0])*len(r.Axes[1]))
	return parallel.Chunks(ctx, r.Values.Rows, 1+(1<<16)/r.Values.Cols, func(lo, hi int) error {
		return d.Apply(ctx, r.Values.Slice(lo, hi), coefficients.Slice(lo, hi))
	})
}
