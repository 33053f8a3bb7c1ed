// Package curvetest makes and changes samples of curves, for tests.
package curvetest

import (
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/engine/random"
)

// Sample returns n curves of the given shape, on p unevenly spaced points from 0 to 1.
func Sample(n, p int, shape func(i int, t float64) float64) *dataset.Dataset {
	d := &dataset.Dataset{Kind: dataset.Curves, Grid: make([]float64, p), Values: array.New(n, p)}
	for j := range d.Grid {
		u := float64(j) / float64(p-1)
		d.Grid[j] = u * (3 + u) / 4
	}
	for i := range n {
		for j, t := range d.Grid {
			d.Values.Set(i, j, shape(i, t))
		}
	}
	return d
}

// Walks returns n random walks.
func Walks(seed int64, n, p int) *dataset.Dataset {
	rng, position := random.New(seed, 0), make([]float64, n)
	return Sample(n, p, func(i int, _ float64) float64 {
		position[i] += rng.NormFloat64() / math.Sqrt(float64(p))
		return position[i]
	})
}

// Groups returns random walks that take the labels "a", "b", ... in turn. Each label adds a bump
// that is higher by gap.
func Groups(seed int64, n, p, groups int, gap float64) *dataset.Dataset {
	d := Walks(seed, n, p)
	for i := range n {
		d.Labels = append(d.Labels, string(rune('a'+i%groups)))
		for j, t := range d.Grid {
			d.Values.Row(i)[j] += gap * float64(i%groups) * math.Sin(math.Pi*t)
		}
	}
	return d
}

// Units is a change of the unit and the origin of times and of values.
type Units struct{ Time, Origin, Value, Level float64 }

// Changes are far enough to expose any absolute tolerance. Their offsets cost about six digits.
var Changes = []Units{{Time: 86400, Origin: 1.7e9, Value: 1e-8, Level: 1e-3}, {Time: 1e-4, Value: 1e8, Level: -1e13}}

// Apply returns a copy of d in these units.
func (u Units) Apply(d *dataset.Dataset) *dataset.Dataset {
	changed := *d
	changed.Grid, changed.Values = slices.Clone(d.Grid), d.Values.Clone()
	floats.Scale(u.Time, changed.Grid)
	floats.AddConst(u.Origin, changed.Grid)
	floats.Scale(u.Value, changed.Values.Data)
	floats.AddConst(u.Level, changed.Values.Data)
	return &changed
}

// SameOnAnyCores fails the test unless the job gives the same bits on one core and on three.
func SameOnAnyCores(t *testing.T, job enginetest.Job) {
	t.Helper()
	on := func(cores int) string {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		_, done := enginetest.Run[struct{}](t, job)
		return fmt.Sprint(done.Result)
	}
	if on(1) != on(3) {
		t.Errorf("%s %s: the result depends on the number of cores", job.Analysis.Name, job.Params)
	}
}

// SameFromModel fails the test unless the job's fit, applied later to its new_x, repeats the named fields.
func SameFromModel(t *testing.T, job enginetest.Job, fields ...string) {
	t.Helper()
	_, fitted := enginetest.Run[struct{}](t, job)
	_, applied := enginetest.Run[struct{}](t, enginetest.Job{Analysis: job.Analysis, Inputs: engine.Inputs{"new_x": job.Inputs["new_x"]}, Model: fitted})
	for _, field := range fields {
		want, found := fitted.Result.Get(field)
		if got, _ := applied.Result.Get(field); !found || !reflect.DeepEqual(got, want) {
			t.Errorf("%s %s: from the model %s = %v, want %v", job.Analysis.Name, job.Params, field, got, want)
		}
	}
	enginetest.Refused(t, enginetest.Job{Analysis: job.Analysis, Model: fitted}, "new_x")
}
