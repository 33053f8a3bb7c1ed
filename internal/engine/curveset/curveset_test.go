package curveset

import (
	"fmt"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/curveset/curvetest"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
)

func TestDerivativeIsExactForParabolas(t *testing.T) {
	x := curvetest.Sample(1, 7, func(_ int, t float64) float64 { return 3*t*t - t + 2 })
	for order, exact := range map[int]func(int, float64) float64{
		1: func(_ int, t float64) float64 { return 6*t - 1 },
		2: func(int, float64) float64 { return 6 },
	} {
		got, err := Derivative(t.Context(), x.Grid, x.Values, order)
		if err != nil {
			t.Fatal(err)
		}
		enginetest.Close(t, fmt.Sprint("derivative ", order), got.Data, curvetest.Sample(1, 7, exact).Values.Data, 1e-13)
	}
}

// One wild curve drags the centre far from all the others, and the expanded squares lose every digit.
func TestNearestMatchesDirectDistancesBesideAWildCurve(t *testing.T) {
	const n, k = 600, 4
	x := curvetest.Walks(1, n, 6)
	x.Values.Set(n-1, 2, 1e10)
	_, points, err := NewSpace(t.Context(), x.Grid, x.Values, 0)
	if err != nil {
		t.Fatal(err)
	}
	own := make([]int, n)
	for i := range own {
		own[i] = i
	}
	nearest, err := points.NearestOutside(t.Context(), own, k)
	if err != nil {
		t.Fatal(err)
	}
	for i := 0; i < n-1; i += 13 {
		distances, order := make([]float64, n), make([]int, n)
		for j := range distances {
			distances[j] = floats.Distance(points.Row(i), points.Row(j), 2)
		}
		floats.Argsort(distances, order)
		for c, got := range nearest[i*k:][:k] {
			if int(got) != order[c+1] {
				t.Fatalf("neighbours of curve %d = %v, want %v", i, nearest[i*k:][:k], order[1:k+1])
			}
		}
	}
}

func TestNearestTakesTheEarlierAtEqualDistance(t *testing.T) {
	query, others := NewPoints(array.FromRows([][]float64{{0.3}})), NewPoints(array.FromRows([][]float64{{0.9}, {0.4}, {0.2}, {0.4}}))
	if got, err := query.Nearest(t.Context(), &others, 2); err != nil || !slices.Equal(got, []int32{1, 2}) {
		t.Errorf("nearest = %v, %v, want rows 1 and 2", got, err)
	}
	const n = 3 * tileSide
	same, groups := NewPoints(array.New(n, 1)), slices.Repeat([]int{0, 1, 1}, n/3)
	got, err := same.NearestOutside(t.Context(), groups, 2)
	if want := slices.Repeat([]int32{1, 2, 0, 3, 0, 3}, n/3); err != nil || !slices.Equal(got, want) {
		t.Errorf("among equal points, nearest = %v, %v, want the first two of the other group", got, err)
	}
}
