package result

import (
	"slices"
	"strconv"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/format/export"
	"github.com/loeve-fda/loeve/internal/tree"
)

// shortVector is the longest vector, such as the order of a model, that is spread over columns.
const shortVector = 4

func isRecords(node any) bool {
	list, _ := node.(tree.List)
	if len(list) == 0 {
		return false
	}
	_, isObject := list[0].(tree.Object)
	return isObject
}

func isShort(a tree.Array) bool { return len(a.Shape) == 1 && len(a.Data) <= shortVector }

// isFlat reports whether one line can hold all of an object.
func isFlat(object tree.Object) bool {
	return !slices.ContainsFunc(object, func(f tree.Field) bool {
		switch node := f.Value.(type) {
		case tree.Array:
			return !isShort(node)
		case tree.Object:
			return !isFlat(node)
		case tree.List:
			return true
		}
		return false
	})
}

// hasScalar reports whether an object has a number or a text of its own.
func hasScalar(object tree.Object) bool {
	return slices.ContainsFunc(object, func(f tree.Field) bool {
		switch f.Value.(type) {
		case string, bool, int64, float64:
			return true
		}
		return false
	})
}

// records gives a line for each object of a list, and a column for each number or text in any of them.
func (s selection) records() *export.Table {
	var lines []tree.Object
	for i, p := range s.places {
		list, _ := p.node.(tree.List)
		for _, item := range list {
			object, _ := item.(tree.Object)
			if s.ids != nil {
				object = append(tree.Object{{Name: manySeries, Value: s.ids[i]}}, object...)
			}
			lines = append(lines, object)
		}
	}
	c := columns{lines: len(lines), vectors: s.field != manySeries, place: map[string]int{}, textPlace: map[string]int{}}
	for line, object := range lines {
		for _, f := range object {
			c.set(line, f.Name, f.Value)
		}
	}
	t := &export.Table{Axes: []export.Axis{{Len: len(lines)}, export.TextAxis("", c.names)}, Data: c.numbers, Beside: c.text, Transposed: true}
	if c.names == nil && c.text == nil {
		t.Axes[0].Name = "index"
	}
	return t
}

// columns collects the cells of records, and adds a column when it first meets its name.
type columns struct {
	lines            int
	vectors          bool // whether short ones count; those of series are tables of their own
	names            []string
	numbers          []float64 // one column after another
	text             []export.Axis
	place, textPlace map[string]int
}

func (c *columns) set(line int, name string, node any) {
	switch node := node.(type) {
	case tree.Object:
		for _, f := range node {
			c.set(line, name+"."+f.Name, f.Value)
		}
	case tree.Array:
		for i := 0; c.vectors && isShort(node) && i < len(node.Data); i++ {
			c.set(line, name+"."+strconv.Itoa(i), node.Data[i])
		}
	case string:
		if _, known := c.textPlace[name]; !known {
			c.textPlace[name], c.text = len(c.text), append(c.text, export.TextAxis(name, make([]string, c.lines)))
		}
		c.text[c.textPlace[name]].Text[line] = node
	case bool, int64, float64:
		if _, known := c.place[name]; !known {
			c.place[name], c.names = len(c.names), append(c.names, name)
			c.numbers = append(c.numbers, array.Missing(c.lines)...)
		}
		value, _ := numbers(node)
		c.numbers[c.place[name]*c.lines+line] = value.Data[0]
	}
}
