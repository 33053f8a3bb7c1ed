package statespace

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
)

// update is what one scalar observation z'a does to the state: a += gain × innovation.
type update struct {
	z        Row
	gain     []float64
	variance float64 // of the innovation: F, or F∞ in a diffuse step; 0 if the state already fixes it

	// In a diffuse step the variance is κF∞ + finite and the gain is gain + correction/κ, for a large κ.
	diffuse    bool
	finite     float64
	correction []float64
}

// riccati is the half of the filter that the values of the data do not affect: covariances and gains.
type riccati struct {
	model   *Model
	sensors sensors
	updates []update // those of the present time are the first len(sensors.present)

	predicted, filtered     array.Matrix // the finite parts
	unknownBefore, unknown  unknowns     // the infinite parts of the same two
	previous, work          array.Matrix
	moment, diagonal        []float64
	fixed                   []int // the states that the last exact observation fixed
	steady, mustRecalculate bool

	roots *roots // if set, it stands for the finite parts, and no state is steady
}

func newRiccati(model *Model) *riccati {
	k, m := len(model.Mean), len(model.Observation[0])
	r := &riccati{
		model: model, sensors: newSensors(m, k), updates: make([]update, m),
		predicted: array.New(k, k), filtered: array.New(k, k), previous: array.New(k, k), work: array.New(k, k),
		moment: make([]float64, k), diagonal: make([]float64, k), mustRecalculate: true,
	}
	for i := range r.updates {
		r.updates[i].gain, r.updates[i].correction = make([]float64, k), make([]float64, k)
	}
	return r
}

// step moves to time t of x, and reports whether anything differs from the time before. In the
// steady state of a model that does not vary, nothing does until a gap comes.
func (r *riccati) step(x array.Matrix, t int) (changed bool) {
	if t == 0 {
		r.start()
	} else if !r.steady || r.mustRecalculate {
		r.predict(t)
	}
	otherSensors := r.sensors.look(x, t) || r.mustRecalculate
	if r.steady && !otherSensors {
		return false
	}
	if otherSensors || r.model.sensorsVary() {
		r.sensors.separate(r.model.observation(t), r.model.noise(t))
	}
	r.steady, r.mustRecalculate = false, false
	r.unknown.set(r.unknownBefore)
	if r.roots != nil {
		r.roots.begin()
	} else {
		copy(r.filtered.Data, r.predicted.Data)
	}
	for i := range r.sensors.present {
		u, z := &r.updates[i], r.sensors.rows[i]
		if u.z, u.diffuse = z, r.unknown.reach(z); r.roots != nil {
			r.roots.observe(u, i, r.sensors.noise[i], &r.unknown)
		} else {
			r.observe(u, r.sensors.noise[i])
		}
	}
	return true
}

func (r *riccati) start() {
	copy(r.predicted.Data, r.model.Covariance.Data)
	r.unknownBefore = r.model.unknowns()
	if r.roots != nil {
		r.roots.start(r.model)
	}
}

func (r *riccati) predict(t int) {
	transition := r.model.transition(t)
	if r.roots != nil {
		r.roots.predict(r.model, t)
	} else {
		r.previous, r.predicted = r.predicted, r.previous
		transition.sandwich(r.filtered, r.model.process(t), r.predicted, r.work)
		r.steady = r.unknownBefore.Rows == 0 && !r.mustRecalculate && !r.model.varies() &&
			settled(r.predicted, r.previous, r.model.Floor, r.diagonal)
	}
	r.unknownBefore.advance(r.unknown, transition)
}

// settled reports whether a covariance moved by no more than rounding.
func settled(now, before array.Matrix, floor float64, deviations []float64) bool {
	const rounding = 2e-15
	for i := range deviations {
		deviations[i] = math.Sqrt(max(now.At(i, i), floor))
		for j, p := range now.Row(i)[:i+1] {
			if !(math.Abs(p-before.At(i, j)) <= rounding*deviations[i]*deviations[j]) {
				return false
			}
		}
	}
	return true
}

func (r *riccati) observe(u *update, noise float64) {
	p, z := r.filtered, u.z
	z.times(p, r.moment)
	u.variance = z.Dot(r.moment) + noise
	if u.diffuse {
		seen := r.unknown.resolve(z, u.gain, nil)
		u.finite, u.variance = u.variance, seen*seen
		floats.AddScaledTo(u.correction, r.moment, -u.finite, u.gain)
		for i, gain := range u.gain {
			addScaled(p.Row(i), -gain, u.correction)
			addScaled(p.Row(i), -r.moment[i], u.gain)
		}
		floats.Scale(1/u.variance, u.correction)
		return
	}
	if noise == 0 && u.variance <= 1e-13*largestVariance(z, p) {
		u.variance = 0
		clear(u.gain)
		return
	}
	for i, moment := range r.moment {
		u.gain[i], r.diagonal[i] = moment/u.variance, p.At(i, i)
		addScaled(p.Row(i), -u.gain[i], r.moment)
	}
	if noise <= 1e-14*u.variance {
		r.clearFixedStates()
	}
}

// largestVariance bounds the variance of z'a by taking the states to be perfectly correlated.
func largestVariance(z Row, p array.Matrix) float64 {
	sum := 0.0
	for _, term := range z {
		sum += math.Abs(term.Value) * math.Sqrt(max(0, p.At(term.Index, term.Index)))
	}
	return sum * sum
}

// clearFixedStates removes what rounding left of the variances that an exact observation ended.
func (r *riccati) clearFixedStates() {
	r.fixed = r.fixed[:0]
	for i, before := range r.diagonal {
		if before != 0 && r.filtered.At(i, i) <= 1e-15*before {
			r.fixed = append(r.fixed, i)
		}
	}
	ahead := r.fixed
	for i := range r.diagonal {
		row := r.filtered.Row(i)
		if len(ahead) > 0 && ahead[0] == i {
			clear(row)
			ahead = ahead[1:]
			continue
		}
		for _, j := range r.fixed {
			row[j] = 0
		}
	}
}

// bookmark is enough of a riccati to go on from the end of a time.
type bookmark struct {
	filtered array.Matrix
	unknown  unknowns
}

// finite returns the filtered covariance in the form that is carried from time to time.
func (r *riccati) finite() *array.Matrix {
	if r.roots != nil {
		return &r.roots.now
	}
	return &r.filtered
}

// mark returns a bookmark. The steps that follow it have the same bits as after [riccati.resume].
func (r *riccati) mark() bookmark {
	r.mustRecalculate = true
	return bookmark{r.finite().Clone(), unknowns{r.unknown.Clone()}}
}

func (r *riccati) resume(b bookmark) {
	setRows(r.finite(), b.filtered)
	r.unknown.set(b.unknown)
	r.steady, r.mustRecalculate = false, true
}
