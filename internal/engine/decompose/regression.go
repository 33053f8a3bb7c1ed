package decompose

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/require"
	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/fault"
)

// regression fits a polynomial in time and a mean for each phase by least squares, and returns the
// parts with the polynomial's degree. If degree is nil, it takes that of 0..3 with the least BIC.
//
// Taking the phase means out of every variable leaves the same polynomial (Frisch and Waugh 1933),
// so the cost does not grow with the period.
func regression(ctx context.Context, x []float64, period int, degree *int) (Parts, int, error) {
	n := len(x) - array.CountMissing(x)
	most := max(0, min(3, n-period-1))
	if degree != nil {
		most = *degree
	}
	if err := require.Length(n, period+most+1, "this regression"); err != nil {
		return Parts{}, 0, err
	}
	level := stats.Mean(x)
	left := slices.Clone(x)
	floats.AddConst(-level, left)
	left, err := withinPhase(left, x, period)
	if err != nil {
		return Parts{}, 0, err
	}
	floor := float64(n) * math.Pow(stats.Rounding*stats.MaxAbs(x), 2)
	trend, bestTrend, best, least := make([]float64, len(x)), make([]float64, len(x)), 0, math.Inf(1)
	powers := polynomials{x: x, period: period}
	for d := 0; d <= most && ctx.Err() == nil; d++ {
		if d > 0 {
			whole, within, err := powers.next()
			if err != nil {
				return Parts{}, 0, err
			}
			coefficient := linalg.Dot(within, left)
			linalg.Axpy(-coefficient, within, left)
			linalg.Axpy(coefficient, whole, trend)
		}
		bic := float64(n)*math.Log(max(linalg.Dot(left, left), floor)) + float64(d)*math.Log(float64(n))
		if bic < least || degree != nil {
			best, least = d, bic
			copy(bestTrend, trend)
		}
	}
	floats.AddConst(level, bestTrend)
	pattern, _ := phaseMeans(floats.SubTo(left, x, bestTrend), period) // every phase is observed
	offset := stats.Mean(pattern)
	floats.AddConst(offset, bestTrend)
	floats.AddConst(-offset, pattern)
	return newParts(x, bestTrend, repeat(make([]float64, len(x)), pattern), nil), best, ctx.Err()
}

// withinPhase overwrites values with their distances from their phase's mean over the times at which
// x is observed, and with 0 at the other times.
func withinPhase(values, x []float64, period int) ([]float64, error) {
	for t, v := range x {
		if math.IsNaN(v) {
			values[t] = v
		}
	}
	means, err := phaseMeans(values, period)
	if err != nil {
		return nil, err
	}
	for start := 0; start < len(x); start += period {
		for phase, v := range values[start:min(start+period, len(x))] {
			if values[start+phase] = v - means[phase]; math.IsNaN(v) {
				values[start+phase] = 0
			}
		}
	}
	return values, nil
}

// polynomials gives polynomials in time of rising degree, whose parts within the phases are orthonormal.
type polynomials struct {
	x             []float64
	period        int
	whole, within [][]float64
}

// next multiplies the last polynomial by time and orthogonalises it, as in Arnoldi's method, which
// stays accurate where powers of time would not.
func (p *polynomials) next() (whole, within []float64, err error) {
	whole = floats.Span(make([]float64, len(p.x)), -1, 1)
	if len(p.whole) > 0 {
		floats.Mul(whole, p.whole[len(p.whole)-1])
	}
	if within, err = withinPhase(slices.Clone(whole), p.x, p.period); err != nil {
		return nil, nil, err
	}
	for range 2 { // the second round removes the first's rounding
		for k, earlier := range p.within {
			along := linalg.Dot(earlier, within)
			linalg.Axpy(-along, earlier, within)
			linalg.Axpy(-along, p.whole[k], whole)
		}
	}
	norm := math.Sqrt(linalg.Dot(within, within))
	if norm <= 1e-10*stats.MaxAbs(whole) {
		return nil, nil, fault.Param("degree", "cannot be %d or more, since the gaps leave too little to tell such a trend from the season: use %d", len(p.whole)+1, len(p.whole))
	}
	floats.Scale(1/norm, within)
	floats.Scale(1/norm, whole)
	p.whole, p.within = append(p.whole, whole), append(p.within, within)
	return whole, within, nil
}
