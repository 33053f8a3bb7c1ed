package engine

import "encoding/json"

// OneOrMany is a parameter that is written as one value or as a list. It is nil if left out.
type OneOrMany[T any] []T

// UnmarshalJSON reads either form.
func (m *OneOrMany[T]) UnmarshalJSON(text []byte) error {
	if text[0] == '[' {
		return json.Unmarshal(text, (*[]T)(m))
	}
	*m = make([]T, 1)
	return json.Unmarshal(text, &(*m)[0])
}

// Pair returns the value for each of two axes or variables: one value serves both.
func (m OneOrMany[T]) Pair() [2]T { return [2]T{m[0], m[len(m)-1]} }

// CountOrList is a parameter that is written as a count, such as of lags or grid points, or as the
// list itself. Both fields are nil if it was left out.
type CountOrList[T any] struct {
	Count *int
	List  []T
}

// UnmarshalJSON reads either form.
func (c *CountOrList[T]) UnmarshalJSON(text []byte) error {
	if text[0] == '[' {
		return json.Unmarshal(text, &c.List)
	}
	return json.Unmarshal(text, &c.Count)
}

// Given reports whether the parameter was in the request.
func (c CountOrList[T]) Given() bool { return c.Count != nil || c.List != nil }
