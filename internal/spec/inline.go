package spec

import (
	"encoding/json"
	"maps"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// Inline returns a schema as decoded JSON that refers to nothing else.
func (s *Spec) Inline(schema *openapi3.Schema) any {
	var decoded any
	text, _ := json.Marshal(schema) // it was loaded from JSON
	_ = json.Unmarshal(text, &decoded)
	return s.resolve(decoded)
}

func (s *Spec) resolve(node any) any {
	switch node := node.(type) {
	case []any:
		for i := range node {
			node[i] = s.resolve(node[i])
		}
	case map[string]any:
		if target, ok := node["$ref"].(string); ok {
			return s.Inline(s.Schema(strings.TrimPrefix(target, schemaPath)))
		}
		for name := range node {
			node[name] = s.resolve(node[name])
		}
		if parts, _ := node["allOf"].([]any); len(parts) == 1 {
			merged := parts[0].(map[string]any)
			delete(node, "allOf")
			maps.Copy(merged, node)
			return merged
		}
	}
	return node
}
