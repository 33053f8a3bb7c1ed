package basis

import (
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/fault"
)

// Basis is a [Spec] with its Type, Size and Domain settled. It can be stored in a model or returned
// in a result as it is, and given again as the parameter.
type Basis struct{ Spec }

// New settles a basis for observations at the given times, which may come in any order and repeat.
// With neither size nor knots, splines break at the distinct times, or at 100 of their quantiles.
// Such a basis needs a penalty: for plain least squares use [OnGrid]. The Spec may be nil.
func New(spec *Spec, times []float64) (Basis, error) { return NewCapped(spec, times, defaultKnots) }

// NewCapped is [New] with another number in place of the 100.
func NewCapped(spec *Spec, times []float64, knots int) (Basis, error) {
	return settle(spec, times, func(b *Basis, distinct []float64) []float64 {
		ends := slices.Compact(slices.Concat(b.Domain[:1], distinct, b.Domain[1:]))
		return withoutSlivers(quantiles(ends, min(len(ends), knots)))
	})
}

// OnGrid is [New], but with neither size nor knots it gives splines that the grid determines:
// at most 64, which interpolate a grid of no more points than that.
func OnGrid(spec *Spec, grid []float64) (Basis, error) {
	return settle(spec, grid, func(b *Basis, distinct []float64) []float64 {
		if b.Type == BSpline {
			b.Degree = new(min(b.degree(), len(distinct)-1))
		}
		// Knots among the sites of an interpolation, less those nearest the ends, keep it well
		// conditioned (de Boor 2001, chapter 13), and further points can only help.
		sites, degree := make([]float64, min(len(distinct), determinedSize)), b.degree()
		for i := range sites {
			sites[i] = distinct[(2*i*(len(distinct)-1)+len(sites)-1)/max(1, 2*len(sites)-2)]
		}
		knots := []float64{b.Domain[0]}
		for i := 1; i < len(sites)-degree; i++ {
			left, right := sites[i+(degree+1)/2-1], sites[i+degree/2]
			knots = append(knots, left+(right-left)/2)
		}
		return append(knots, b.Domain[1])
	})
}

func settle(spec *Spec, times []float64, knots func(b *Basis, distinct []float64) []float64) (b Basis, err error) {
	if err := spec.Check(); err != nil {
		return b, err
	}
	if spec != nil {
		b.Spec = *spec
	}
	if err := b.settleDomain(slices.Min(times), slices.Max(times)); err != nil {
		return b, err
	}
	b.Type, b.Degree = b.kind(), new(b.degree())
	if b.Size == 0 && b.Knots == nil {
		distinct := slices.Clone(times)
		for i, t := range distinct {
			distinct[i] = min(max(t, b.Domain[0]), b.Domain[1]) // rounding may have put it just outside
		}
		slices.Sort(distinct)
		distinct = slices.Compact(distinct)
		if b.Size = b.sizeFor(len(distinct)); b.piecewise() {
			b.Knots = knots(&b, distinct)
		}
	}
	if b.Knots != nil {
		b.Size = len(b.Knots) + b.degree() - 1
	}
	if b.Type != BSpline {
		b.Degree = nil
	}
	if b.Type == Fourier && b.Period == 0 {
		b.Period = b.span()
	}
	return b, nil
}

func (b *Basis) settleDomain(first, last float64) error {
	field := "domain"
	if b.Knots != nil {
		field, b.Domain = "knots", []float64{b.Knots[0], b.Knots[len(b.Knots)-1]}
	}
	if b.Domain == nil {
		b.Domain = []float64{first, last}
	}
	switch span := b.span(); {
	case span == 0:
		return b.Fault("domain", "is empty, because every observation is at the time %v: a curve needs two times or more", first)
	case span < 1e-15 || span > 1e20:
		return b.Fault(field, "spans %g, and its powers would overflow: give the times in other units", span)
	case !b.covers(first) || !b.covers(last):
		return b.Fault(field, "covers %v to %v, but the times run from %v to %v, outside that range: widen it", b.Domain[0], b.Domain[1], first, last)
	}
	return nil
}

func (b Basis) span() float64 { return b.Domain[1] - b.Domain[0] }

// covers reports whether t is in the domain, but for rounding.
func (b Basis) covers(t float64) bool {
	slack := 1e-12 * b.span()
	return b.Domain[0]-slack <= t && t <= b.Domain[1]+slack
}

// quantiles returns count evenly spaced quantiles of increasing values, from the least to the greatest.
func quantiles(values []float64, count int) []float64 {
	out := make([]float64, count)
	for i := range out {
		whole, part := math.Modf(float64(i*(len(values)-1)) / float64(count-1))
		out[i] = values[int(whole)]
		if part > 0 {
			out[i] += part * (values[int(whole)+1] - out[i])
		}
	}
	return slices.Compact(out)
}

// PenaltyOrder returns the parameter penalty_order, which is nil if it was left out. The default
// is 2, or the degree of splines if that is less.
func (b Basis) PenaltyOrder(given *int) (int, error) {
	switch {
	case given == nil && b.piecewise():
		return min(2, b.degree()), nil
	case given == nil:
		return 2, nil
	case b.piecewise() && *given > b.degree():
		return 0, fault.Param("penalty_order", "is %d, but pieces of degree %d have no such derivative: lower it, or use a bspline basis of degree %d or more",
			*given, b.degree(), *given)
	}
	return *given, nil
}
