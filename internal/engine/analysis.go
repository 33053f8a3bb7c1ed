// Package engine is the frame that every analysis drops into. It knows nothing of HTTP, jobs or
// files: an analysis takes a context, datasets and parameters, and returns a typed result or a
// fault that points at the field to change.
//
// An analysis is a [Definition]. Its [Role] list says what inputs it takes, and one shared step
// applies the rules on gaps and pairing before it runs. While it runs it speaks through its
// context: [Warn], [Progress], [Wants]. Inputs are shared between jobs, and must not be changed.
package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/tree"
)

// Inputs holds a job's datasets by role. An optional role that was left out is nil.
type Inputs map[string]*dataset.Dataset

// Definition describes an analysis with parameters P and result R. Both are structs whose json
// tags are the names in the spec, which has already checked ranges and filled in defaults.
type Definition[P, R any] struct {
	Name  string
	Roles []Role

	// Check refuses what shapes and parameters alone rule out. It runs when a job is submitted,
	// and again on the prepared inputs, so Run need not repeat it. It may be nil.
	Check func(in Shapes, p P) error

	// Memory estimates the most bytes that Run holds at once: its result counts, its inputs do not.
	Memory func(in Shapes, p P) float64

	Run func(ctx context.Context, in Inputs, p P) (R, error)

	// AsSparse, if set, may ask that curves arrive as sparse curves instead of being filled.
	AsSparse func(shapes Shapes, in Inputs, p P) bool

	// Reuse, if set, lets a later job apply this one's fit. See [Reusable].
	Reuse *Reuse[P, R]
	// Forecasts says that a model has something to say even without new_x.
	Forecasts bool
}

// Analysis is a [Definition] without its types, as the catalogue holds it.
type Analysis struct {
	Name     string
	Roles    []Role
	Reusable bool

	forecasts bool
	plan      func(Request) (float64, error)
	run       func(context.Context, Request) (Outcome, error)
}

// Request is one use of an analysis.
type Request struct {
	Shapes  map[string]dataset.Shape // of every input
	Params  json.RawMessage          // valid under the spec, with its defaults
	Include []string                 // bulky fields to compute at any size

	// Fitted holds the shapes of the inputs that a model was fitted on. It is nil unless the
	// request applies a model.
	Fitted map[string]dataset.Shape

	// The rest is for [Analysis.Run] alone.
	Inputs   Inputs
	Model    tree.Object   // an earlier Outcome's
	Progress func(float64) // called from any goroutine with the share done; may be nil
}

// Outcome is what a run gives.
type Outcome struct {
	Result   tree.Object
	Model    tree.Object // nil unless the run fitted something reusable
	Warnings []fault.Warning
}

// Plan refuses a request that cannot succeed, as far as shapes tell, and otherwise estimates the
// bytes that it needs, inputs included.
func (a *Analysis) Plan(request Request) (bytes float64, err error) {
	if err := a.checkShapes(request); err != nil {
		return 0, err
	}
	if bytes, err = a.plan(request); err != nil {
		return 0, err
	}
	for _, role := range a.Roles {
		shape, copies := request.Shapes[role.Name], 1.0
		reordered := role.PairsWith != "" && shape.HasIDs
		if shape.Missing > 0 && role.Complete || reordered || shape.Kind == dataset.SparseCurves {
			copies = 3
		}
		bytes += copies * float64(shape.Bytes())
	}
	return bytes, nil
}

// Run prepares the inputs of a planned request and runs the analysis. On failure the outcome
// still holds the warnings.
func (a *Analysis) Run(ctx context.Context, request Request) (Outcome, error) {
	ctx, report := withReport(ctx, request)
	outcome, err := a.run(ctx, request)
	outcome.Warnings = report.sortedWarnings()
	if err == nil && len(report.omitted) > 0 {
		slices.Sort(report.omitted)
		outcome.Result = append(outcome.Result, tree.Field{Name: "omitted", Value: tree.From(slices.Compact(report.omitted))})
	}
	return outcome, err
}

// Define turns a definition into an entry for the catalogue.
func Define[P, R any](d Definition[P, R]) *Analysis {
	return &Analysis{Name: d.Name, Roles: d.Roles, Reusable: d.Reuse != nil, forecasts: d.Forecasts, plan: d.plan, run: d.run}
}

func (d Definition[P, R]) plan(request Request) (float64, error) {
	p, err := decodeParams[P](request.Params)
	if err != nil {
		return 0, err
	}
	shapes := shapesOf(request)
	if d.Check != nil && request.Fitted == nil {
		if err := d.Check(shapes, p); err != nil {
			return 0, err
		}
	}
	return d.Memory(shapes, p), nil
}

func (d Definition[P, R]) run(ctx context.Context, request Request) (Outcome, error) {
	p, err := decodeParams[P](request.Params)
	if err != nil {
		return Outcome{}, err
	}
	if request.Model != nil {
		return d.apply(ctx, request, p)
	}
	frame := frame{Sparse: d.AsSparse != nil && d.AsSparse(shapesOf(request), request.Inputs, p)}
	if request, err = prepare(ctx, d.Roles, request, &frame); err != nil {
		return Outcome{}, err
	}
	if d.Check != nil {
		if err := d.Check(shapesOf(request), p); err != nil {
			return Outcome{}, err
		}
	}
	result, err := d.Run(ctx, request.Inputs, p)
	if err != nil {
		return Outcome{}, err
	}
	outcome := Outcome{Result: tree.ObjectFrom(result)}
	if d.Reuse != nil {
		outcome.Model = tree.ObjectFrom(model{Version: d.Reuse.version, Frame: frame, Fit: d.Reuse.keep(result)})
	}
	return outcome, nil
}

func decodeParams[P any](params json.RawMessage) (p P, err error) {
	err = json.Unmarshal(params, &p)
	// The spec's integers are unbounded unless it says otherwise, and Go's are not.
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return p, fault.Param(strings.ReplaceAll(mismatch.Field, ".", "/"), "cannot be the %s: it is out of range", mismatch.Value)
	}
	if err != nil {
		return p, fmt.Errorf("decoding the parameters: %w", err)
	}
	return p, nil
}
