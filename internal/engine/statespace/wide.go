package statespace

import (
	"math"
	"math/big"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
)

// Binary orders of magnitude above the variances of a vague start.
const (
	boundless = 800 // of the variances that stand for infinite ones
	immense   = 500 // of the largest that counts as finite
	spareBits = 192 // of precision, beyond those that a fall from the largest variance costs
)

// wide is the textbook filter in numbers of up to a thousand bits. It runs beside a filter with a vague
// start, from a start that is infinite to all purposes, and answers in its place until the two agree.
// No 64-bit method could: the first values of three yearly harmonics leave a variance of 10²³.
type wide struct {
	predicted, filtered State
	expected, variances []float64 // of each component, given the times before

	state, moved    []big.Float // a row for each state: its covariances, and then its mean
	moment, values  []big.Float
	product, factor big.Float
	least, most     int // the binary exponents of the vague variances
	products        int // so far
}

// newWide takes a model whose vague states stand for diffuse ones.
func newWide(vague *Model, states []int) *wide {
	k, m := len(vague.Mean), len(vague.Observation[0])
	w := &wide{
		predicted: State{Mean: make([]float64, k), Covariance: array.New(k, k)},
		filtered:  State{Mean: make([]float64, k), Covariance: array.New(k, k)},
		expected:  make([]float64, m), variances: make([]float64, m),
		state: make([]big.Float, k*(k+1)), moved: make([]big.Float, k*(k+1)), moment: make([]big.Float, k+1), values: make([]big.Float, 2),
		least: math.MaxInt, most: math.MinInt,
	}
	for i, mean := range vague.Mean {
		for j, v := range append(slices.Clone(vague.Covariance.Row(i)), mean) {
			w.row(i)[j].SetFloat64(v)
		}
	}
	for _, i := range states {
		variance := &w.row(i)[i]
		w.least, w.most = min(w.least, variance.MantExp(nil)), max(w.most, variance.MantExp(nil))
		variance.SetMantExp(variance, boundless)
	}
	return w
}

func (w *wide) row(i int) []big.Float { return w.state[i*len(w.moment):][:len(w.moment)] }

// step moves to the time at which f stands.
func (w *wide) step(f *Filter) {
	r := f.riccati
	w.setPrecision()
	if f.Time > 0 {
		w.predict(r.model, f.Time)
	}
	w.round(&w.predicted)
	for i, z := range r.model.observation(f.Time) {
		mean, variance := w.foresee(z, r.model.noise(f.Time).At(i, i))
		w.expected[i], _ = mean.Float64()
		if w.variances[i], _ = variance.Float64(); variance.MantExp(nil) > w.most+immense {
			w.variances[i] = math.Inf(1)
		}
	}
	observed := make([]float64, len(w.expected))
	r.sensors.read(f.data[0], f.Time, observed)
	for i := range r.sensors.present {
		if u := &r.updates[i]; u.variance > 0 {
			w.observe(u.z, r.sensors.noise[i], observed[i])
		}
	}
	w.round(&w.filtered)
}

// exponent returns the binary exponent of the largest variance, or of the vague ones if that is more.
func (w *wide) exponent() int {
	exponent := w.most
	for i := range w.filtered.Mean {
		exponent = max(exponent, w.row(i)[i].MantExp(nil))
	}
	return exponent
}

func (w *wide) setPrecision() {
	bits := uint(min(w.exponent()-w.least, 4*boundless) + spareBits)
	for _, list := range [][]big.Float{w.state, w.moved, w.moment, w.values} {
		for i := range list {
			list[i].SetPrec(bits)
		}
	}
	w.product.SetPrec(bits)
	w.factor.SetPrec(bits)
}

// combine sets out to Σ z(i) numbers(i × stride).
func (w *wide) combine(out *big.Float, z Row, numbers []big.Float, stride int) {
	out.SetInt64(0)
	w.products += len(z)
	for _, term := range z {
		out.Add(out, w.product.Mul(w.factor.SetFloat64(term.Value), &numbers[term.Index*stride]))
	}
}

func (w *wide) add(to *big.Float, v float64) { to.Add(to, w.factor.SetFloat64(v)) }

func (w *wide) predict(model *Model, t int) {
	transition, k := model.transition(t), len(model.Mean)
	for i, z := range transition {
		moved, row := w.moved[i*(k+1):], w.row(i)
		for j := range row {
			w.combine(&moved[j], z, w.state[j:], k+1)
		}
	}
	for i := range k {
		moved, row := w.moved[i*(k+1):], w.row(i)
		for j, z := range transition[:i+1] {
			w.combine(&row[j], z, moved, 1)
			w.add(&row[j], model.process(t).At(i, j))
			w.row(j)[i].Set(&row[j])
		}
		if row[k].Set(&moved[k]); i < model.Drive.Cols {
			w.add(&row[k], model.Drive.At(t, i))
		}
	}
}

// foresee returns the mean and variance of z'a plus noise, and leaves its covariances with the state in moment.
func (w *wide) foresee(z Row, noise float64) (mean, variance *big.Float) {
	for j := range w.moment {
		w.combine(&w.moment[j], z, w.state[j:], len(w.moment))
	}
	variance = &w.values[0]
	w.combine(variance, z, w.moment, 1)
	w.add(variance, noise)
	return &w.moment[len(w.moment)-1], variance
}

func (w *wide) observe(z Row, noise, value float64) {
	excess, variance := w.foresee(z, noise)
	w.add(excess, -value)
	k := len(w.moment) - 1
	w.products += k * k / 2
	for i := 0; i < k && variance.Sign() > 0; i++ {
		gain, row := w.values[1].Quo(&w.moment[i], variance), w.row(i)
		for j := i; j <= k; j++ {
			if row[j].Sub(&row[j], w.product.Mul(gain, &w.moment[j])); j < k {
				w.row(j)[i].Set(&row[j])
			}
		}
	}
}

func (w *wide) round(to *State) {
	to.Finite = w.exponent() <= w.most+immense
	for i := range to.Mean {
		row := w.row(i)
		to.Mean[i], _ = row[len(to.Mean)].Float64()
		for j := range to.Mean {
			to.Covariance.Row(i)[j], _ = row[j].Float64()
		}
	}
}

// distance returns the greatest relative difference between the predicted variances and these.
func (w *wide) distance(covariance array.Matrix) (most float64) {
	for i := range covariance.Rows {
		if own := w.predicted.Covariance.At(i, i); own > covariance.At(i, i) && covariance.At(i, i) > 0 {
			most = max(most, 1-covariance.At(i, i)/own)
		}
	}
	return most
}
