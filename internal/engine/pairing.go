package engine

import (
	"context"
	"slices"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/fault"
)

// observations counts what is paired: the rows of curves, but the columns of scalar variables.
func observations(s dataset.Shape) int {
	if s.Kind == dataset.Series {
		return s.Columns
	}
	return s.Rows
}

func observationsIn(d *dataset.Dataset) int {
	return observations(dataset.Shape{Kind: d.Kind, Rows: d.Rows(), Columns: d.Values.Cols})
}

func checkCounts(role Role, count, partnerCount int) error {
	if count == partnerCount {
		return nil
	}
	return fault.Input(role.Name, "has %s, but %s has %d: paired inputs need the same number (a row of curves, or a column of series, is one observation)",
		fault.Count(count, "observation"), role.PairsWith, partnerCount)
}

// pair returns d with its observations in the order of partner's: by id if they share their ids,
// and else by position.
func pair(ctx context.Context, role Role, d, partner *dataset.Dataset) (*dataset.Dataset, error) {
	counts := checkCounts(role, observationsIn(d), observationsIn(partner))
	if observationIDs(d) == nil || observationIDs(partner) == nil {
		return d, counts
	}
	order, absent, extra := match(observationIDs(partner), observationIDs(d))
	switch {
	case len(order) == 0:
		Warn(ctx, "paired_by_position", "#/inputs/"+role.Name, "%s and %s share no id, so they are paired by position", role.PairsWith, role.Name)
		return d, counts
	case len(absent)+len(extra) > 0:
		return nil, fault.Input(role.Name, "shares only some ids with %s; without a partner: %s. Give both the same ids, or none to pair by position",
			role.PairsWith, fault.List(append(absent, extra...)))
	case slices.IsSorted(order):
		return d, nil
	}
	return pickObservations(d, order), nil
}

func observationIDs(d *dataset.Dataset) []string {
	if d.Kind == dataset.Series {
		return d.ColumnIDs
	}
	return d.IDs
}

// match finds where each wanted id is among the given ones, and quotes those on one side only.
func match(wanted, given []string) (order []int, absent, extra []string) {
	place := make(map[string]int, len(given))
	for i, id := range given {
		place[id] = i
	}
	for _, id := range wanted {
		if i, found := place[id]; found {
			order = append(order, i)
			delete(place, id)
		} else {
			absent = append(absent, fault.Quote(id))
		}
	}
	for _, id := range given {
		if _, unmatched := place[id]; unmatched {
			extra = append(extra, fault.Quote(id))
		}
	}
	return order, absent, extra
}

// without returns d less the given observations, or nil if none would be left.
func without(d *dataset.Dataset, leftOut []int) *dataset.Dataset {
	drop := make([]bool, observationsIn(d))
	for _, i := range leftOut {
		drop[i] = true
	}
	var kept []int
	for i, dropped := range drop {
		if !dropped {
			kept = append(kept, i)
		}
	}
	if len(kept) == 0 {
		return nil
	}
	return pickObservations(d, kept)
}

func pickObservations(d *dataset.Dataset, kept []int) *dataset.Dataset {
	if d.Kind != dataset.Series {
		return d.Pick(kept)
	}
	return &dataset.Dataset{Kind: d.Kind, Names: d.Names, Values: d.Values.Transpose().Pick(kept).Transpose()}
}
