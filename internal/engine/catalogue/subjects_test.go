package catalogue

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/wire"
	"github.com/loeve-fda/loeve/internal/spec"
)

// subject is a request that the properties are tried on.
type subject struct {
	name     string
	analysis *engine.Analysis
	inputs   engine.Inputs
	params   map[string]any
	model    *enginetest.Done
}

func (s subject) spec() *spec.Analysis { return spec.Load().Analyses[s.analysis.Name] }

// job fixes the seed, if one would be drawn.
func (s subject) job() enginetest.Job {
	params := map[string]any{}
	if s.spec().Params.Properties["seed"] != nil && s.model == nil {
		params["seed"] = 1
	}
	maps.Copy(params, s.params)
	text, _ := json.Marshal(params) // decoded JSON
	return enginetest.Job{Analysis: s.analysis, Inputs: s.inputs, Params: string(text), Model: s.model}
}

// run turns a panic into an error that is not a fault.
func (s subject) run(ctx context.Context, t *testing.T) (done *enginetest.Done, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	done = &enginetest.Done{}
	if done.Request, done.Memory, err = s.job().Plan(t); err != nil {
		return done, err
	}
	if done.Memory > mostMemory {
		return done, fault.New(fault.TooLarge, "#", "needs %.0f bytes", done.Memory)
	}
	done.Outcome, err = s.analysis.Run(ctx, done.Request)
	return done, err
}

const mostMemory = 256 << 20

// examples returns the example of each analysis's spec file.
func examples(t *testing.T) (all []subject) {
	for _, a := range All {
		text, err := json.Marshal(spec.Load().Analyses[a.Name].Example)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, readSubject(t, a.Name+"-example", text))
	}
	return all
}

// subjects returns the examples, and the reference cases that have an answer.
func subjects(t *testing.T) []subject {
	all := examples(t)
	paths, _ := filepath.Glob("../../../tests/testdata/cases/*.json")
	if len(paths) == 0 {
		t.Fatal("the reference cases have moved")
	}
	for _, path := range paths {
		var c struct {
			Request json.RawMessage
			Refused []string
		}
		text, err := os.ReadFile(path)
		if err = errors.Join(err, json.Unmarshal(text, &c)); err != nil {
			t.Fatal(err)
		}
		if c.Refused == nil {
			all = append(all, readSubject(t, strings.TrimSuffix(filepath.Base(path), ".json"), c.Request))
		}
	}
	return all
}

func readSubject(t *testing.T, name string, request []byte) subject {
	doc, inputs, err := wire.ReadJob(bytes.NewReader(request), -1)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	files, _ := doc["inputs"].(map[string]any)
	for role, source := range files {
		inputs[role] = enginetest.Data(t, strings.TrimSuffix(source.(map[string]any)["file"].(string), ".json"))
	}
	params, _ := doc["params"].(map[string]any)
	return subject{name: name, analysis: Find(doc["analysis"].(string)), inputs: inputs, params: params}
}

// withInputs returns the subject with deep copies of its inputs, each changed by edit.
func (s subject) withInputs(edit func(role engine.Role, d *dataset.Dataset)) subject {
	given := s.inputs
	s.inputs = engine.Inputs{}
	for _, role := range s.analysis.Roles {
		if d := given[role.Name]; d != nil {
			s.inputs[role.Name] = clone(d)
			edit(role, s.inputs[role.Name])
		}
	}
	return s
}

func clone(d *dataset.Dataset) *dataset.Dataset {
	c := *d
	c.Values, c.Grid, c.IDs, c.Labels = d.Values.Clone(), slices.Clone(d.Grid), slices.Clone(d.IDs), slices.Clone(d.Labels)
	c.Points = dataset.Points{T: slices.Clone(d.Points.T), Y: slices.Clone(d.Points.Y), Ends: slices.Clone(d.Points.Ends)}
	c.Axes = slices.Clone(d.Axes)
	for k, axis := range c.Axes {
		c.Axes[k] = slices.Clone(axis)
	}
	return &c
}
