// Package random gives seeded streams of random numbers. Work that is split into tasks takes one
// stream for each task, numbered by the task and never by the goroutine, so that a seed gives the
// same result on any number of cores.
package random

import (
	"math/bits"
	"math/rand/v2"
)

// Stream is one sequence of random numbers, with all the methods of [rand.Rand]: Float64, IntN,
// Perm, Shuffle, NormFloat64 and so on. It is not safe for concurrent use.
type Stream struct {
	*rand.Rand
	source xoshiro
}

// New returns the stream with the given number under a seed. Different pairs give independent streams.
func New(seed int64, index int) *Stream {
	s := &Stream{}
	a, b := mix(uint64(seed)), mix(^uint64(index))
	// Each round is invertible, so no two pairs share a state, and every word depends on both.
	a += mix(b)
	b += mix(a)
	s.source = xoshiro{mix(a + b), b, mix(a - b), a}
	s.Rand = rand.New(&s.source)
	return s
}

// mix is the output function of SplitMix64 (Steele, Lea and Flood 2014).
func mix(z uint64) uint64 {
	z += 0x9e3779b97f4a7c15
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// xoshiro is the generator xoshiro256++ (Blackman and Vigna 2021). Unlike the standard library's,
// it fits in registers, which halves the cost of drawing in bulk.
type xoshiro struct{ a, b, c, d uint64 }

func (x xoshiro) next() (uint64, xoshiro) {
	c, d := x.c^x.a, x.d^x.b
	return bits.RotateLeft64(x.a+x.d, 23) + x.a, xoshiro{x.a ^ d, x.b ^ c, c ^ x.b<<17, bits.RotateLeft64(d, 45)}
}

// Uint64 makes the generator a [rand.Source].
func (x *xoshiro) Uint64() (word uint64) {
	word, *x = x.next()
	return word
}

// Uint64 is that of [rand.Rand], without its indirect call.
func (s *Stream) Uint64() uint64 { return s.source.Uint64() }

// FillUint64 fills dst with random words.
func (s *Stream) FillUint64(dst []uint64) {
	state := s.source
	for i := range dst {
		dst[i], state = state.next()
	}
	s.source = state
}
