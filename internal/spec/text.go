package spec

import (
	"encoding/json"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// FromText reads a parameter as people type it in a form or on a command line: as JSON, as a list
// without its brackets ("2,1,2"), or as a plain word, which may also name a kind of object. It takes
// the first reading that the schema accepts, or else the first that there is, for [Check] to explain.
func FromText(schema *openapi3.Schema, text string) any {
	var readings []any
	for _, candidate := range []string{text, "[" + text + "]"} {
		var value any
		if strings.TrimSpace(text) != "" && json.Unmarshal([]byte(candidate), &value) == nil {
			readings = append(readings, value)
		}
	}
	if field := kindField(schema); field != "" && readings == nil && !strings.Contains(text, "{") {
		return map[string]any{field: text}
	}
	readings = append(readings, text)
	for _, value := range readings {
		if schema.VisitJSON(value) == nil {
			return value
		}
	}
	return readings[0]
}

// kindField returns the field that tells the kinds of a schema's objects apart, if there is one.
func kindField(schema *openapi3.Schema) string {
	switch schema = Unwrap(schema); {
	case schema.Discriminator != nil:
		return schema.Discriminator.PropertyName
	case schema.Properties["type"] != nil:
		return "type"
	case len(schema.OneOf) > 0:
		return kindField(schema.OneOf[0].Value)
	}
	return ""
}
