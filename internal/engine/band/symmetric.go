package band

import (
	"context"
	"math"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
)

// Symmetric is a symmetric band matrix: Upper.At(i, k) is the entry in row i and column i + k.
type Symmetric struct{ Upper array.Matrix }

// NewSymmetric returns a matrix of zeros with the main diagonal and width - 1 above it.
func NewSymmetric(size, width int) Symmetric { return Symmetric{array.New(size, width)} }

// SetCross sets s to A'A.
func (s Symmetric) SetCross(ctx context.Context, a Rows) error {
	clear(s.Upper.Data)
	for i, first := range a.First {
		if stopped(ctx, i) {
			return ctx.Err()
		}
		run := a.Runs.Row(i)[:min(a.Runs.Cols, a.Cols-first)]
		if len(run) == cubic && s.Upper.Cols == cubic {
			u, v := (*[cubic]float64)(run), (*[cubic * cubic]float64)(s.Upper.Data[cubic*first:])
			v[0], v[1], v[2], v[3] = v[0]+u[0]*u[0], v[1]+u[0]*u[1], v[2]+u[0]*u[2], v[3]+u[0]*u[3]
			v[4], v[5], v[6] = v[4]+u[1]*u[1], v[5]+u[1]*u[2], v[6]+u[1]*u[3]
			v[8], v[9], v[12] = v[8]+u[2]*u[2], v[9]+u[2]*u[3], v[12]+u[3]*u[3]
			continue
		}
		for j, u := range run {
			linalg.Axpy(u, run[j:], s.Upper.Row(first+j))
		}
	}
	return nil
}

// AddOuter adds weight times the outer product of a vector that is zero but for the given places.
func (s Symmetric) AddOuter(weight float64, places []int, values []float64) {
	for a, i := range places {
		row, scale := s.Upper.Row(i), weight*values[a]
		for b, j := range places {
			if j >= i {
				row[j-i] += scale * values[b]
			}
		}
	}
}

// Kronecker returns the Kronecker product of s and t, as a band of the given width.
func (s Symmetric) Kronecker(t Symmetric, width int) Symmetric {
	n, dense := t.Upper.Rows, t.Dense()
	product := NewSymmetric(s.Upper.Rows*n, width)
	for i := range product.Upper.Rows {
		outer, inner, row := s.Upper.Row(i/n), dense.Row(i%n), product.Upper.Row(i)
		for k := range row {
			if column := i%n + k; column/n < len(outer) {
				row[k] = outer[column/n] * inner[column%n]
			}
		}
	}
	return product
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

// Trace returns the sum of the diagonal.
func (s Symmetric) Trace() (sum float64) {
	for i := range s.Upper.Rows {
		sum += s.Upper.At(i, 0)
	}
	return sum
}

// TraceOfProduct returns the trace of s t, for a t of the same shape.
func (s Symmetric) TraceOfProduct(t Symmetric) float64 {
	sum := 2 * linalg.Dot(s.Upper.Data, t.Upper.Data)
	for i := range s.Upper.Rows {
		sum -= s.Upper.At(i, 0) * t.Upper.At(i, 0)
	}
	return sum
}

// Determined reports whether a system with this inverse can be solved to about six digits, when its
// rounding errors are those of a matrix whose mean diagonal entry is scale.
func (s Symmetric) Determined(scale float64) bool {
	for i := range s.Upper.Rows {
		if !(math.Abs(s.Upper.At(i, 0))*scale < 1e10) {
			return false
		}
	}
	return true
}
