package classify

import (
	"context"
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/curveset"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// Params are the parameters of the analysis. Components and Neighbors are 0 if left out.
type Params struct {
	Method     string `json:"method"`
	Components int    `json:"components"`
	Neighbors  int    `json:"neighbors"`
	Derivative *int   `json:"derivative"`
	Folds      int    `json:"folds"`
}

func (p Params) allows(method string) bool {
	if p.Method != "auto" {
		return method == p.Method
	}
	if method == "knn" {
		return p.Components == 0
	}
	return p.Neighbors == 0
}

// Result has no Fit if the job applied a model.
type Result struct {
	Classes []string `json:"classes"`
	Choice
	*Fit
	NewIDs        []string     `json:"new_ids,omitzero"`
	Probabilities array.Matrix `json:"probabilities,omitzero"`
	Predictions   []string     `json:"predictions,omitzero"`
	Holdout       *Assessment  `json:"holdout,omitzero"`
	Model         Model        `json:"-"`
}

// Analysis is the catalogue's entry.
var Analysis = engine.Define(engine.Definition[Params, *Result]{
	Name:   "classify",
	Roles:  []engine.Role{curveset.X, curveset.NewX},
	Check:  check,
	Memory: memory,
	Run: func(ctx context.Context, in engine.Inputs, p Params) (*Result, error) {
		if newX := in["new_x"]; newX != nil { // refuse before the work, not after
			if _, err := classesOf(newX.Labels, slices.Compact(slices.Sorted(slices.Values(in["x"].Labels)))); err != nil {
				return nil, err
			}
		}
		fit, m, err := Train(engine.Part(ctx, 0, 0.9), in["x"], p)
		if err != nil {
			return nil, err
		}
		return m.result(engine.Part(ctx, 0.9, 1), fit, in["new_x"])
	},
	Reuse: engine.Reusable(1, func(r *Result) Model { return r.Model },
		func(ctx context.Context, m Model, in engine.Inputs, _ Params) (*Result, error) {
			return m.result(ctx, nil, in["new_x"])
		}),
})

func check(in engine.Shapes, p Params) error {
	switch {
	case p.Components > 0 && (p.Method == "knn" || p.Neighbors > 0 && p.Method == "auto"):
		return fault.Param("components", `is for "lda" and "qda", and neighbors for "knn": leave out the one that does not apply`)
	case p.Neighbors > 0 && !p.allows("knn"):
		return fault.Param("neighbors", `is for the method "knn": choose that, or leave neighbors out`)
	}
	if err := curveset.CheckLabelled(in.Of("x")); err != nil {
		return err
	}
	return curveset.CheckSize(in.Of("x"), 4)
}

func memory(in engine.Shapes, p Params) float64 {
	n, points := in.Size("x")
	m, _ := in.Size("new_x")
	count := min(n, float64(p.Folds))
	side, classes, k := min(n, points), min(n/2, mostClasses), float64(max(p.Components, mostComponents))
	covariances := classes
	if p.Method == "lda" || p.Method == "knn" {
		covariances = 1
	}
	perFold := 4*side*side + 2*n*k + n*side/count
	return 8 * ((n+m)*points + (n+m)*(classes+2*k+1.5*float64(max(p.Neighbors, mostNeighbors))) +
		count*(n+2*covariances*math.Pow(min(k, side), 2)) + 2*side*points + parallel.Workers(count)*perFold + curveset.TileNumbers(n+m, points))
}

func (m Model) result(ctx context.Context, fit *Fit, newX *dataset.Dataset) (*Result, error) {
	r := &Result{Classes: m.Classes, Choice: m.Choice, Fit: fit, Model: m}
	if newX == nil {
		return r, nil
	}
	truth, err := classesOf(newX.Labels, m.Classes)
	if err != nil {
		return nil, err
	}
	if r.Probabilities, err = m.Predict(ctx, newX.Values); err != nil {
		return nil, err
	}
	r.NewIDs, r.Predictions = newX.IDs, mostProbable(r.Probabilities, m.Classes)
	if truth != nil {
		r.Holdout = new(assess(r.Probabilities, truth))
	}
	return r, nil
}

// classesOf returns the number of each label of new_x.
func classesOf(labels, classes []string) (numbers []int, err error) {
	for _, label := range labels {
		number := slices.Index(classes, label)
		if number < 0 {
			return nil, fault.Input("new_x/labels", "has the label %s, which no curve of x has: correct it, or leave the labels of new_x out", fault.Quote(label))
		}
		numbers = append(numbers, number)
	}
	return numbers, nil
}
