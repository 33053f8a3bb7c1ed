package fpca

import (
	"context"
	"errors"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/fault"
)

// Analysis is the catalogue's entry for fpca.
var Analysis = engine.Define(engine.Definition[Params, *Result]{
	Name:   "fpca",
	Roles:  roles(),
	Check:  check,
	Memory: memory,
	Run:    run,
	Reuse:  engine.Reusable(1, func(r *Result) *fitted { return r.fit }, apply),
})

// The roles of each variable.
var (
	variableRoles = []string{"x", "x2", "x3", "x4", "x5", "x6", "x7", "x8"}
	newRoles      = []string{"new_x", "new_x2", "new_x3", "new_x4", "new_x5", "new_x6", "new_x7", "new_x8"}
)

func roles() []engine.Role {
	dense := []dataset.Kind{dataset.Curves, dataset.Surfaces}
	all := dense
	old := []engine.Role{{Name: "x", Kinds: all, Required: true, Complete: true}}
	added := []engine.Role{{Name: "new_x", Kinds: all, Complete: true, Like: "x", WithModel: true}}
	for j := 1; j < len(variableRoles); j++ {
		old = append(old, engine.Role{Name: variableRoles[j], Kinds: dense, Complete: true, PairsWith: "x"})
		added = append(added, engine.Role{Name: newRoles[j], Kinds: dense, Complete: true, PairsWith: "new_x", Like: variableRoles[j], WithModel: true})
	}
	return append(old, added...)
}

// given returns the inputs in the leading roles that are filled.
func given(in engine.Inputs, roles []string) []*dataset.Dataset {
	var sets []*dataset.Dataset
	for _, role := range roles {
		if in[role] == nil {
			break
		}
		sets = append(sets, in[role])
	}
	return sets
}

func run(ctx context.Context, in engine.Inputs, p Params) (*Result, error) {
	xs := given(in, variableRoles)
	f, err := fitDense(ctx, xs, p)
	switch {
	case errors.Is(err, ErrNoVariation):
		return nil, noVariation("x")
	case err != nil:
		return nil, err
	case len(f.Eigenvalues) < p.Components:
		return nil, fault.Param("components", "is %d, but the rank of the sample is %d: ask for that many at most", p.Components, len(f.Eigenvalues))
	}
	engine.Progress(ctx, 0.8)
	r, err := apply(ctx, f, in, p)
	if err != nil {
		return nil, err
	}
	return r, r.addSample(ctx, xs)
}

func noVariation(role string) error {
	return fault.Input(role, "has no variation: its rows are identical, so there are no components to find")
}

func fitDense(ctx context.Context, xs []*dataset.Dataset, p Params) (*fitted, error) {
	if len(xs) > 1 {
		return fitJoint(ctx, xs, p)
	}
	m, err := Fit(ctx, xs[0].Values, Quadrature(xs[0]), p.options())
	if err != nil {
		return nil, err
	}
	return &fitted{Method: "grid", spectrum: spectrumOf(m), Variables: []variable{onGrid(xs[0], m)}}, nil
}
