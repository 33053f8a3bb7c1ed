package decompose

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// STLOptions tunes [STL]. A window is odd and at least 3, or 0 for its default.
type STLOptions struct {
	SeasonalWindow int // in periods; 11 by default
	TrendWindow    int // in values; by default the least that keeps the season out of the trend
	Robust         bool
}

const usualSeasonalWindow = 11

func (o STLOptions) withDefaults(period int) STLOptions {
	q := cmp.Or(o.SeasonalWindow, usualSeasonalWindow)
	// 1.5 s / (1 − 1.5/q), rounded up in whole numbers.
	least := (3*period*q + 2*q - 4) / (2*q - 3)
	return STLOptions{q, cmp.Or(o.TrendWindow, least|1), o.Robust}
}

// STL splits x, which must span two periods of at least 2 values, by loess (Cleveland, Cleveland,
// McRae and Terpenning 1990). It fits at every point, and gives a gap no weight.
func STL(ctx context.Context, x []float64, period int, options STLOptions) (Parts, error) {
	s, passes := newSTL(x, period, options.withDefaults(period)), 2
	if options.Robust {
		passes = 16
		s.setAsideGrossValues()
	}
	for pass := range passes {
		if options.Robust && pass > 0 {
			s.reweigh()
		}
		if err := cmp.Or(s.fitSeason(ctx), s.fitTrend(ctx)); err != nil {
			return Parts{}, err
		}
		engine.Progress(ctx, float64(pass+1)/float64(passes))
	}
	return newParts(x, s.trend, s.seasonal, s.weights), nil
}

// SeasonalStrength returns the strength of the season, from 0 to 1, under the default [STL].
func SeasonalStrength(ctx context.Context, x []float64, period int) (float64, error) {
	parts, err := STL(engine.Quiet(ctx), x, period, STLOptions{})
	if err != nil {
		return 0, err
	}
	seasonal, _, err := parts.strengths(ctx, stats.MaxAbs(x))
	return seasonal, err
}

type stl struct {
	x, trend, seasonal []float64
	weights            []float64 // nil while all are 1
	period             int
	cycles, work       []float64 // each a period longer than x at both ends
	byPhase            [2]*loess // for the phases with fewer values, and with one more
	lowPass, ofTrend   *loess
}

func newSTL(x []float64, period int, o STLOptions) *stl {
	n := len(x)
	s := &stl{
		x: x, period: period, seasonal: make([]float64, n),
		trend:  slices.Repeat([]float64{stats.Mean(x)}, n), // a level that would otherwise cost the season digits
		cycles: make([]float64, n+2*period), work: make([]float64, n+2*period),
		byPhase: [2]*loess{newLoess(n/period, o.SeasonalWindow, false), newLoess(n/period+1, o.SeasonalWindow, false)},
		lowPass: newLoess(n, period|1, true), ofTrend: newLoess(n, o.TrendWindow, true),
	}
	if o.Robust || array.CountMissing(x) > 0 {
		s.weights = make([]float64, n)
		for t, v := range x {
			if !math.IsNaN(v) {
				s.weights[t] = 1
			}
		}
	}
	return s
}

// weighted returns the value at t, less a part, times its weight.
func (s *stl) weighted(t int, part float64) float64 {
	switch {
	case s.weights == nil:
		return s.x[t] - part
	case s.weights[t] == 0:
		return 0
	}
	return s.weights[t] * (s.x[t] - part)
}

