package plot

import (
	"math"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/tree"
)

// node reads a part of a result by dotted paths. What is absent reads as empty, or as NaN.
type node struct{ value any }

func (n node) at(path string) node {
	value, _ := tree.Find(n.value, path)
	return node{value}
}

func (n node) has(path string) bool {
	switch value := n.at(path).value.(type) {
	case nil:
		return false
	case tree.Array:
		return len(value.Data) > 0
	case tree.List:
		return len(value) > 0
	}
	return true
}

func (n node) number(path string) float64 {
	switch value := n.at(path).value.(type) {
	case float64:
		return value
	case int64:
		return float64(value)
	}
	return math.NaN()
}

func (n node) text(path string) string {
	text, _ := n.at(path).value.(string)
	return text
}

func (n node) list(path string) tree.List {
	list, _ := n.at(path).value.(tree.List)
	return list
}

func (n node) items(path string) (items []node) {
	for _, item := range n.list(path) {
		items = append(items, node{item})
	}
	return items
}

func (n node) texts(path string) []string { return textsOf(n.list(path)) }

func textsOf(list tree.List) (texts []string) {
	for _, item := range list {
		text, _ := item.(string)
		texts = append(texts, text)
	}
	return texts
}

// column returns one number from each object of a list.
func (n node) column(path, field string) (values []float64) {
	for _, item := range n.items(path) {
		values = append(values, item.number(field))
	}
	return values
}

// vector returns all the numbers of an array, whatever its shape.
func (n node) vector(path string) []float64 {
	values, _ := n.at(path).value.(tree.Array)
	return values.Data
}

// matrix returns an array with all its dimensions but the first run together.
func (n node) matrix(path string) array.Matrix {
	values, _ := n.at(path).value.(tree.Array)
	if len(values.Data) == 0 {
		return array.Matrix{}
	}
	return reshape(values.Data, values.Shape[0])
}

func reshape(values []float64, rows int) array.Matrix {
	return array.Matrix{Rows: rows, Cols: len(values) / rows, Data: values}
}
