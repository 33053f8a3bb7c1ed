// Package register aligns curves in time, and so separates variation in timing from variation in size.
package register

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/parallel"
)

const mostIterations = 100

// Model is all that aligning a new curve needs.
type Model struct {
	Grid      []float64 `json:"grid"`
	Method    string    `json:"method"`
	Template  []float64 `json:"template"`
	Period    float64   `json:"period"`
	MaxShift  float64   `json:"max_shift"`
	Stiffness float64   `json:"stiffness"`
}

// Fit is the part of a result that concerns x.
type Fit struct {
	dataset.Names
	Aligned    array.Matrix `json:"aligned"`
	Warps      array.Matrix `json:"warps"`
	Shifts     *[]float64   `json:"shifts"`
	Variance   Variance     `json:"variance"`
	Iterations int          `json:"iterations"`
	Converged  bool         `json:"converged"`
}

// Result has no Fit if the job applied a model.
type Result struct {
	Grid     []float64 `json:"grid"`
	Method   string    `json:"method"`
	Template []float64 `json:"template"`
	MaxShift float64   `json:"max_shift,omitzero"`
	*Fit
	NewIDs     []string     `json:"new_ids,omitzero"`
	NewAligned array.Matrix `json:"new_aligned,omitzero"`
	NewWarps   array.Matrix `json:"new_warps,omitzero"`
	NewShifts  []float64    `json:"new_shifts,omitzero"`
	Model      Model        `json:"-"`
}

// An aligner finds warps, as times since the start of the domain.
type aligner interface {
	toTemplate(ctx context.Context, x array.Matrix, template []float64) (alignment, error)
	together(ctx context.Context, x array.Matrix) (alignment, error)
}

type alignment struct {
	warps, aligned array.Matrix
	shifts         []float64
	iterations     int
	converged      bool
}

// round gives each iteration a fifth of the progress that is left, since their number is not known.
func round(ctx context.Context, iteration int) context.Context {
	left := math.Pow(0.8, float64(iteration))
	return engine.Part(ctx, 1-left, 1-0.8*left)
}

// align warps x to the model's template, or, if it has none yet, to a target found on the way.
func (m Model) align(ctx context.Context, x array.Matrix) (a alignment, err error) {
	d := newDomain(m.Grid, m.Period)
	var method aligner = newElastic(d, m.Stiffness)
	if m.Method == "shift" {
		method = newShifter(d, m.MaxShift)
	}
	if m.Template == nil {
		a, err = method.together(ctx, x)
	} else {
		a, err = method.toTemplate(ctx, x, m.Template)
	}
	if err != nil {
		return a, err
	}
	a.aligned = array.New(x.Rows, x.Cols)
	return a, parallel.For(ctx, x.Rows, func(i int) error {
		d.curve(x.Row(i)).sample(a.aligned.Row(i), a.warps.Row(i))
		return nil
	})
}

// fit aligns x, and gives the model its template if it has none.
func (m *Model) fit(ctx context.Context, x *dataset.Dataset) (*Fit, error) {
	a, err := m.align(ctx, x.Values)
	if err != nil {
		return nil, err
	}
	mean, err := meanOf(ctx, x.Rows(), len(x.Grid), func(i int, sum []float64) { floats.Add(sum, a.aligned.Row(i)) })
	if err != nil {
		return nil, err
	}
	if m.Template == nil {
		m.Template = mean
	}
	fit := &Fit{Names: x.Names, Aligned: a.aligned, Warps: a.warps, Iterations: a.iterations, Converged: a.converged}
	if fit.Variance, err = splitVariance(ctx, newDomain(m.Grid, m.Period), x.Values, a, mean); err != nil {
		return nil, err
	}
	floats.AddConst(m.Grid[0], fit.Warps.Data)
	if a.shifts != nil {
		fit.Shifts = &a.shifts
	}
	if x.Rows() == 1 {
		engine.Warn(ctx, "variance_undefined", "#/inputs/x", "variance is null, because one curve has none")
	}
	if !a.converged {
		engine.Warn(ctx, "not_converged", "#/inputs/x", "the warps were still changing after %d iterations: smooth the curves, or give a template", mostIterations)
	}
	return fit, nil
}

// result answers for new curves, if there are any.
func (m Model) result(ctx context.Context, fit *Fit, newX *dataset.Dataset) (*Result, error) {
	r := &Result{Grid: m.Grid, Method: m.Method, Template: m.Template, MaxShift: m.MaxShift, Fit: fit, Model: m}
	if newX == nil {
		return r, nil
	}
	a, err := m.align(ctx, newX.Values)
	floats.AddConst(m.Grid[0], a.warps.Data)
	r.NewIDs, r.NewAligned, r.NewWarps, r.NewShifts = newX.IDs, a.aligned, a.warps, a.shifts
	return r, err
}

func run(ctx context.Context, in engine.Inputs, p Params) (*Result, error) {
	x := in["x"]
	m, err := newModel(ctx, x, p)
	if err != nil {
		return nil, err
	}
	if template := in["template"]; template != nil {
		if m.Template = template.Values.Row(0); constant(m.Template) {
			return nil, fault.Input("template", "is constant, so it has no features to align to: give another, or leave it out")
		}
	}
	share := 1.0
	if in["new_x"] != nil {
		share = 0.8
	}
	fit, err := m.fit(engine.Part(ctx, 0, share), x)
	if err != nil {
		return nil, err
	}
	return m.result(engine.Part(ctx, share, 1), fit, in["new_x"])
}

func apply(ctx context.Context, m Model, in engine.Inputs, _ Params) (*Result, error) {
	return m.result(ctx, nil, in["new_x"])
}
