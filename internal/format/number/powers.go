// Package number converts between float64 and decimal text, exactly and at the speed that arrays of
// millions of values need. Whatever its short paths cannot decide goes to strconv.
package number

import "math/big"

const (
	leastPower = -326 // 19 digits times any smaller power of ten are subnormal
	mostPower  = 324  // what scales the least normal number to 17 digits
)

// power holds the leading 128 bits of a power of ten, rounded down.
type power struct{ hi, lo uint64 }

var powers = func() (table [mostPower - leastPower + 1]power) {
	leading := func(n *big.Int) power {
		top := new(big.Int).Lsh(n, 128)
		lo := top.Rsh(top, uint(n.BitLen())).Uint64()
		return power{hi: top.Rsh(top, 64).Uint64(), lo: lo}
	}
	one := new(big.Int).Lsh(big.NewInt(1), 1280) // leaves 128 bits after any of the divisions
	for k, ten := 0, big.NewInt(1); k <= -leastPower; k++ {
		table[-k-leastPower] = leading(new(big.Int).Quo(one, ten))
		if k <= mostPower {
			table[k-leastPower] = leading(ten)
		}
		ten.Mul(ten, big.NewInt(10))
	}
	return table
}()

// log2Power returns ⌊log₂ 10ᵏ⌋ for any k of the table.
func log2Power(k int) int { return k * 1741647 >> 19 }

// exactPowers are the powers of ten that a float64 holds without rounding.
var exactPowers = [...]float64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

// zeros is the text 00000000, as a word.
const zeros = 0x3030303030303030
