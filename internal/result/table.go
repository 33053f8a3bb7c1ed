package result

import (
	"slices"
	"strconv"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/format/export"
	"github.com/loeve-fda/loeve/internal/spec"
	"github.com/loeve-fda/loeve/internal/tree"
)

// Tables lists the fields of a result that [Table] gives, in the result's order. Of many series it
// lists the gathered fields, not those of each.
func Tables(a *spec.Analysis, res tree.Object) []string {
	var fields []string
	seen := map[string]bool{}
	visitTables(res, a.Result, "", func(field string) {
		if !seen[field] {
			seen[field], fields = true, append(fields, field)
		}
	})
	return fields
}

func visitTables(object tree.Object, schema *openapi3.Schema, prefix string, found func(field string)) {
	for _, f := range object {
		switch node := f.Value.(type) {
		case tree.Object:
			visitTables(node, member(schema, f.Name), prefix+f.Name+".", found)
		case tree.Array:
			if len(node.Data) > 0 && isArray(member(schema, f.Name)) {
				found(prefix + f.Name)
			}
		case tree.List:
			visitList(node, member(schema, f.Name), prefix+f.Name, found)
		}
	}
}

func visitList(list tree.List, schema *openapi3.Schema, field string, found func(field string)) {
	if !isRecords(list) {
		if a, numeric := numbers(list); isArray(schema) && (numeric && len(a.Data) > 0 || texts(list) != nil) {
			found(field)
		}
		return
	}
	if hasScalar(list[0].(tree.Object)) {
		found(field)
	}
	each := element(schema)
	for i, item := range list {
		prefix := ""
		if field != manySeries {
			prefix = field + "." + strconv.Itoa(i) + "."
		}
		if object, _ := item.(tree.Object); field == manySeries || !isFlat(object) {
			visitTables(object, each, prefix, found)
		}
	}
}

// Table returns a field of a result as a table, which may share its numbers. A list of objects
// gives a line for each. Gathered series are a column each, where the field has one dimension.
func Table(a *spec.Analysis, res tree.Object, field string) (*export.Table, error) {
	if meansWhole(a, field) {
		d := new(dataset.Dataset)
		if err := whole(a, res, d); err != nil {
			return nil, err
		}
		return export.Of(d), nil
	}
	s, err := find(a, res, field)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(s.places, func(p place) bool { return isRecords(p.node) }) {
		return s.records(), nil
	}
	if p := s.places[0]; s.ids == nil && texts(p.node) != nil && isArray(p.schema) {
		text := export.TextAxis(field, texts(p.node))
		along := p.axis(marksOf(p.schema, 1).axes[0], text.Len)
		return &export.Table{Axes: []export.Axis{headed(along), {}}, Beside: []export.Axis{text}}, nil
	}
	return s.table()
}

func (s selection) table() (*export.Table, error) {
	l, err := s.array()
	if err != nil {
		return nil, err
	}
	t := &export.Table{Name: s.field, Data: l.data}
	if s.ids != nil && len(l.axes) == 2 {
		t.Axes, t.Transposed = []export.Axis{headed(l.axes[1]), l.axes[0]}, true
		return t, nil
	}
	for _, axis := range l.axes {
		if grids := l.surfaceAxes(axis); grids != nil {
			t.Axes = append(t.Axes, export.NumberAxis("s", grids[0]), export.NumberAxis("t", grids[1]))
		} else {
			t.Axes = append(t.Axes, axis)
		}
	}
	for d := range max(1, len(t.Axes)-1) {
		t.Axes[d] = headed(t.Axes[d])
	}
	if classes := l.classes(l.axes[0]); classes != nil {
		t.Beside = []export.Axis{export.TextAxis("label", classes)}
	}
	return t, nil
}

// headed names the column of an axis as an upload would know it. Positions say that they are such:
// the lead at position 0 is 1.
func headed(axis export.Axis) export.Axis {
	switch {
	case isIDs(axis) || axis.Name == manySeries:
		axis.Name = "id"
	case axis.Text == nil && axis.Numbers == nil:
		axis.Name += "_index"
	case isTime(axis):
		axis.Name = "time"
	}
	return axis
}
