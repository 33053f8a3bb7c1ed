package band

import (
	"context"
	"math"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
)

// Inverse sets out to the part of the inverse that lies within the band (Hutchinson and de Hoog
// 1985). A singular matrix gives infinities or NaN.
func (f *Factor) Inverse(ctx context.Context, out Symmetric) error {
	clear(out.Upper.Data)
	for i := f.rows.Rows - 1; i >= 0; i-- {
		if stopped(ctx, i) {
			return ctx.Err()
		}
		if i < f.cubicRows() {
			u, s := (*[cubic]float64)(f.rows.Data[cubic*i:]), (*[cubic * cubic]float64)(out.Upper.Data[cubic*i:])
			s[1] = -(u[1]*s[4] + u[2]*s[5] + u[3]*s[6])
			s[2] = -(u[1]*s[5] + u[2]*s[8] + u[3]*s[9])
			s[3] = -(u[1]*s[6] + u[2]*s[9] + u[3]*s[12])
			s[0] = 1/u[0] - u[3]*s[3] - u[2]*s[2] - u[1]*s[1]
			continue
		}
		upper, row := f.upper(i), out.Upper.Row(i)
		for j, u := range upper {
			below := out.Upper.Row(i + 1 + j)[:len(upper)-j]
			row[1+j] -= linalg.Dot(below, upper[j:])
			linalg.Axpy(-u, below[1:], row[2+j:])
		}
		row[0] = 1/f.rows.At(i, 0) - linalg.Dot(upper, row[1:])
	}
	return nil
}

// InverseByRoots is [Factor.Inverse] for a narrow band with a penalty on a high derivative, where
// that recurrence extrapolates its rounding errors until no digit is left. This one carries a
// triangular root of each block on the diagonal of the inverse, and loses half as many digits.
func (f *Factor) InverseByRoots(out Symmetric) {
	width := f.rows.Cols
	root := array.New(width, width)
	for i := f.rows.Rows - 1; i >= 0; i-- {
		copy(root.Data[width:], root.Data)
		for k := width - 1; k > 0; k-- {
			rotateColumns(root.Slice(1, k+1), k-1)
		}
		first := root.Row(0)
		clear(first)
		for k, u := range f.upper(i) {
			linalg.Axpy(-u, root.Row(k+1), first)
		}
		first[0] = 1 / math.Sqrt(f.rows.At(i, 0))
		for k := range width {
			out.Upper.Set(i, k, linalg.Dot(first[k:], root.Row(k)[k:]))
		}
	}
}

// rotateColumns mixes columns j and j + 1 so that the last row is zero in the first of them.
func rotateColumns(m array.Matrix, j int) {
	a, b := m.At(m.Rows-1, j), m.At(m.Rows-1, j+1)
	if a == 0 {
		return
	}
	length := math.Hypot(a, b)
	sin, cos := a/length, b/length
	for i := range m.Rows {
		pair := m.Row(i)[j:]
		pair[0], pair[1] = cos*pair[0]-sin*pair[1], sin*pair[0]+cos*pair[1]
	}
}
