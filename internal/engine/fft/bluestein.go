package fft

import (
	"context"
	"math/cmplx"

	"gonum.org/v1/gonum/cmplxs"

	"github.com/loeve-fda/loeve/internal/parallel"
)

// bluestein writes a transform of any length as a convolution, by 2jk = j² + k² − (k−j)², and
// computes that at a fast length.
//
// Reference: Bluestein (1970), IEEE Transactions on Audio and Electroacoustics 18, 451-455.
type bluestein struct {
	padded *Complex
	wanted int          // the first coefficients; the fewer, the shorter the convolution
	chirp  []complex128 // exp(−πi j²/n)
	kernel []complex128 // the transform of the conjugate chirp, divided by the padded length
	work   []complex128
}

// paddedLength is a multiple of 4, so that all passes but the first work on pairs.
func paddedLength(n, wanted int) int { return 4 * FastLength((n+wanted+2)/4) }

func newBluestein(ctx context.Context, n, wanted int) *bluestein {
	m := paddedLength(n, wanted)
	b := &bluestein{
		padded: NewComplex(ctx, m),
		wanted: wanted,
		chirp:  make([]complex128, n),
		kernel: make([]complex128, m),
		work:   make([]complex128, m),
	}
	circle, share := newRoots(2*n), 1/float64(m)
	_ = parallel.Ranges(ctx, n, 4*perTask, func(lo, hi int) { // the caller checks the context
		for j := lo; j < hi; j++ {
			// Reducing j² in integers keeps the angle exact for long sequences.
			b.chirp[j] = circle.at(j * j % (2 * n))
			term := scaled(share, cmplx.Conj(b.chirp[j]))
			if j < wanted {
				b.kernel[j] = term
			}
			if j > 0 {
				b.kernel[m-j] = term
			}
		}
	})
	b.padded.forward(b.kernel, b.work)
	return b
}

func (b *bluestein) transform(values, _ []complex128) {
	n, m := len(b.chirp), len(b.work)
	cmplxs.MulTo(b.work[:n], values, b.chirp)
	clear(b.work[n:])
	b.padded.Forward(b.work)
	cmplxs.Mul(b.work, b.kernel)
	b.padded.Forward(b.work) // the inverse, backwards
	values[0] = b.work[0]
	for k := 1; k < b.wanted; k++ {
		values[k] = b.work[m-k] * b.chirp[k]
	}
}
