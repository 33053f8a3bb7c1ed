package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// Many is the result of an analysis that runs on every row of a series dataset.
type Many[R any] struct {
	Series []One[R] `json:"series"`
}

// One is the answer for one row: its fields, or else its error.
type One[R any] struct {
	ID     string         `json:"id"`
	Fields *R             `json:",inline"`
	Error  *fault.Problem `json:"error,omitzero"`
}

// EachSeries runs analyse on every row of x, in parallel. A fault fails its own row alone, and the
// job only if every row has one. Faults and warnings need not name their row: this does.
func EachSeries[R any](ctx context.Context, x *dataset.Dataset, analyse func(ctx context.Context, row int) (*R, error)) (Many[R], error) {
	rows := make([]One[R], x.Rows())
	warnings := make([][]fault.Warning, len(rows))
	step := Steps(ctx, len(rows))
	err := parallel.For(ctx, len(rows), func(i int) error {
		defer step()
		s := scopeOf(ctx)
		s.warnings = &warnings[i]
		if len(rows) > 1 {
			s.to = s.from // many rows are progress enough
		}
		fields, err := analyse(context.WithValue(ctx, scopeKey{}, s), i)
		rows[i] = One[R]{ID: x.ID(i), Error: fault.Explain(err)}
		if rows[i].Error != nil {
			return nil
		}
		rows[i].Fields = fields
		return err
	})
	if err != nil {
		return Many[R]{}, err
	}
	for _, group := range groupRows(warnings) {
		Warn(ctx, group.message.Code, group.message.Pointer, "%s", about(x, group.rows, group.message.Detail))
	}
	return Many[R]{rows}, reportFailures(ctx, x, rows)
}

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

func reportFailures[R any](ctx context.Context, x *dataset.Dataset, rows []One[R]) error {
	var failed []int
	faults := make([][]fault.Error, len(rows))
	for i, row := range rows {
		if row.Error != nil {
			failed, faults[i] = append(failed, i), row.Error.Errors
		}
	}
	if len(failed) < len(rows) {
		if len(failed) > 0 {
			Warn(ctx, "series_failed", "#/inputs/x", "%d of %d series could not be analysed, and each has its own error: %s", len(failed), len(rows), x.NameAll(failed))
		}
		return nil
	}
	const most = 10
	var all []error
	groups := groupRows(faults)
	for _, group := range groups[:min(most, len(groups))] {
		all = append(all, fault.At(group.message.Pointer, "%s", about(x, group.rows, group.message.Detail)))
	}
	return errors.Join(all...)
}

type rowGroup[M any] struct {
	message M
	rows    []int
}

// groupRows lists each distinct message once, with the rows that gave it.
func groupRows[M comparable](byRow [][]M) []rowGroup[M] {
	var groups []rowGroup[M]
	place := map[M]int{}
	for row, messages := range byRow {
		for _, message := range messages {
			if _, seen := place[message]; !seen {
				place[message], groups = len(groups), append(groups, rowGroup[M]{message: message})
			}
			groups[place[message]].rows = append(groups[place[message]].rows, row)
		}
	}
	return groups
}

func about(x *dataset.Dataset, rows []int, detail string) string {
	if x.Rows() == 1 && x.IDs == nil {
		return detail
	}
	return fmt.Sprintf("%s (in %s)", detail, x.NameAll(rows))
}
