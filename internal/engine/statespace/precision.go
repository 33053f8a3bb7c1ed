package statespace

import (
	"context"
	"errors"
	"math"

	"github.com/loeve-fda/loeve/internal/engine"
)

// imprecise says that a filter has lost digits that the next would keep.
type imprecise struct{ next *Filter }

func (imprecise) Error() string { return "the filter has lost too many digits" }

// Carefully calls attempt with a new filter, on which it is to call [Smooth], and again with a slower one
// for as long as that finds too many digits lost.
func Carefully(f *Filter, attempt func(*Filter) error) error {
	for {
		err := attempt(f)
		lost, again := errors.AsType[imprecise](err)
		if !again {
			return err
		}
		f = lost.next
	}
}

// gauge estimates the relative error that subtraction leaves in a filter and its smoother. Variances fall
// steeply after a vague start or a long gap, and where the first observations barely tell states apart.
type gauge struct {
	finite, infinite []float64 // the greatest variances so far of each component's prediction
	fall, diffuse    float64   // the most that each kind has fallen
	gain             float64   // the most by which observations have shrunk a variance

	// The factor by which the states' variances exceed that of a prediction from them: at the last observation, and at most.
	cancelled, mostCancelled float64

	exact bool // whether an observation had no noise
}

func newGauge(components int) gauge {
	return gauge{finite: make([]float64, components), infinite: make([]float64, components)}
}

// read notes the time at which r stands.
func (g *gauge) read(r *riccati) {
	if len(r.sensors.present) > 0 {
		g.cancelled = 0
	}
	for i, component := range r.sensors.present {
		u, size := &r.updates[i], r.largestVariance(r.updates[i].z)
		g.finite[component] = max(g.finite[component], size)
		if noise := r.sensors.noise[i]; noise > 0 {
			g.gain = max(g.gain, size/noise)
		} else {
			g.exact = true
		}
		if u.diffuse {
			g.infinite[component] = max(g.infinite[component], u.variance)
			g.diffuse = max(g.diffuse, g.infinite[component]/u.variance)
		} else if u.variance != 0 {
			g.fall = max(g.fall, g.finite[component]/math.Abs(u.variance))
			g.cancelled = max(g.cancelled, size/math.Abs(u.variance))
			g.mostCancelled = max(g.mostCancelled, g.cancelled)
		}
	}
}

// largestVariance bounds the finite variance of z'a ahead of this time's observations.
func (r *riccati) largestVariance(z Row) (sum float64) {
	if r.roots == nil {
		return largestVariance(z, r.predicted)
	}
	for i := range r.roots.before.Rows {
		size := 0.0
		for _, term := range z {
			size += math.Abs(term.Value * r.roots.before.At(i, term.Index))
		}
		sum += size * size
	}
	return sum
}

// smoothed notes a variance before and after smoothing. Exact observations may leave none.
func (g *gauge) smoothed(before, after float64) {
	if !g.exact && before > g.gain*after {
		g.gain = before / after
	}
}

func (g *gauge) loss(covariances bool) float64 {
	const rounding = 1e-16
	fall := max(g.fall, g.diffuse)
	if covariances {
		fall *= fall
	}
	return rounding * max(fall, g.gain)
}

// rootsAffordable reports whether smoothing by roots takes seconds at most.
func rootsAffordable(times, states, shocks, combinations int) bool {
	const mostWork = 4e9
	return float64(times)*float64(states*states)*float64(4+2*shocks+combinations) <= mostWork
}

// shocks counts the states that have noise of their own, at the time when most do.
func (m *Model) shocks() (most int) {
	for t := range m.Process.Count {
		count := 0
		for i := range m.Mean {
			if m.process(t).At(i, i) > 0 {
				count++
			}
		}
		most = max(most, count)
	}
	return most
}

// wantsRoots reports whether f should give way to a filter of roots.
func (s *smoothing) wantsRoots(f *Filter) bool {
	const tolerated = 1e-7
	precise := s.gauge.loss(s.Covariance != nil) <= tolerated && f.Impossible < 0
	return !precise && f.riccati.roots == nil && rootsAffordable(s.innovations.Count, len(s.model.Mean), s.model.shocks(), len(s.Combinations))
}

// indistinct reports whether even the last observation barely tells the diffuse states apart, so that no digit is left.
func (s *smoothing) indistinct(f *Filter) bool {
	g := &s.gauge
	if f.vague != nil {
		return g.cancelled > 1e20
	}
	return f.riccati.roots != nil && g.diffuse > 1e18 && (g.cancelled > 1e16 || g.mostCancelled == 0)
}

// warnOfLoss speaks up where roots are too slow, or do not suffice.
func (s *smoothing) warnOfLoss(ctx context.Context, f *Filter) {
	loss := s.gauge.loss(s.Covariance != nil)
	if f.vague != nil {
		loss = max(f.vague.loss, 1e-16*math.Sqrt(s.gauge.fall), 1e-12*math.Sqrt(s.gauge.cancelled))
	} else if f.riccati.roots != nil {
		loss = 1e-12 * math.Sqrt(min(s.gauge.diffuse, s.gauge.fall)) // a diffuse step ignores what it barely sees
	}
	if !(loss <= 1e-3) {
		engine.Warn(ctx, "digits_lost", "#/inputs/x", "variances fall so steeply that rounding may have spoilt the states and their variances, most of all "+
			"at the start and beside long gaps: leave out the gaps at the start, use fewer states, or give a kalman model a moderate initial_covariance")
	}
}
