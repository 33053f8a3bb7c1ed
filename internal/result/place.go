package result

import (
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/spec"
	"github.com/loeve-fda/loeve/internal/tree"
)

// place is a node of a result, with what is needed to label it.
type place struct {
	node    any
	schema  *openapi3.Schema
	around  []tree.Object // the enclosing objects, the outermost first
	indexed int           // leading dimensions of an array that the path has picked from
}

// walk follows a path. The place that it returns has a nil node if the path leads nowhere.
func (p place) walk(path string) place {
	for step := range strings.SplitSeq(path, ".") {
		switch object, isObject := p.node.(tree.Object); {
		case isObject:
			p.around, p.schema = append(slices.Clip(p.around), object), member(p.schema, step)
		case isArray(p.schema):
			p.indexed++
		default:
			p.schema = element(p.schema)
		}
		p.node, _ = tree.Find(p.node, step)
	}
	return p
}

// lookUp returns the nearest field of that name in the enclosing objects, or nil.
func (p place) lookUp(name string) any {
	for _, object := range slices.Backward(p.around) {
		if node, found := object.Get(name); found {
			return node
		}
	}
	return nil
}

// selection is what a field names: one place, or one for each series.
type selection struct {
	field  string
	places []place  // with a nil node for a series that lacks the field
	ids    []string // nil unless the series are gathered
}

func find(a *spec.Analysis, res tree.Object, field string) (selection, error) {
	root := place{node: res, schema: a.Result}
	if p := root.walk(field); p.node != nil {
		return selection{field: field, places: []place{p}}, nil
	}
	all := root.walk(manySeries)
	list, _ := all.node.(tree.List)
	s := selection{field: strings.TrimPrefix(field, manySeries+".")}
	for _, node := range list {
		each := place{node: node, schema: element(all.schema), around: all.around}
		id, _ := each.walk("id").node.(string)
		s.places, s.ids = append(s.places, each.walk(s.field)), append(s.ids, id)
	}
	if slices.ContainsFunc(s.places, func(p place) bool { return p.node != nil }) {
		return s, nil
	}
	return s, absent(a, res, field)
}

// absent explains why a result lacks a field.
func absent(a *spec.Analysis, res tree.Object, field string) error {
	if len(described(a, field)) == 0 {
		return fault.At("#", "the result of %s has no field %s; its arrays are %s", a.Name, fault.Quote(field), strings.Join(describedPaths(a, isArray), ", "))
	}
	omitted, _ := res.Get("omitted")
	for _, name := range texts(omitted) {
		if slices.Contains(strings.Split(field, "."), name) {
			return fault.At("#", `the field %s was left out for its size: run the job again with "include": [%q]`, fault.Quote(field), name)
		}
	}
	return fault.At("#", "this result has no %s: %s gives it only for some inputs and parameters, and indices count from 0", fault.Quote(field), a.Name)
}

// texts returns a list of text, or nil if the node is anything else.
func texts(node any) []string {
	list, _ := node.(tree.List)
	var all []string
	for _, item := range list {
		text, isText := item.(string)
		if !isText {
			return nil
		}
		all = append(all, text)
	}
	return all
}
