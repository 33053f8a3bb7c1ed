package decompose

import (
	"context"
	"math"

	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// loess fits a weighted constant or line around each of n evenly spaced points (Cleveland 1979).
// Every point whose window lies inside the series has the same kernel, so its fit is a few dot products.
type loess struct {
	n, window int
	line      bool
	kernel    [3][]float64 // the tricube weights of a centred window, times distance to the power 0, 1 and 2
	total     float64      // of kernel[0]
}

func newLoess(n, window int, line bool) *loess {
	l := &loess{n: n, window: window, line: line}
	if window > n {
		return l
	}
	for i := range window {
		d := float64(i - window/2)
		k := tricube(d / float64(window/2))
		l.kernel[0], l.kernel[1], l.kernel[2] = append(l.kernel[0], k), append(l.kernel[1], k*d), append(l.kernel[2], k*d*d)
		l.total += k
	}
	return l
}

func tricube(u float64) float64 {
	v := 1 - math.Abs(u*u*u)
	return v * v * v
}

// smooth fills dst with the fit at every point, which is NaN where the window has no weight. wy holds
// the values times their weights w, and w is nil if all are 1.
func (l *loess) smooth(ctx context.Context, dst, wy, w []float64) error {
	const productsPerTask = 1 << 17
	return parallel.Chunks(ctx, l.n, 1+productsPerTask/l.window, func(lo, hi int) error {
		for t := lo; t < hi; t++ {
			dst[t] = l.at(t, wy, w)
		}
		return nil
	})
}

// at returns the fit at position t, which may lie outside the series.
func (l *loess) at(t int, wy, w []float64) float64 {
	lo, hi := t-l.window/2, t+l.window/2+1
	if lo < 0 || hi > l.n {
		return l.nearEnd(t, wy, w)
	}
	s := localSums{y: linalg.Dot(l.kernel[0], wy[lo:hi])}
	if w == nil {
		return s.y / l.total // under symmetric weights a line has the same fit as a constant
	}
	s.w = linalg.Dot(l.kernel[0], w[lo:hi])
	if l.line {
		s.d, s.dd, s.dy = linalg.Dot(l.kernel[1], w[lo:hi]), linalg.Dot(l.kernel[2], w[lo:hi]), linalg.Dot(l.kernel[1], wy[lo:hi])
	}
	return s.fit(l.line)
}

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
