// Package tree is the untyped form of results, models and datasets: JSON's data model, with arrays
// of numbers kept flat. A typed struct becomes a tree without copying its numbers ([From]), is
// stored field by field in binary ([Blob], [Read]), and is rendered as JSON, tables and plots by
// code that knows no analysis.
//
// A node is nil, bool, int64, float64, string, [Array], [List] or [Object].
package tree

import (
	"strconv"
	"strings"
)

// Array is a rectangular array of numbers, the last index fastest. NaN is a missing value.
type Array struct {
	Shape []int
	Data  []float64
}

// Vector returns the one-dimensional array of the values.
func Vector(values []float64) Array { return Array{Shape: []int{len(values)}, Data: values} }

// Index returns element i along the first dimension: a number, or an array of one dimension fewer.
func (a Array) Index(i int) any {
	if len(a.Shape) == 1 {
		return a.Data[i]
	}
	size := len(a.Data) / a.Shape[0]
	return Array{Shape: a.Shape[1:], Data: a.Data[i*size : (i+1)*size]}
}

// List is a list of nodes.
type List []any

// Object is a set of named nodes, in order.
type Object []Field

// Field is one member of an [Object].
type Field struct {
	Name  string
	Value any
}

// Get returns the named member.
func (o Object) Get(name string) (node any, found bool) {
	for _, f := range o {
		if f.Name == name {
			return f.Value, true
		}
	}
	return nil, false
}

// Find follows a dotted path of names and indices, such as "series.0.forecast".
func Find(node any, path string) (any, bool) {
	for step := range strings.SplitSeq(path, ".") {
		var found bool
		if node, found = child(node, step); !found {
			return nil, false
		}
	}
	return node, true
}

func child(node any, step string) (any, bool) {
	if object, ok := node.(Object); ok {
		return object.Get(step)
	}
	i, err := strconv.Atoi(step)
	if err != nil || i < 0 {
		return nil, false
	}
	switch node := node.(type) {
	case List:
		if i < len(node) {
			return node[i], true
		}
	case Array:
		if i < node.Shape[0] {
			return node.Index(i), true
		}
	}
	return nil, false
}
