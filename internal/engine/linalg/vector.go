package linalg

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
)

// Dot returns the sum of x[i] y[i] over the length of x.
func Dot(x, y []float64) float64 { return floats.Dot(x, y[:len(x)]) }

// Axpy adds alpha x to the first len(x) values of y.
func Axpy(alpha float64, x, y []float64) { floats.AddScaled(y[:len(x)], alpha, x) }

func addDifference(sums, x, y []float64) {
	for j := range sums {
		sums[j] += x[j] - y[j]
	}
}

// MulVec returns a x.
func MulVec(a array.Matrix, x []float64) []float64 {
	y := make([]float64, a.Rows)
	for i := range y {
		y[i] = Dot(a.Row(i), x)
	}
	return y
}

// TMulVec returns a' x.
func TMulVec(a array.Matrix, x []float64) []float64 {
	y := make([]float64, a.Cols)
	for i := range a.Rows {
		Axpy(x[i], a.Row(i), y)
	}
	return y
}

// Sqrt returns the square roots of the values.
func Sqrt(values []float64) []float64 {
	roots := make([]float64, len(values))
	for i, v := range values {
		roots[i] = math.Sqrt(v)
	}
	return roots
}

// Sign returns the factor, 1 or -1, that makes the value of largest magnitude in f positive. Among
// values within a relative 1e-8 of the largest the first decides, so that rounding cannot.
func Sign(f []float64) float64 {
	largest := 0.0
	for _, v := range f {
		if math.Abs(v) > largest {
			largest = math.Abs(v)
		}
	}
	for _, v := range f {
		if math.Abs(v) >= largest*(1-1e-8) {
			return math.Copysign(1, v)
		}
	}
	return 1
}

// FixSigns multiplies each row by its [Sign], in place.
func FixSigns(functions array.Matrix) {
	for k := range functions.Rows {
		if f := functions.Row(k); Sign(f) < 0 {
			floats.Scale(-1, f)
		}
	}
}
