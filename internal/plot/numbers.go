package plot

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
)

// count returns n numbers that rise by 1.
func count(from float64, n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = from + float64(i)
	}
	return values
}

// plus returns a + factor b.
func plus(a []float64, factor float64, b []float64) []float64 {
	sum := make([]float64, min(len(a), len(b)))
	for i := range sum {
		sum[i] = a[i] + factor*b[i]
	}
	return sum
}

func percents(values []float64) []float64 {
	return apply(func(v float64) float64 { return 100 * v }, values)
}

func pick[T any](values []T, places []int) []T {
	picked := make([]T, len(places))
	for k, i := range places {
		picked[k] = values[i]
	}
	return picked
}

func whole(values []float64) []int {
	numbers := make([]int, len(values))
	for i, v := range values {
		numbers[i] = int(v)
	}
	return numbers
}

func thousands(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", thousands(n/1000), n%1000)
}

// ascending returns the places of the values from the least to the greatest.
func ascending(values []float64) []int {
	places := whole(count(0, len(values)))
	slices.SortStableFunc(places, func(i, j int) int { return cmp.Compare(values[i], values[j]) })
	return places
}

// strongest returns the places of the rows with the greatest sums of squares, in their own order.
func strongest(values []float64, rows, most int) []int {
	energy, width := make([]float64, rows), len(values)/rows
	for i, v := range values {
		energy[i/width] -= v * v
	}
	places := ascending(energy)[:min(most, rows)]
	slices.Sort(places)
	return places
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

// rounded writes three significant digits, or all of a larger number's whole part.
func rounded(v float64) string {
	if v >= 100 {
		return thousands(int(math.Round(v)))
	}
	return fmt.Sprintf("%.3g", v)
}

func apply(f func(float64) float64, values []float64) []float64 {
	mapped := make([]float64, len(values))
	for i, v := range values {
		mapped[i] = f(v)
	}
	return mapped
}
