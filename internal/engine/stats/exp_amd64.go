//go:build !purego

package stats

import (
	"math"

	"golang.org/x/sys/cpu"
)

// The two widths give the same bits.
var hasAVX2, hasAVX512 = cpu.X86.HasAVX2 && cpu.X86.HasFMA, cpu.X86.HasAVX512F

// expConstants is read by position from the assembly: the limits, log₂ e, a number whose sum with
// another rounds that to a whole number in the low bits, log 2 in two parts, and 1/k! from k = 13 down.
var expConstants = func() [20]float64 {
	const logTwoHigh = 0x1.62e42feep-1 // exact when multiplied by any exponent
	values := []float64{-expLimit, expLimit, math.Log2E, 0x1.8p52, logTwoHigh, math.Ln2 - logTwoHigh}
	for k := 13; k >= 0; k-- {
		values = append(values, 1/math.Gamma(float64(k+1)))
	}
	return [20]float64(values)
}()

// vectorExponentials does as much of [Exponentials] as fills whole groups of four wide vectors.
func vectorExponentials(dst, x []float64, scale, shift float64) (done int) {
	switch done = len(x) &^ 31; {
	case done == 0 || !hasAVX2:
		return 0
	case hasAVX512:
		expAVX512(&dst[0], &x[0], done, scale, shift, &expConstants)
	default:
		expAVX2(&dst[0], &x[0], done, scale, shift, &expConstants)
	}
	return done
}

//go:noescape
func expAVX2(dst, x *float64, n int, scale, shift float64, constants *[20]float64)

//go:noescape
func expAVX512(dst, x *float64, n int, scale, shift float64, constants *[20]float64)
