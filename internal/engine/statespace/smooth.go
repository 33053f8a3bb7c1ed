package statespace

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
)

// ErrUndetermined says that the data leave a diffuse state unknown.
var ErrUndetermined = errors.New("the data never fix a diffuse state")

// Smoothing says what [Smooth] is to find.
type Smoothing struct {
	Combinations Sparse                      // the linear functions of the state that are wanted
	Visit        func(t int)                 // called as by [Filter.Run]
	Covariance   func(t int, v array.Matrix) // receives their covariance at each time, last first; may be nil
}

// Smooth runs a new filter through its data, and returns the means of the combinations given all
// of it, as dataset × combination × time. The filter may then go on past the data.
//
// It is the smoother of Durbin and Koopman (sections 4.4, 5.3 and 6.4), which inverts nothing. Gains
// are kept for one block of times and recomputed from a bookmark for the others, so their memory
// grows as the root of the length.
//
// Call it within [Carefully].
func Smooth(ctx context.Context, f *Filter, want Smoothing) (array.Stack, error) {
	x, k := f.data[len(f.data)-1], f.predicted.Cols
	s := &smoothing{
		Smoothing: want, model: f.riccati.model, gauge: newGauge(x.Rows),
		means:       array.NewStack(len(f.data), len(want.Combinations), x.Cols),
		innovations: array.NewStack(x.Cols, len(f.data), x.Rows),
	}
	var back backward
	again := newRiccati(s.model)
	block, _ := blockFor(x.Cols, k, x.Rows, len(want.Combinations))
	if f.riccati.roots == nil {
		back = newSmoother(s)
	} else {
		back, again.roots = &rootSmoother{smoothing: s}, newRoots(k)
		block, _ = rootBlockFor(x.Cols, k, x.Rows, s.model.shocks(), len(want.Combinations))
	}
	var marks []bookmark
	for lo := 0; lo < x.Cols; lo += block {
		marks = append(marks, f.riccati.mark())
		hi := min(lo+block, x.Cols)
		err := f.Run(ctx, hi, func(t int) {
			if s.note(f, t); hi == x.Cols {
				back.add(f.riccati, f.changed)
			}
		})
		if err != nil {
			return s.means, err
		}
		if s.wantsRoots(f) {
			return s.means, imprecise{newRootFilter(s.model, f.data...)}
		}
	}
	if f.riccati.unknown.Rows > 0 {
		return s.means, ErrUndetermined
	}
	rough := s.wantsVagueStart(f)
	if rough {
		s.Covariance = func(int, array.Matrix) {} // those at time 0 are needed, wanted or not
	}
	back.end(f.riccati)
	for b, mark := range slices.Backward(marks) {
		lo, hi := b*block, min((b+1)*block, x.Cols)
		if hi < x.Cols {
			back.reset()
			again.resume(mark)
			for t := lo; t < hi && ctx.Err() == nil; t++ {
				back.add(again, again.step(x, t))
			}
		}
		for t := hi - 1; t >= lo && ctx.Err() == nil; t-- {
			back.stepBack(t, t-lo)
		}
	}
	if ctx.Err() == nil && s.wantsRoots(f) {
		return s.means, imprecise{newRootFilter(s.model, f.data...)}
	}
	if ctx.Err() == nil && rough {
		if next := s.vagueFilter(f, back.(*rootSmoother)); next != nil {
			return s.means, imprecise{next}
		}
	}
	f.Indistinct = s.indistinct(f)
	s.warnOfLoss(ctx, f)
	return s.means, ctx.Err()
}

// smoothing is what the forward pass leaves to the backward one.
type smoothing struct {
	Smoothing
	model              *Model
	means, innovations array.Stack
	gauge              gauge
}

func (s *smoothing) note(f *Filter, t int) {
	if f.changed {
		s.gauge.read(f.riccati)
	}
	copy(s.innovations.Matrix(t).Data, f.innovations.Data)
	for d := range f.data {
		means := s.means.Matrix(d)
		for c, combination := range s.Combinations {
			means.Set(c, t, combination.Dot(f.predicted.Row(d)))
		}
	}
	s.Visit(t)
}

// backward is the backward pass for one form of the filter.
type backward interface {
	reset()                       // starts a block of times
	add(r *riccati, changed bool) // keeps the time at which r stands
	end(r *riccati)               // starts from the last time
	stepBack(t, place int)        // smooths the time at this place in the block
}

