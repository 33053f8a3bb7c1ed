package band

import (
	"context"
	"math"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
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

// stopped polls the context once in so many rows.
func stopped(ctx context.Context, row int) bool { return row%32 == 31 && ctx.Err() != nil }

// Merge makes f the factor of A'A + weight B'B, by Givens rotations without square roots (Gentleman
// 1973). Products are never formed, so a weight of any size costs no accuracy. The runs of each
// must come in the order of their first columns.
func (f *Factor) Merge(ctx context.Context, a Rows, weight float64, b Rows) error {
	clear(f.rows.Data)
	for i, j := 0, 0; i < len(a.First) || j < len(b.First); {
		if stopped(ctx, i+j) {
			return ctx.Err()
		}
		if j == len(b.First) || i < len(a.First) && a.First[i] < b.First[j] {
			f.add(1, a.First[i], a.Runs.Row(i))
			i++
		} else {
			f.add(weight, b.First[j], b.Runs.Row(j))
			j++
		}
	}
	return nil
}

func (f *Factor) add(weight float64, first int, run []float64) {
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
		if weight *= keep; weight == 0 {
			return
		}
	}
}

// Decompose makes f the factor of a + Σ weights[k] terms[k], all of its own shape, by Cholesky's
// method. On a wide band that is several times faster than [Factor.Merge], but it loses as many
// digits as the sum's condition number has. A sum that is not positive definite leaves NaN.
func (f *Factor) Decompose(ctx context.Context, a Symmetric, weights []float64, terms []Symmetric) error {
	copy(f.rows.Data, a.Upper.Data)
	for k, term := range terms {
		linalg.Axpy(weights[k], term.Upper.Data, f.rows.Data)
	}
	for i := range f.rows.Rows {
		if stopped(ctx, i) {
			return ctx.Err()
		}
		row, upper := f.rows.Row(i), f.upper(i)
		if row[0] <= 0 {
			row[0] = math.NaN()
		}
		for j, v := range upper {
			u := v / row[0]
			linalg.Axpy(-u, upper[j:], f.rows.Row(i+1+j))
			upper[j] = u
		}
	}
	return nil
}

// upper returns the entries of U to the right of the diagonal in row i.
func (f *Factor) upper(i int) []float64 {
	return f.rows.Data[i*f.rows.Cols+1:][:min(f.rows.Cols, f.rows.Rows-i)-1]
}

// cubicRows returns how many leading rows hold exactly [cubic] entries.
func (f *Factor) cubicRows() int {
	if f.rows.Cols != cubic {
		return 0
	}
	return f.rows.Rows - cubic + 1
}

func (f *Factor) forward(x []float64) {
	from := f.cubicRows()
	for i := range from {
		u, v := (*[cubic]float64)(f.rows.Data[cubic*i:]), (*[cubic]float64)(x[i:])
		v[1], v[2], v[3] = v[1]-u[1]*v[0], v[2]-u[2]*v[0], v[3]-u[3]*v[0]
	}
	for i := from; i < len(x); i++ {
		linalg.Axpy(-x[i], f.upper(i), x[i+1:])
	}
}

// Whiten replaces x by L⁻¹ x, where the matrix is L L'.
func (f *Factor) Whiten(x []float64) {
	f.forward(x)
	for i := range x {
		x[i] /= math.Sqrt(f.rows.At(i, 0))
	}
}

// Solve replaces x by the solution of the system whose right side it is.
func (f *Factor) Solve(x []float64) {
	f.forward(x)
	from := f.cubicRows()
	for i := len(x) - 1; i >= from; i-- {
		x[i] = x[i]/f.rows.At(i, 0) - linalg.Dot(f.upper(i), x[i+1:])
	}
	for i := from - 1; i >= 0; i-- {
		u, v := (*[cubic]float64)(f.rows.Data[cubic*i:]), (*[cubic]float64)(x[i:])
		v[0] = v[0]/u[0] - u[3]*v[3] - u[2]*v[2] - u[1]*v[1]
	}
}
