package engine

import (
	"context"
	"encoding/json"
	"maps"
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/fault"
)

// frame is what preparation settles when a model is fitted, and must repeat when it is applied.
type frame struct {
	Sparse  bool     `json:"sparse"`
	Layouts []layout `json:"layouts"`
}

// prepare applies the rules that all analyses share, and returns the request with inputs that obey them.
func prepare(ctx context.Context, roles []Role, request Request, frame *frame) (Request, error) {
	given, in := request.Inputs, maps.Clone(request.Inputs)
	var incomplete []Role
	for _, role := range roles {
		d := in[role.Name]
		if d == nil {
			continue
		}
		err := checkTimes(ctx, role, request.Shapes[role.Name], d, given["x"])
		switch {
		case err != nil:
		case d.Kind == dataset.SparseCurves || frame.Sparse && d.Kind == dataset.Curves:
			d, err = tidySparse(ctx, role.Name, d)
		case role.Complete && request.Shapes[role.Name].Missing > 0:
			incomplete = append(incomplete, role)
		}
		if err == nil && d.Kind == dataset.Series {
			err = checkRowScales(role, d)
		}
		if err == nil {
			d, err = frame.conform(roles, role, d)
		}
		if partner := in[role.PairsWith]; err == nil && partner != nil {
			d, err = pair(ctx, role, d, partner)
		}
		if err != nil {
			return request, err
		}
		in[role.Name] = d
	}
	if len(incomplete) > 0 {
		var given struct {
			Gaps   string
			Period float64 // need not be whole in an analysis whose rows are not in time order
		}
		if err := json.Unmarshal(request.Params, &given); err != nil {
			return request, err
		}
		if err := complete(ctx, roles, incomplete, in, GapPolicy{given.Gaps, int(given.Period)}); err != nil {
			return request, err
		}
	}
	request.Inputs, request.Shapes = in, maps.Clone(request.Shapes)
	for name, d := range in {
		if d != given[name] {
			request.Shapes[name] = d.Shape()
		}
	}
	return request, nil
}

// checkRowScales holds each series to the least scale, since each may have a unit of its own.
func checkRowScales(role Role, d *dataset.Dataset) error {
	for i := range d.Rows() {
		reaches := func(size float64) bool {
			return slices.ContainsFunc(d.Values.Row(i), func(v float64) bool { return math.Abs(v) >= size })
		}
		if !reaches(smallestScale) && reaches(math.SmallestNonzeroFloat64) {
			return fault.Input(role.Name, "has no value above %g in size in %s, and powers of such values underflow: use smaller units", smallestScale, d.Name(i))
		}
	}
	return nil
}

// complete rids the incomplete roles of nulls. A curve that is left out takes its partners along.
func complete(ctx context.Context, roles, incomplete []Role, in Inputs, policy GapPolicy) error {
	leftOut := map[string][]int{} // by the first role of each paired group
	for _, role := range incomplete {
		filled, unusable, err := FillGaps(ctx, role, in[role.Name], policy)
		if err != nil {
			return err
		}
		in[role.Name] = filled
		leftOut[groupOf(role, in)] = append(leftOut[groupOf(role, in)], unusable...)
	}
	for _, role := range roles {
		d, rows := in[role.Name], leftOut[groupOf(role, in)]
		if d == nil || len(rows) == 0 {
			continue
		}
		if in[role.Name] = without(d, rows); in[role.Name] == nil {
			return fault.Input(role.Name, `has no complete observation left: set gaps to "interpolate", or smooth the curves first`)
		}
	}
	return nil
}

func groupOf(role Role, in Inputs) string {
	if in[role.PairsWith] != nil {
		return role.PairsWith
	}
	return role.Name
}
