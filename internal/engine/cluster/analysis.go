package cluster

import (
	"cmp"
	"context"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/curveset"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// Params are the parameters of the analysis. Clusters is 0 if left out.
type Params struct {
	Clusters   int   `json:"clusters"`
	Restarts   int   `json:"restarts"`
	Derivative int   `json:"derivative"`
	Seed       int64 `json:"seed"`
}

// Result has no Fit if the job applied a model.
type Result struct {
	Grid     []float64    `json:"grid"`
	Clusters int          `json:"clusters"`
	Centers  array.Matrix `json:"centers"`
	*Fit
	NewIDs      []string `json:"new_ids,omitzero"`
	Predictions []int    `json:"predictions,omitzero"`
	Model       Model    `json:"-"`
}

// Analysis is the catalogue's entry.
var Analysis = engine.Define(engine.Definition[Params, *Result]{
	Name:  "cluster",
	Roles: []engine.Role{curveset.X, curveset.NewX},
	Check: func(in engine.Shapes, p Params) error {
		x := in.Of("x")
		if p.Clusters > x.Rows {
			return fault.Param("clusters", "is %d, but x has only %s: ask for at most that many", p.Clusters, fault.Count(x.Rows, "curve"))
		}
		if p.Clusters == 0 {
			return curveset.CheckSize(x, 3)
		}
		return curveset.CheckSize(x, 2)
	},
	Memory: func(in engine.Shapes, p Params) float64 {
		n, points := in.Size("x")
		m, _ := in.Size("new_x")
		k, cores := min(n, float64(max(p.Clusters, mostTried))), parallel.Workers(float64(p.Restarts))
		numbers := (n+m)*(points+4*mostTried) + 2*n*terms + min(n, points)*min(n, points) + cores*(n*(k+4)+2*k*points) + 2*k*points
		numbers += curveset.TileNumbers(n+m, points) + 2*n*cmp.Or(float64(p.Clusters), min(n, mostTried)*(mostTried+1)/2)
		if points >= 2*n {
			numbers += n * (points + 4*n)
		}
		return 8 * numbers
	},
	Run: run,
	Reuse: engine.Reusable(1, func(r *Result) Model { return r.Model },
		func(ctx context.Context, m Model, in engine.Inputs, _ Params) (*Result, error) {
			return m.result(ctx, nil, in["new_x"])
		}),
})

func run(ctx context.Context, in engine.Inputs, p Params) (*Result, error) {
	fit, m, err := Partition(ctx, in["x"], p)
	if err != nil {
		return nil, err
	}
	if weak := 0.25; fit.Silhouette < weak {
		engine.Warn(ctx, "weak_clusters", "#/inputs/x", "the mean silhouette is %.2f, below %v: the curves may form no separate groups at all", fit.Silhouette, weak)
	}
	return m.result(ctx, fit, in["new_x"])
}

func (m Model) result(ctx context.Context, fit *Fit, newX *dataset.Dataset) (r *Result, err error) {
	r = &Result{Grid: m.Space.Grid, Clusters: m.Centres.Rows, Centers: m.Space.Curves(m.Centres), Fit: fit, Model: m}
	if newX != nil {
		r.NewIDs = newX.IDs
		r.Predictions, err = m.Predict(ctx, newX.Values)
	}
	return r, err
}
