package result

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/spec"
	"github.com/loeve-fda/loeve/internal/tree"
)

// Summary holds the key figures of a result: its single values, and the start of its short lists.
type Summary struct {
	Figures []Figure `json:"figures"`
	Series  []string `json:"series,omitzero"` // the ids of all, if there are many
}

// Figure is one field of a result.
type Figure struct {
	Name        string    `json:"name"`
	Description string    `json:"description"`
	Values      tree.List `json:"values"`
	Count       int       `json:"count"` // of which Values are the first
}

const shownValues, shownObjects = 8, 3

// longAxes grow with the data, so a field along one of them is a table and no key figure.
var longAxes = []string{"grid", "x_grid", "y_grid", "axes", "ids", "new_ids", "labels", "new_labels", "time", "frequencies", "origins", "candidates"}

// isKeyFigure reports whether a field, or a part of it, belongs in a summary.
func isKeyFigure(name string, schema *openapi3.Schema) bool {
	axes, _ := spec.Extension(schema, "x-axes").([]any)
	if slices.Contains(longAxes, name) || len(axes) > 1 || len(axes) == 1 && slices.Contains(longAxes, axes[0].(string)) {
		return false
	}
	members := membersOf(schema)
	for member, part := range members {
		if isKeyFigure(member, part.Value) {
			return true
		}
	}
	return members == nil
}

// SummaryNeeds returns the test of which top-level fields [Summarize] needs.
func SummaryNeeds(a *spec.Analysis) func(topLevelName string) bool {
	return func(name string) bool {
		return a.Result.Properties[name] != nil && isKeyFigure(name, a.Result.Properties[name].Value)
	}
}

// Summarize returns a result's key figures. Of many series it takes the one with the given id, or else the first.
func Summarize(a *spec.Analysis, res tree.Object, id string) (s Summary, err error) {
	node, _ := res.Get(manySeries)
	series, _ := node.(tree.List)
	for _, one := range series {
		name, _ := tree.Find(one, "id")
		s.Series = append(s.Series, name.(string))
	}
	chosen := slices.Index(s.Series, id)
	if id != "" && chosen < 0 {
		return s, fault.At("#", "is %s, and this result has no such series", fault.Quote(id))
	}
	if series != nil {
		s.add("", series[max(chosen, 0)], a.Result.Properties[manySeries].Value)
	}
	s.add("", slices.DeleteFunc(slices.Clone(res), func(f tree.Field) bool { return f.Name == manySeries }), a.Result)
	return s, nil
}

func (s *Summary) add(prefix string, node any, schema *openapi3.Schema) {
	object, _ := node.(tree.Object)
	for _, f := range object {
		member := membersOf(schema)[f.Name]
		if member == nil || f.Value == nil || !isKeyFigure(f.Name, member.Value) {
			continue
		}
		if f.Name == "error" {
			f.Value, _ = tree.Find(f.Value, "detail")
		}
		figure := Figure{Name: prefix + f.Name, Description: cmp.Or(member.Value.Description, spec.Unwrap(member.Value).Description)}
		figure.Values, figure.Count = startOf(f.Value)
		switch _, isObject := f.Value.(tree.Object); {
		case isObject:
			s.add(figure.Name+".", f.Value, member.Value)
		case f.Name == "error" || membersOf(member.Value) == nil || figure.Count == 0:
			s.Figures = append(s.Figures, figure)
		default:
			for i, item := range figure.Values[:min(shownObjects, figure.Count)] {
				s.add(fmt.Sprintf("%s.%d.", figure.Name, i), item, member.Value)
			}
			if figure.Count > shownObjects {
				s.Figures = append(s.Figures, Figure{figure.Name, figure.Description, tree.List{}, figure.Count})
			}
		}
	}
}

func startOf(node any) (first tree.List, count int) {
	switch node := node.(type) {
	case tree.List:
		return node[:min(shownValues, len(node))], len(node)
	case tree.Array:
		first = tree.List{}
		for _, v := range node.Data[:min(shownValues, len(node.Data))] {
			first = append(first, v)
		}
		return first, len(node.Data)
	}
	return tree.List{node}, 1
}
