package tree

import (
	"reflect"
	"slices"
	"strings"
	"sync"
)

// structField is what a json tag says of one field.
type structField struct {
	name     string
	index    int
	omitZero bool
	inline   bool // its members count as the parent's: an embedded struct, or the option "inline"
}

var fieldCache sync.Map // reflect.Type to []structField

func fieldsOf(t reflect.Type) []structField {
	if cached, ok := fieldCache.Load(t); ok {
		return cached.([]structField)
	}
	var fields []structField
	for i := range t.NumField() {
		f := t.Field(i)
		tag := strings.Split(f.Tag.Get("json"), ",")
		if tag[0] == "-" || !f.IsExported() && !f.Anonymous {
			continue
		}
		field := structField{
			name:     tag[0],
			index:    i,
			omitZero: slices.Contains(tag[1:], "omitzero"),
			inline:   tag[0] == "" && f.Anonymous || slices.Contains(tag[1:], "inline"),
		}
		if field.name == "" {
			field.name = f.Name
		}
		fields = append(fields, field)
	}
	fieldCache.Store(t, fields)
	return fields
}
