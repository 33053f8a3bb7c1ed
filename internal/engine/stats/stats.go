// Package stats holds the small statistics that gonum lacks: order statistics without sorting,
// moments that skip missing values, and the exponentials of many values at once.
package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// Z returns the normal quantile at (1 + level) / 2: the half-width, in standard deviations, of an
// interval that covers with probability level.
func Z(level float64) float64 { return -distuv.UnitNormal.Quantile((1 - level) / 2) }

// Observed returns a copy of values without the missing ones, fit for [Median] and [Quantile].
func Observed(values []float64) []float64 {
	kept := make([]float64, 0, len(values))
	for _, v := range values {
		if !math.IsNaN(v) {
			kept = append(kept, v)
		}
	}
	return kept
}

// Mean returns the mean of the values that are not missing, or NaN if all are. It sums distances
// from the first of them, so a large offset costs no digits and the mean of a constant is exact.
func Mean(values []float64) float64 {
	for len(values) > 0 && math.IsNaN(values[0]) {
		values = values[1:]
	}
	if len(values) == 0 {
		return math.NaN()
	}
	sum, count := 0.0, 0
	for _, v := range values {
		if !math.IsNaN(v) {
			sum += v - values[0]
			count++
		}
	}
	return values[0] + sum/float64(count)
}

// Variance returns the variance of the n values that are not missing, with the divisor n - 1, or
// NaN if n < 2.
func Variance(values []float64) float64 {
	mean, sum, count := Mean(values), 0.0, 0
	for _, v := range values {
		if !math.IsNaN(v) {
			sum += (v - mean) * (v - mean)
			count++
		}
	}
	if count < 2 {
		return math.NaN()
	}
	return sum / float64(count-1)
}

// Range returns the least and the greatest of the values that are not missing: +Inf and -Inf if all are.
func Range(values []float64) (least, greatest float64) {
	least, greatest = math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if v < least {
			least = v
		}
		if v > greatest {
			greatest = v
		}
	}
	return least, greatest
}

// MaxAbs returns the largest magnitude among the values that are not missing, or 0 if all are.
func MaxAbs(values []float64) float64 {
	least, greatest := Range(values)
	return max(0, -least, greatest)
}

// Rounding is the share of the data's largest magnitude below which a difference is taken for
// rounding error.
const Rounding = 1e-12

// Constant reports whether the values that are not missing differ by rounding alone. Size is the
// [MaxAbs] of the data that they are, or that they were computed from.
func Constant(values []float64, size float64) bool {
	least, greatest := Range(values)
	return greatest-least <= Rounding*size
}

// Detrended returns what is left of evenly spaced values with no gaps once their [Trend] is taken away.
func Detrended(values []float64, line bool) []float64 {
	left := make([]float64, len(values))
	FitTrend(values, line).Remove(left, values, 0)
	return left
}

// Trend is the mean of evenly spaced values, or their least-squares line.
type Trend struct{ Mean, slope, middle float64 }

// FitTrend returns the trend of values with no gaps. Like [Mean], it sums distances from the first.
func FitTrend(values []float64, line bool) Trend {
	n, first := float64(len(values)), values[0]
	middle := (n - 1) / 2
	sum, moment, time := 0.0, 0.0, -middle
	for ; len(values) >= 4; values = values[4:] { // so that few additions wait for the last
		a, b, c, d := values[0]-first, values[1]-first, values[2]-first, values[3]-first
		four := (a + b) + (c + d)
		sum, moment, time = sum+four, moment+(time*four+(b+2*c+3*d)), time+4
	}
	for _, v := range values {
		sum, moment, time = sum+(v-first), moment+time*(v-first), time+1
	}
	trend := Trend{Mean: first + sum/n, middle: middle}
	if line {
		trend.slope = moment / (n * (n*n - 1) / 12)
	}
	return trend
}

// Remove writes to dst what the trend leaves of values, the first of which is at the given position.
func (t Trend) Remove(dst, values []float64, position int) {
	time := float64(position) - t.middle
	for ; len(values) >= 4 && len(dst) >= 4; dst, values, time = dst[4:], values[4:], time+4 {
		dst[0], dst[1] = values[0]-t.Mean-t.slope*time, values[1]-t.Mean-t.slope*(time+1)
		dst[2], dst[3] = values[2]-t.Mean-t.slope*(time+2), values[3]-t.Mean-t.slope*(time+3)
	}
	for i, v := range values {
		dst[i] = v - t.Mean - t.slope*(time+float64(i))
	}
}
