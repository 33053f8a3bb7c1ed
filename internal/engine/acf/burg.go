package acf

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Burg returns the first partial autocorrelations of x about zero, each of which makes the forward and backward
// errors least (Burg 1968). Unlike those from autocovariances, they are not pulled far from a unit root.
func Burg(x []float64, lags int) []float64 {
	forward, backward, partials := slices.Clone(x), slices.Clone(x), make([]float64, lags)
	for k := range partials {
		forward, backward = forward[1:], backward[:len(backward)-1]
		partial := 2 * floats.Dot(forward, backward) / (floats.Dot(forward, forward) + floats.Dot(backward, backward))
		for t, v := range forward {
			forward[t], backward[t] = v-partial*backward[t], backward[t]-partial*v
		}
		partials[k] = partial
	}
	return partials
}
