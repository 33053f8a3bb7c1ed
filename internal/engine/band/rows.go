// Package band solves least-squares problems whose rows each touch a short run of columns, as
// those of local bases do. A dense problem is the case of one run that covers every column.
package band

import "github.com/loeve-fda/loeve/internal/array"

// Rows is a matrix whose row i is zero but for Runs.Row(i), which begins at column First[i].
type Rows struct {
	Cols  int
	First []int
	Runs  array.Matrix
}

// NewRows returns a matrix of zeros with runs of the given width.
func NewRows(rows, cols, width int) Rows {
	return Rows{Cols: cols, First: make([]int, rows), Runs: array.New(rows, width)}
}

// Dense returns the matrix in full.
func (a Rows) Dense() array.Matrix {
	dense := array.New(len(a.First), a.Cols)
	for i, first := range a.First {
		copy(dense.Row(i)[first:], a.Runs.Row(i))
	}
	return dense
}

// Apply sets y to A x.
func (a Rows) Apply(y, x []float64) {
	for i, first := range a.First {
		run, sum := a.Runs.Row(i), 0.0
		for k, v := range x[first:][:len(run)] {
			sum += run[k] * v
		}
		y[i] = sum
	}
}

// ApplyT sets x to A' y.
func (a Rows) ApplyT(x, y []float64) {
	clear(x)
	for i, first := range a.First {
		out := x[first:][:a.Runs.Cols]
		for k, v := range a.Runs.Row(i) {
			out[k] += v * y[i]
		}
	}
}

// Cross returns A'A as a band.
func (a Rows) Cross() Symmetric {
	cross := NewSymmetric(a.Cols, a.Runs.Cols)
	for i, first := range a.First {
		cross.AddOuter(first, a.Runs.Row(i))
	}
	return cross
}

// Symmetric is a symmetric band matrix: Upper.At(i, k) is the entry in row i and column i + k.
type Symmetric struct{ Upper array.Matrix }

// NewSymmetric returns a matrix of zeros with the main diagonal and width - 1 above it.
func NewSymmetric(size, width int) Symmetric { return Symmetric{array.New(size, width)} }

// AddOuter adds the outer product of a run with itself.
func (s Symmetric) AddOuter(first int, run []float64) {
	for j, u := range run {
		out := s.Upper.Row(first + j)
		for k, v := range run[j:] {
			out[k] += u * v
		}
	}
}

// Dense returns the matrix in full.
func (s Symmetric) Dense() array.Matrix {
	size := s.Upper.Rows
	dense := array.New(size, size)
	for i := range size {
		for k, v := range s.Upper.Row(i)[:min(s.Upper.Cols, size-i)] {
			dense.Set(i, i+k, v)
			dense.Set(i+k, i, v)
		}
	}
	return dense
}
