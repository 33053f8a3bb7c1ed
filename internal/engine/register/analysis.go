package register

import (
	"cmp"
	"context"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/curveset"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// Params are the parameters of the analysis. Period and MaxShift are 0 if left out.
type Params struct {
	Method   string  `json:"method"`
	Penalty  float64 `json:"penalty"`
	Period   float64 `json:"period"`
	MaxShift float64 `json:"max_shift"`
}

// Analysis is the catalogue's entry.
var Analysis = engine.Define(engine.Definition[Params, *Result]{
	Name:  "register",
	Roles: []engine.Role{curveset.X, {Name: "template", Kinds: engine.OnlyCurves, Complete: true, Like: "x"}, curveset.NewX},
	Check: check,
	Memory: func(in engine.Shapes, p Params) float64 {
		n, points := in.Size("x")
		m, _ := in.Size("new_x")
		workers := parallel.Workers(n + m)
		numbers := (n+m)*(2*points+32) + (100+20*workers)*points
		if nodes := float64(latticeCells(int(points)) + 1); p.Method == "elastic" {
			numbers += nodes * (workers*nodes + (n+m)/4 + 800)
		}
		return 8 * numbers
	},
	Run:   run,
	Reuse: engine.Reusable(1, func(r *Result) Model { return r.Model }, apply),
})

func check(in engine.Shapes, p Params) error {
	x, template := in.Of("x"), in.Of("template")
	length := x.Domain[1] - x.Domain[0]
	switch {
	case template.Rows > 1:
		return fault.Input("template", "has %d curves, but must be one", template.Rows)
	case x.Rows+template.Rows < 2:
		return fault.Input("x", "has 1 curve, but aligning needs at least 2, or a template")
	case p.Method == "shift" && p.Penalty != 0:
		return fault.Param("penalty", `is for the method "elastic": leave it out, and limit the shifts with max_shift`)
	case p.Method != "shift" && p.Period != 0:
		return fault.Param("period", `is for the method "shift": choose that, or leave period out`)
	case p.Method != "shift" && p.MaxShift != 0:
		return fault.Param("max_shift", `is for the method "shift": choose that, or limit the warps with penalty`)
	case p.Period != 0 && p.Period < length*(1-1e-9):
		return fault.Param("period", "is %v, but must be at least the length of the domain, %v", p.Period, length)
	case p.Period > 2*length:
		return fault.Param("period", "is %v, but the curves span only %v: they must cover half of it or more, so check its unit", p.Period, length)
	case p.MaxShift > max(length, p.Period):
		return fault.Param("max_shift", "is %v, but can be at most the period or the length of the domain, %v", p.MaxShift, max(length, p.Period))
	}
	return curveset.CheckSize(x, 1)
}

// newModel settles all but the template.
func newModel(ctx context.Context, x *dataset.Dataset, p Params) (m Model, err error) {
	flat := 0
	for flat < x.Rows() && constant(x.Values.Row(flat)) {
		flat++
	}
	if flat == x.Rows() {
		return m, fault.Input("x", "has only constant curves, which have no features to align")
	}
	m = Model{Grid: x.Grid, Method: p.Method, Period: p.Period}
	d := newDomain(x.Grid, p.Period)
	if p.Method == "shift" {
		m.MaxShift = cmp.Or(p.MaxShift, p.Period/2, d.length/4)
		return m, nil
	}
	m.Stiffness, err = newElastic(d, 0).stiffnessFor(ctx, x.Values, p.Penalty)
	return m, err
}
