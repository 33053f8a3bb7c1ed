package number

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strconv"
)

// room is what one number may touch: a sign, "0.00000" and 17 digits, written a word at a time.
const room = 32

// Append appends the fewest digits that read back as v, bit for bit, laid out as encoding/json does:
// with an exponent only below 1e-6 and from 1e21. It may overwrite spare capacity of dst.
// NaN and infinities come out as strconv writes them, which no reader here accepts.
func Append(dst []byte, v float64) []byte {
	raw := math.Float64bits(v)
	if biased := raw >> 52 & 0x7ff; biased-1 >= 0x7fe { // zero, subnormal or not finite
		return strconv.AppendFloat(dst, v, 'g', -1, 64)
	}
	dst = slices.Grow(dst, room+1)
	start := len(dst)
	dst[:start+1][start] = '-'
	start += int(raw >> 63)
	digits, point := shortest(raw)
	return dst[:start+layOut((*[room]byte)(dst[start:start+room]), digits, point)]
}

// shortest returns the decimal 0.d₁…d₁₇ × 10^point with the most trailing zeros among those that
// round to a normal number, and the nearest to it of those. The number and the two ends of its
// rounding interval are scaled so that the interval is 1 to 10 wide: it then holds at most one
// multiple of ten, and else the floor or the ceiling of the number.
//
// Reference: Giulietti (2020), The Schubfach way to render doubles.
func shortest(raw uint64) (digits uint64, point int) {
	fraction, q := raw&(1<<52-1), int(raw>>52&0x7ff)-1075
	c := fraction | 1<<52
	lopsided := bit(fraction == 0)                // the number below a power of two is nearer
	k := (q*1262611 - int(lopsided)*524031) >> 22 // ⌊log₁₀⌋ of the interval's width
	g, shift := powers[-k-leastPower], uint(q+log2Power(-k)+1)&63
	g.lo++
	// These count quarters. An odd c does not own the ends of its interval.
	lower := g.times((4*c-2+lopsided)<<shift) + c&1
	middle := g.times(4 * c << shift)
	upper := g.times((4*c+2)<<shift) - c&1

	floor := middle >> 2
	nearerUp := bit(middle&3+floor&1 > 2)
	digits = floor + (bit(lower > 4*floor) | nearerUp&bit(4*floor+4 <= upper))
	if tens := upper / 40 * 10; 4*tens >= lower {
		digits = tens
	}
	short := bit(digits < 1e16)
	return digits * (1 + 9*short), k + 17 - int(short)
}

// times returns g·x / 2¹²⁸, made odd if it is not whole, which keeps comparisons with even numbers exact.
func (g power) times(x uint64) uint64 {
	low, _ := bits.Mul64(g.lo, x)
	hi, lo := bits.Mul64(g.hi, x)
	lo, carry := bits.Add64(lo, low, 0)
	return hi + carry | bit(lo > 1)
}

// spread returns the eight digits of n as the bytes of a word, the first lowest, by halving thrice.
func spread(n uint64) uint64 {
	high := n * 109951163 >> 40
	word := high | (n-high*10000)<<32
	high = word * 10486 >> 20 & 0x0000007f0000007f
	word = high | (word-high*100)<<16
	high = word * 103 >> 10 & 0x000f000f000f000f
	return high | (word-high*10)<<8
}

// layOut writes 0.digits × 10^point without trailing zeros, and returns its length.
func layOut(out *[room]byte, digits uint64, point int) int {
	put := binary.LittleEndian.PutUint64
	head := digits / 1e8
	first := head / 1e8
	middle, last := spread(head-first*1e8), uint64(0)
	count := 9 - bits.LeadingZeros64(middle)>>3
	if tail := digits - head*1e8; tail != 0 {
		last = spread(tail)
		count = 17 - bits.LeadingZeros64(last)>>3
	}
	middle, last = middle|zeros, last|zeros

	if -6 < point && point <= 0 {
		put(out[:], zeros^('0'^'.')<<8)
		rest := out[2-point:]
		rest[0] = '0' + byte(first)
		put(rest[1:], middle)
		put(rest[9:], last)
		return 2 - point + count
	}
	whole := point
	if point < 0 || point > 21 {
		whole = 1
	}
	out[0] = '0' + byte(first)
	put(out[1:], middle)
	if whole <= 8 {
		put(out[whole+1:], middle>>(8*uint(whole-1)&63))
		put(out[10:], last)
	} else {
		put(out[9:], last)
		put(out[17:], zeros)
		put(out[whole+1:], last>>(8*uint(whole-9)))
	}
	out[whole] = '.'
	length := whole
	if count > whole {
		length = count + 1
	}
	if whole == point {
		return length
	}
	text := append(out[:length], 'e')
	if point > 0 {
		text = append(text, '+')
	}
	return len(strconv.AppendInt(text, int64(point-1), 10))
}
