package number

import "math"

// AppendList appends each value as [Append] does, and a comma after each. One that is not finite
// becomes the word missing.
func AppendList(dst []byte, values []float64, missing string) []byte {
	for i := 0; i < len(values); i++ {
		var done int
		if dst, done = appendPlain(dst, values[i:]); done > 0 {
			i += done - 1
		} else if math.Abs(values[i]) <= math.MaxFloat64 {
			dst = append(Append(dst, values[i]), ',')
		} else {
			dst = append(append(dst, missing...), ',')
		}
	}
	return dst
}
