package statespace

import (
	"context"
	"math"

	"github.com/loeve-fda/loeve/internal/array"
)

// Filter is the Kalman filter with an exact diffuse start (Durbin and Koopman, sections 5.2 and
// 6.4). It keeps only the present time, and allocates nothing a step.
//
// It filters several datasets at the price of one set of covariances, as regression needs. Each has
// one row a component. The gaps of the last apply to all, and times past its end are gaps.
type Filter struct {
	Time int

	// Impossible is the first time at which the last dataset differs from a value that the model
	// gives no variance, or -1.
	Impossible int

	// Indistinct is set by [Smooth] if the data fix the diffuse states so barely that rounding decides them.
	Indistinct bool

	predicted, filtered array.Matrix // the state's mean before and after this time, one row a dataset
	riccati             *riccati
	data                []array.Matrix
	innovations         array.Matrix // of the scalar observations, one row a dataset
	changed             bool
	vague               *vague // if set, the model's start stands for a diffuse one
}

// NewFilter returns a filter that stands before time 0.
func NewFilter(model *Model, data ...array.Matrix) *Filter {
	k := len(model.Mean)
	return &Filter{
		Time: -1, Impossible: -1, predicted: array.New(len(data), k), filtered: array.New(len(data), k),
		riccati: newRiccati(model), data: data, innovations: array.New(len(data), data[0].Rows),
	}
}

// newRootFilter is [NewFilter] with covariances kept as their roots. It is several times slower, has
// no steady state, and keeps its digits where variances fall steeply.
func newRootFilter(model *Model, data ...array.Matrix) *Filter {
	f := NewFilter(model, data...)
	f.riccati.roots = newRoots(len(model.Mean))
	return f
}

// Of returns a series as a dataset of one component.
func Of(series []float64) array.Matrix { return array.Matrix{Rows: 1, Cols: len(series), Data: series} }

// Run moves through the times before end, and calls visit after each.
func (f *Filter) Run(ctx context.Context, end int, visit func(t int)) error {
	for f.Time+1 < end {
		f.Time++
		f.changed = f.riccati.step(f.data[len(f.data)-1], f.Time)
		if (f.changed || f.Time%256 == 0) && ctx.Err() != nil {
			return ctx.Err()
		}
		for d := range f.data {
			f.predict(d)
			f.update(d)
		}
		if f.vague != nil {
			f.vague.follow(f)
		}
		visit(f.Time)
	}
	return nil
}

func (f *Filter) predict(d int) {
	model, predicted, filtered := f.riccati.model, f.predicted.Row(d), f.filtered.Row(d)
	if f.Time == 0 {
		copy(predicted, model.Mean)
		return
	}
	for i, row := range model.transition(f.Time) {
		predicted[i] = row.Dot(filtered)
	}
	if model.Drive.Rows > 0 {
		addScaled(predicted[:model.Drive.Cols], 1, model.Drive.Row(f.Time))
	}
}

func (f *Filter) update(d int) {
	state, innovations := f.filtered.Row(d), f.innovations.Row(d)
	copy(state, f.predicted.Row(d))
	f.riccati.sensors.read(f.data[d], f.Time, innovations)
	for i := range f.riccati.sensors.present {
		u, value := &f.riccati.updates[i], innovations[i]
		innovations[i] -= u.z.Dot(state)
		addScaled(state, innovations[i], u.gain)
		if u.variance == 0 && f.Impossible < 0 && d == len(f.data)-1 && f.contradicts(u.z, state, value) {
			f.Impossible = f.Time
		}
	}
}

func (f *Filter) contradicts(z Row, state []float64, value float64) bool {
	size := math.Abs(value)
	for _, term := range z {
		size += math.Abs(term.Value * state[term.Index])
	}
	for _, component := range f.riccati.sensors.present {
		size += math.Abs(f.data[len(f.data)-1].At(component, f.Time))
	}
	return math.Abs(value-z.Dot(state)) > 1e-8*size
}

// Expected returns the mean of a component of dataset d at this time, given the times before.
func (f *Filter) Expected(d, component int) float64 {
	if head := f.head(); head != nil {
		return head.expected[component]
	}
	return f.riccati.model.observation(f.Time)[component].Dot(f.predicted.Row(d))
}