// blockFor returns how many times to keep gains for, and the bytes that they and the bookmarks take.
func blockFor(times, states, components, combinations int) (block int, bytes float64) {
	k := float64(states)
	return leastMemory(times, 8*k*float64(4*components+2*combinations)+float64(200+150*components), 16*k*k)
}

// rootBlockFor is [blockFor] for a filter of roots, whose moves take 48 bytes each.
func rootBlockFor(times, states, components, shocks, combinations int) (block int, bytes float64) {
	k := float64(states)
	return leastMemory(times, 48*(3*k+2)*float64(components+shocks)+24*k*float64(combinations)+200, 24*k*k)
}

func leastMemory(times int, entry, mark float64) (block int, bytes float64) {
	const roomy = 8e6
	block = int(min(float64(times), max(1, roomy/entry, math.Sqrt(float64(times)*mark/entry))))
	return block, float64(block)*entry + float64(times/block+1)*mark
}

// SmoothingBytes estimates the working memory of [Smooth] for one dataset, without its result. At most
// shocks of the states have noise of their own.
func SmoothingBytes(times, states, components, shocks, combinations int) float64 {
	_, bytes := blockFor(max(1, times), states, components, combinations)
	if rootsAffordable(times, states, shocks, combinations) {
		_, ofRoots := rootBlockFor(max(1, times), states, components, shocks, combinations)
		bytes = max(bytes, ofRoots+8*110*float64(states*states))
	}
	return bytes + 8*(20*float64(states*states)+float64(components)*float64(times+2*components))
}

// smoother holds the weighted sums of later innovations r and their variance N. While the state is
// diffuse, they are series in 1/κ of two and three terms.
type smoother struct {
	*smoothing
	journal

	r          [2]array.Matrix // one row a dataset
	n          [3]array.Matrix
	transposed Sparse
	last       int  // the serial of the entry before
	steady     bool // whether N has stopped changing

	before, work, covariance, vectors array.Matrix
}

func newSmoother(s *smoothing) *smoother {
	return &smoother{smoothing: s, journal: journal{combinations: s.Combinations}}
}

func (s *smoother) end(*riccati) {
	datasets, k := s.means.Count, len(s.model.Mean)
	s.r = [2]array.Matrix{array.New(datasets, k), array.New(datasets, k)}
	s.vectors = array.New(5, k)
	if s.Covariance != nil {
		s.n = [3]array.Matrix{array.New(k, k), array.New(k, k), array.New(k, k)}
		s.before, s.work, s.transposed = array.New(k, k), array.New(k, k), make(Sparse, k)
		s.covariance = array.New(len(s.Combinations), len(s.Combinations))
	}
}

func (s *smoother) stepBack(t, place int) {
	e := s.byTime[place]
	for d := range s.means.Count {
		s.meansBack(t, d, e)
	}
	if s.Covariance != nil {
		s.covarianceBack(t, e)
		s.Covariance(t, s.covariance)
	}
}

// meansBack adds P r⁰ + P∞ r¹ to the predicted means of dataset d, and carries r to the time before.
func (s *smoother) meansBack(t, d int, e *entry) {
	r0, r1, innovations := s.r[0].Row(d), s.r[1].Row(d), s.innovations.Matrix(t).Row(d)
	for i := len(e.updates) - 1; i >= 0; i-- {
		switch u := &e.updates[i]; {
		case u.diffuse:
			u.z.addTo(r1, innovations[i]/u.variance-dot(u.gain, r1)-dot(u.correction, r0))
			u.z.addTo(r0, -dot(u.gain, r0))
		case u.variance > 0:
			u.z.addTo(r0, innovations[i]/u.variance-dot(u.gain, r0))
			if e.diffuse {
				u.z.addTo(r1, -dot(u.gain, r1))
			}
		}
	}
	means := s.means.Matrix(d)
	for c := range means.Rows {
		means.Data[c*means.Cols+t] += dot(r0, e.finite.Row(c))
		if e.diffuse {
			means.Data[c*means.Cols+t] += dot(r1, e.infinite.Row(c))
		}
	}
	transition, carried := s.model.transition(t), s.vectors.Row(0)
	transition.TransposedTimes(r0, carried)
	copy(r0, carried)
	if e.diffuse {
		transition.TransposedTimes(r1, carried)
		copy(r1, carried)
	}
}
