package parallel

import (
	"slices"
	"testing"
)

func TestRangesVisitEachPlaceOnce(t *testing.T) {
	for _, n := range []int{0, 1, 4, 5, 23} {
		visits := make([]int, n)
		err := Ranges(t.Context(), n, 4, func(lo, hi int) {
			for i := lo; i < hi; i++ {
				visits[i]++
			}
		})
		if err != nil || !slices.Equal(visits, slices.Repeat([]int{1}, n)) {
			t.Errorf("n = %d: visits %v, error %v", n, visits, err)
		}
	}
}
