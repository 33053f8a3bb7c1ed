package fft

import (
	"context"
	"math/cmplx"

	"gonum.org/v1/gonum/cmplxs"
)

// bluestein writes a transform of any length as a convolution, by 2jk = j² + k² − (k−j)², and
// computes that at a fast length.
//
// Reference: Bluestein (1970), IEEE Transactions on Audio and Electroacoustics 18, 451-455.
type bluestein struct {
	padded *Complex
	chirp  []complex128 // exp(−πi j²/n)
	kernel []complex128 // the transform of the conjugate chirp, over the padded length
	work   []complex128
}

func newBluestein(ctx context.Context, n int) *bluestein {
	m := FastLength(2*n - 1)
	b := &bluestein{
		padded: NewComplex(ctx, m),
		chirp:  make([]complex128, n),
		kernel: make([]complex128, m),
		work:   make([]complex128, m),
	}
	circle := newRoots(2 * n)
	for j := 0; j < n && (j%perTask > 0 || ctx.Err() == nil); j++ {
		// Reducing j² in integers keeps the angle exact for long sequences.
		b.chirp[j] = circle.at(j * j % (2 * n))
		b.kernel[j] = cmplx.Conj(b.chirp[j])
		b.kernel[(m-j)%m] = b.kernel[j]
	}
	b.padded.Forward(b.kernel)
	return b
}

func (b *bluestein) transform(values, _ []complex128) {
	n := len(b.chirp)
	cmplxs.MulTo(b.work[:n], values, b.chirp)
	clear(b.work[n:])
	b.padded.Forward(b.work)
	cmplxs.Mul(b.work, b.kernel)
	b.padded.Inverse(b.work)
	cmplxs.MulTo(values, b.work[:n], b.chirp)
}
