//go:build !purego

package particle

import (
	"math"

	"golang.org/x/sys/cpu"
)

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA

// expConstants is read by position from the assembly: the limits, log₂ e, a number whose sum with
// another rounds that to a whole number in the low bits, log 2 in two parts, and 1/k! from k = 13 down.
var expConstants = func() (table [20][4]float64) {
	const logTwoHigh = 0x1.62e42feep-1 // exact when multiplied by any exponent
	values := []float64{-expLimit, expLimit, math.Log2E, 0x1.8p52, logTwoHigh, math.Ln2 - logTwoHigh}
	for k := 13; k >= 0; k-- {
		values = append(values, 1/math.Gamma(float64(k+1)))
	}
	for i, v := range values {
		table[i] = [4]float64{v, v, v, v}
	}
	return table
}()

// vectorExponentials does as much of [exponentials] as fills whole groups of four vectors.
func vectorExponentials(dst, x []float64, scale, shift float64) (done int) {
	if done = len(x) &^ 15; done == 0 || !hasAVX2 {
		return 0
	}
	expAVX2(&dst[0], &x[0], done, scale, shift, &expConstants)
	return done
}

//go:noescape
func expAVX2(dst, x *float64, n int, scale, shift float64, constants *[20][4]float64)
