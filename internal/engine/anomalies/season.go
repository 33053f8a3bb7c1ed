package anomalies

import (
	"context"
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/decompose"
	"github.com/loeve-fda/loeve/internal/engine/stats"
)

// seasonOf returns each phase's median distance of x from its moving average, and for every time that
// median without the time's own value.
func seasonOf(ctx context.Context, x []float64, period int) (pattern, withoutOwn []float64, err error) {
	filled := slices.Clone(x)
	engine.Interpolate(nil, filled)
	distances := decompose.CentredAverage(filled, period)
	pattern, withoutOwn = make([]float64, period), array.Missing(len(x))
	for phase := range pattern {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		sorted := filled[:0]
		for t := phase; t < len(x); t += period {
			if distances[t] = x[t] - distances[t]; !math.IsNaN(distances[t]) {
				sorted = append(sorted, distances[t])
			}
		}
		pattern[phase] = stats.Median(sorted)
		slices.Sort(sorted)
		for t := phase; t < len(x) && len(sorted) > 1; t += period {
			if !math.IsNaN(distances[t]) {
				withoutOwn[t] = medianWithout(sorted, distances[t])
			}
		}
	}
	if engine.Interpolate(nil, pattern); math.IsNaN(pattern[0]) { // gaps may leave a phase, or all, with no distance
		clear(pattern)
	}
	for t, v := range withoutOwn {
		if math.IsNaN(v) {
			withoutOwn[t] = pattern[t%period]
		}
	}
	return pattern, withoutOwn, nil
}
