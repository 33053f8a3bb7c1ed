// Package fft computes discrete Fourier transforms in O(n log n) time at any length:
//
//	X[k] = Σⱼ x[j] exp(−2πi jk/n),   x[j] = (1/n) Σₖ X[k] exp(+2πi jk/n).
//
// A plan holds working memory, so each goroutine needs its own. Once its context has ended, its
// transforms stop early and their results mean nothing: check the context before using them.
package fft

import (
	"context"
	"math/cmplx"
	"slices"
	"unsafe"

	"github.com/loeve-fda/loeve/internal/parallel"
)

// Complex is a plan for complex sequences of one length.
type Complex struct {
	n       int
	forward func(values, spare []complex128) // spare, if long enough, saves the plan its working memory
}

// NewComplex returns a plan for the length n >= 1.
func NewComplex(ctx context.Context, n int) *Complex { return newComplex(ctx, n, n) }

// newComplex returns a plan that need give only the first few coefficients.
func newComplex(ctx context.Context, n, wanted int) *Complex {
	if hasSmallFactors(n) {
		return &Complex{n: n, forward: newStockham(ctx, n).transform}
	}
	return &Complex{n: n, forward: newBluestein(ctx, n, wanted).transform}
}

// Forward replaces a sequence by its coefficients.
func (c *Complex) Forward(values []complex128) { c.forward(values, nil) }

// Inverse replaces coefficients by their sequence.
func (c *Complex) Inverse(values []complex128) {
	for i, v := range values {
		values[i] = cmplx.Conj(v)
	}
	c.Forward(values)
	n := float64(c.n)
	for i, v := range values {
		values[i] = complex(real(v)/n, -imag(v)/n)
	}
}

// Real is a plan for real sequences of one length n. It deals in the coefficients 0 to n/2: the
// others are their conjugates.
type Real struct {
	ctx   context.Context
	n     int
	inner *Complex // of half the length if n is even, each pair of values making one complex number
	roots roots
	odd   []complex128 // if n is odd, room for the sequence as complex numbers
}

// NewReal returns a plan for the length n >= 1.
func NewReal(ctx context.Context, n int) *Real {
	if n%2 == 1 {
		return &Real{n: n, inner: newComplex(ctx, n, n/2+1)}
	}
	return &Real{ctx: ctx, n: n, inner: NewComplex(ctx, n/2), roots: newRoots(n)}
}

// Forward returns the n/2 + 1 coefficients of seq, in dst unless that is nil.
func (r *Real) Forward(dst []complex128, seq []float64) []complex128 {
	z := slices.Grow(dst[:0], r.n/2+1)[:r.n/2+1]
	if r.n%2 == 1 {
		copy(z, r.forwardOdd(seq))
		return z
	}
	copy(z, pairs(seq))
	return r.forwardPairs(z, nil)
}

// ForwardOver is [Real.Forward] for a sequence that it may overwrite. If seq has the capacity for two
// more values, the coefficients take its place. It may also overwrite spare, n values that then
// serve as its working memory.
func (r *Real) ForwardOver(seq, spare []float64) []complex128 {
	switch {
	case cap(seq) < r.n+2:
		return r.Forward(nil, seq)
	case r.n%2 == 1:
		return r.Forward(pairs(seq[:r.n+1]), seq)
	}
	return r.forwardPairs(pairs(seq[:r.n+2]), pairs(spare))
}

// forwardOdd returns coefficients that are valid until the plan is used again.
func (r *Real) forwardOdd(seq []float64) []complex128 {
	r.odd = slices.Grow(r.odd[:0], r.n)[:r.n]
	for j, v := range seq {
		r.odd[j] = complex(v, 0)
	}
	r.inner.Forward(r.odd)
	return r.odd[:r.n/2+1]
}

// pairs reads each two values as one complex number, in the same memory.
func pairs(values []float64) []complex128 {
	return unsafe.Slice((*complex128)(unsafe.Pointer(unsafe.SliceData(values))), len(values)/2) //nolint:gosec // a complex128 is two float64s
}

// forwardPairs transforms a sequence that is given in pairs, with room for one more.
func (r *Real) forwardPairs(z, spare []complex128) []complex128 {
	half := r.n / 2
	r.inner.forward(z[:half], spare)
	z[half] = z[0]
	_ = parallel.Ranges(r.ctx, half/2+1, perTask, func(lo, hi int) { // the caller checks the context
		for k := lo; k < hi; k++ { // part the transforms of the even and the odd values, and join them
			a, b := z[k], cmplx.Conj(z[half-k])
			even, odd := scaled(0.5, a+b), r.roots.at(k)*timesMinusI(scaled(0.5, a-b))
			z[k], z[half-k] = even+odd, cmplx.Conj(even-odd)
		}
	})
	return z
}

// Inverse returns the n values that have the given n/2 + 1 coefficients, in dst unless that is nil.
func (r *Real) Inverse(dst []float64, coefficients []complex128) []float64 {
	dst = slices.Grow(dst[:0], r.n)[:r.n]
	if r.n%2 == 1 {
		// Re X − Im X is the Hartley transform of the sequence, which is its own inverse (Bracewell 1983).
		dst[0] = real(coefficients[0])
		for k := 1; 2*k < r.n; k++ {
			dst[k], dst[r.n-k] = real(coefficients[k])-imag(coefficients[k]), real(coefficients[k])+imag(coefficients[k])
		}
		z, n := r.forwardOdd(dst), float64(r.n)
		dst[0] = real(z[0]) / n
		for j := 1; 2*j < r.n; j++ {
			dst[j], dst[r.n-j] = (real(z[j])-imag(z[j]))/n, (real(z[j])+imag(z[j]))/n
		}
		return dst
	}
	half, z := r.n/2, pairs(dst)
	first, last := real(coefficients[0]), real(coefficients[half])
	z[0] = complex(first+last, first-last) / 2
	for k := 1; k < half; k++ {
		a, b := coefficients[k], cmplx.Conj(coefficients[half-k])
		z[k] = scaled(0.5, a+b-timesMinusI(cmplx.Conj(r.roots.at(k))*(a-b)))
	}
	r.inner.Inverse(z)
	return dst
}

// FastLength returns the least length of at least n with no prime factor above 5: the one to pad
// to when the length is free, as in a convolution.
func FastLength(n int) int {
	n = max(n, 1)
	for withoutFactors(n, 5) > 1 {
		n++
	}
	return n
}

// WorkingNumbers bounds the numbers that a plan of length n and one transform by it hold.
func WorkingNumbers(n int) float64 {
	if hasSmallFactors(n) {
		return 5 * float64(n)
	}
	return 20 * float64(n)
}

// largestRadix bounds the factors of a direct transform, whose cost grows with them.
const largestRadix = 31

func hasSmallFactors(n int) bool { return withoutFactors(n, largestRadix) == 1 }

func withoutFactors(n, largest int) int {
	for factor := 2; factor <= largest; factor++ {
		for n > 1 && n%factor == 0 {
			n /= factor
		}
	}
	return n
}
