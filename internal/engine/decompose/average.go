package decompose

import "math"

// CentredAverage returns the centred moving average of window values. An even window takes one
// value more and halves the two ends. The average is missing where it meets an end or a gap.
func CentredAverage(x []float64, window int) []float64 {
	average := make([]float64, len(x))
	averageBetween(average, x, window, 0, len(x))
	return average
}

// averageBetween sets positions lo to hi − 1 of the [CentredAverage].
func averageBetween(average, x []float64, window, lo, hi int) {
	half := window / 2
	for ; lo < hi && lo < half; lo++ {
		average[lo] = math.NaN()
	}
	for ; lo < hi && hi > len(x)-half; hi-- {
		average[hi-1] = math.NaN()
	}
	if lo < hi {
		AverageTo(average[lo:hi], x[lo-half:], window)
	}
}

// AverageTo fills dst with the [CentredAverage] of x from the first position that has all its neighbours.
func AverageTo(dst, x []float64, window int) {
	share := 1 / float64(window)
	if window%2 == 1 {
		movingSums(dst, x, window, share)
		return
	}
	movingSums(dst, x[1:], window-1, share)
	firsts, lasts := x[:len(dst)], x[window:][:len(dst)]
	for t := range dst {
		dst[t] += (firsts[t] + lasts[t]) * (share / 2)
	}
}

// movingAverage writes the mean of each run of window values to the front of dst, and returns that part.
func movingAverage(dst, x []float64, window int) []float64 {
	dst = dst[:len(x)-window+1]
	movingSums(dst, x, window, 1/float64(window))
	return dst
}

// movingSums fills dst with the sum of each run of window values, times share. Each sum is the tail of
// one block plus the head of the next. Nothing is subtracted, so a gap or a huge value leaves no
// trace once the window has passed it.
func movingSums(dst, x []float64, window int, share float64) {
	for start := 0; start < len(dst); start += window {
		sums := dst[start:min(start+window, len(dst))]
		block := x[start:][:len(sums)]
		var tail, head float64
		for _, v := range x[start+len(sums) : start+window] {
			tail += v
		}
		for t := len(sums) - 1; t >= 0; t-- {
			tail += block[t]
			sums[t] = tail
		}
		sums[0] *= share
		sums = sums[1:]
		for t, v := range x[start+window:][:len(sums)] {
			head += v
			sums[t] = (sums[t] + head) * share
		}
	}
}
