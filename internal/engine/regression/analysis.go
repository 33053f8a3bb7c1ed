package regression

import (
	"cmp"
	"context"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// Result has no Estimates if the job applied a model.
type Result struct {
	Name   string    `json:"model"`
	Method string    `json:"method"`
	Family string    `json:"family"`
	Grid   []float64 `json:"grid"`
	*Estimates
	NewIDs      []string `json:"new_ids,omitzero"`
	Predictions any      `json:"predictions,omitzero"`
	Model       *Model   `json:"-"`
}

var eitherKind = []dataset.Kind{dataset.Curves, dataset.Series}

// Analysis is the catalogue's entry.
var Analysis = engine.Define(engine.Definition[Params, *Result]{
	Name: "regression",
	Roles: []engine.Role{
		{Name: "x", Kinds: eitherKind, Required: true, Complete: true},
		{Name: "y", Kinds: eitherKind, Required: true, Complete: true, PairsWith: "x"},
		{Name: "new_x", Kinds: eitherKind, Complete: true, Like: "x", WithModel: true},
	},
	Check:  check,
	Memory: memory,
	Run: func(ctx context.Context, in engine.Inputs, p Params) (*Result, error) {
		estimates, m, err := Fit(ctx, in["x"], in["y"], p)
		if err != nil {
			return nil, err
		}
		return m.result(ctx, estimates, in["new_x"])
	},
	Reuse: engine.Reusable(1, func(r *Result) *Model { return r.Model },
		func(ctx context.Context, m *Model, in engine.Inputs, _ Params) (*Result, error) {
			return m.result(ctx, nil, in["new_x"])
		}),
})

func (m *Model) result(ctx context.Context, estimates *Estimates, newX *dataset.Dataset) (*Result, error) {
	r := &Result{Name: m.Name, Method: m.Method, Family: m.Family, Grid: m.Grid, Estimates: estimates, Model: m}
	if newX == nil {
		return r, nil
	}
	if newX.Kind == dataset.Curves {
		r.NewIDs = newX.IDs
	}
	predictions, err := m.Predict(ctx, observations(newX))
	r.Predictions = m.shaped(predictions)
	if m.Family == "poisson" && array.CountMissing(predictions.Data) > 0 {
		engine.Warn(ctx, "prediction_overflow", "#/inputs/new_x", "some predictions are null, being too large to hold: check that new_x is in the unit of x")
	}
	return r, err
}

func memory(in engine.Shapes, p Params) float64 {
	p = p.settled(in.Of("x").Kind, in.Of("y").Kind)
	size := func(role string) (observations, values float64) {
		if observations, values = in.Size(role); in.Of(role).Kind == dataset.Series {
			return values, observations
		}
		return observations, values
	}
	n, px := size("x")
	_, py := size("y")
	m, _ := size("new_x")
	numbers, count, cores := in.Bulky("fitted", n*py)+m*py+linalg.BufferNumbers(n, px+py), 0.0, parallel.Workers(float64(p.Folds))
	if p.crossValidates() {
		count = min(n, float64(p.Folds))
	}
	functions := 0.0
	if p.Method == "penalized" {
		functions = float64(p.Basis.MostSize(int(max(px, py))))
	}
	if count > 0 && (p.Model == concurrent || p.Model == functionOnScalar) { // the rows of one fold of a close fit
		numbers += n * (px + py) / count
	}
	switch p.Model {
	case concurrent:
		return 8 * (numbers + (count+2)*(functions*(py+5*functions)+n) + 200*py)
	case functionOnScalar:
		return 8 * (numbers + (3*n+m)*px + (count+34)*(px+2)*(px+py) + count*n + 2*functions*(py+3*functions))
	}
	side := cmp.Or(functions, min(n, px))
	axes := side
	if p.Method == "fpca" && p.Selection == "cv" {
		axes = min(side, float64(max(p.Components, mostComponents)))
	}
	numbers += px*py + 3*side*side + (2*n+m+3*px+py)*axes
	if count > 0 && side != px { // the rows in fewer coordinates
		numbers += side * n
	}
	if count > 0 {
		numbers += side*(px+py) + count*(axes*axes+4*n) + cores*(4*side*(side+py)+n*(2*mostComponents+2*(side+py)/count))
	}
	return 8 * numbers
}
