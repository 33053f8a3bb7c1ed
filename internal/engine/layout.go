package engine

import (
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/fault"
)

// layout is what new data must have in common with the input that they are like.
type layout struct {
	Role      string       `json:"role"`
	Kind      dataset.Kind `json:"kind"`
	Grids     [][]float64  `json:"grids"`
	Variables int          `json:"variables"`
	IDs       []string     `json:"ids,omitzero"`
}

func layoutOf(role string, d *dataset.Dataset) layout {
	l := layout{Role: role, Kind: d.Kind, Grids: d.Axes}
	if d.Kind == dataset.Curves {
		l.Grids = [][]float64{d.Grid}
	}
	if d.Kind == dataset.Series {
		l.Variables, l.IDs = d.Rows(), d.IDs
	}
	return l
}

// conform holds d to the layout of the role that it is like, and notes its own for later roles.
func (f *frame) conform(roles []Role, role Role, d *dataset.Dataset) (*dataset.Dataset, error) {
	if slices.ContainsFunc(roles, func(other Role) bool { return other.Like == role.Name }) {
		f.Layouts = append(f.Layouts, layoutOf(role.Name, d))
	}
	if role.Like == "" {
		return d, nil
	}
	i := slices.IndexFunc(f.Layouts, func(l layout) bool { return l.Role == role.Like })
	if i < 0 {
		return nil, fault.Input(role.Name, "is given, but the fit has no %s: give both or neither", role.Like)
	}
	want, got := f.Layouts[i], layoutOf(role.Name, d)
	switch {
	case got.Kind != want.Kind:
		return nil, fault.Input(role.Name, "is of the kind %s, but must be %s, as %s is", got.Kind, want.Kind, role.Like)
	case !slices.EqualFunc(got.Grids, want.Grids, SameGrid):
		return nil, fault.Input(role.Name, "is not on the grid of %s, which has %d points from %v to %v: smooth it onto that grid first",
			role.Like, len(want.Grids[0]), want.Grids[0][0], want.Grids[0][len(want.Grids[0])-1])
	case got.IDs != nil && want.IDs != nil:
		return matchVariables(role, d, want.IDs)
	case got.Variables != want.Variables:
		return nil, fault.Input(role.Name, "has %s, but %s has %d: give one row for each", fault.Count(got.Variables, "row"), role.Like, want.Variables)
	}
	return d, nil
}

func matchVariables(role Role, d *dataset.Dataset, ids []string) (*dataset.Dataset, error) {
	order, absent, extra := match(ids, d.IDs)
	if len(extra) > 0 {
		return nil, fault.Input(role.Name+"/ids", "names variables that %s lacks: %s", role.Like, fault.List(extra))
	}
	if len(absent) > 0 {
		return nil, fault.Input(role.Name+"/ids", "lacks variables that %s has: %s", role.Like, fault.List(absent))
	}
	return d.Pick(order), nil
}

// SameGrid reports whether two grids agree to a millionth of a step, which forgives rounding.
func SameGrid(a, b []float64) bool {
	if len(a) != len(b) {
		return false
	}
	tolerance := 1e-6 * (a[len(a)-1] - a[0]) / float64(len(a))
	return slices.EqualFunc(a, b, func(s, t float64) bool { return math.Abs(s-t) <= tolerance })
}
