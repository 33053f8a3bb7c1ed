package engine

import (
	"context"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// Timed is [Many] for answers that have a value at each time of their series.
type Timed[R any] struct {
	Many[R]
	Time dataset.Timeline `json:"time,omitzero"`
}

// EachTimed is [EachSeries] for such answers, where analyse needs only the row's values and the parameters.
func EachTimed[P, R any](ctx context.Context, x *dataset.Dataset, p P, analyse func(context.Context, []float64, P) (*R, error)) (Timed[R], error) {
	many, err := EachSeries(ctx, x, func(ctx context.Context, row int) (*R, error) { return analyse(ctx, x.Values.Row(row), p) })
	return Timed[R]{many, x.Time}, err
}

// SeriesMemory estimates the bytes that [EachSeries] holds at once, given how many numbers each row
// keeps as its result and how many more it needs while it is worked on.
func SeriesMemory(rows, kept, working float64) float64 {
	const bytesPerRow = 2048 // its fields' names, scalars and slice headers
	// The allocator rounds a small array up by as much as an eighth.
	return rows*(9*kept+bytesPerRow) + 8*working*parallel.Workers(rows)
}
