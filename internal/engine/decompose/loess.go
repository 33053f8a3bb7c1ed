package decompose

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// loess fits a weighted constant or line around each of n evenly spaced points (Cleveland 1979).
// Every point whose window lies inside the series has the same kernel, so their fits are convolutions.
type loess struct {
	n, window int
	line      bool
	kernel    [3][]float64 // the weights of a centred window, times distance to the power 0, 1 and 2
}

func newLoess(n, window int, line bool) *loess {
	l := &loess{n: n, window: window, line: line}
	if window > n {
		return l
	}
	distances, weights := floats.Span(make([]float64, window), float64(-window/2), float64(window/2)), make([]float64, window)
	for i, d := range distances {
		weights[i] = tricube(d / float64(window/2))
	}
	floats.Scale(1/floats.Sum(weights), weights)
	l.kernel[0], l.kernel[1] = weights, floats.MulTo(make([]float64, window), weights, distances)
	l.kernel[2] = floats.MulTo(distances, distances, l.kernel[1])
	return l
}

func tricube(u float64) float64 {
	v := 1 - math.Abs(u*u*u)
	return v * v * v
}

// stretch is how many neighbouring fits are summed together, one weight of the kernel at a time.
const stretch = 512

// smooth fills dst with the fit at every point, which is NaN where the window has no weight. wy holds
// the values times their weights w, and w is nil if all are 1.
func (l *loess) smooth(ctx context.Context, dst, wy, w []float64) error {
	const productsPerTask = 1 << 18
	if l.n*min(l.window, l.n) <= productsPerTask {
		l.fill(dst, wy, w, 0, l.n)
		return ctx.Err()
	}
	return parallel.Chunks(ctx, l.n, max(32, productsPerTask/l.window), func(lo, hi int) error {
		l.fill(dst, wy, w, lo, hi)
		return nil
	})
}

func (l *loess) fill(dst, wy, w []float64, lo, hi int) {
	half := l.window / 2
	for t := lo; t < hi; {
		end := min(t+stretch, hi, l.n-half)
		if t < half || end <= t {
			dst[t], t = l.nearEnd(t, wy, w), t+1
			continue
		}
		fits := convolve(dst[t:end], l.kernel[0], wy[t-half:])
		if w != nil { // otherwise the weights are symmetric and sum to 1, so these are the fits of a line too
			l.allowForWeights(fits, wy[t-half:], w[t-half:])
		}
		t = end
	}
}

// allowForWeights turns the kernel's sums of wy into fits.
func (l *loess) allowForWeights(fits, wy, w []float64) {
	var sumW, sumD, sumDD, sumDY [stretch]float64
	convolve(sumW[:len(fits)], l.kernel[0], w)
	if l.line {
		convolve(sumD[:len(fits)], l.kernel[1], w)
		convolve(sumDD[:len(fits)], l.kernel[2], w)
		convolve(sumDY[:len(fits)], l.kernel[1], wy)
	}
	for i, y := range fits {
		fits[i] = localSums{sumW[i], sumD[i], sumDD[i], y, sumDY[i]}.fit(l.line)
	}
}

// convolve sets dst[i] to Σⱼ kernel[j] x[i + j], and returns it.
func convolve(dst, kernel, x []float64) []float64 {
	clear(dst)
	for j := 1; j < len(kernel)-1; j++ { // both ends are 0
		linalg.Axpy(kernel[j], x[j:j+len(dst)], dst)
	}
	return dst
}

// nearEnd returns the fit at a position whose window cannot be centred, which may lie outside the series.
func (l *loess) nearEnd(t int, wy, w []float64) float64 {
	count := min(l.window, l.n)
	lo := max(0, min(t-l.window/2, l.n-count))
	perStep := 1 / float64(max(t-lo, lo+count-1-t)+(l.window-count)/2)
	var sumW, sumD, sumDD, sumY, sumDY float64
	d := float64(lo - t)
	for j := lo; j < lo+count; j, d = j+1, d+1 {
		k := tricube(d * perStep)
		y := k * wy[j]
		if w != nil {
			k *= w[j]
		}
		sumW, sumD, sumDD, sumY, sumDY = sumW+k, sumD+k*d, sumDD+k*d*d, sumY+y, sumDY+y*d
	}
	return localSums{sumW, sumD, sumDD, sumY, sumDY}.fit(l.line)
}

// localSums holds the weighted sums of 1, d, d², y and dy, where d is the distance from the point fitted.
type localSums struct{ w, d, dd, y, dy float64 }

func (s localSums) fit(line bool) float64 {
	const nothing = 1e-30 // above the rounding of a tricube weight at the window's edge
	if s.w < nothing {
		return math.NaN()
	}
	level, centre := s.y/s.w, s.d/s.w
	if spread := s.dd - centre*s.d; line && spread > 1e-9*s.dd { // or else one point has all the weight
		return level - centre*(s.dy-centre*s.y)/spread
	}
	return level
}
