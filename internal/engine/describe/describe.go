// Package describe gives the pointwise moments and the inner products of a sample of curves.
// Nothing is filled: each figure uses the values that are there.
package describe

import (
	"context"
	"math"
	"strconv"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// Result is the answer of [Analysis].
type Result struct {
	Grid []float64 `json:"grid"`
	dataset.Names
	Moments
	TotalVariance    float64      `json:"total_variance"`
	Norms            []float64    `json:"norms"`
	Covariance       array.Matrix `json:"covariance,omitzero"`
	Correlation      array.Matrix `json:"correlation,omitzero"`
	InnerProducts    array.Matrix `json:"inner_products,omitzero"`
	YGrid            []float64    `json:"y_grid,omitzero"`
	CrossCovariance  array.Matrix `json:"cross_covariance,omitzero"`
	CrossCorrelation array.Matrix `json:"cross_correlation,omitzero"`
}

// Analysis is describe.
var Analysis = engine.Define(engine.Definition[struct{}, *Result]{
	Name: "describe",
	Roles: []engine.Role{
		{Name: "x", Kinds: engine.OnlyCurves, Required: true},
		{Name: "y", Kinds: engine.OnlyCurves, PairsWith: "x"},
	},
	Check: func(in engine.Shapes, _ struct{}) error {
		if in.Of("x").Rows < 2 {
			return fault.Input("x", "has 1 curve, but a variance needs at least 2 curves")
		}
		return nil
	},
	Memory: memory,
	Run:    run,
})

func memory(in engine.Shapes, _ struct{}) float64 {
	n, p := in.Size("x")
	_, q := in.Size("y")
	own := max(in.Bulky("covariance", p*p), in.Bulky("correlation", p*p))
	cross := max(in.Bulky("cross_covariance", p*q), in.Bulky("cross_correlation", p*q))
	numbers := 2*(own+cross) + 2*n + (10+min(96, n/16))*(p+q)
	if inner := in.Bulky("inner_products", n*n); inner > 0 {
		numbers += inner + min(n*p, linalg.BufferNumbers(n, n))
	}
	if in.Of("x").Missing+in.Of("y").Missing > 0 && own+cross > 0 {
		numbers += max(3*own, 6*cross) + (n/4+4*math.Ceil(n/blockRows))*(p+q) + 2*n + min(n, blockRows)*bandCols*parallel.Workers((p+q)/bandCols)
	}
	return 8 * (numbers + linalg.BufferNumbers(n, p+q))
}

func run(ctx context.Context, in engine.Inputs, _ struct{}) (*Result, error) {
	weights := linalg.Trapezoid(in["x"].Grid)
	cells := len(weights) * len(weights)
	x, err := newSample(ctx, in["x"].Values, weights, engine.Wants(ctx, "covariance", cells) || engine.Wants(ctx, "correlation", cells))
	if err != nil {
		return nil, err
	}
	r := &Result{Grid: in["x"].Grid, Names: in["x"].Names, Moments: x.Moments, TotalVariance: linalg.Dot(weights, x.Variance), Norms: x.norms}
	warnOfGaps(ctx, in["x"], r)
	engine.Progress(ctx, 0.1)
	if r.Covariance, r.Correlation, err = wanted(ctx, "", x, x); err != nil {
		return nil, err
	}
	engine.Progress(ctx, 0.5)
	if engine.Wants(ctx, "inner_products", x.Rows*x.Rows) {
		// A null spreads to just the products that its curve is in.
		if r.InnerProducts, err = linalg.GramOf(ctx, linalg.Of(x.Matrix).ScaleCols(linalg.Sqrt(weights)).T()); err != nil {
			return nil, err
		}
	}
	if in["y"] == nil {
		return r, nil
	}
	engine.Progress(ctx, 0.7)
	y, err := newSample(ctx, in["y"].Values, linalg.Trapezoid(in["y"].Grid), false)
	if err != nil {
		return nil, err
	}
	r.YGrid = in["y"].Grid
	r.CrossCovariance, r.CrossCorrelation, err = wanted(ctx, "cross_", x, y)
	return r, err
}

// wanted returns those of the fields prefix+covariance and prefix+correlation that the job wants.
func wanted(ctx context.Context, prefix string, x, y *sample) (covariance, correlation array.Matrix, err error) {
	wantsCovariance := engine.Wants(ctx, prefix+"covariance", x.Cols*y.Cols)
	wantsCorrelation := engine.Wants(ctx, prefix+"correlation", x.Cols*y.Cols)
	if !wantsCovariance && !wantsCorrelation {
		return covariance, correlation, nil
	}
	all, err := covariances(ctx, x, y)
	if err != nil {
		return covariance, correlation, err
	}
	at := "#/inputs/x"
	if x != y {
		at = "#/inputs/y"
	}
	scarce := array.CountMissing(all.covariance.Data)
	if scarce > 0 {
		engine.Warn(ctx, "too_few_pairs", at, "%scovariance and %[1]scorrelation are null at %s of points that fewer than 2 curves have both of",
			prefix, fault.Count(scarce, "pair"))
	}
	if wantsCovariance {
		covariance = all.covariance
	}
	if wantsCorrelation {
		correlation = all.correlation
		if constant := array.CountMissing(correlation.Data) - scarce; constant > 0 {
			engine.Warn(ctx, "constant_points", at, "%scorrelation is null at %s of points where the values at one of the two are constant",
				prefix, fault.Count(constant, "pair"))
		}
	}
	return covariance, correlation, nil
}

func warnOfGaps(ctx context.Context, x *dataset.Dataset, r *Result) {
	var incomplete []int
	for i, norm := range r.Norms {
		if math.IsNaN(norm) {
			incomplete = append(incomplete, i)
		}
	}
	if incomplete != nil {
		engine.Warn(ctx, "incomplete_curves", "#/inputs/x", "norms and inner_products are null for %s with missing values (%s): smooth fills them",
			fault.Count(len(incomplete), "curve"), x.NameAll(incomplete))
	}
	var scarce []string
	for j, count := range r.Count {
		if count < 2 {
			scarce = append(scarce, strconv.FormatFloat(x.Grid[j], 'g', -1, 64))
		}
	}
	if scarce != nil {
		engine.Warn(ctx, "too_few_values", "#/inputs/x", "there are fewer than 2 values at %s of the grid (%s), so variance is null there and total_variance too",
			fault.Count(len(scarce), "point"), fault.List(scarce))
	}
}
