// Package outliers ranks curves by depth, and finds those of unusual magnitude or shape.
package outliers

import (
	"context"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/curveset"
	"github.com/loeve-fda/loeve/internal/parallel"
)

const fewestCurves = 4

// Params are the parameters of the analysis.
type Params struct {
	Method     string  `json:"method"`
	Factor     float64 `json:"factor"`
	Derivative int     `json:"derivative"`
	ByLabel    bool    `json:"by_label"`
}

// Summary describes one set of curves that were judged among themselves.
type Summary struct {
	Boxplot
	Outliergram Outliergram `json:"outliergram"`
}

// Group is the summary of the curves with one label.
type Group struct {
	Label string `json:"label"`
	Rows  []int  `json:"rows"`
	Summary
}

// Result holds row numbers of x as the client gave it. It has either Summary or PerLabel.
type Result struct {
	Grid []float64 `json:"grid"`
	dataset.Names
	Method            string    `json:"method"`
	Depth             []float64 `json:"depth"`
	Outliers          []int     `json:"outliers"`
	MagnitudeOutliers []int     `json:"magnitude_outliers"`
	ShapeOutliers     []int     `json:"shape_outliers"`
	*Summary
	PerLabel []Group `json:"per_label,omitzero"`
}

// Analysis is the catalogue's entry.
var Analysis = engine.Define(engine.Definition[Params, *Result]{
	Name:  "outliers",
	Roles: []engine.Role{curveset.X},
	Check: func(in engine.Shapes, p Params) error {
		if err := curveset.CheckSize(in.Of("x"), fewestCurves); err != nil || !p.ByLabel {
			return err
		}
		return curveset.CheckLabelled(in.Of("x"))
	},
	Memory: func(in engine.Shapes, p Params) float64 {
		n, points := in.Size("x")
		numbers := n*(averages+10)*min(16, points/16+1) + 12*n + 8*points
		if p.Derivative > 0 {
			numbers += n * points
		}
		if p.ByLabel {
			numbers += 6 * points * n / fewestCurves
		}
		return 8 * numbers
	},
	Run: func(ctx context.Context, in engine.Inputs, p Params) (*Result, error) { return Find(ctx, in["x"], p) },
})

// Find ranks at least four complete curves, in O(np log n) time.
func Find(ctx context.Context, x *dataset.Dataset, p Params) (*Result, error) {
	labels := x.Labels
	if !p.ByLabel {
		labels = make([]string, x.Rows())
	}
	groups, err := curveset.GroupBy(labels, 1, fewestCurves)
	if err != nil {
		return nil, err
	}
	values, err := curveset.Derivative(ctx, x.Grid, x.Values, p.Derivative)
	if err != nil {
		return nil, err
	}
	verdicts := make([]verdict, len(groups.Rows))
	err = parallel.For(ctx, len(verdicts), func(g int) (err error) {
		part := engine.Part(ctx, float64(g)/float64(len(verdicts)), float64(g+1)/float64(len(verdicts)))
		verdicts[g], err = judge(part, x.Grid, values, groups.Rows[g], p)
		return err
	})
	if err != nil {
		return nil, err
	}
	result := gather(x, groups, verdicts)
	result.Method = p.Method
	if !p.ByLabel {
		result.Summary, result.PerLabel = &result.PerLabel[0].Summary, nil
	}
	return result, nil
}

type verdict struct {
	Summary
	depth            []float64
	magnitude, shape []int
}

func judge(ctx context.Context, grid []float64, values array.Matrix, rows []int, p Params) (v verdict, err error) {
	if v.depth, v.Outliergram, err = depths(ctx, grid, values, rows, p.Factor); err != nil {
		return v, err
	}
	if p.Method != "fraiman_muniz" {
		v.depth = v.Outliergram.BandDepth
	}
	v.Boxplot, v.magnitude = boxplot(values, rows, v.depth, p.Factor)
	for i, distance := range v.Outliergram.Distance {
		if distance > v.Outliergram.Threshold+rounding {
			v.shape = append(v.shape, rows[i])
		}
	}
	return v, nil
}

// gather joins the groups' verdicts, and numbers the rows as the client did.
func gather(x *dataset.Dataset, groups curveset.Groups, verdicts []verdict) *Result {
	asGiven := func(rows []int) []int {
		given := make([]int, len(rows))
		for i, row := range rows {
			given[i] = x.OriginOf(row)
		}
		slices.Sort(given)
		return slices.Compact(given)
	}
	r := &Result{Grid: x.Grid, Names: x.Names, Depth: make([]float64, x.Rows())}
	var magnitude, shape []int
	for g, v := range verdicts {
		for i, row := range groups.Rows[g] {
			r.Depth[row] = v.depth[i]
		}
		magnitude, shape = append(magnitude, v.magnitude...), append(shape, v.shape...)
		v.MedianIndex = x.OriginOf(v.MedianIndex)
		r.PerLabel = append(r.PerLabel, Group{groups.Labels[g], asGiven(groups.Rows[g]), v.Summary})
	}
	r.MagnitudeOutliers, r.ShapeOutliers, r.Outliers = asGiven(magnitude), asGiven(shape), asGiven(slices.Concat(magnitude, shape))
	return r
}
