// Package require refuses a series that an analysis cannot use, in the same words for every
// analysis. Its faults point at the input x, and [engine.EachSeries] adds the row.
package require

import (
	"math"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/fault"
)

// Unbroken refuses a series with gaps. What names the method that needs none: "the periodogram".
func Unbroken(x []float64, what string) error {
	missing := array.CountMissing(x)
	if missing == 0 {
		return nil
	}
	if missing == len(x) {
		return fault.Input("x", "has only missing values (null)")
	}
	var first, longest, run int
	for t, v := range x {
		if run++; math.IsNaN(v) {
			run = 0
		}
		if run > longest {
			first, longest = t+1-run, run
		}
	}
	return fault.Input("x", "has %s (null), and %s allows no gaps. The longest unbroken stretch is the %s at positions %d to %d: "+
		"cut the series to it, fill the gaps, or use acf, arima or structural, which take gaps",
		fault.Count(missing, "missing value"), what, fault.Count(longest, "value"), first, first+longest-1)
}

// Length refuses a series with fewer observed values than what needs: "ARIMA(1,1,1)".
func Length(found, needed int, what string) error {
	if found >= needed {
		return nil
	}
	return fault.Input("x", "is too short: it has %s, and %s needs at least %d", fault.Count(found, "observed value"), what, needed)
}

// Variation refuses a constant series. What names the thing that is then undefined: "the autocorrelation".
func Variation(x []float64, what string) error {
	if stats.Constant(x, stats.MaxAbs(x)) {
		return fault.Input("x", "is constant, so its variance is 0 and %s is undefined", what)
	}
	return nil
}

// Positive refuses a series with a value of 0 or less. What names the setting that takes logarithms
// or powers: "box_cox".
func Positive(x []float64, what string) error {
	for t, v := range x {
		if v <= 0 {
			return fault.Input("x", "has the value %v at position %d, but %s takes positive values only: do without it, or add a constant to the series", v, t, what)
		}
	}
	return nil
}
