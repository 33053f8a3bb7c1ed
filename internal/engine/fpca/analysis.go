package fpca

import (
	"context"
	"errors"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/basis"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/pace"
	"github.com/loeve-fda/loeve/internal/fault"
)

// Analysis is the catalogue's entry for fpca.
var Analysis = engine.Define(engine.Definition[Params, *Result]{
	Name:     "fpca",
	Roles:    roles(),
	Check:    check,
	Memory:   memory,
	Run:      run,
	AsSparse: asSparse,
	Reuse:    engine.Reusable(1, func(r *Result) *fitted { return r.fit }, apply),
})

// The roles of each variable.
var (
	variableRoles = []string{"x", "x2", "x3", "x4", "x5", "x6", "x7", "x8"}
	newRoles      = []string{"new_x", "new_x2", "new_x3", "new_x4", "new_x5", "new_x6", "new_x7", "new_x8"}
)

func roles() []engine.Role {
	dense := []dataset.Kind{dataset.Curves, dataset.Surfaces}
	all := []dataset.Kind{dataset.Curves, dataset.Surfaces, dataset.SparseCurves}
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
	const fitting = 0.8 // of the work
	xs := given(in, variableRoles)
	f, err := fitBy(engine.Part(ctx, 0, fitting), p.method(xs[0].Kind), xs, p)
	switch {
	case errors.Is(err, ErrNoVariation):
		return nil, noVariation("x")
	case err != nil:
		return nil, err
	case len(f.Eigenvalues) < p.Components:
		return nil, fault.Param("components", "is %d, but under the method %s the rank of the sample is %d: ask for that many at most", p.Components, f.Method, len(f.Eigenvalues))
	}
	engine.Progress(ctx, fitting)
	ctx = engine.Part(ctx, fitting, 1)
	r, err := apply(ctx, f, in, p)
	if err != nil {
		return nil, err
	}
	return r, r.addSample(ctx, xs, p)
}

func noVariation(role string) error {
	return fault.Input(role, "has no variation: its rows are identical, so there are no components to find")
}

func fitBy(ctx context.Context, method string, xs []*dataset.Dataset, p Params) (*fitted, error) {
	switch {
	case method == byPACE:
		return fitSparse(ctx, xs[0], p)
	case method != onTheGrid:
		return fitInBasis(ctx, method, xs[0], p)
	case len(xs) > 1:
		return fitJoint(ctx, xs, p)
	}
	m, scores, err := fitWithScores(ctx, xs[0].Values, Quadrature(xs[0]), p.options())
	if err != nil {
		return nil, err
	}
	return &fitted{Method: method, spectrum: spectrumOf(m.Eigenvalues, m.TotalVariance), Variables: []variable{onGrid(xs[0], m)}, scores: scores}, nil
}

func memory(in engine.Shapes, p Params) float64 {
	x := in.Of("x")
	method := p.method(x.Kind)
	if method == byPACE {
		return pace.Memory(in, p.paceOptions())
	}
	n, columns := in.Size("x")
	newRows, _ := in.Size("new_x")
	var numbers float64
	for _, role := range variableRoles[1:] {
		columns += float64(in.Of(role).Columns)
	}
	if in.Has("x2") {
		numbers += n * columns
	}
	points, order := columns, min(n, columns)
	if method != onTheGrid {
		points, order = float64(basis.GridCount(p.Grid, x.Columns)), float64(min(p.Basis.MostSize(x.Columns), x.Columns))
		numbers += order * (n + 2*columns + 12*order)
	}
	if method == penalized && p.Penalty == nil {
		numbers += 2 * min(n, float64(p.Folds)) * (order*order + n)
	}
	kept := order
	if p.Components > 0 {
		kept = min(order, float64(p.Components))
	}
	numbers += linalg.BufferNumbers(max(n, newRows), max(columns, points)) + 3*order*order + kept*(order+2*(n+newRows)+columns+points)
	numbers += in.Bulky("fitted", n*points) + in.Bulky("new_fitted", newRows*points)
	if engine.MayBeMostlyMissing(x) && p.gapsDecide(x.Kind, in.Has("x2")) {
		return max(8*numbers, pace.Memory(in, p.paceOptions()))
	}
	return 8 * numbers
}
