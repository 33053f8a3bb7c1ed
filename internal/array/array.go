// Package array holds the one matrix type that datasets, estimators and results share.
// NaN stands for a missing value, and travels as null.
package array

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// Matrix is a row-major matrix with no padding between rows. Copying it shares the numbers.
type Matrix struct {
	Rows, Cols int
	Data       []float64
}

// New returns a matrix of zeros.
func New(rows, cols int) Matrix {
	return Matrix{Rows: rows, Cols: cols, Data: make([]float64, rows*cols)}
}

// FromRows copies rows of equal length into a matrix.
func FromRows(rows [][]float64) Matrix {
	if len(rows) == 0 {
		return Matrix{}
	}
	m := New(len(rows), len(rows[0]))
	for i, row := range rows {
		copy(m.Row(i), row)
	}
	return m
}

// Ones returns n ones.
func Ones(n int) []float64 { return slices.Repeat([]float64{1}, n) }

// Missing returns n missing values.
func Missing(n int) []float64 { return slices.Repeat([]float64{math.NaN()}, n) }

// CountMissing returns how many of the values are missing.
func CountMissing(values []float64) int {
	count := 0
	for _, v := range values {
		if math.IsNaN(v) {
			count++
		}
	}
	return count
}

// At returns the value in row i and column j.
func (m Matrix) At(i, j int) float64 { return m.Data[i*m.Cols+j] }

// Set stores v in row i and column j.
func (m Matrix) Set(i, j int, v float64) { m.Data[i*m.Cols+j] = v }

// Row returns row i, sharing its numbers.
func (m Matrix) Row(i int) []float64 { return m.Data[i*m.Cols : (i+1)*m.Cols : (i+1)*m.Cols] }

// Col returns a copy of column j.
func (m Matrix) Col(j int) []float64 {
	col := make([]float64, m.Rows)
	for i := range col {
		col[i] = m.At(i, j)
	}
	return col
}

// Slice returns rows lo to hi-1, sharing their numbers.
func (m Matrix) Slice(lo, hi int) Matrix {
	return Matrix{Rows: hi - lo, Cols: m.Cols, Data: m.Data[lo*m.Cols : hi*m.Cols : hi*m.Cols]}
}

// Pick returns a copy of the given rows, in the given order.
func (m Matrix) Pick(rows []int) Matrix { return m.PickInto(New(len(rows), m.Cols), rows) }

// PickInto is [Matrix.Pick] into a matrix of the right shape, which it returns.
func (m Matrix) PickInto(picked Matrix, rows []int) Matrix {
	for i, row := range rows {
		copy(picked.Row(i), m.Row(row))
	}
	return picked
}

// Resize gives a scratch matrix a new shape, in the memory that it has if that is enough, and returns
// it. Its numbers are then arbitrary.
func (m *Matrix) Resize(rows, cols int) Matrix {
	*m = Matrix{Rows: rows, Cols: cols, Data: slices.Grow(m.Data[:0], rows*cols)[:rows*cols]}
	return *m
}

// Clone returns a copy that shares nothing.
func (m Matrix) Clone() Matrix {
	m.Data = slices.Clone(m.Data)
	return m
}

// Transpose returns a transposed copy.
func (m Matrix) Transpose() Matrix {
	const band = 16 // rows read together, so that each write fills whole cache lines
	t := New(m.Cols, m.Rows)
	for lo := 0; lo < m.Rows; lo += band {
		hi := min(lo+band, m.Rows)
		for j := range m.Cols {
			out := t.Row(j)[lo:hi]
			for i := range out {
				out[i] = m.Data[(lo+i)*m.Cols+j]
			}
		}
	}
	return t
}

// Dense returns gonum's view of the same numbers. The matrix must not be empty.
func (m Matrix) Dense() *mat.Dense { return mat.NewDense(m.Rows, m.Cols, m.Data) }

// Stack is Count matrices of one shape, stored one after another.
type Stack struct {
	Count, Rows, Cols int
	Data              []float64
}

// NewStack returns count matrices of zeros.
func NewStack(count, rows, cols int) Stack {
	return Stack{Count: count, Rows: rows, Cols: cols, Data: make([]float64, count*rows*cols)}
}

// Matrix returns matrix k, sharing its numbers.
func (s Stack) Matrix(k int) Matrix {
	size := s.Rows * s.Cols
	return Matrix{Rows: s.Rows, Cols: s.Cols, Data: s.Data[k*size : (k+1)*size : (k+1)*size]}
}
