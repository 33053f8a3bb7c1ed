package decompose

import "math"

// CentredAverage returns the centred moving average of window values. An even window takes one
// value more and halves the two ends. The average is missing where it meets an end or a gap.
func CentredAverage(x []float64, window int) []float64 {
	average, half := make([]float64, len(x)), window/2
	if len(x) > 2*half {
		means := movingAverage(average[half:], x, window)
		for t := 1; t < len(means) && window%2 == 0; t++ {
			means[t-1] = (means[t-1] + means[t]) / 2
		}
	}
	for t := range min(half, len(x)) {
		average[t], average[len(x)-1-t] = math.NaN(), math.NaN()
	}
	return average
}

// movingAverage writes the mean of each run of window values to the front of dst, and returns that
// part. Each sum is the tail of one block plus the head of the next. Nothing is subtracted, so a gap
// or a huge value leaves no trace once the window has passed it.
func movingAverage(dst, x []float64, window int) []float64 {
	dst = dst[:len(x)-window+1]
	share := 1 / float64(window)
	for start := 0; start < len(dst); start += window {
		var tail, head float64
		for t := start + window - 1; t >= start; t-- {
			if tail += x[t]; t < len(dst) {
				dst[t] = tail
			}
		}
		dst[start] *= share
		for t := start + 1; t < min(start+window, len(dst)); t++ {
			head += x[t+window-1]
			dst[t] = (dst[t] + head) * share
		}
	}
	return dst
}
