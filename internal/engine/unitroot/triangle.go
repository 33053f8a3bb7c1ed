package unitroot

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
)

// triangle is the factor R of a regression's columns [X y] = QR, one row of it a column of R. It is built
// from a few observations at a time, so the design is never stored, and unlike X'X it keeps its
// digits when the lags of a smooth series are nearly collinear.
type triangle struct{ array.Matrix }

// absorb adds observations by Householder reflections. Block has one row for each variable, and is overwritten.
func (r triangle) absorb(block array.Matrix) {
	for j := range r.Rows {
		v := block.Row(j)
		squares, pivot := linalg.Dot(v, v), r.At(j, j)
		if squares < 1e-290 {
			continue
		}
		norm := math.Sqrt(pivot*pivot + squares)
		head := pivot + norm // the diagonal is kept positive, so nothing cancels
		r.Set(j, j, norm)
		for k := j + 1; k < r.Rows; k++ {
			along := (head*r.At(k, j) + linalg.Dot(v, block.Row(k))) / (norm * head)
			r.Set(k, j, along*head-r.At(k, j))
			linalg.Axpy(-along, v, block.Row(k))
		}
	}
}

// unexplained returns the norm of what the first count regressors leave of variable j.
func (r triangle) unexplained(j, count int) float64 { return floats.Norm(r.Row(j)[count:j+1], 2) }

// leading returns the triangle of the first count regressors and the response.
func (r triangle) leading(count int) triangle {
	part, response := triangle{array.New(count+1, count+1)}, r.Rows-1
	for j := range count {
		copy(part.Row(j), r.Row(j))
	}
	copy(part.Row(count), r.Row(response))
	part.Set(count, count, r.unexplained(response, count))
	return part
}

// tRatio returns the coefficient of regressor j over its standard error, given the number of observations.
func (r triangle) tRatio(j, observations int) float64 {
	count := r.Rows - 1
	z := make([]float64, count) // row j of R⁻¹
	z[j] = 1
	for k := j; k < count; k++ {
		z[k] = (z[k] - linalg.Dot(z[:k], r.Row(k))) / r.At(k, k)
	}
	noise := r.At(count, count) / math.Sqrt(float64(observations-count))
	return linalg.Dot(z, r.Row(count)) / (floats.Norm(z, 2) * noise)
}
