package correlation

import (
	"context"

	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/basis"
	"github.com/loeve-fda/loeve/internal/engine/curveset"
	"github.com/loeve-fda/loeve/internal/engine/folds"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// Params are the parameters of the analysis. Those left out are nil.
type Params struct {
	Method       string                    `json:"method"`
	Components   int                       `json:"components"`
	Penalty      engine.OneOrMany[float64] `json:"penalty"`
	Basis        *basis.Spec               `json:"basis"`
	PenaltyOrder *int                      `json:"penalty_order"`
	Folds        int                       `json:"folds"`
	Center       bool                      `json:"center"`
}

// Analysis is the catalogue's entry.
var Analysis = engine.Define(engine.Definition[Params, *Result]{
	Name: "correlation",
	Roles: []engine.Role{
		curveset.X,
		{Name: "y", Kinds: engine.OnlyCurves, Required: true, Complete: true, PairsWith: "x"},
		{Name: "new_x", Kinds: engine.OnlyCurves, Complete: true, Like: "x"},
	},
	Check:  check,
	Memory: memory,
	Run: func(ctx context.Context, in engine.Inputs, p Params) (r *Result, err error) {
		if p.Method == "dynamical" {
			r, err = Dynamical(ctx, in["x"], in["y"], p.Center)
		} else {
			r, err = Pairs(ctx, in["x"], in["y"], in["new_x"], p)
		}
		if err != nil {
			return nil, err
		}
		if r.Method, r.Names = p.Method, in["x"].Names; r.IDs == nil {
			r.IDs = in["y"].IDs
		}
		return r, nil
	},
})

func check(in engine.Shapes, p Params) error {
	x, y := in.Of("x"), in.Of("y")
	canonical, dynamical := p.Method == "canonical", p.Method == "dynamical"
	unused := func(name string) error {
		return fault.Param(name, "is not used by the method %q: leave it out", p.Method)
	}
	switch most := min(x.Rows-1, x.Columns, y.Columns); {
	case x.Rows < 4:
		return fault.Input("x", "has %s, but a correlation needs at least 4", fault.Count(x.Rows, "usable curve"))
	case p.Penalty != nil && !canonical:
		return unused("penalty")
	case p.Basis != nil && !canonical:
		return unused("basis")
	case p.PenaltyOrder != nil && p.Basis == nil:
		return fault.Param("penalty_order", "is used only with basis: give one, or leave this out")
	case !p.Center && !dynamical:
		return unused("center")
	case p.Components > 1 && dynamical:
		return unused("components")
	case p.Folds != folds.Default && dynamical:
		return unused("folds")
	case in.Has("new_x") && dynamical:
		return fault.Input("new_x", `is not used by the method "dynamical", which has no scores: leave it out`)
	case p.Components > most:
		return fault.Param("components", "is %d, but %d pairs of curves on these grids allow at most %d", p.Components, x.Rows, most)
	}
	return p.Basis.Check()
}

func memory(in engine.Shapes, p Params) float64 {
	n, px := in.Size("x")
	_, py := in.Size("y")
	m, _ := in.Size("new_x")
	if p.Method == "dynamical" {
		return 8 * (n + 40*px)
	}
	points, count := max(px, py), min(n, float64(p.Folds))
	side := min(n, points)
	if p.Basis != nil {
		side = float64(p.Basis.MostSize(int(points)))
	}
	squares := 8 + 7*parallel.Workers(count)
	if p.Method == "canonical" && p.Penalty == nil {
		squares += 3 * count
	}
	if p.Basis == nil && p.Method == "canonical" { // what the principal axes leave of the curves
		squares += n * points / (side * side)
	}
	return 8 * (squares*side*side + 2*side*(n+2*points) + (6*n+m+4*points)*float64(p.Components) + count*n + linalg.BufferNumbers(n, points))
}
