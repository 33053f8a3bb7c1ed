package linalg

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
)

// shortVector is the length below which a plain loop beats a call into assembly.
const shortVector = 8

// Dot returns the sum of x[i] y[i] over the length of x.
func Dot(x, y []float64) float64 {
	if y = y[:len(x)]; len(x) < shortVector {
		return dotGo(x, y)
	}
	return dot(x, y)
}

// Axpy adds alpha x to the first len(x) values of y.
func Axpy(alpha float64, x, y []float64) {
	if y = y[:len(x)]; len(x) < shortVector {
		axpyGo(alpha, x, y)
	} else {
		axpy(alpha, x, y)
	}
}

// Difference sets dst to x − y, and returns it.
func Difference(dst, x, y []float64) []float64 {
	if n := len(dst); n > 0 {
		copyBlock(dst, n, &View{rows: 1, cols: n, stride: n, data: x[:n], center: y[:n]})
	}
	return dst
}

func scale(factor float64, x []float64) { floats.Scale(factor, x) }

// orthonormalize makes x a unit vector orthogonal to the orthonormal rows. It repeats the step
// when it cancels most of x, and reports whether anything finite was left.
func orthonormalize(rows array.Matrix, x []float64) bool {
	length := math.Sqrt(Dot(x, x))
	for range 3 {
		for i := range rows.Rows {
			if along := Dot(rows.Row(i), x); math.Abs(along) > epsilon*length {
				Axpy(-along, rows.Row(i), x)
			}
		}
		before := length
		if length = math.Sqrt(Dot(x, x)); length > before/2 && length > 1e-140 {
			scale(1/length, x)
			return true
		}
	}
	return false
}

// fillNoise fills x with numbers in (-1, 1) that depend on the seed alone, to start an iteration.
func fillNoise(x []float64, seed int) {
	var source rand.PCG
	source.Seed(uint64(seed), uint64(len(x)))
	for i := range x {
		x[i] = float64(int64(source.Uint64())) * 0x1p-63
	}
}

// resize gives a buffer the length n, keeping its memory if it can, and returns it uncleared.
func resize[T any](buffer *[]T, n int) []T {
	if cap(*buffer) < n {
		*buffer = make([]T, n)
	}
	*buffer = (*buffer)[:n]
	return *buffer
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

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

// FixSigns multiplies each row by its [Sign], in place, and returns the signs.
func FixSigns(functions array.Matrix) []float64 {
	signs := make([]float64, functions.Rows)
	for k := range signs {
		if signs[k] = Sign(functions.Row(k)); signs[k] < 0 {
			scale(-1, functions.Row(k))
		}
	}
	return signs
}
