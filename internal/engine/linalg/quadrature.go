package linalg

import "gonum.org/v1/gonum/integrate/quad"

// Trapezoid returns the weights of the trapezoid rule on an increasing grid. They are positive on
// any spacing and add up to the grid's length. A lone point has weight 1.
func Trapezoid(grid []float64) []float64 {
	if len(grid) == 1 {
		return []float64{1}
	}
	weights := make([]float64, len(grid))
	for i := 1; i < len(grid); i++ {
		half := (grid[i] - grid[i-1]) / 2
		weights[i-1] += half
		weights[i] = half
	}
	return weights
}

// TrapezoidProduct returns the weights of the product rule on two axes, the last axis fastest.
func TrapezoidProduct(first, last []float64) []float64 {
	inner := Trapezoid(last)
	weights := make([]float64, 0, len(first)*len(last))
	for _, outer := range Trapezoid(first) {
		for _, w := range inner {
			weights = append(weights, outer*w)
		}
	}
	return weights
}

// GaussLegendre returns the n nodes and weights on [a, b] that integrate polynomials of degree up to
// 2n - 1 exactly.
func GaussLegendre(n int, a, b float64) (nodes, weights []float64) {
	nodes, weights = make([]float64, n), make([]float64, n)
	quad.Legendre{}.FixedLocations(nodes, weights, a, b)
	return nodes, weights
}
