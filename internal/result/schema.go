// Package result reads a job's result as the input of another job, or as a table. It knows no
// analysis: x-axes in the spec says what labels each array, and x-kind what dataset it makes.
//
// A field is named by a dotted path, such as "variables.0.fitted" or "kernels.2". In a result for
// many series, a path with no index ("residuals", or "series.residuals") gathers all of them.
// Faults point at "#", and name the field in their detail.
package result

import (
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/loeve-fda/loeve/internal/spec"
)

// manySeries is the list in which an analysis answers for each series.
const manySeries = "series"

// forms yields a schema and all that it is composed of.
func forms(schema *openapi3.Schema) iter.Seq[*openapi3.Schema] {
	return func(yield func(*openapi3.Schema) bool) { visitForms(schema, yield) }
}

func visitForms(schema *openapi3.Schema, yield func(*openapi3.Schema) bool) bool {
	if schema == nil {
		return true
	}
	more := yield(schema)
	for _, parts := range [...]openapi3.SchemaRefs{schema.AllOf, schema.OneOf, schema.AnyOf} {
		for _, part := range parts {
			more = more && visitForms(part.Value, yield)
		}
	}
	return more
}

// member returns the schema of an object's member, or nil.
func member(schema *openapi3.Schema, name string) *openapi3.Schema {
	for form := range forms(schema) {
		if property := form.Properties[name]; property != nil {
			return property.Value
		}
	}
	return nil
}

// element returns the schema of a list's elements, or nil.
func element(schema *openapi3.Schema) *openapi3.Schema {
	for form := range forms(schema) {
		if form.Items != nil {
			return form.Items.Value
		}
	}
	return nil
}

// membersOf returns the properties of an object, or of the objects in a list.
func membersOf(schema *openapi3.Schema) openapi3.Schemas {
	if schema = spec.Unwrap(schema); schema.Items != nil {
		return membersOf(schema.Items.Value)
	}
	return schema.Properties
}

// marks is what the spec says of an array.
type marks struct {
	axes []string
	kind string
}

// marksOf returns the marks of an array's form with so many dimensions, or else of its first form.
func marksOf(schema *openapi3.Schema, dimensions int) (m marks) {
	for form := range forms(schema) {
		names, _ := form.Extensions["x-axes"].([]any)
		if names == nil || m.axes != nil && (len(m.axes) == dimensions || len(names) != dimensions) {
			continue
		}
		m.axes = make([]string, len(names))
		for d, name := range names {
			m.axes[d], _ = name.(string)
		}
		m.kind, _ = form.Extensions["x-kind"].(string)
	}
	return m
}

func isChainable(schema *openapi3.Schema) bool {
	for form := range forms(schema) {
		if form.Extensions["x-kind"] != nil {
			return true
		}
	}
	return false
}

func isArray(schema *openapi3.Schema) bool {
	for form := range forms(schema) {
		if form.Extensions["x-axes"] != nil {
			return true
		}
	}
	return false
}

func isIndex(step string) bool {
	i, err := strconv.Atoi(step)
	return err == nil && i >= 0
}

// follow returns the schema at the end of a path, or nil. An index into an array stays at the array.
func follow(schema *openapi3.Schema, path string) *openapi3.Schema {
	for step := range strings.SplitSeq(path, ".") {
		switch {
		case !isIndex(step):
			schema = member(schema, step)
		case !isArray(schema):
			schema = element(schema)
		}
	}
	return schema
}

// described returns the schemas that a field may have: at the top of the result, and in each series.
func described(a *spec.Analysis, field string) []*openapi3.Schema {
	each := follow(element(member(a.Result, manySeries)), strings.TrimPrefix(field, manySeries+"."))
	return slices.DeleteFunc([]*openapi3.Schema{follow(a.Result, field), each}, func(s *openapi3.Schema) bool { return s == nil })
}

// describedPaths lists the paths of the arrays that pass a test, with 0 for any index.
func describedPaths(a *spec.Analysis, test func(*openapi3.Schema) bool) []string {
	found := map[string]bool{}
	var visit func(schema *openapi3.Schema, prefix string)
	visit = func(schema *openapi3.Schema, prefix string) {
		if test(schema) {
			found[strings.TrimSuffix(strings.TrimPrefix(prefix, manySeries+".0."), ".")] = true
		} else if each := element(schema); each != nil {
			visit(each, prefix+"0.")
		}
		for form := range forms(schema) {
			for name, property := range form.Properties {
				visit(property.Value, prefix+name+".")
			}
		}
	}
	visit(a.Result, "")
	return slices.Sorted(maps.Keys(found))
}

// datasetFields are the fields of a result with a kind that make it a dataset.
var datasetFields = []string{"kind", "grid", "axes", "time", "period", "values", "ids", "labels"}

// Needs returns the test of which top-level fields [Dataset] and [Table] need in order to give a field.
func Needs(a *spec.Analysis, field string) func(topLevelName string) bool {
	first, _, _ := strings.Cut(field, ".")
	names := []string{first, "omitted", "period"}
	if meansWhole(a, field) {
		names = append(names, datasetFields...)
	}
	if follow(element(member(a.Result, manySeries)), field) != nil {
		names = append(names, manySeries)
	}
	for _, schema := range described(a, field) {
		for form := range forms(schema) {
			for _, axis := range marksOf(form, 0).axes {
				names = append(names, axis, axesFor(axis), labelsFor(axis))
			}
		}
	}
	return func(name string) bool { return slices.Contains(names, name) }
}

// axesFor returns the field that stands for a grid in a result on surfaces: axes for grid, x_axes for x_grid.
func axesFor(axis string) string { return companion(axis, "grid", "axes") }

// labelsFor returns the field with the classes that go with ids: labels for ids, new_labels for new_ids.
func labelsFor(axis string) string { return companion(axis, "ids", "labels") }

func companion(axis, suffix, other string) string {
	if stem, found := strings.CutSuffix(axis, suffix); found {
		return stem + other
	}
	return ""
}
