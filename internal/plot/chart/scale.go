package chart

import (
	"math"
	"slices"
)

// span is a range of values. It is empty while lo is above hi.
type span struct{ lo, hi float64 }

func emptySpan() span { return span{math.Inf(1), math.Inf(-1)} }

// largest keeps the difference of two values finite.
const largest = math.MaxFloat64 / 8

// take widens the span to the values that a scale can place.
func (s *span) take(scale Scale, values ...float64) {
	for _, v := range values {
		if (v < s.lo || v > s.hi) && scale.places(v) {
			s.lo, s.hi = min(s.lo, v), max(s.hi, v)
		}
	}
}

func (s Scale) places(v float64) bool { return math.Abs(v) < largest && (s != Log || v > 0) }

// ruler maps the values of an axis to pixels.
type ruler struct {
	Axis
	span             // of logarithms on a log scale
	from, to float64 // the pixels of the span's ends
}

// newRuler covers the span, with a share of its length to spare at each end.
func newRuler(axis Axis, s span, spare float64) ruler {
	const decades = 10 // rounding errors far below the rest would flatten a log plot
	s.take(axis.Scale, axis.Include...)
	switch {
	case axis.Names != nil:
		return ruler{Axis: axis, span: span{-0.5, float64(len(axis.Names)) - 0.5}}
	case s.lo > s.hi:
		s = span{0, 1}
	case axis.Scale == Log:
		s = span{max(math.Log10(s.lo), math.Log10(s.hi)-decades), math.Log10(s.hi)}
	}
	margin := spare * (s.hi - s.lo)
	if size := max(math.Abs(s.lo), math.Abs(s.hi)); s.hi-s.lo <= max(1e-13*size, 1e-300) {
		if margin = size / 10; axis.Scale != Linear || size < 1e-290 {
			margin = max(1, 1e-12*size)
		}
	}
	if s.lo == 0 && s.hi > 0 && slices.Contains(axis.Include, 0) { // the axis line is then the zero line
		return ruler{Axis: axis, span: span{0, s.hi + margin}}
	}
	return ruler{Axis: axis, span: span{s.lo - margin, s.hi + margin}}
}

// pixel places a value, or returns NaN if it has no place.
func (r *ruler) pixel(v float64) float64 {
	if !r.Scale.places(v) {
		return math.NaN()
	}
	if r.Scale == Log {
		v = max(math.Log10(v), r.lo)
	}
	return r.from + (v-r.lo)/(r.hi-r.lo)*(r.to-r.from)
}

func (r *ruler) length() float64 { return math.Abs(r.to - r.from) }
