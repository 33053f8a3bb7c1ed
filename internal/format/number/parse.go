package number

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

// Parse reads the decimal number at the start of b, correctly rounded, and returns its length n.
// A number is an optional sign, digits with an optional point, and an optional exponent: "+.5" and
// "007" are numbers; hexadecimal, Inf and NaN are not. If there is none, n is 0. If it overflows,
// n is its length and ok is false.
func Parse(b []byte) (v float64, n int, ok bool) { return parse(b, false) }

// ParseJSON is [Parse] under JSON's grammar: no plus sign or leading zero, and digits on both sides
// of a point.
func ParseJSON(b []byte) (v float64, n int, ok bool) { return parse(b, true) }

var shifts = [16]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}

func parse(b []byte, strict bool) (v float64, n int, ok bool) {
	if len(b) == 0 {
		return 0, 0, false
	}
	negative := bit(b[0] == '-')
	first := int(negative | bit(b[0] == '+')&^bit(strict))
	var w uint64 // the digits, as a whole number
	for n = first; uint(n) < uint(len(b)) && b[n]-'0' < 10; n++ {
		w = 10*w + uint64(b[n]-'0')
	}
	digits, exponent := n-first, 0
	if strict && (digits == 0 || digits > 1 && b[first] == '0') {
		return 0, 0, false
	}
	if n < len(b) && b[n] == '.' {
		n++
		point := n
		for count := 8; count == 8; n += count {
			word := load(b, n) ^ zeros
			count = bits.TrailingZeros64((word+0x7676767676767676|word)&0x8080808080808080) >> 3
			w = w*shifts[count&15] + eightDigits(word<<(64-8*uint(count)))
		}
		if exponent = point - n; strict && exponent == 0 {
			return 0, 0, false
		}
		digits -= exponent
	}
	if digits == 0 {
		return 0, 0, false
	}
	if n < len(b) && b[n]|0x20 == 'e' {
		written, length := parseExponent(b[n:])
		exponent, n = exponent+written, n+length
	}
	if digits <= 15 && uint(-exponent) < uint(len(exactPowers)) {
		// Both operands are exact, so the division rounds once (Clinger 1990).
		return math.Float64frombits(math.Float64bits(float64(int64(w))/exactPowers[-exponent]) | negative<<63), n, true
	}
	if digits <= 19 || digits-leadingZeros(b[first:n]) <= 19 {
		if magnitude, sure := scale(w, exponent); sure {
			return math.Float64frombits(magnitude | negative<<63), n, true
		}
	}
	v, err := strconv.ParseFloat(string(b[:n]), 64)
	return v, n, err == nil
}

// bit returns 1 for true, without a branch: the signs of data cannot be predicted.
func bit(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}

// load returns the eight bytes from b[i], the first lowest, with zero bytes past the end.
func load(b []byte, i int) (word uint64) {
	if i+8 <= len(b) {
		return binary.LittleEndian.Uint64(b[i : i+8])
	}
	for j := len(b) - 1; j >= i; j-- {
		word = word<<8 | uint64(b[j])
	}
	return word
}

// eightDigits returns the number whose digits are the bytes of word, by joining neighbours thrice.
func eightDigits(word uint64) uint64 {
	word = word * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	word = word * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return word * (10000<<32 + 1) >> 32
}

// parseExponent reads "e-12". Without a digit the letter is no part of the number, and n is 0.
func parseExponent(b []byte) (exponent, n int) {
	const beyondAny = 1 << 26
	first := 1
	if len(b) > 1 && (b[1] == '-' || b[1] == '+') {
		first++
	}
	for n = first; n < len(b) && b[n]-'0' < 10; n++ {
		exponent = min(10*exponent+int(b[n]-'0'), beyondAny)
	}
	switch {
	case n == first:
		return 0, 0
	case b[1] == '-':
		return -exponent, n
	}
	return exponent, n
}

func leadingZeros(b []byte) (count int) {
	for _, c := range b {
		if c == '0' {
			count++
		} else if c != '.' {
			break
		}
	}
	return count
}

// scale returns the bits of w·10ᵏ from one product with the leading 64 bits of the power. The true
// product is less than two units above that, so the rounding is sure unless it lies next to a tie.
//
// Reference: Lemire (2021), Number parsing at a gigabyte per second.
func scale(w uint64, k int) (magnitude uint64, sure bool) {
	if w == 0 || k < leastPower || k > mostPower {
		return 0, w == 0
	}
	spare := bits.LeadingZeros64(w)
	product, _ := bits.Mul64(w<<(spare&63), powers[k-leastPower].hi)
	top := product >> 63
	half := uint64(1) << (9 + top)
	exponent := log2Power(k) + 1085 + int(top) - spare // biased, less the 1 that the leading bit adds
	if product&(2*half-1)-(half-1) < 2 || uint(exponent) >= 2045 {
		return 0, false
	}
	return uint64(exponent)<<52 + (product>>(9+top)+1)>>1, true
}
