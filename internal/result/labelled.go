package result

import (
	"cmp"
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/export"
	"github.com/loeve-fda/loeve/internal/tree"
)

// labelled is an array of a result, with its axes under the names that the spec gives them.
type labelled struct {
	place // for gathered series, that of the first to have the field
	kind  string
	axes  []export.Axis
	data  []float64
}

// numbers returns a node as an array: true is 1 and false 0, and a list of equal arrays is stacked.
func numbers(node any) (a tree.Array, ok bool) {
	switch node := node.(type) {
	case tree.Array:
		return node, true
	case nil:
		return tree.Array{Data: []float64{math.NaN()}}, true
	case float64:
		return tree.Array{Data: []float64{node}}, true
	case int64:
		return tree.Array{Data: []float64{float64(node)}}, true
	case bool:
		if node {
			return numbers(1.0)
		}
		return numbers(0.0)
	case tree.List:
		var shape []int
		for i, item := range node {
			part, ok := numbers(item)
			if !ok || i > 0 && !slices.Equal(part.Shape, shape) {
				return a, false
			}
			shape, a.Data = part.Shape, append(a.Data, part.Data...)
		}
		a.Shape = append([]int{len(node)}, shape...)
		return a, true
	}
	return a, false
}

// label returns the numbers at a place, if they are an array that the spec marks.
func (p place) label() (l labelled, ok bool) {
	a, ok := numbers(p.node)
	if !ok || len(a.Shape) == 0 || !isArray(p.schema) {
		return l, false
	}
	m := marksOf(p.schema, p.indexed+len(a.Shape))
	l = labelled{place: p, kind: m.kind, data: a.Data}
	for d, length := range a.Shape {
		name := "position"
		if p.indexed+d < len(m.axes) {
			name = m.axes[p.indexed+d]
		}
		l.axes = append(l.axes, p.axis(name, length))
	}
	return l, true
}

// axis labels a dimension by the field of its name, if there is one of its length. Forecasts
// without times go by their lead.
func (p place) axis(name string, length int) export.Axis {
	node := p.lookUp(name)
	if a, isArray := node.(tree.Array); isArray && len(a.Shape) == 1 && len(a.Data) == length {
		return export.NumberAxis(name, a.Data)
	}
	if text := texts(node); text != nil && len(text) == length {
		return export.TextAxis(name, text)
	}
	if name == "forecast_time" {
		name = "lead"
	}
	return export.Axis{Name: name, Len: length}
}

// surfaceAxes returns the two grids that an axis runs over, or nil if it is not a surface's.
func (l labelled) surfaceAxes(axis export.Axis) (grids [][]float64) {
	if tree.Into(l.lookUp(axesFor(axis.Name)), &grids) != nil || len(grids) != 2 || len(grids[0])*len(grids[1]) != axis.Len {
		return nil
	}
	return grids
}

// classes returns the labels that go with an axis of ids, or nil.
func (l labelled) classes(axis export.Axis) []string {
	return l.axis(labelsFor(axis.Name), axis.Len).Text
}

// array returns the numbers of a selection. Gathered series make its first axis.
func (s selection) array() (labelled, error) {
	parts := make([]labelled, len(s.places))
	var whole labelled
	for i, p := range s.places {
		var ok bool
		if parts[i], ok = p.label(); !ok && p.node != nil {
			return whole, fault.At("#", "the field %s is not an array of numbers", fault.Quote(s.field))
		}
		if ok && whole.axes == nil {
			whole = parts[i]
		}
	}
	if s.ids == nil {
		return whole, nil
	}
	err := whole.gather(parts)
	whole.axes = append([]export.Axis{export.TextAxis(manySeries, s.ids)}, whole.axes...)
	return whole, err
}

// gather stacks the parts. They may differ along their first axis, and are then aligned by its
// labels. What a part lacks is missing.
func (l *labelled) gather(parts []labelled) error {
	first, total, inner := l.axes[0], 0, 1
	for _, axis := range l.axes[1:] {
		inner *= axis.Len
	}
	alike := true
	for _, part := range parts {
		if part.axes == nil {
			continue
		}
		if !slices.EqualFunc(part.axes[1:], l.axes[1:], sameAxis) {
			return errUnlike
		}
		total, alike = total+len(part.data), alike && sameAxis(part.axes[0], first)
	}
	if !alike {
		first = merged(first.Name, parts)
	}
	size := first.Len * inner
	if mostPadding := 10*total + 1e6; len(parts)*size > mostPadding {
		return errUnlike
	}
	l.axes, l.data = append([]export.Axis{first}, l.axes[1:]...), array.Missing(len(parts)*size)
	for i, part := range parts {
		if alike {
			copy(l.data[i*size:], part.data)
			continue
		}
		for j := 0; j*inner < len(part.data); j++ {
			copy(l.data[i*size+position(first, part.axes[0], j)*inner:], part.data[j*inner:(j+1)*inner])
		}
	}
	return nil
}

var errUnlike = fault.At("#", "the field differs too much in shape from one series to the next to be gathered: name one series, as in series.0")

func sameAxis(a, b export.Axis) bool {
	return a.Len == b.Len && slices.Equal(a.Numbers, b.Numbers) && slices.Equal(a.Text, b.Text)
}

// merged returns the sorted labels of all the parts' first axes, or mere positions if some have none.
func merged(name string, parts []labelled) export.Axis {
	all := export.Axis{Name: name}
	total := 0
	for _, part := range parts {
		if part.axes != nil {
			axis := part.axes[0]
			all.Numbers, all.Text = append(all.Numbers, axis.Numbers...), append(all.Text, axis.Text...)
			all.Len, total = max(all.Len, axis.Len), total+axis.Len
		}
	}
	switch total {
	case len(all.Numbers):
		return export.NumberAxis(name, distinct(all.Numbers))
	case len(all.Text):
		return export.TextAxis(name, distinct(all.Text))
	}
	return export.Axis{Name: name, Len: all.Len}
}

func distinct[T cmp.Ordered](labels []T) []T {
	slices.Sort(labels)
	return slices.Compact(labels)
}

// position returns where label j of a part's axis stands in the merged one.
func position(all, part export.Axis, j int) int {
	switch {
	case all.Numbers != nil:
		j, _ = slices.BinarySearch(all.Numbers, part.Numbers[j])
	case all.Text != nil:
		j, _ = slices.BinarySearch(all.Text, part.Text[j])
	}
	return j
}
