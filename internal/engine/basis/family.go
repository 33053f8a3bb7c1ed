package basis

import (
	"math"
	"slices"
	"sort"
)

// family evaluates the functions of a basis at x, which is measured from the start of the domain.
type family interface {
	// width returns how many consecutive functions can be nonzero at one point.
	width() int
	// at fills run with their derivatives of the given order, and returns the index of the first.
	at(run []float64, x float64, derivative int) (first int)
}

func (b Basis) family() family {
	switch b.Type {
	case Fourier:
		return fourier{b.Size, b.Period}
	case Polynomial:
		return legendre{b.Size, b.span()}
	}
	breaks, degree := b.breaks(), b.degree()
	return spline{degree, slices.Concat(make([]float64, degree), breaks, slices.Repeat(breaks[len(breaks)-1:], degree))}
}

// breaks returns the breakpoints of a piecewise basis, measured from the start of the domain.
func (b Basis) breaks() []float64 {
	if b.Knots == nil {
		return quantiles([]float64{0, b.span()}, b.Size-b.degree()+1)
	}
	breaks := make([]float64, len(b.Knots))
	for i, knot := range b.Knots {
		breaks[i] = knot - b.Domain[0]
	}
	return breaks
}

// spline is B-splines on knots whose ends are repeated degree + 1 times.
type spline struct {
	degree int
	knots  []float64
}

func (s spline) width() int { return s.degree + 1 }

// at raises the degree one step at a time by the recurrence of Cox and de Boor, and differentiates
// in the last steps (de Boor 2001, chapter 10). At a knot it takes the piece to the right.
func (s spline) at(run []float64, x float64, derivative int) int {
	inner := s.knots[s.degree+1 : len(s.knots)-s.degree-1]
	snapped := x + 1e-14*s.knots[len(s.knots)-1] // so that rounding cannot choose the side of a jump
	first := sort.SearchFloat64s(inner, snapped)
	clear(run)
	if derivative > s.degree {
		return first
	}
	run[0] = 1
	for d := 1; d <= s.degree; d++ {
		carried := 0.0
		for j := range d {
			left, right := s.knots[first+s.degree+1+j-d], s.knots[first+s.degree+1+j]
			fall, rise := right-x, x-left
			if d > s.degree-derivative {
				fall, rise = -float64(d), float64(d)
			}
			share := run[j] / (right - left)
			run[j], carried = carried+fall*share, rise*share
		}
		run[d] = carried
	}
	return first
}

// fourier is a constant and pairs of a sine and a cosine, orthonormal over one period.
type fourier struct {
	size   int
	period float64
}

func (f fourier) width() int { return f.size }

func (f fourier) at(run []float64, x float64, derivative int) int {
	run[0] = 0
	if derivative == 0 {
		run[0] = 1 / math.Sqrt(f.period)
	}
	turns := math.Mod(x, f.period) / f.period
	for k := 1; 2*k < f.size; k++ {
		sin, cos := math.Sincos(2 * math.Pi * float64(k) * turns)
		for range derivative {
			sin, cos = f.frequency(k)*cos, -f.frequency(k)*sin
		}
		run[2*k-1], run[2*k] = math.Sqrt(2/f.period)*sin, math.Sqrt(2/f.period)*cos
	}
	return 0
}

func (f fourier) frequency(k int) float64 { return 2 * math.Pi * float64(k) / f.period }

// legendre is Legendre polynomials, orthonormal from 0 to span.
type legendre struct {
	size int
	span float64
}

func (l legendre) width() int { return l.size }

// at uses the three-term recurrence of the m-th derivatives, which start at degree m with (2m - 1)!!.
func (l legendre) at(run []float64, x float64, m int) int {
	clear(run)
	u, before, current := 2*x/l.span-1, 0.0, 1.0
	for j := range m {
		current *= float64(2*j+1) * 2 / l.span
	}
	for n := m; n < l.size; n++ {
		run[n] = current * math.Sqrt(float64(2*n+1)/l.span)
		before, current = current, (float64(2*n+1)*u*current-float64(n+m)*before)/float64(n-m+1)
	}
	return 0
}
