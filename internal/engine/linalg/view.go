// Package linalg holds the dense linear algebra that the analyses share: matrix products,
// eigenpairs, factorisations and quadrature.
//
// Matrices are row-major, and a set of vectors (eigenvectors, singular vectors, right-hand sides)
// is one row a vector. Eigenvalues and singular values descend. Inputs are never changed unless a
// function says so, and results have the same bits on any number of cores. Shapes that do not
// match are the caller's bug, and panic.
package linalg

import "github.com/loeve-fda/loeve/internal/array"

// View is a factor of a product: a block of a matrix, perhaps centred, scaled and transposed.
// Nothing is copied; the changes are made to each piece as the product reads it, and centring
// comes first, so a large offset costs no digits.
//
//	linalg.Product(ctx, linalg.Of(x).Centered(mean).ScaleCols(weights), linalg.Of(functions).T())
type View struct {
	rows, cols, stride int // as stored, before any transposition
	data               []float64
	center             []float64
	rowScale, colScale []float64
	transposed         bool
}

// Of returns the plain view of a matrix.
func Of(m array.Matrix) View { return View{rows: m.Rows, cols: m.Cols, stride: m.Cols, data: m.Data} }

// Dims returns the numbers of rows and columns.
func (v View) Dims() (rows, cols int) {
	if v.transposed {
		return v.cols, v.rows
	}
	return v.rows, v.cols
}

// T returns the transpose.
func (v View) T() View {
	v.transposed = !v.transposed
	return v
}

// Centered subtracts center from each row of the stored matrix. Nil subtracts nothing.
func (v View) Centered(center []float64) View {
	v.center = center
	return v
}

// ScaleRows multiplies row i of the stored matrix by scale[i], in place of any earlier row scale.
func (v View) ScaleRows(scale []float64) View {
	v.rowScale = scale
	return v
}

// ScaleCols multiplies column j of the stored matrix by scale[j], in place of any earlier column scale.
func (v View) ScaleCols(scale []float64) View {
	v.colScale = scale
	return v
}

// Rows returns rows lo to hi-1 of the view.
func (v View) Rows(lo, hi int) View {
	if v.transposed {
		return v.T().Cols(lo, hi).T()
	}
	v.rows, v.data, v.rowScale = hi-lo, v.data[min(lo*v.stride, len(v.data)):], part(v.rowScale, lo, hi)
	return v
}

// Cols returns columns lo to hi-1 of the view.
func (v View) Cols(lo, hi int) View {
	if v.transposed {
		return v.T().Rows(lo, hi).T()
	}
	v.cols, v.data = hi-lo, v.data[min(lo, len(v.data)):]
	v.center, v.colScale = part(v.center, lo, hi), part(v.colScale, lo, hi)
	return v
}

// At returns the value in row i and column j.
func (v View) At(i, j int) float64 {
	if v.transposed {
		i, j = j, i
	}
	value := v.data[i*v.stride+j]
	if v.center != nil {
		value -= v.center[j]
	}
	if v.colScale != nil {
		value *= v.colScale[j]
	}
	if v.rowScale != nil {
		value *= v.rowScale[i]
	}
	return value
}

// Matrix returns a copy of the view's values.
func (v View) Matrix() array.Matrix {
	m := array.New(v.Dims())
	for i := range m.Rows {
		for j := range m.Cols {
			m.Set(i, j, v.At(i, j))
		}
	}
	return m
}

func part(values []float64, lo, hi int) []float64 {
	if values == nil {
		return nil
	}
	return values[lo:hi]
}
