package engine

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/fault"
)

// tidySparse returns curves or sparse curves as sparse curves with sorted times, no nulls and no
// empty curve. Tied times stay, as repeated measurements. Curves keep their Grid beside the points.
func tidySparse(ctx context.Context, role string, x *dataset.Dataset) (*dataset.Dataset, error) {
	tidy := &dataset.Dataset{Kind: dataset.SparseCurves, Grid: x.Grid, Names: x.Names}
	points := &tidy.Points
	points.T, points.Y = make([]float64, 0, len(x.Points.T)), make([]float64, 0, len(x.Points.T))
	var nulls, ties int
	var empty, order []int
	for i := range x.Rows() {
		t, y := curveOf(x, i)
		order = order[:0]
		for j, v := range y {
			if !math.IsNaN(v) {
				order = append(order, j)
			}
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(t[a], t[b]) })
		for k, j := range order {
			if k > 0 && t[j] == t[order[k-1]] {
				ties++
			}
			points.T, points.Y = append(points.T, t[j]), append(points.Y, y[j])
		}
		points.Ends = append(points.Ends, len(points.T))
		nulls += len(y) - len(order)
		if len(order) == 0 {
			empty = append(empty, i)
		}
	}
	at := "#/inputs/" + role
	if len(empty) == x.Rows() {
		return nil, fault.At(at, "has no value that is not null")
	}
	if nulls > 0 && x.Kind == dataset.SparseCurves {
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

func curveOf(x *dataset.Dataset, i int) (t, y []float64) {
	if x.Kind == dataset.SparseCurves {
		return x.Points.Curve(i)
	}
	return x.Grid, x.Values.Row(i)
}
