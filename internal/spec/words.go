package spec

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/loeve-fda/loeve/internal/fault"
)

// show says a decoded JSON value in a few words.
func show(value any) string {
	switch value := value.(type) {
	case string:
		return fault.Quote(value)
	case []any:
		return "a list of " + fault.Count(len(value), "item")
	case map[string]any:
		return "an object"
	}
	text, _ := json.Marshal(value) // a number, a boolean or null
	return string(text)
}

func oneOf(values []any) string {
	shown := make([]string, len(values))
	for i, value := range values {
		shown[i] = show(value)
	}
	if len(shown) == 1 {
		return shown[0]
	}
	return "one of " + strings.Join(shown, ", ")
}

// Expectation says in words what a schema accepts: "an integer, at least 1".
func Expectation(schema *openapi3.Schema) string {
	schema = Unwrap(schema)
	if len(schema.Enum) > 0 {
		return oneOf(schema.Enum)
	}
	if schema.Discriminator != nil {
		return fmt.Sprintf("an object with the field %q", schema.Discriminator.PropertyName)
	}
	var forms []string
	for _, form := range slices.Concat(schema.OneOf, schema.AnyOf) {
		forms = append(forms, Expectation(form.Value))
	}
	if len(forms) > 0 {
		return strings.Join(slices.Compact(forms), "; or ")
	}
	nouns := map[string]string{
		"integer": "an integer", "number": "a number", "string": "text", "boolean": "true or false", "array": "a list", "object": "an object",
	}
	words := []string{nouns[strings.Join(schema.Type.Slice(), "")]}
	add := func(applies bool, format string, limit any) {
		if applies {
			words = append(words, fmt.Sprintf(format, limit))
		}
	}
	if schema.Min != nil {
		add(schema.ExclusiveMin.IsTrue(), "above %s", show(*schema.Min))
		add(!schema.ExclusiveMin.IsTrue(), "at least %s", show(*schema.Min))
	}
	if schema.Max != nil {
		add(schema.ExclusiveMax.IsTrue(), "below %s", show(*schema.Max))
		add(!schema.ExclusiveMax.IsTrue(), "at most %s", show(*schema.Max))
	}
	switch least, most := schema.MinItems, schema.MaxItems; {
	case most != nil && *most == least:
		words[0] += fmt.Sprintf(" of %d items", least)
	case most != nil:
		words[0] += fmt.Sprintf(" of %d to %d items", least, *most)
	case least > 0:
		words[0] += fmt.Sprintf(" of %d or more items", least)
	}
	add(len(schema.Properties) > 0, "with fields among %s", strings.Join(slices.Sorted(maps.Keys(schema.Properties)), ", "))
	add(schema.UniqueItems, "with %s", "no item repeated")
	add(schema.MinLength > 0, "of at least %d characters", schema.MinLength)
	if schema.MaxLength != nil {
		add(true, "of at most %d characters", *schema.MaxLength)
	}
	add(schema.Pattern != "", "of the form %s", schema.Pattern)
	return strings.Join(words, ", ")
}
