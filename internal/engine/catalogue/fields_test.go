package catalogue

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/spec"
	"github.com/loeve-fda/loeve/internal/tree"
)

// field is a leaf of a result: a number, an array of numbers, or else text.
type field struct {
	path string // "series.0.forecast"
	tree.Array
	text string
	told string // what the spec says of it, and of the objects that hold it
}

// named reports whether a step of the path is one of the words.
func (f field) named(words []string) bool {
	return slices.ContainsFunc(strings.Split(f.path, "."), func(step string) bool { return slices.Contains(words, step) })
}

func (f field) hasNull() bool { return f.text == "<nil>" || slices.ContainsFunc(f.Data, math.IsNaN) }

// fieldsOf lists the leaves of a node. Schema may be nil.
func fieldsOf(node any, schema *openapi3.Schema) (fields []field) {
	var visit func(path, told string, node any, schema *openapi3.Schema)
	visit = func(path, told string, node any, schema *openapi3.Schema) {
		if schema == nil {
			schema = &openapi3.Schema{}
		}
		told += schema.Description + spec.Unwrap(schema).Description
		schema = spec.Unwrap(schema)
		f := field{path: strings.TrimPrefix(path, "."), told: told}
		switch node := node.(type) {
		case tree.Object:
			for _, member := range node {
				visit(path+"."+member.Name, told, member.Value, valueOf(schema.Properties[member.Name]))
			}
			return
		case tree.List:
			for i, item := range node {
				visit(path+"."+strconv.Itoa(i), told, item, valueOf(schema.Items))
			}
			return
		case tree.Array:
			f.Array = node
		case float64:
			f.Data = []float64{node}
		default:
			f.text = fmt.Sprint(node)
		}
		fields = append(fields, f)
	}
	visit("", "", node, schema)
	return fields
}

func valueOf(ref *openapi3.SchemaRef) *openapi3.Schema {
	if ref == nil {
		return nil
	}
	return ref.Value
}

// sound holds a result to the spec. A null needs a warning, or a description that accounts for it.
func sound(s subject, done *enginetest.Done) error {
	if err := enginetest.Conforms(s.spec().Result, done.Result); err != nil || len(done.Warnings) > 0 {
		return err
	}
	for _, f := range fieldsOf(done.Result, s.spec().Result) {
		if f.hasNull() && !strings.Contains(strings.ToLower(f.told), "null") {
			return fmt.Errorf("%s has a null that neither a warning nor the spec explains", f.path)
		}
	}
	return nil
}

// firstDifference names the first field of two nodes that is not the same to the bit.
func firstDifference(a, b any) (path string, differ bool) {
	as, bs := fieldsOf(a, nil), fieldsOf(b, nil)
	if len(as) != len(bs) {
		return "the list of fields", true
	}
	for i, f := range as {
		sameBits := func(x, y float64) bool { return math.Float64bits(x) == math.Float64bits(y) }
		if f.path != bs[i].path || f.text != bs[i].text || !slices.EqualFunc(f.Data, bs[i].Data, sameBits) {
			return f.path, true
		}
	}
	return "", false
}
