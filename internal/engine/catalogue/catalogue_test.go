package catalogue

// These tests state what holds for every analysis. Their subjects are the spec's examples and the
// reference cases, so a new analysis is tested as soon as it is listed.

import (
	"context"
	"errors"
	"maps"
	"runtime"
	"slices"
	"testing"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/spec"
	"github.com/loeve-fda/loeve/internal/tree"
)

// thorough is set by the simulation build tag, and widens the tests.
var thorough bool

func TestSpecAndCatalogueAgree(t *testing.T) {
	var names []string
	for _, a := range All {
		names = append(names, a.Name)
	}
	described := spec.Load().Analyses
	if want := slices.Sorted(maps.Keys(described)); !slices.Equal(slices.Sorted(slices.Values(names)), want) {
		t.Fatalf("the catalogue lists %v, and the spec %v", names, want)
	}
	for _, a := range All {
		var roles []string
		for _, role := range a.Roles {
			roles = append(roles, role.Name)
		}
		slices.Sort(roles)
		if inputs := slices.Sorted(maps.Keys(described[a.Name].Inputs.Properties)); !slices.Equal(roles, inputs) {
			t.Errorf("%s has the roles %v, and its spec the inputs %v", a.Name, roles, inputs)
		}
	}
}

// The estimate picks a job's lane, so one that is too high makes a small job wait behind large ones.
func TestSmallJobsHaveSmallEstimates(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(16))
	under := func(s subject, limit float64) {
		if _, estimate, err := s.job().Plan(t); err != nil || estimate > limit {
			t.Errorf("%s is estimated at %.0f bytes, want under %.0f (error: %v)", s.name, estimate, limit, err)
		}
	}
	for _, s := range examples(t) {
		if s.analysis.Name == "register" {
			under(s, 4<<20) // its lattice has 200 cells a side however short the curves, and each core has one
		} else {
			under(s, 1<<20)
		}
	}
	under(subject{name: "fpca of 50 x 48", analysis: Find("fpca"), inputs: engine.Inputs{"x": sample(seeded(0), dataset.Curves, 50, 48)}}, 2<<20)
}

func TestRunsAreSoundAndRepeatable(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, s := range subjects(t) {
		t.Run(s.name, func(t *testing.T) {
			untouched := s.withInputs(func(engine.Role, *dataset.Dataset) {})
			runtime.GOMAXPROCS(1)
			counter := newFuse(t.Context(), -1)
			alone := mustRun(counter, t, s)
			if err := sound(s, alone); err != nil {
				t.Error(err)
			}
			checkCancels(t, s, counter.looks.Load())

			runtime.GOMAXPROCS(4)
			shared := mustRun(t.Context(), t, s)
			if path, differ := firstDifference(said(alone), said(shared)); differ {
				t.Errorf("one core and four differ in %s", path)
			}
			for role, d := range s.inputs {
				if path, differ := firstDifference(tree.From(d), tree.From(untouched.inputs[role])); differ {
					t.Errorf("the run changed %s of %s", path, role)
				}
			}
		})
	}
}

// checkCancels cancels at some of the looks that a whole run takes at its context. A result would
// mean that the cancel was swallowed, and the work after it skipped.
func checkCancels(t *testing.T, s subject, looks int64) {
	moments := []int64{0, looks / 5}
	if thorough {
		moments = append(moments, looks/3, looks/2, 3*looks/4, 9*looks/10, max(0, looks-1))
	}
	for _, moment := range moments {
		if _, err := s.run(newFuse(t.Context(), moment), t); !errors.Is(err, context.Canceled) {
			t.Errorf("a cancel at look %d of %d gives the error %v", moment, looks, err)
		}
	}
}

func mustRun(ctx context.Context, t *testing.T, s subject) *enginetest.Done {
	t.Helper()
	done, err := s.run(ctx, t)
	if err != nil {
		t.Fatal(err)
	}
	return done
}

func said(done *enginetest.Done) tree.List {
	return tree.List{done.Result, done.Model, tree.From(done.Warnings)}
}
