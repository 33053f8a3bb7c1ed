//go:build !purego

package number

import (
	"math"
	"slices"
	"strings"

	"golang.org/x/sys/cpu"
)

// A plain number is zero, or has a magnitude between these. The power of ten that scales it to 16
// or 17 digits is exact, so one product and its error, by FMA, hold the scaled number exactly, and
// the rule of [shortest] can run in floating point, on four numbers at once.
const leastPlain, beyondPlain = 1e-6, 1e15

// mostPlain is how many numbers the assembly's frame holds.
const mostPlain = 64

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpu.X86.HasBMI2

// appendPlain does [AppendList] for some of the plain numbers that values begins with.
func appendPlain(dst []byte, values []float64) (text []byte, done int) {
	const longest = len("-0.0000012345678901234567,")
	if size := math.Abs(values[0]); !hasAVX2 || size != 0 && !(size >= leastPlain && size < beyondPlain) {
		return dst, 0
	}
	values = values[:min(len(values), mostPlain)]
	dst = slices.Grow(dst, longest*len(values)+room)
	written, done := writePlain(&dst[:cap(dst)][len(dst)], &values[0], len(values), &plainConstants, &layouts[0])
	return dst[:len(dst)+written], done
}

//go:noescape
func writePlain(dst *byte, values *float64, n int, c *constants, layouts *layout) (written, done int)

// layout says how to set 17 digits as text. The first, which may be a zero, is placed on its own.
type layout struct {
	from    [room]byte // for each byte of the text, which of the other 16 digits; none if the top bit is set
	fill    [room]byte // what is added to that: '0', or a sign or point
	first   [room]byte // all ones where the first digit goes
	lengths [room]byte // by how many of the 16 are trailing zeros
}

// layouts has, for each count of decimals from 1, one for each sign with and without a leading zero.
var layouts = func() (table [4 * (len(exactPowers) - 1)]layout) {
	for i := range table {
		table[i] = newLayout(17-(i/4+1), i&2 != 0, i&1 != 0)
	}
	return table
}()

// newLayout is for digits of which whole come before the point, or -whole zeros after it.
func newLayout(whole int, leadingZero, negative bool) (l layout) {
	const digits = "abcdefghijklmnopq"
	pattern := "0." + strings.Repeat("0", max(0, -whole)) + digits
	if whole > 0 {
		pattern = digits[:whole] + "." + digits[whole:]
	}
	if leadingZero && whole > 1 {
		pattern = pattern[1:]
	}
	if negative {
		pattern = "-" + pattern
	}
	for at, c := range []byte(pattern) {
		switch l.from[at], l.fill[at] = 0x80, c; {
		case c == digits[0]:
			l.first[at], l.fill[at] = 0xff, '0'
		case c > digits[0]:
			l.from[at], l.fill[at] = c-digits[1], '0'
		}
	}
	for trailing := range len(digits) {
		l.lengths[trailing] = byte(max(strings.IndexByte(pattern, digits[16-trailing])+1, strings.IndexByte(pattern, '.')))
	}
	return l
}

// constants are the assembly's operands, each repeated over a vector.
type constants struct {
	magnitude, exponent, least, beyond, one, wholeExponent, log10Of2 [4]uint64
	halfUnit, tenth, ten, e8, perE8, halfPerE8, toInteger            [4]uint64
	perE4, e4, perHundred, splitHundreds, perTen, splitTens          [4]uint64
	lanes                                                            [8]uint64 // four on and four off, to mask a load
	powers                                                           [len(exactPowers)]float64
}

var plainConstants = func() constants {
	each := func(word uint64) [4]uint64 { return [4]uint64{word, word, word, word} }
	float := func(v float64) [4]uint64 { return each(math.Float64bits(v)) }
	const per32, per16 = 0x0000000100000001, 0x0001000100010001
	return constants{
		magnitude: each(1<<63 - 1), exponent: each(0x7ff << 52), least: float(leastPlain), beyond: float(beyondPlain), one: float(1),
		wholeExponent: each(1075), log10Of2: each(1262611), halfUnit: float(0x1p-53), tenth: float(0.1), ten: float(10),
		e8: float(1e8), perE8: float(1e-8), halfPerE8: float(0.5e-8), toInteger: float(0x1p52),
		perE4: each(109951163), e4: each(1e4), perHundred: each(5243 * per32), splitHundreds: each((100<<16 - 1) * per32),
		perTen: each(6554 * per16), splitTens: each((10<<8 - 1) * per16), lanes: [8]uint64{1 << 63, 1 << 63, 1 << 63, 1 << 63}, powers: exactPowers,
	}
}()
