// Package spec bundles the OpenAPI description and holds requests to it. The description is the one
// source of parameter names, ranges, defaults and descriptions.
package spec

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/loeve-fda/loeve/internal/fault"
)

// Spec is the bundled description.
type Spec struct {
	Doc      *openapi3.T
	Analyses map[string]*Analysis
}

// Analysis is what the description says of one analysis.
type Analysis struct {
	Name                 string
	Group                string // its heading in a list of analyses
	Summary, Description string
	Inputs, Params       *openapi3.Schema
	Result               *openapi3.Schema
	Example              any               // a whole job request
	ParamOrder           []string          // as written, the most used first
	Bulky                []string          // the fields that include may name
	Chainable            map[string]string // the fields that can be another job's input, and their kinds
}

// Load returns the description. It panics if the embedded files are wrong, which the tests rule out.
var Load = sync.OnceValue(func() *Spec {
	s, err := load()
	if err != nil {
		panic(fmt.Sprintf("the embedded OpenAPI description is broken: %v", err))
	}
	return s
})

func load() (*Spec, error) {
	root, files, err := bundle()
	if err != nil {
		return nil, err
	}
	s := &Spec{Analyses: map[string]*Analysis{}}
	for _, file := range files {
		s.Analyses[file.name] = &Analysis{
			Name: file.name, Group: file.Group, Summary: file.Summary, Description: file.Description, ParamOrder: keys(member(&file.Params, "properties")),
			Bulky: []string{}, Chainable: map[string]string{},
		}
	}
	var plain any
	if err := root.Decode(&plain); err != nil {
		return nil, err
	}
	text, err := json.Marshal(plain)
	if err != nil {
		return nil, err
	}
	// The loader would parse this JSON as YAML, at several times the cost.
	if err := json.Unmarshal(text, &s.Doc); err != nil {
		return nil, err
	}
	if err := openapi3.NewLoader().ResolveRefsIn(s.Doc, nil); err != nil {
		return nil, err
	}
	for name, a := range s.Analyses {
		a.Inputs, a.Params, a.Result = s.Schema(title(name, "Inputs")), s.Schema(title(name, "Params")), s.Schema(title(name, "Result"))
		a.Example = s.Schema(title(name, "Request")).Example
		a.note(a.Result, "")
		slices.Sort(a.Bulky)
	}
	return s, nil
}

// Schema returns a schema of the description's components.
func (s *Spec) Schema(name string) *openapi3.Schema { return s.Doc.Components.Schemas[name].Value }

// Analysis finds an analysis by the name that a request gave.
func (s *Spec) Analysis(pointer, name string) (*Analysis, error) {
	if a, found := s.Analyses[name]; found {
		return a, nil
	}
	return nil, fault.Unknown(pointer, "analysis", name, slices.Collect(maps.Keys(s.Analyses)))
}

// ReadingOptions returns the query parameters of an upload that say how to read a file.
func (s *Spec) ReadingOptions() (options []*openapi3.Parameter) {
	for _, p := range s.Doc.Paths.Value("/v1/datasets").Post.Parameters {
		if p.Value.In == openapi3.ParameterInQuery && p.Value.Name != "name" {
			options = append(options, p.Value)
		}
	}
	return options
}

// Extension returns an x- member of a schema, or of one that it wraps in allOf.
func Extension(schema *openapi3.Schema, name string) any {
	value := schema.Extensions[name]
	for _, part := range schema.AllOf {
		if value == nil {
			value = Extension(part.Value, name)
		}
	}
	return value
}

// Unwrap returns the schema that a lone allOf stands for. In OpenAPI 3.0 that is how a reference
// is given a description or a default of its own.
func Unwrap(schema *openapi3.Schema) *openapi3.Schema {
	for len(schema.AllOf) == 1 {
		schema = schema.AllOf[0].Value
	}
	return schema
}

// note finds the bulky and chainable fields of a result. Those of each series go by their own names.
func (a *Analysis) note(schema *openapi3.Schema, path string) {
	schema = Unwrap(schema)
	if schema.Items != nil {
		if path != "series." {
			path += "0."
		}
		a.note(schema.Items.Value, strings.TrimPrefix(path, "series."))
	}
	for name, property := range schema.Properties {
		if Extension(property.Value, "x-bulky") == true && !slices.Contains(a.Bulky, name) {
			a.Bulky = append(a.Bulky, name)
		}
		if kind, ok := Extension(property.Value, "x-kind").(string); ok {
			a.Chainable[path+name] = kind
		}
		a.note(property.Value, path+name+".")
	}
}