// fitSeason smooths each phase of x − trend, and takes away what moves slowly in the result.
func (s *stl) fitSeason(ctx context.Context) error {
	const valuesPerTask = 1 << 13
	n := len(s.x)
	length := n/s.period + 1
	err := parallel.Chunks(ctx, s.period, 1+valuesPerTask/length, func(lo, hi int) error {
		scratch := array.New(3, length+2)
		for phase := lo; phase < hi; phase++ {
			if err := s.smoothPhase(ctx, phase, scratch); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	if s.weights != nil {
		engine.Interpolate(nil, s.cycles) // a phase that was never observed
	}
	slow := movingAverage(s.work, s.cycles, s.period)
	copy(s.seasonal, s.cycles[s.period:])
	slow = movingAverage(s.work, movingAverage(s.cycles, slow, s.period), 3)
	err = s.lowPass.smooth(ctx, s.cycles, slow, nil)
	floats.Sub(s.seasonal, s.cycles[:n])
	return err
}

// smoothPhase writes to cycles the fit of one phase's values, one period further at both ends.
func (s *stl) smoothPhase(ctx context.Context, phase int, scratch array.Matrix) error {
	smoother := s.byPhase[0]
	if phase < len(s.x)%s.period {
		smoother = s.byPhase[1]
	}
	count := smoother.n
	wy, fit := scratch.Row(0)[:count], scratch.Row(1)[:count+2]
	var w []float64
	if s.weights != nil {
		w = scratch.Row(2)[:count]
	}
	for i := range wy {
		t := phase + i*s.period
		if wy[i] = s.weighted(t, s.trend[t]); w != nil {
			w[i] = s.weights[t]
		}
	}
	err := smoother.smooth(ctx, fit[1:], wy, w)
	fit[0], fit[count+1] = smoother.nearEnd(-1, wy, w), smoother.nearEnd(count, wy, w)
	if w != nil {
		for i := range count {
			if t := phase + i*s.period; math.IsNaN(fit[i+1]) {
				fit[i+1] = s.x[t] - s.trend[t]
			}
		}
		engine.Interpolate(nil, fit)
	}
	for i, v := range fit {
		s.cycles[phase+i*s.period] = v
	}
	return err
}

// fitTrend smooths x − seasonal.
func (s *stl) fitTrend(ctx context.Context) error {
	wy := s.work[:len(s.x)]
	for t := range wy {
		wy[t] = s.weighted(t, s.seasonal[t])
	}
	if err := s.ofTrend.smooth(ctx, s.trend, wy, s.weights); err != nil || s.weights == nil {
		return err
	}
	gap := 0
	for t, v := range s.x {
		if math.IsNaN(s.trend[t]) {
			s.trend[t] = v - s.seasonal[t]
		}
		if gap++; !math.IsNaN(v) {
			gap = 0
		}
		// In a long gap the line would be carried far from the few values at the window's edge.
		if ends := t+1 == len(s.x) || !math.IsNaN(s.x[t+1]); ends && gap >= s.ofTrend.window/2 {
			copy(s.trend[t+1-gap:t+1], s.x[t+1-gap:])
		}
	}
	engine.Interpolate(nil, s.trend)
	return nil
}

// setAsideGrossValues keeps values such as a code for "missing" out of the first pass. They would spoil
// all the remainders around them, and leave the later passes no good value to go by. A value is gross if it
// differs from those a period before and after by a thousand times the usual change.
func (s *stl) setAsideGrossValues() {
	change := func(t int) float64 { // NaN past the ends
		if t < s.period || t >= len(s.x) {
			return math.NaN()
		}
		return math.Abs(s.x[t] - s.x[t-s.period])
	}
	sizes := s.work[:0]
	for t := range s.x {
		if size := change(t); size > 0 {
			sizes = append(sizes, size)
		}
	}
	limit := 1000 * stats.Median(sizes)
	for t := range s.x {
		before, after := change(t), change(t+s.period)
		if (before > limit || after > limit) && !(before <= limit) && !(after <= limit) {
			s.weights[t] = 0
		}
	}
}

// reweigh sets the weights to the bisquare of each remainder over six times their median size.
func (s *stl) reweigh() {
	sizes := s.work[:0]
	for t, v := range s.x {
		if s.weights[t] = math.Abs(v - s.trend[t] - s.seasonal[t]); !math.IsNaN(v) {
			sizes = append(sizes, s.weights[t])
		}
	}
	limit := 6 * stats.Median(sizes)
	for t, size := range s.weights {
		switch u := size / limit; {
		case size <= 0.001*limit:
			s.weights[t] = 1
		case size <= 0.999*limit:
			s.weights[t] = (1 - u*u) * (1 - u*u)
		default:
			s.weights[t] = 0
		}
	}
}
