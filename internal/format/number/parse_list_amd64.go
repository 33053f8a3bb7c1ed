//go:build !purego

package number

import (
	"math"

	"golang.org/x/sys/cpu"
)

var hasShortcut = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2

const shortBytes = 16

// shape says how to read a number of one length that has its mark at one place. The assembly reads
// its fields by position.
type shape struct {
	digits  [shortBytes]byte // where each is in the text, the units last; 0x80 gives a zero
	divisor float64
	least   float64 // a smaller value has a leading zero; +Inf if a side of the mark has no digit
}

// shapes is indexed by the place of the mark, which is shortBytes for none, and by the length less 1.
var shapes = func() (table [shortBytes + 1][shortBytes]shape) {
	for mark := range table {
		for last := range table[mark] {
			table[mark][last] = shapeOf(mark, last)
		}
	}
	return table
}()

func shapeOf(mark, last int) shape {
	s := shape{divisor: exactPowers[max(0, last-mark)]}
	switch whole := min(mark, last+1); {
	case mark == 0 || mark == last:
		s.least = math.Inf(1)
	case whole > 1:
		s.least = exactPowers[whole-1]
	}
	for k, at := shortBytes-1, last; k >= 0; k, at = k-1, at-1 {
		if at == mark {
			at--
		}
		if s.digits[k] = 0x80; at >= 0 {
			s.digits[k] = byte(at)
		}
	}
	return s
}

func parseShort(values []float64, b []byte, separator, mark byte) (count, n int) {
	if !hasShortcut {
		return 0, 0
	}
	return parseShortAVX2(values, b, separator, mark, &shapes)
}

// parseShortAVX2 rounds once: up to 15 digits are exact before their division (Clinger 1990), and
// 16 are the sum of two exact halves, divided by 1.
//
//go:noescape
func parseShortAVX2(values []float64, b []byte, separator, mark byte, shapes *[shortBytes + 1][shortBytes]shape) (count, n int)