// Variance returns the variance that goes with [Filter.Expected], which may be +Inf.
func (f *Filter) Variance(component int) float64 {
	if head := f.head(); head != nil {
		return head.variances[component]
	}
	r := f.riccati
	if present := r.sensors.present; len(present) > 0 && present[0] == component && !r.updates[0].diffuse {
		return r.updates[0].variance
	}
	z := r.model.observation(f.Time)[component]
	if r.unknownBefore.reach(z) {
		return math.Inf(1)
	}
	sum := r.model.noise(f.Time).At(component, component)
	if r.roots != nil {
		for i := range r.roots.before.Rows {
			part := z.Dot(r.roots.before.Row(i))
			sum += part * part
		}
		return sum
	}
	for _, term := range z {
		sum += term.Value * z.Dot(r.predicted.Row(term.Index))
	}
	return max(0, sum)
}

// State is the distribution of the state in the last dataset. It is valid until the filter's next step.
type State struct {
	Mean       []float64
	Covariance array.Matrix
	Finite     bool // whether every variance is
}

// PredictedState returns the state given the times before this one.
func (f *Filter) PredictedState() State {
	r := f.riccati
	if head := f.head(); head != nil {
		return head.predicted
	} else if r.roots != nil {
		square(r.roots.before, r.predicted)
	}
	return State{f.predicted.Row(len(f.data) - 1), r.predicted, r.unknownBefore.Rows == 0}
}

// FilteredState returns the state given this time too.
func (f *Filter) FilteredState() State {
	r := f.riccati
	if head := f.head(); head != nil {
		return head.filtered
	} else if r.roots != nil {
		square(r.roots.now, r.filtered)
	}
	return State{f.filtered.Row(len(f.data) - 1), r.filtered, r.unknown.Rows == 0}
}

// head returns the filter that answers in place of f at this time, or nil.
func (f *Filter) head() *wide {
	if f.vague == nil {
		return nil
	}
	return f.vague.head
}

// Density gathers the parts of a Gaussian log-likelihood.
type Density struct {
	Count   int     // the values that it is a density of, less the unknowns integrated out
	LogDet  float64 // the logarithm of the determinant of their covariance
	Squares float64 // the sum of their squared standardised innovations

	lastLogDet float64
}

// Log returns the log-likelihood.
func (d Density) Log() float64 {
	return -(float64(d.Count)*math.Log(2*math.Pi) + d.LogDet + d.Squares) / 2
}

// Concentrated returns the factor on all variances that maximises the log-likelihood, and that maximum.
func (d Density) Concentrated() (scale, logLikelihood float64) {
	n := float64(d.Count)
	scale = d.Squares / n
	return scale, -(n*(math.Log(2*math.Pi*scale)+1) + d.LogDet) / 2
}

// AddTo adds this time of the last dataset to a density, which must have had every time before.
// A diffuse step adds log F∞ alone, so unknown starting values are integrated out against 1.
func (f *Filter) AddTo(d *Density) {
	if f.Time == 0 && f.vague != nil {
		d.Count, d.LogDet = d.Count-len(f.vague.states), d.LogDet-f.vague.logDet
	}
	if f.changed {
		d.lastLogDet = 0
	}
	for i, v := range f.innovations.Row(len(f.data) - 1)[:len(f.riccati.sensors.present)] {
		u := &f.riccati.updates[i]
		if u.variance == 0 {
			continue
		}
		if f.changed {
			d.lastLogDet += math.Log(u.variance)
		}
		if !u.diffuse {
			d.Count++
			d.Squares += v * v / u.variance
		}
	}
	d.LogDet += d.lastLogDet
}

// Predict returns the one-step predictions of x and their variances, and goes on to the time before
// end. A prediction is missing where its variance is infinite.
func Predict(ctx context.Context, model *Model, x []float64, end int) (means, variances []float64, err error) {
	means, variances = array.Missing(end), make([]float64, end)
	f := NewFilter(model, Of(x))
	return means, variances, f.Run(ctx, end, func(t int) {
		if variances[t] = f.Variance(0); !math.IsInf(variances[t], 1) {
			means[t] = f.Expected(0, 0)
		}
	})
}
