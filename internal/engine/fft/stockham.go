package fft

import (
	"context"
	"math"
	"math/bits"
	"math/cmplx"
	"slices"

	"github.com/loeve-fda/loeve/internal/parallel"
)

// roots gives exp(−2πi k/n) as the product of entries of two tables of about √n, which are quick to
// make and stay in the cache.
type roots struct {
	coarse, fine []complex128
	shift        uint
}

func newRoots(n int) roots {
	r := roots{shift: uint(bits.Len(uint(n)) / 2)}
	r.coarse, r.fine = make([]complex128, n>>r.shift+1), make([]complex128, 1<<r.shift)
	for k := range r.coarse {
		r.coarse[k] = cmplx.Rect(1, -2*math.Pi*float64(k<<r.shift)/float64(n))
	}
	for k := range r.fine {
		r.fine[k] = cmplx.Rect(1, -2*math.Pi*float64(k)/float64(n))
	}
	return r
}

func (r *roots) at(k int) complex128 { return r.coarse[k>>(r.shift&63)] * r.fine[k&(len(r.fine)-1)] }

// stockham transforms a length with small factors, in one pass for each factor. Each pass copies between
// two arrays in an order that needs no reshuffle at the end (Van Loan 1992, section 1.7).
type stockham struct {
	roots
	ctx     context.Context
	radices []int
	work    []complex128
}

func newStockham(ctx context.Context, n int) *stockham {
	s := &stockham{ctx: ctx, roots: newRoots(n)}
	for ; n%4 == 0; n /= 4 {
		s.radices = append(s.radices, 4)
	}
	for radix := 2; n > 1; radix++ {
		for ; n%radix == 0; n /= radix {
			s.radices = append(s.radices, radix)
		}
	}
	return s
}

func (s *stockham) transform(values, spare []complex128) {
	if len(spare) < len(values) {
		s.work = slices.Grow(s.work, len(values))
		spare = s.work
	}
	from, to, stride := values, spare[:len(values)], 1
	for i, radix := range s.radices {
		if i == len(s.radices)-1 { // the last pass writes where it reads, so it can work in place
			to = values
		}
		p := pass{&s.roots, from, to, radix, stride, len(values) / radix}
		if p.count <= perTask {
			p.run(0, p.count)
		} else {
			_ = parallel.Ranges(s.ctx, p.count, perTask, new(p).run) // the caller checks the context
		}
		from, to, stride = to, from, stride*radix
	}
}

// perTask is how many small transforms are worth another core.
const perTask = 1 << 12

// pass makes count small transforms. Transform i = start + q, where start is a multiple of stride,
// reads from[i + k count], and writes its coefficient j, times root j·start, to to[radix·start + q + j stride].
type pass struct {
	*roots
	from, to             []complex128
	radix, stride, count int
}

func (p *pass) runGo(lo, hi int) {
	for start := lo - lo%p.stride; start < hi; start += p.stride {
		first, end := max(lo, start), min(hi, start+p.stride)
		in, out, w := p.from[first:], p.to[first+(p.radix-1)*start:], p.at(start)
		switch p.radix {
		case 2:
			p.twos(in, out, end-first, w)
		case 3:
			p.threes(in, out, end-first, w)
		case 4:
			p.fours(in, out, end-first, w)
		case 5:
			p.fives(in, out, end-first, w)
		default:
			p.primes(in, out, end-first, w)
		}
	}
}

// The sines of parts of a turn.
const (
	sineThird     = 0.86602540378443864676
	sineFifth     = 0.95105651629515357212
	sineTwoFifths = 0.58778525229247312917
	cosineSpread  = 0.55901699437494742410 // the cosines of those two are −1/4 ± this
)

func timesMinusI(z complex128) complex128       { return complex(imag(z), -real(z)) }
func scaled(c float64, z complex128) complex128 { return complex(c*real(z), c*imag(z)) }

func (p *pass) twos(in, out []complex128, n int, w complex128) {
	m, s := p.count, p.stride
	for q := range n {
		a, b := in[q], in[q+m]
		out[q], out[q+s] = a+b, w*(a-b)
	}
}

func (p *pass) threes(in, out []complex128, n int, w complex128) {
	m, s, w2 := p.count, p.stride, w*w
	for q := range n {
		a, b, c := in[q], in[q+m], in[q+2*m]
		even, odd := a-scaled(0.5, b+c), timesMinusI(scaled(sineThird, b-c))
		out[q], out[q+s], out[q+2*s] = a+(b+c), w*(even+odd), w2*(even-odd)
	}
}

func (p *pass) fours(in, out []complex128, n int, w complex128) {
	m, s, w2 := p.count, p.stride, w*w
	w3 := w2 * w
	for q := range n {
		a, b, c, d := in[q], in[q+m], in[q+2*m], in[q+3*m]
		sum1, sum2, even, odd := a+c, b+d, a-c, timesMinusI(b-d)
		out[q], out[q+2*s] = sum1+sum2, w2*(sum1-sum2)
		out[q+s], out[q+3*s] = w*(even+odd), w3*(even-odd)
	}
}

func (p *pass) fives(in, out []complex128, n int, w complex128) {
	m, s, w2 := p.count, p.stride, w*w
	w3, w4 := w2*w, w2*w2
	for q := range n {
		a, b, c, d, e := in[q], in[q+m], in[q+2*m], in[q+3*m], in[q+4*m]
		sum1, sum2, gap1, gap2 := b+e, c+d, b-e, c-d
		out[q] = a + (sum1 + sum2)
		middle, apart := a-scaled(0.25, sum1+sum2), scaled(cosineSpread, sum1-sum2)
		even, odd := middle+apart, timesMinusI(scaled(sineFifth, gap1)+scaled(sineTwoFifths, gap2))
		out[q+s], out[q+4*s] = w*(even+odd), w4*(even-odd)
		even, odd = middle-apart, timesMinusI(scaled(sineTwoFifths, gap1)-scaled(sineFifth, gap2))
		out[q+2*s], out[q+3*s] = w2*(even+odd), w3*(even-odd)
	}
}

// primes serves any odd radix up to largestRadix. Coefficients j and radix − j share their products.
func (p *pass) primes(in, out []complex128, n int, w complex128) {
	var units, powers, sums, gaps [largestRadix]complex128
	r, m, s := p.radix, p.count, p.stride
	for j, power := 0, complex(1, 0); j < r; j, power = j+1, power*w {
		units[j], powers[j] = p.at(j*m), power
	}
	for q := range n {
		first := in[q]
		total := first
		for k := 1; 2*k < r; k++ {
			sums[k], gaps[k] = in[q+k*m]+in[q+(r-k)*m], in[q+k*m]-in[q+(r-k)*m]
			total += sums[k]
		}
		out[q] = total
		for j := 1; 2*j < r; j++ {
			even, odd := first, complex(0, 0)
			for k, turn := 1, j; 2*k < r; k, turn = k+1, turn+j {
				if turn >= r {
					turn -= r
				}
				even, odd = even+scaled(real(units[turn]), sums[k]), odd-scaled(imag(units[turn]), gaps[k])
			}
			out[q+j*s], out[q+(r-j)*s] = powers[j]*(even+timesMinusI(odd)), powers[r-j]*(even-timesMinusI(odd))
		}
	}
}
