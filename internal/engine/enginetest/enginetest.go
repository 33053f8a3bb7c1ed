// Package enginetest runs an analysis as a job would, without a server: the spec checks the
// parameters and fills their defaults, the inputs are prepared, and the result is held to the spec.
package enginetest

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/spec"
	"github.com/loeve-fda/loeve/internal/tree"
)

// Curves returns a dataset of curves.
func Curves(grid []float64, rows ...[]float64) *dataset.Dataset {
	return &dataset.Dataset{Kind: dataset.Curves, Grid: grid, Values: array.FromRows(rows)}
}

// Series returns a dataset of series.
func Series(rows ...[]float64) *dataset.Dataset {
	return &dataset.Dataset{Kind: dataset.Series, Values: array.FromRows(rows)}
}

// Job is one request. Params is a JSON object, or empty.
type Job struct {
	Analysis *engine.Analysis
	Inputs   engine.Inputs
	Params   string
	Include  []string
	Model    *Done
}

// Done is a job that has run.
type Done struct {
	engine.Outcome
	Request engine.Request
	Memory  float64 // the estimate, in bytes
}

// Warned reports whether the job gave a warning with this code.
func (d *Done) Warned(code string) bool {
	return slices.ContainsFunc(d.Warnings, func(w fault.Warning) bool { return w.Code == code })
}

// Plan returns the job's request, checked and ready to run, and its estimate of memory.
func (j Job) Plan(t testing.TB) (request engine.Request, memory float64, err error) {
	t.Helper()
	var params map[string]any
	if j.Params != "" {
		if err := json.Unmarshal([]byte(j.Params), &params); err != nil {
			t.Fatalf("params %s: %v", j.Params, err)
		}
	}
	request = engine.Request{Inputs: j.Inputs, Include: j.Include, Shapes: map[string]dataset.Shape{}}
	for role, d := range j.Inputs {
		if err := d.Validate("#/inputs/" + role); err != nil {
			return request, 0, err
		}
		request.Shapes[role] = d.Shape()
	}
	var fitted json.RawMessage
	if j.Model != nil {
		request.Model, request.Fitted, fitted = j.Model.Model, j.Model.Request.Shapes, j.Model.Request.Params
	}
	if request.Params, err = spec.Load().Analyses[j.Analysis.Name].FillParams(params, fitted); err != nil {
		return request, 0, err
	}
	memory, err = j.Analysis.Plan(request)
	return request, memory, err
}

// Try runs the job. A result that the spec does not describe fails the test, though not a benchmark.
func (j Job) Try(t testing.TB) (*Done, error) {
	t.Helper()
	request, memory, err := j.Plan(t)
	if err != nil {
		return nil, err
	}
	outcome, err := j.Analysis.Run(t.Context(), request)
	if _, timed := t.(*testing.B); err == nil && !timed {
		if err := Conforms(spec.Load().Analyses[j.Analysis.Name].Result, outcome.Result); err != nil {
			t.Fatalf("the result of %s breaks the spec: %v", j.Analysis.Name, err)
		}
	}
	return &Done{outcome, request, memory}, err
}

// Run runs a job that must succeed, and returns its result as a client would read it into an R.
func Run[R any](t testing.TB, j Job) (R, *Done) {
	t.Helper()
	done, err := j.Try(t)
	var result R
	if err == nil {
		err = tree.Into(done.Result, &result)
	}
	if err != nil {
		t.Fatalf("%s %s: %v", j.Analysis.Name, j.Params, err)
	}
	return result, done
}

// First is [Run] for an analysis of many series, and returns the answer for the first of them.
func First[R any](t testing.TB, j Job) (*R, *Done) {
	t.Helper()
	many, done := Run[engine.Many[R]](t, j)
	return many.Series[0].Fields, done
}

// Must returns the value of a call that cannot fail in a test.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Refused runs a job that must be refused with a fault that has all the words, in its pointer or detail.
func Refused(t testing.TB, j Job, words ...string) {
	t.Helper()
	_, err := j.Try(t)
	problem := fault.Explain(err)
	if problem == nil {
		t.Fatalf("%s %s: want a refusal, got the error %v", j.Analysis.Name, j.Params, err)
	}
	for _, word := range words {
		if !strings.Contains(problem.Detail, word) {
			t.Errorf("%s %s: the refusal lacks %q: %s", j.Analysis.Name, j.Params, word, problem.Detail)
		}
	}
}
