package statespace

import (
	"cmp"
	"math"
	"slices"
)

// vague stands for a diffuse start whose first observations barely tell the states apart, as those of a trend and
// yearly harmonics do. The exact diffuse filter then passes through means and variances so large that their rounding
// spoils all that follows. Its smoother still finds roughly where the states started, and how well all the data fix
// them. A start centred there, with variances some 10¹³ times as large, gives the diffuse likelihood and smoothed
// states to about the inverse of that factor. Only the first filtered states feel it, and [wide] supplies those.
type vague struct {
	states []int
	logDet float64 // of the variances, in the units of the diffuse directions
	head   *wide   // nil once it is no longer needed
	loss   float64 // the relative error left where head stopped
}

// wantsVagueStart reports whether a filter of roots lost digits at its diffuse start that later times do not need.
func (s *smoothing) wantsVagueStart(f *Filter) bool {
	g := &s.gauge
	return f.riccati.roots != nil && len(f.data) == 1 && g.diffuse > 1e12 && g.mostCancelled > max(1e14, 100*g.cancelled)
}

// vagueFilter returns a filter that starts about the states that back found at time 0, or nil if they overflow.
func (s *smoothing) vagueFilter(f *Filter, back *rootSmoother) *Filter {
	model, directions := *s.model, s.model.unknowns()
	model.Mean, model.Covariance, model.Diffuse = slices.Clone(model.Mean), model.Covariance.Clone(), nil
	v := &vague{states: s.model.Diffuse}
	factor := 1e13 / math.Sqrt(max(1, s.gauge.cancelled)) // more would cost more in rounding than it saves
	for d, state := range v.states {
		source, spread := back.source(flat(d)), directions.At(d, state)
		variance := factor * cmp.Or(max(dot(source[1:], source[1:]), 1e-24*source[0]*source[0]), 1)
		v.logDet += math.Log(variance)
		variance *= spread * spread
		model.Mean[state] += spread * source[0]
		model.Covariance.Row(state)[state] += variance
		if !(variance+math.Abs(model.Mean[state]) < math.Inf(1)) {
			return nil
		}
	}
	next := newRootFilter(&model, f.data...)
	next.vague, v.head = v, newWide(&model, v.states)
	return next
}

// follow takes the head to the time at which f stands, and lets it go once f can do without it, or it has taken seconds.
func (v *vague) follow(f *Filter) {
	const tolerated, mostProducts = 1e-7, 2e7
	if v.head == nil {
		return
	}
	v.head.step(f)
	r := f.riccati
	square(r.roots.before, r.predicted)
	if distance := v.head.distance(r.predicted); distance <= tolerated || v.head.products > mostProducts {
		v.head, v.loss = nil, distance
	}
}
