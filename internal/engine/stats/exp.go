package stats

import "math"

// expLimit bounds the argument of [Exponentials], so that no result is 0, subnormal or infinite.
const expLimit = 700

// Exponentials sets dst to exp(scale x + shift), to within two units in the last place. Arguments are
// held within ±700. dst may be x.
func Exponentials(dst, x []float64, scale, shift float64) {
	for i := vectorExponentials(dst[:len(x)], x, scale, shift); i < len(x); i++ {
		dst[i] = math.Exp(max(-expLimit, min(expLimit, scale*x[i]+shift)))
	}
}
