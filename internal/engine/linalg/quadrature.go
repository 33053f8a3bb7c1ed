package linalg

import "math"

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
	// Newton's method on the recurrence: gonum v0.18's table is wrong by 1% at n = 26.
	for i := range (n + 1) / 2 {
		x, slope := math.Cos(math.Pi*(float64(i)+0.75)/(float64(n)+0.5)), 0.0
		for range 6 {
			before, value := 0.0, 1.0
			for k := range n {
				before, value = value, (float64(2*k+1)*x*value-float64(k)*before)/float64(k+1)
			}
			slope = float64(n) * (before - x*value) / (1 - x*x)
			x -= value / slope
		}
		nodes[i], nodes[n-1-i] = a+(b-a)*(1-x)/2, a+(b-a)*(1+x)/2
		weights[i] = (b - a) / ((1 - x*x) * slope * slope)
		weights[n-1-i] = weights[i]
	}
	return nodes, weights
}
