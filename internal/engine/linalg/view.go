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
	gapsAsZero         bool
}

// Of returns the plain view of a matrix.
func Of(m array.Matrix) View { return strided(m.Data, m.Rows, m.Cols, m.Cols) }

func strided(data []float64, rows, cols, stride int) View {
	if rows > 0 && cols > 0 {
		_ = data[(rows-1)*stride+cols-1]
	}
	return View{rows: rows, cols: cols, stride: stride, data: data}
}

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
	v.center = fitted(center, v.cols)
	return v
}

// ScaleRows multiplies row i of the stored matrix by scale[i], in place of any earlier row scale.
func (v View) ScaleRows(scale []float64) View {
	v.rowScale = fitted(scale, v.rows)
	return v
}

// ScaleCols multiplies column j of the stored matrix by scale[j], in place of any earlier column scale.
func (v View) ScaleCols(scale []float64) View {
	v.colScale = fitted(scale, v.cols)
	return v
}

// GapsAsZero makes each missing value 0, after any centring and scaling.
func (v View) GapsAsZero() View {
	v.gapsAsZero = true
	return v
}

// Rows returns rows lo to hi-1 of the view.
func (v View) Rows(lo, hi int) View {
	_, cols := v.Dims()
	return v.block(lo, hi, 0, cols)
}

// Cols returns columns lo to hi-1 of the view.
func (v View) Cols(lo, hi int) View {
	rows, _ := v.Dims()
	return v.block(0, rows, lo, hi)
}

// Matrix returns a copy of the view's values.
func (v View) Matrix() array.Matrix { return v.MatrixIn(nil) }

// MatrixIn is [View.Matrix] in the given memory, if that is large enough.
func (v View) MatrixIn(memory []float64) array.Matrix {
	rows, cols := v.Dims()
	m := array.Matrix{Rows: rows, Cols: cols, Data: resize(&memory, rows*cols)}
	if len(m.Data) > 0 {
		v.copyTo(m.Data, m.Cols)
	}
	return m
}

// CopyInto writes the values of a view that is not empty to m, from a row and a column on.
func (v View) CopyInto(m array.Matrix, row, col int) { v.copyTo(m.Data[row*m.Cols+col:], m.Cols) }

// copyTo writes the values of a view that is not empty to rows of dst.
func (v *View) copyTo(dst []float64, stride int) {
	switch {
	case !v.transposed:
		copyBlock(dst, stride, v)
	case v.plain():
		transpose(dst, stride, v.data, v.stride, v.rows, v.cols)
	default:
		const height, width = 8, 192
		var strip [height * width]float64
		for i := 0; i < v.rows; i += height {
			for j := 0; j < v.cols; j += width {
				piece := v.block(j, min(j+width, v.cols), i, min(i+height, v.rows))
				copyBlock(strip[:], width, &piece)
				transpose(dst[j*stride+i:], stride, strip[:], width, piece.rows, piece.cols)
			}
		}
	}
	if rows, cols := v.Dims(); v.gapsAsZero {
		for i := range rows {
			zeroGaps(dst[i*stride:][:cols])
		}
	}
}

// scaleInPlace multiplies the columns of a plain view's own memory, unless scale is nil.
func (v View) scaleInPlace(scale []float64) {
	v.colScale = fitted(scale, v.cols)
	copyBlock(v.data, v.stride, &v)
}

// row returns stored row i, neither centred nor scaled.
func (v *View) row(i int) []float64 { return v.data[i*v.stride:][:v.cols] }

func (v *View) plain() bool {
	return v.center == nil && v.rowScale == nil && v.colScale == nil && !v.gapsAsZero
}

// block returns rows top to bottom-1 and columns left to right-1 of the view.
func (v *View) block(top, bottom, left, right int) View {
	if v.transposed {
		top, bottom, left, right = left, right, top, bottom
	}
	if top < 0 || top > bottom || bottom > v.rows || left < 0 || left > right || right > v.cols {
		panic("linalg: the block is outside the view")
	}
	return View{
		rows: bottom - top, cols: right - left, stride: v.stride, data: v.data[min(top*v.stride+left, len(v.data)):],
		center: part(v.center, left, right), colScale: part(v.colScale, left, right), rowScale: part(v.rowScale, top, bottom),
		transposed: v.transposed, gapsAsZero: v.gapsAsZero,
	}
}

// fitted returns the first n of the values. The assembly checks no bounds, so a view does.
func fitted(values []float64, n int) []float64 { return part(values[:len(values):len(values)], 0, n) }

func part(values []float64, lo, hi int) []float64 {
	if values == nil {
		return nil
	}
	return values[lo:hi]
}
