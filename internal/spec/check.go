package spec

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/loeve-fda/loeve/internal/fault"
)

// Check validates a decoded JSON value and fills in its defaults. Its faults point at the
// innermost places that are wrong, below pointer.
func Check(schema *openapi3.Schema, value any, pointer string) error {
	if schema.VisitJSON(value, openapi3.VisitAsRequest(), openapi3.DefaultsSet(func() {})) == nil {
		return nil
	}
	const most = 10
	faults := explain(schema, value, pointer)
	if len(faults) == 0 {
		return fault.At(pointer, "does not follow the schema: see /openapi.yaml")
	}
	return errors.Join(faults[:min(most, len(faults))]...)
}

// explain narrows a failure down. The validator's own text dumps schema and value, and for a
// choice of forms it does not say which one was meant.
func explain(schema *openapi3.Schema, value any, pointer string) []error {
	err := schema.VisitJSON(value)
	if err == nil {
		return nil
	}
	var faults []error
	for _, part := range schema.AllOf {
		faults = append(faults, explain(part.Value, value, pointer)...)
	}
	if len(schema.OneOf)+len(schema.AnyOf) > 0 {
		faults = append(faults, explainChoice(schema, value, pointer)...)
	}
	if object, ok := value.(map[string]any); ok && schema.Type.Is(openapi3.TypeObject) {
		faults = append(faults, explainObject(schema, object, pointer)...)
	}
	if list, ok := value.([]any); ok && schema.Items != nil {
		for i := 0; i < len(list) && len(faults) == 0; i++ {
			faults = explain(schema.Items.Value, list[i], fmt.Sprintf("%s/%d", pointer, i))
		}
	}
	if len(faults) > 0 {
		return faults
	}
	return []error{fault.At(pointer, "is %s, but must be %s", show(value), Expectation(schema))}
}

func explainObject(schema *openapi3.Schema, object map[string]any, pointer string) []error {
	var faults []error
	for _, name := range slices.Sorted(maps.Keys(object)) {
		at, rest := fault.Child(pointer, name), schema.AdditionalProperties
		switch property := schema.Properties[name]; {
		case property != nil:
			faults = append(faults, explain(property.Value, object[name], at)...)
		case rest.Schema != nil:
			faults = append(faults, explain(rest.Schema.Value, object[name], at)...)
		case rest.Has != nil && !*rest.Has:
			what := "field"
			if strings.Contains(pointer, "/params") {
				what = "parameter"
			}
			faults = append(faults, fault.Unknown(at, what, name, slices.Collect(maps.Keys(schema.Properties))))
		}
	}
	for _, name := range schema.Required {
		if _, given := object[name]; !given {
			faults = append(faults, fault.At(fault.Child(pointer, name), "is required: give %s", Expectation(schema.Properties[name].Value)))
		}
	}
	return faults
}

// explainChoice explains the form that the value was meant to have, if that is clear.
func explainChoice(schema *openapi3.Schema, value any, pointer string) []error {
	forms := slices.Concat(schema.OneOf, schema.AnyOf)
	if object, ok := value.(map[string]any); ok && schema.Discriminator != nil {
		tag := schema.Discriminator.PropertyName
		var tags []any
		for _, form := range forms {
			own := form.Value.Properties[tag].Value
			if own.VisitJSON(object[tag]) == nil {
				return explain(form.Value, value, pointer)
			}
			tags = append(tags, own.Enum...)
		}
		return []error{fault.At(fault.Child(pointer, tag), "is %s, but must be %s", show(object[tag]), oneOf(tags))}
	}
	for _, form := range forms {
		if typeAlone := (&openapi3.Schema{Type: Unwrap(form.Value).Type}); typeAlone.VisitJSON(value) == nil {
			return explain(form.Value, value, pointer)
		}
	}
	return nil
}
