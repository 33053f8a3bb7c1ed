package engine

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/fault"
)

// tidySparse returns curves or sparse curves as sparse curves with sorted times, no nulls and no
// empty curve. Tied times stay, as repeated measurements. Curves keep their Grid beside the points.
func tidySparse(ctx context.Context, role string, x *dataset.Dataset) (*dataset.Dataset, error) {
	tidy := x
	if !inOrder(x) {
		tidy = &dataset.Dataset{Kind: dataset.SparseCurves, Grid: x.Grid, Names: x.Names, Points: sortedPoints(x)}
	}
	var ties int
	var empty []int
	for i := range tidy.Rows() {
		t, _ := tidy.Points.Curve(i)
		for j := 1; j < len(t); j++ {
			if t[j] == t[j-1] {
				ties++
			}
		}
		if len(t) == 0 {
			empty = append(empty, i)
		}
	}
	at := "#/inputs/" + role
	if len(empty) == x.Rows() {
		return nil, fault.At(at, "has no value that is not null")
	}
	if nulls := len(x.Points.Y) - len(tidy.Points.Y); nulls > 0 {
		Warn(ctx, "nulls_dropped", at, "dropped %s", fault.Count(nulls, "empty (null) value"))
	}
	if ties > 0 {
		Warn(ctx, "tied_times", at, "kept %s as repeated measurements", fault.Count(ties, "tied time"))
	}
	if len(empty) > 0 {
		Warn(ctx, "curves_left_out", at, "left out %s with no value: %s", fault.Count(len(empty), "curve"), x.NameAll(empty))
		return without(tidy, empty), nil
	}
	return tidy, nil
}

// inOrder reports whether x is sparse curves with sorted times and no nulls.
func inOrder(x *dataset.Dataset) bool {
	if x.Kind != dataset.SparseCurves || array.CountMissing(x.Points.Y) > 0 {
		return false
	}
	for i := range x.Rows() {
		if t, _ := x.Points.Curve(i); !slices.IsSorted(t) {
			return false
		}
	}
	return true
}

// sortedPoints returns the points of each curve that are not null, in order of time.
func sortedPoints(x *dataset.Dataset) dataset.Points {
	points := dataset.Points{T: make([]float64, 0, len(x.Points.T)), Y: make([]float64, 0, len(x.Points.T))}
	var order []int
	for i := range x.Rows() {
		t, y := curveOf(x, i)
		order = order[:0]
		for j, v := range y {
			if !math.IsNaN(v) {
				order = append(order, j)
			}
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(t[a], t[b]) })
		for _, j := range order {
			points.T, points.Y = append(points.T, t[j]), append(points.Y, y[j])
		}
		points.Ends = append(points.Ends, len(points.T))
	}
	return points
}

func curveOf(x *dataset.Dataset, i int) (t, y []float64) {
	if x.Kind == dataset.SparseCurves {
		return x.Points.Curve(i)
	}
	return x.Grid, x.Values.Row(i)
}
