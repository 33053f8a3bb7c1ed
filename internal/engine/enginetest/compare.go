package enginetest

import (
	"fmt"
	"math"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/loeve-fda/loeve/internal/spec"
	"github.com/loeve-fda/loeve/internal/tree"
)

// Close fails the test unless got is within tolerance of want, relative to want's largest
// magnitude, with its missing values in the same places.
func Close(t testing.TB, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s has %d values, want %d", what, len(got), len(want))
	}
	scale := 0.0
	for _, w := range want {
		if !math.IsNaN(w) {
			scale = max(scale, math.Abs(w))
		}
	}
	if scale == 0 {
		scale = 1
	}
	for i, w := range want {
		if math.IsNaN(got[i]) != math.IsNaN(w) || math.Abs(got[i]-w) > tolerance*scale {
			t.Errorf("%s[%d] = %.17g, want %.17g within %g of %g", what, i, got[i], w, tolerance, scale)
			return
		}
	}
}

// Conforms checks a result against its schema. It also refuses infinities and undescribed fields,
// which the schema leaves open so that clients survive additions.
func Conforms(schema *openapi3.Schema, result tree.Object) error {
	value, err := plain(schema, result, "#")
	if err != nil {
		return err
	}
	return spec.Check(schema, value, "#")
}

// plain turns a tree into decoded JSON. Schema is nil below a choice of forms.
func plain(schema *openapi3.Schema, node any, pointer string) (any, error) {
	var items *openapi3.Schema
	if schema != nil {
		if schema = spec.Unwrap(schema); schema.Items != nil {
			items = schema.Items.Value
		}
	}
	switch node := node.(type) {
	case int64:
		return float64(node), nil
	case float64:
		if math.IsInf(node, 0) {
			return nil, fmt.Errorf("%s is infinite", pointer)
		}
		if math.IsNaN(node) {
			return nil, nil
		}
	case tree.Array:
		return plainList(items, node.Shape[0], node.Index, pointer+"/*")
	case tree.List:
		return plainList(items, len(node), func(i int) any { return node[i] }, pointer+"/*")
	case tree.Object:
		return plainObject(schema, node, pointer)
	}
	return node, nil
}

func plainList(items *openapi3.Schema, n int, item func(int) any, pointer string) (any, error) {
	list := make([]any, n)
	for i := range list {
		var err error
		if list[i], err = plain(items, item(i), pointer); err != nil {
			return nil, err
		}
	}
	return list, nil
}

func plainObject(schema *openapi3.Schema, node tree.Object, pointer string) (any, error) {
	object := map[string]any{}
	for _, f := range node {
		var property *openapi3.Schema
		if schema != nil && schema.Properties != nil {
			if schema.Properties[f.Name] == nil {
				return nil, fmt.Errorf("%s/%s is not in the spec", pointer, f.Name)
			}
			property = schema.Properties[f.Name].Value
		}
		var err error
		if object[f.Name], err = plain(property, f.Value, pointer+"/"+f.Name); err != nil {
			return nil, err
		}
	}
	return object, nil
}
