package lagcov

import (
	"slices"

	"github.com/loeve-fda/loeve/internal/engine"
)

// Listed returns the lags of a parameter, where a count L means first to L. It is nil if the
// parameter was left out.
func Listed(lags engine.CountOrList[int], first int) []int {
	if lags.Count != nil {
		return Range(first, *lags.Count)
	}
	return lags.List
}

// Range returns the lags from first to last.
func Range(first, last int) []int {
	lags := make([]int, max(0, last-first+1))
	for i := range lags {
		lags[i] = first + i
	}
	return lags
}

// Reach returns the largest lag or lead.
func Reach(lags []int) int {
	back, ahead := Extent(lags)
	return max(back, ahead)
}

// Extent returns the largest lag and the largest lead, each 0 if there is none. Of n rows, those
// from back to n − ahead − 1 have all their lags in the sample.
func Extent(lags []int) (back, ahead int) {
	if len(lags) == 0 {
		return 0, 0
	}
	return max(0, slices.Max(lags)), max(0, -slices.Min(lags))
}
