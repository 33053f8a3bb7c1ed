package tree

import (
	"fmt"
	"math"
	"reflect"

	"github.com/loeve-fda/loeve/internal/array"
)

// Decoder is the counterpart of [Encoder].
type Decoder interface {
	// DecodeTree sets the receiver from a node.
	DecodeTree(node any) error
}

// Into fills the value that target points at from a tree, sharing its numbers. It undoes [From].
// Members that the target lacks are ignored, and null is NaN for a float and zero for all else.
func Into(node, target any) error { return into(node, reflect.ValueOf(target).Elem()) }

func into(node any, v reflect.Value) error {
	if node == nil {
		v.SetZero()
		if v.CanFloat() {
			v.SetFloat(math.NaN())
		}
		return nil
	}
	if v.CanInterface() {
		if done, err := intoKnown(node, v.Addr().Interface()); done {
			return err
		}
	}
	if v.Kind() == reflect.Pointer {
		v.Set(reflect.New(v.Type().Elem()))
		return into(node, v.Elem())
	}
	switch node := node.(type) {
	case Object:
		if v.Kind() == reflect.Struct {
			return intoStruct(node, v)
		}
	case List:
		return intoList(len(node), func(i int) any { return node[i] }, v)
	case Array:
		return intoList(node.Shape[0], node.Index, v)
	default:
		value := reflect.ValueOf(node)
		isNumber := func(v reflect.Value) bool { return v.CanInt() || v.CanUint() || v.CanFloat() }
		if value.Kind() == v.Kind() || isNumber(value) && isNumber(v) {
			v.Set(value.Convert(v.Type()))
			return nil
		}
	}
	return fmt.Errorf("cannot read a %T as a %s", node, v.Type())
}

// intoKnown fills the targets that take a node whole.
func intoKnown(node, target any) (done bool, err error) {
	numbers, _ := node.(Array)
	switch target := target.(type) {
	case Decoder:
		return true, target.DecodeTree(node)
	case *any:
		*target, done = node, true
	case *Object:
		*target, done = node.(Object)
	case *Array:
		*target, done = node.(Array)
	case *[]float64:
		*target, done = numbers.Data, len(numbers.Shape) == 1
	case *array.Matrix:
		if len(numbers.Shape) != 2 {
			return true, fmt.Errorf("cannot read a %T as a matrix", node)
		}
		*target, done = array.Matrix{Rows: numbers.Shape[0], Cols: numbers.Shape[1], Data: numbers.Data}, true
	case *array.Stack:
		if len(numbers.Shape) != 3 {
			return true, fmt.Errorf("cannot read a %T as a stack of matrices", node)
		}
		*target, done = array.Stack{Count: numbers.Shape[0], Rows: numbers.Shape[1], Cols: numbers.Shape[2], Data: numbers.Data}, true
	}
	return done, nil
}

func intoStruct(object Object, v reflect.Value) error {
	for _, f := range fieldsOf(v.Type()) {
		node, found := object.Get(f.name)
		if f.inline {
			node, found = object, true
		}
		if !found {
			continue
		}
		if err := into(node, v.Field(f.index)); err != nil {
			return fmt.Errorf("%s: %w", f.name, err)
		}
	}
	return nil
}

func intoList(n int, item func(int) any, v reflect.Value) error {
	switch {
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), n, n))
	case v.Kind() != reflect.Array || v.Len() != n:
		return fmt.Errorf("cannot read a list of %d as a %s", n, v.Type())
	}
	for i := range n {
		if err := into(item(i), v.Index(i)); err != nil {
			return err
		}
	}
	return nil
}
