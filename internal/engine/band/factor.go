package band

import (
	"context"
	"math"

	"github.com/loeve-fda/loeve/internal/array"
)

// Factor holds a symmetric band matrix as U'DU, with U upper triangular and of unit diagonal.
// Row i of it holds D[i] and then the entries of U to the right of the diagonal.
type Factor struct {
	rows array.Matrix
	work []float64
}

// NewFactor returns the factor of a matrix of zeros.
func NewFactor(size, width int) *Factor {
	return &Factor{rows: array.New(size, width), work: make([]float64, width)}
}

// Factor returns the factor of A'A. The runs must come in the order of their first columns.
func (a Rows) Factor(ctx context.Context) (*Factor, error) {
	f := NewFactor(a.Cols, a.Runs.Cols)
	for i, first := range a.First {
		if i%64 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		f.Add(1, first, a.Runs.Row(i))
	}
	return f, nil
}

// Add adds weight times the outer product of a run, by Givens rotations without square roots
// (Gentleman 1973). Products are never formed, so rows of very different weights keep their
// accuracy. Runs must come in the order of their first columns.
func (f *Factor) Add(weight float64, first int, run []float64) {
	x := f.work[:min(len(f.work), f.rows.Rows-first)]
	clear(x[copy(x, run):])
	for j := range x {
		lead := x[j]
		gain := weight * lead * lead
		if gain < 1e-290 { // zero, or so near it that the reciprocal could overflow
			continue
		}
		row := f.rows.Row(first + j)
		inverse := 1 / (row[0] + gain)
		keep, take := row[0]*inverse, weight*lead*inverse
		row[0] += gain
		rest := x[j+1:]
		upper := row[1:][:len(rest)]
		for k, v := range rest {
			rest[k], upper[k] = v-lead*upper[k], keep*upper[k]+take*v
		}
		weight *= keep
	}
}

// Solve replaces x by the solution of the system whose right side it is.
func (f *Factor) Solve(x []float64) {
	for i := range x {
		rest := x[i+1 : min(i+f.rows.Cols, len(x))]
		for k, u := range f.rows.Row(i)[1:][:len(rest)] {
			rest[k] -= u * x[i]
		}
	}
	for i := len(x) - 1; i >= 0; i-- {
		row := f.rows.Row(i)
		sum := x[i] / row[0]
		for k, v := range x[i+1 : min(i+len(row), len(x))] {
			sum -= row[k+1] * v
		}
		x[i] = sum
	}
}

// Inverse sets out to the part of the inverse that lies within the band (Hutchinson and de Hoog
// 1985). A singular matrix gives infinities or NaN.
func (f *Factor) Inverse(ctx context.Context, out Symmetric) error {
	for i := f.rows.Rows - 1; i >= 0; i-- {
		if i%64 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		row := f.rows.Row(i)
		upper := row[1:min(len(row), f.rows.Rows-i)]
		clear(out.Upper.Row(i))
		result := out.Upper.Row(i)[1:]
		for j, u := range upper {
			below := out.Upper.Row(i + 1 + j)
			sum := u * below[0]
			for k := j + 1; k < len(upper); k++ {
				sum += upper[k] * below[k-j]
				result[k] -= u * below[k-j]
			}
			result[j] -= sum
		}
		diagonal := 1 / row[0]
		for j, u := range upper {
			diagonal -= u * result[j]
		}
		out.Upper.Set(i, 0, diagonal)
	}
	return nil
}

// LargestDiagonal returns the greatest magnitude on the diagonal, or NaN if there is one.
func (s Symmetric) LargestDiagonal() float64 {
	largest := 0.0
	for i := range s.Upper.Rows {
		largest = max(largest, math.Abs(s.Upper.At(i, 0)))
	}
	return largest
}
