// Package fft computes discrete Fourier transforms in O(n log n) time at any length:
//
//	X[k] = Σⱼ x[j] exp(−2πi jk/n),   x[j] = (1/n) Σₖ X[k] exp(+2πi jk/n).
//
// A plan holds working memory, so each goroutine needs its own.
package fft

import (
	"math/cmplx"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
)

// Complex is a plan for complex sequences of one length.
type Complex struct {
	n       int
	forward func(dst, seq []complex128) []complex128
}

// NewComplex returns a plan for the length n >= 1.
func NewComplex(n int) *Complex {
	if hasSmallFactors(n) {
		return &Complex{n: n, forward: fourier.NewCmplxFFT(n).Coefficients}
	}
	return &Complex{n: n, forward: newBluestein(n).transform}
}

// Forward replaces a sequence by its coefficients.
func (c *Complex) Forward(values []complex128) { c.forward(values, values) }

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
	n      int
	direct *fourier.FFT
	// A length with a large prime factor goes through a complex transform instead.
	full *Complex
	work []complex128
}

// NewReal returns a plan for the length n >= 1.
func NewReal(n int) *Real {
	if hasSmallFactors(n) {
		return &Real{n: n, direct: fourier.NewFFT(n)}
	}
	return &Real{n: n, full: NewComplex(n), work: make([]complex128, n)}
}

// Forward returns the n/2 + 1 coefficients of seq, in dst unless that is nil.
func (r *Real) Forward(dst []complex128, seq []float64) []complex128 {
	if r.direct != nil {
		return r.direct.Coefficients(dst, seq)
	}
	for j, v := range seq {
		r.work[j] = complex(v, 0)
	}
	r.full.Forward(r.work)
	return append(dst[:0], r.work[:r.n/2+1]...)
}

// Inverse returns the n values that have the given n/2 + 1 coefficients, in dst unless that is nil.
func (r *Real) Inverse(dst []float64, coefficients []complex128) []float64 {
	if r.direct != nil {
		dst = r.direct.Sequence(dst, coefficients)
		floats.Scale(1/float64(r.n), dst)
		return dst
	}
	copy(r.work, coefficients)
	for k := len(coefficients); k < r.n; k++ {
		r.work[k] = cmplx.Conj(coefficients[r.n-k])
	}
	r.full.Inverse(r.work)
	if dst == nil {
		dst = make([]float64, r.n)
	}
	for j, v := range r.work {
		dst[j] = real(v)
	}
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

// hasSmallFactors reports whether gonum suits the length. Its cost and its rounding error grow
// with the largest prime factor.
func hasSmallFactors(n int) bool { return withoutFactors(n, 31) == 1 }

func withoutFactors(n, largest int) int {
	for factor := 2; factor <= largest; factor++ {
		for n > 1 && n%factor == 0 {
			n /= factor
		}
	}
	return n
}
