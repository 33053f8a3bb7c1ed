package tree

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// Encoder is a struct that chooses its own form in a tree.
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

func from(v reflect.Value) any {
	switch kind := v.Kind(); {
	case kind == reflect.Invalid:
		return nil
	case kind == reflect.Pointer, kind == reflect.Interface:
		return from(v.Elem())
	case kind == reflect.Struct:
		return fromStruct(v)
	case kind == reflect.Slice, kind == reflect.Array:
		return fromList(v)
	case kind == reflect.Bool:
		return v.Bool()
	case kind == reflect.String:
		return v.String()
	case v.CanFloat():
		return v.Float()
	case v.CanInt():
		return v.Int()
	case v.CanUint():
		return int64(v.Uint())
	}
	panic(fmt.Sprintf("tree: cannot hold a %s", v.Type()))
}

// as does not copy the value to the heap, as a switch on v.Interface() would for every field.
func as[T any](v reflect.Value) T {
	value, _ := reflect.TypeAssert[T](v)
	return value
}

func fromList(v reflect.Value) any {
	switch v.Type() {
	case reflect.TypeFor[[]float64]():
		return Vector(as[[]float64](v))
	case reflect.TypeFor[[]int]():
		numbers := make([]float64, v.Len())
		for i, n := range as[[]int](v) {
			numbers[i] = float64(n)
		}
		return Vector(numbers)
	case reflect.TypeFor[List](), reflect.TypeFor[Object]():
		return v.Interface()
	}
	list, chunk := make(List, v.Len()), 4096
	if v.Type().Elem().Kind() == reflect.Struct { // there may be a large one for each of many series
		chunk = 16
	}
	_ = parallel.Ranges(context.Background(), len(list), chunk, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			list[i] = from(v.Index(i))
		}
	})
	return list
}

func fromStruct(v reflect.Value) any {
	switch t := v.Type(); {
	case t == reflect.TypeFor[array.Matrix]():
		m := as[array.Matrix](v)
		return Array{Shape: []int{m.Rows, m.Cols}, Data: m.Data}
	case t == reflect.TypeFor[array.Stack]():
		s := as[array.Stack](v)
		return Array{Shape: []int{s.Count, s.Rows, s.Cols}, Data: s.Data}
	case t == reflect.TypeFor[Array]():
		return v.Interface()
	case t.NumMethod() > 0 && v.CanInterface() && t.Implements(reflect.TypeFor[Encoder]()):
		return From(as[Encoder](v).EncodeTree())
	}
	return appendMembers(nil, v)
}

// appendMembers appends the members of a struct, or of the one that v points at, if any.
func appendMembers(object Object, v reflect.Value) Object {
	if v = reflect.Indirect(v); !v.IsValid() {
		return object
	}
	fields := fieldsOf(v.Type())
	object = slices.Grow(object, len(fields))
	for _, f := range fields {
		switch member := v.Field(f.index); {
		case f.inline:
			object = appendMembers(object, member)
		case !f.omitZero || !member.IsZero():
			object = append(object, Field{f.name, from(member)})
		}
	}
	return object
}
