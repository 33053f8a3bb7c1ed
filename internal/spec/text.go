package spec

import (
	"encoding/json"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// FromText reads a parameter as people type it in a form or on a command line: as JSON, as a list
// without its brackets ("2,1,2"), or as a plain word. It takes the first reading that the schema
// accepts, or else the first that there is, for [Check] to explain.
func FromText(schema *openapi3.Schema, text string) any {
	var readings []any
	for _, candidate := range []string{text, "[" + text + "]"} {
		var value any
		if strings.TrimSpace(text) != "" && json.Unmarshal([]byte(candidate), &value) == nil {
			readings = append(readings, value)
		}
	}
	readings = append(readings, text)
	for _, value := range readings {
		if schema.VisitJSON(value) == nil {
			return value
		}
	}
	return readings[0]
}
