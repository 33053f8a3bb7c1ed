package linalg

import (
	"context"
	"math"

	"github.com/loeve-fda/loeve/internal/parallel"
)

// reduction turns a symmetric or Hermitian matrix into a real tridiagonal one by Householder
// reflections I − u u*, with ‖u‖² = 2 (Golub and Van Loan, Matrix Computations, section 8.3.1).
//
// Rows and vectors hold stride real parts and then, if complex, stride imaginary parts. They are
// padded with zeros, and are zero in the places already reduced, so kernels work on whole vectors.
type reduction struct {
	pass
	n, parts int          // parts is 2 for a complex matrix
	unit     float64      // the power of two that the matrix was divided by
	phases   []complex128 // of the diagonal matrix that makes the tridiagonal one real
	vectors  []float64    // the memory of v, w, u, dots and y
	y        []float64    // one partial product for each share of a pass
}

// mostShares is how many tasks a pass over a large matrix is cut into.
const mostShares = 4

func (r *reduction) width() int { return r.parts * r.stride }

func (r *reduction) row(i int) []float64 { return r.a[i*r.width():][:r.width()] }

// shape makes room for a matrix of order n.
func (r *reduction) shape(n, parts int) {
	r.n, r.parts, r.stride = n, parts, roundUp(n, widestVector)
	resize(&r.a, r.stride*r.width())
}

// load reads the upper triangles of the real and, if given, imaginary parts. It scales them to
// about 1, so that no square overflows or vanishes. The real part may be the reduction's own memory.
func (r *reduction) load(parts ...View) error {
	n := parts[0].rows
	var largest uint64
	for _, part := range parts {
		for i := range n {
			for _, v := range part.row(i)[i:] {
				largest = max(largest, math.Float64bits(v)<<1)
			}
		}
	}
	exponent := int(largest>>53) - 1023
	if exponent == 1024 {
		return ErrNotFinite
	}
	r.unit = math.Ldexp(1, max(exponent, -1022))
	r.shape(n, len(parts))
	clear(r.a[n*r.width():])
	for p, part := range parts {
		a, width, sign := r.a[p*r.stride:], r.width(), float64(1-2*p)
		for i := range n {
			row := a[i*width:][:r.stride]
			copy(row[i:], part.row(i)[i:])
			scale(1/r.unit, row[i:n])
			clear(row[n:])
			row[i] *= float64(1 - p)
			for j := i &^ (widestVector - 1); j < i; j++ {
				row[j] = sign * a[j*width+i]
			}
		}
	}
	return nil
}

// shareOut gives each vector of a pass so many zeros.
func (r *reduction) shareOut(width int) {
	vectors := resize(&r.vectors, (4+mostShares)*width)
	clear(vectors)
	r.v, r.w, r.u, r.dots, r.y = vectors[:width], vectors[width:2*width], vectors[2*width:3*width], vectors[3*width:4*width], vectors[4*width:]
}

// reduce fills t, and leaves reflector j in row j.
func (r *reduction) reduce(ctx context.Context, t *tridiagonal) error {
	width := r.width()
	r.shareOut(width)
	diagonal, beside := resize(&t.diagonal, r.n), resize(&t.beside, r.n)
	resize(&r.phases, r.n+1)[0] = 1
	for j := range r.n {
		if j%16 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		from, row := j&^(widestVector-1), r.row(j)
		if r.parts == 2 {
			hermitianPass(&r.pass, r.y, j, j+1) // only for its update of the row
		} else {
			axpy(-r.v[j], r.w[from:], row[from:])
			axpy(-r.w[j], r.v[from:], row[from:])
		}
		diagonal[j] = row[j]
		for start := 0; start < width; start += r.stride {
			clear(row[start : start+j+1])
			r.v[start+j], r.w[start+j] = 0, 0
		}
		if beside[j] = 0; j == r.n-1 {
			break
		}
		beside[j] = r.makeReflector(j, row)
		copy(r.u[max(0, from-widestVector):], row[max(0, from-widestVector):])
		if err := r.multiply(ctx, j+1); err != nil {
			return err
		}
		axpy(-dot(r.u[from:], r.w[from:])/2, r.u[from:], r.w[from:])
		r.u, r.v = r.v, r.u
	}
	return nil
}

// makeReflector turns the rest of row j into the u that maps column j onto its first place, and
// returns the real entry that this leaves beside the diagonal.
func (r *reduction) makeReflector(j int, row []float64) float64 {
	const negligible = 1e-100 // against a matrix of size 1
	rest := row[j&^(widestVector-1):]
	length, first := math.Sqrt(dot(rest, rest)), row[j+1]
	if length < negligible {
		clear(rest)
		r.phases[j+1] = 1
		return 0
	}
	if r.parts == 1 {
		row[j+1] += math.Copysign(length, first)
		scale(1/math.Sqrt(length*(length+math.Abs(first))), rest)
		return -math.Copysign(length, first)
	}
	imaginary := row[r.stride:]
	scale(-1, imaginary) // the column is the conjugate of the row
	size, cos, sin := math.Hypot(first, imaginary[j+1]), 1.0, 0.0
	if size > negligible*negligible {
		cos, sin = first/size, imaginary[j+1]/size
	}
	row[j+1] += cos * length
	imaginary[j+1] += sin * length
	scale(1/math.Sqrt(length*(length+size)), rest)
	phase := -r.phases[j] * complex(cos, sin)
	r.phases[j+1] = phase * complex(1.5-(real(phase)*real(phase)+imag(phase)*imag(phase))/2, 0) // keeps its size at 1
	return length
}

// multiply applies the pending update to the rows from lo on, and sets w to their product with u.
func (r *reduction) multiply(ctx context.Context, lo int) error {
	const worthSharing = 640 // rows of a real matrix
	width, from := len(r.w), lo&^(widestVector-1)
	if (r.n-lo)*r.parts < worthSharing {
		r.passOver(r.y[:width], from, lo, r.n)
	} else {
		edge := func(share int) int { // cuts the triangle into equal areas, at even rows
			if share == 0 {
				return lo
			}
			return min(r.n, roundUp(r.n-int(float64(r.n-lo)*math.Sqrt(1-float64(share)/mostShares)), 2))
		}
		if err := parallel.For(ctx, mostShares, func(share int) error {
			r.passOver(r.y[share*width:][:width], from, edge(share), edge(share+1))
			return nil
		}); err != nil {
			return err
		}
		for share := 1; share < mostShares; share++ {
			axpy(1, r.y[share*width:][from:width], r.y[from:])
		}
	}
	copy(r.w[from:], r.dots[from:])
	axpy(1, r.y[from:width], r.w[from:])
	for start := 0; start < width; start += r.stride {
		clear(r.w[start : start+lo])
	}
	return nil
}

func (r *reduction) passOver(y []float64, from, lo, hi int) {
	clear(y[from:])
	switch {
	case r.v == nil:
		pairPass(&r.pass, y, lo, hi)
	case r.parts == 2:
		hermitianPass(&r.pass, y, lo, hi)
	default:
		symmetricPass(&r.pass, y, lo, hi)
	}
}
