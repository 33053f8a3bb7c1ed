// Package curveset holds what the analyses that compare and sort curves have in common:
// derivatives, groups by label, and distances.
package curveset

import (
	"context"
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// The roles that these analyses share.
var (
	X    = engine.Role{Name: "x", Kinds: engine.OnlyCurves, Required: true, Complete: true}
	NewX = engine.Role{Name: "new_x", Kinds: engine.OnlyCurves, Complete: true, Like: "x", WithModel: true}
)

// CheckSize refuses an x with fewer than the given number of curves, or than three points.
func CheckSize(x dataset.Shape, curves int) error {
	if x.Columns < 3 {
		return fault.Input("x/grid", "has %s, but this analysis needs at least 3: smooth the curves onto a finer grid", fault.Count(x.Columns, "point"))
	}
	if x.Rows < curves {
		return fault.Input("x", "has %s, but this analysis needs at least %d", fault.Count(x.Rows, "usable curve"), curves)
	}
	return nil
}

// Distinct counts the different curves, but stops at limit. A difference whose square could underflow is none.
func Distinct(values array.Matrix, limit int) int {
	equal := func(a, b float64) bool { return math.Abs(a-b) < 1e-120 }
	var seen [][]float64
	for i := 0; i < values.Rows && len(seen) < limit; i++ {
		if !slices.ContainsFunc(seen, func(row []float64) bool { return slices.EqualFunc(row, values.Row(i), equal) }) {
			seen = append(seen, values.Row(i))
		}
	}
	return len(seen)
}

// Differentiate replaces the values by their slopes: at each point that of the parabola through it
// and its two neighbours, and at an end that of the parabola through the nearest three points.
func Differentiate(grid, values []float64) {
	last := len(grid) - 1
	var bend float64
	before := (values[1] - values[0]) / (grid[1] - grid[0])
	for j := 1; j < last; j++ {
		after := (values[j+1] - values[j]) / (grid[j+1] - grid[j])
		bend = (after - before) / (grid[j+1] - grid[j-1])
		step := bend * (grid[j] - grid[j-1])
		if j == 1 {
			values[0] = before - step
		}
		values[j], before = before+step, after
	}
	values[last] = before + bend*(grid[last]-grid[last-1])
}

// Derivative applies [Differentiate] order times to every curve. Order 0 gives values itself.
func Derivative(ctx context.Context, grid []float64, values array.Matrix, order int) (array.Matrix, error) {
	if order == 0 {
		return values, nil
	}
	slopes := values.Clone()
	return slopes, parallel.Chunks(ctx, slopes.Rows, 256, func(lo, hi int) error {
		for i := lo; i < hi; i++ {
			for range order {
				Differentiate(grid, slopes.Row(i))
			}
		}
		return nil
	})
}
