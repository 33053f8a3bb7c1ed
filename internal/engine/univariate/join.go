package univariate

import (
	"context"
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/fault"
)

func columns(d *dataset.Dataset) int {
	if d == nil {
		return 0
	}
	return d.Values.Cols
}

// firstColumns returns a copy of the values at the first n times, or nil for nil.
func firstColumns(d *dataset.Dataset, n int) *dataset.Dataset {
	if d == nil {
		return nil
	}
	first := &dataset.Dataset{Kind: d.Kind, Names: d.Names, Values: array.New(d.Rows(), n)}
	for i := range d.Rows() {
		copy(first.Values.Row(i), d.Values.Row(i))
	}
	return first
}

// joined returns the values of d followed by those of later.
func joined(d, later *dataset.Dataset) *dataset.Dataset {
	both := firstColumns(d, columns(d)+columns(later))
	for i := range d.Rows() {
		copy(both.Values.Row(i)[columns(d):], later.Values.Row(i))
	}
	return both
}

// joinedTimes returns the times of x followed by later's, which are inferred if it has none of that kind.
func joinedTimes(ctx context.Context, times dataset.Timeline, later *dataset.Dataset) (dataset.Timeline, error) {
	next, given := times.Next(columns(later)), later.Time
	if next.IsZero() {
		return next, nil
	}
	if !given.IsZero() && (given.Stamps == nil) == (next.Stamps == nil) {
		last := times.Len() - 1
		step, distance := elapsed(times.Slice(last, last+1), next), elapsed(times.Slice(last, last+1), given)
		if distance <= 0 {
			return next, fault.Input("new_x/time", "starts at or before the last time of the fitted series: give only the observations that follow it")
		}
		if math.Abs(distance-step) > step/2 {
			engine.Warn(ctx, "time_jump", "#/inputs/new_x/time",
				"new_x does not start one step after the fitted series, but is taken to: put a null for each time between them")
		}
		next = given
	}
	return dataset.Timeline{Numbers: slices.Concat(times.Numbers, next.Numbers), Stamps: slices.Concat(times.Stamps, next.Stamps)}, nil
}

// elapsed returns the distance between the first times of two valid timelines of one kind.
func elapsed(from, to dataset.Timeline) float64 {
	if from.Stamps == nil {
		return to.Numbers[0] - from.Numbers[0]
	}
	start, _, _ := dataset.ParseStamps(from.Stamps[:1])
	end, _, _ := dataset.ParseStamps(to.Stamps[:1])
	return end[0].Sub(start[0]).Seconds()
}
