package linalg

import (
	"context"

	"github.com/loeve-fda/loeve/internal/array"
)

// restore turns the rows of z from eigenvectors of the tridiagonal matrix into those of the
// original. Many rows take the reflectors in blocks, as matrix products (Schreiber and Van Loan 1989).
func (r *reduction) restore(ctx context.Context, z array.Matrix, memory *[]float64) error {
	const manyRows, blockSize = 12, 32
	for k := 0; k < z.Rows && r.parts == 2; k++ {
		row := z.Row(k)
		for i, phase := range r.phases[:r.n] {
			row[i], row[r.stride+i] = row[i]*real(phase), row[i]*imag(phase)
		}
	}
	for hi := r.n - 1; hi > 0; hi -= blockSize / r.parts {
		lo := max(0, hi-blockSize/r.parts)
		from, count := lo&^(widestVector-1), (hi-lo)*r.parts
		length := z.Cols - from
		resize(memory, count*(2*length+z.Rows))
		block := array.Matrix{Rows: count, Cols: length, Data: (*memory)[:count*length]}
		r.gather(block, from, hi-1)
		if z.Rows >= manyRows {
			if err := reflectAll(ctx, Of(z).Cols(from, z.Cols), block, (*memory)[count*length:]); err != nil {
				return err
			}
			continue
		}
		for i := range count {
			for k := range z.Rows {
				Axpy(-Dot(block.Row(i), z.Row(k)[from:]), block.Row(i), z.Row(k)[from:])
			}
		}
	}
	return ctx.Err()
}

// gather fills a block with the reflectors from last downwards, starting at a column. On real and
// imaginary parts laid end to end, a complex reflection is two real ones: along u and along i u.
func (r *reduction) gather(block array.Matrix, from, last int) {
	for i := 0; i < block.Rows; i, last = i+r.parts, last-1 {
		u := r.row(last)
		copy(block.Row(i), u[from:])
		if r.parts == 2 {
			turned := block.Row(i + 1)
			scale(-1, turned[:copy(turned, u[r.stride+from:])])
			copy(turned[r.stride-from:], u)
		}
	}
}

// reflectAll reflects each row of z along each row of u in turn, as z − (z y') u.
func reflectAll(ctx context.Context, z View, u array.Matrix, memory []float64) error {
	y := array.Matrix{Rows: u.Rows, Cols: u.Cols, Data: memory[:len(u.Data)]}
	copy(y.Data, u.Data)
	for i := range u.Rows {
		for j := range i {
			Axpy(-Dot(u.Row(i), u.Row(j)), y.Row(j), y.Row(i))
		}
	}
	along := strided(memory[len(u.Data):], z.rows, u.Rows, u.Rows)
	if err := (&product{alpha: 1, a: z, b: Of(y).T(), c: along}).run(ctx); err != nil {
		return err
	}
	return (&product{alpha: -1, beta: 1, a: along, b: Of(u), c: z}).run(ctx)
}
