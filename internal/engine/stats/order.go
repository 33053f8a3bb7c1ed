package stats

import (
	"math"
	"math/bits"
	"slices"
)

// Select returns the value of rank k, from 0, in linear time. It reorders values, which must have no
// NaN, so that none before place k is greater and none after it is less.
func Select(values []float64, k int) float64 {
	const few = 8
	rounds := 4 * bits.Len(uint(len(values))) // past this the pivots are unlucky, and sorting bounds the time
	for ; len(values) > few && rounds > 0; rounds-- {
		n := len(values)
		a, b, c := values[n/4], values[n/2], values[n-1-n/4]
		pivot := max(min(a, b), min(max(a, b), c))
		split := moveBelow(values, pivot)
		if split == 0 { // the pivot is the least value: set its ties aside
			if split = moveBelow(values, math.Nextafter(pivot, math.Inf(1))); k < split || split == 0 {
				return pivot
			}
		}
		if k < split {
			values = values[:split]
		} else {
			values, k = values[split:], k-split
		}
	}
	slices.Sort(values)
	return values[k]
}

// moveBelow moves the values below limit to the front and counts them. It always swaps, since a
// branch here would be mispredicted half the time.
func moveBelow(values []float64, limit float64) (count int) {
	for i, v := range values {
		values[i], values[count] = values[count], v
		count += Below(v, limit)
	}
	return count
}

// Below returns 1 if a < b, and else 0. It compiles to no branch.
func Below(a, b float64) int {
	if a < b {
		return 1
	}
	return 0
}

// Quantile returns the quantile at probability p, interpolating linearly between order statistics
// (type 7 of Hyndman and Fan 1996, the default of R and NumPy). It reorders values, which must have
// no NaN, and returns NaN if there are none.
func Quantile(values []float64, p float64) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	whole, share := math.Modf(p * float64(len(values)-1))
	low := Select(values, int(whole))
	if share == 0 {
		return low
	}
	high := math.Inf(1)
	for _, v := range values[int(whole)+1:] {
		if v < high {
			high = v
		}
	}
	return low + share*(high-low)
}

// Median is [Quantile] at one half, and likewise reorders values.
func Median(values []float64) float64 { return Quantile(values, 0.5) }
