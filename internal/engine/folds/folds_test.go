package folds

import (
	"reflect"
	"slices"
	"testing"
)

func TestSplits(t *testing.T) {
	for name, tc := range map[string]struct {
		folds []Fold
		want  [][]int
	}{
		"modulo":               {Modulo(7, 3), [][]int{{0, 3, 6}, {1, 4}, {2, 5}}},
		"stratified":           {Stratified([]int{1, 0, 1, 0, 1, 0, 0}, 2), [][]int{{0, 1, 4, 5}, {2, 3, 6}}},
		"more folds than rows": {Modulo(3, 10), [][]int{{0}, {1}, {2}}},
	} {
		t.Run(name, func(t *testing.T) {
			var held [][]int
			rows := slices.Sorted(slices.Values(slices.Concat(tc.want...)))
			for _, fold := range tc.folds {
				held = append(held, fold.Test)
				if got := slices.Sorted(slices.Values(slices.Concat(fold.Train, fold.Test))); !slices.Equal(got, rows) {
					t.Errorf("a fold covers the rows %v, want %v", got, rows)
				}
			}
			if !reflect.DeepEqual(held, tc.want) {
				t.Errorf("held-out rows = %v, want %v", held, tc.want)
			}
		})
	}
}
