package tree

import (
	"fmt"
	"reflect"

	"github.com/loeve-fda/loeve/internal/array"
)

// Encoder is a type that chooses its own form in a tree.
type Encoder interface {
	// EncodeTree returns the value that stands for the receiver.
	EncodeTree() any
}

// From returns the tree of a Go value, sharing its numbers. Structs follow their json tags, with
// the options omitzero and inline. A nil slice is an empty list, and a nil pointer is null.
// From panics on a type that JSON cannot hold, which is a programming error.
func From(value any) any { return from(reflect.ValueOf(value)) }

// ObjectFrom is [From] for a struct.
func ObjectFrom(value any) Object { return From(value).(Object) }

func as[T any](v reflect.Value) T {
	value, _ := reflect.TypeAssert[T](v)
	return value
}

func from(v reflect.Value) any {
	switch v.Kind() {
	case reflect.Invalid:
		return nil
	case reflect.Pointer, reflect.Interface:
		return from(v.Elem())
	}
	// A switch on v.Interface() would copy every field to the heap.
	switch t := v.Type(); t {
	case reflect.TypeFor[[]float64]():
		return Vector(as[[]float64](v))
	case reflect.TypeFor[[]int]():
		numbers := make([]float64, v.Len())
		for i, n := range as[[]int](v) {
			numbers[i] = float64(n)
		}
		return Vector(numbers)
	case reflect.TypeFor[array.Matrix]():
		m := as[array.Matrix](v)
		return Array{Shape: []int{m.Rows, m.Cols}, Data: m.Data}
	case reflect.TypeFor[array.Stack]():
		s := as[array.Stack](v)
		return Array{Shape: []int{s.Count, s.Rows, s.Cols}, Data: s.Data}
	case reflect.TypeFor[Array](), reflect.TypeFor[List](), reflect.TypeFor[Object]():
		return v.Interface()
	default:
		if v.CanInterface() && t.Implements(reflect.TypeFor[Encoder]()) {
			return From(as[Encoder](v).EncodeTree())
		}
	}
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		return v.Bool()
	case kind == reflect.String:
		return v.String()
	case v.CanInt():
		return v.Int()
	case v.CanUint():
		return int64(v.Uint())
	case v.CanFloat():
		return v.Float()
	case kind == reflect.Slice, kind == reflect.Array:
		list := make(List, v.Len())
		for i := range list {
			list[i] = from(v.Index(i))
		}
		return list
	case kind == reflect.Struct:
		return fromStruct(v)
	}
	panic(fmt.Sprintf("tree: cannot hold a %s", v.Type()))
}

func fromStruct(v reflect.Value) Object {
	fields := fieldsOf(v.Type())
	object := make(Object, 0, len(fields))
	for _, f := range fields {
		switch member := v.Field(f.index); {
		case f.inline:
			members, _ := from(member).(Object)
			object = append(object, members...)
		case !f.omitZero || !member.IsZero():
			object = append(object, Field{f.name, from(member)})
		}
	}
	return object
}
