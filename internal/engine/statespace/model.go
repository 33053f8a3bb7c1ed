// Package statespace is the one linear Gaussian state-space core: a [Filter] with an exact diffuse
// start, its smoother ([Smooth]), and the likelihood of a [Regression] whose errors follow such a
// model. It follows Durbin and Koopman (2012), Time Series Analysis by State Space Methods, 2nd ed.
package statespace

import (
	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
)

// Model describes a state a and its observation x:
//
//	a(t) = Transition a(t−1) + Drive(t) + w(t),   x(t) = Observation a(t) + v(t).
//
// Each list of matrices holds one for all times, or one a time.
type Model struct {
	Transition, Observation []Sparse
	Process, Noise          array.Stack  // the covariances of w and v
	Drive                   array.Matrix // one row a time, added to the first states; or empty

	// The state at time 0, before x(0) is seen. The Diffuse states are wholly unknown.
	Mean       []float64
	Covariance array.Matrix
	Diffuse    []int

	// Floor is the size against which to judge changes in variances that are smaller still, so that
	// one which decays to zero does not hold off the steady state. Zero judges each against itself.
	Floor float64

	spreads []float64 // the relative sizes of the diffuse states; nil means all alike
}

// Univariate returns a model of one series with k states, whose matrices are all zero and the same
// at every time.
func Univariate(k int) *Model {
	return &Model{
		Transition: []Sparse{make(Sparse, k)}, Observation: []Sparse{make(Sparse, 1)},
		Process: array.NewStack(1, k, k), Noise: array.NewStack(1, 1, 1),
		Mean: make([]float64, k), Covariance: array.New(k, k),
	}
}

func (m *Model) transition(t int) Sparse    { return m.Transition[min(t, len(m.Transition)-1)] }
func (m *Model) observation(t int) Sparse   { return m.Observation[min(t, len(m.Observation)-1)] }
func (m *Model) process(t int) array.Matrix { return m.Process.Matrix(min(t, m.Process.Count-1)) }
func (m *Model) noise(t int) array.Matrix   { return m.Noise.Matrix(min(t, m.Noise.Count-1)) }

func (m *Model) sensorsVary() bool { return len(m.Observation) > 1 || m.Noise.Count > 1 }
func (m *Model) varies() bool      { return m.sensorsVary() || len(m.Transition) > 1 || m.Process.Count > 1 }

// Term is one entry of a [Row].
type Term struct {
	Index int
	Value float64
}

// Row is a vector without its zeros.
type Row []Term

// Sparse is a matrix without its zeros.
type Sparse []Row

// Append adds the entries of a vector that are not zero, at their indices plus offset.
func (r Row) Append(values []float64, offset int) Row {
	for i, v := range values {
		if v != 0 {
			r = append(r, Term{i + offset, v})
		}
	}
	return r
}

// Dot returns the inner product with x.
func (r Row) Dot(x []float64) (sum float64) {
	for _, term := range r {
		sum += term.Value * x[term.Index]
	}
	return sum
}

// addTo adds scale times the row to x.
func (r Row) addTo(x []float64, scale float64) {
	for _, term := range r {
		x[term.Index] += scale * term.Value
	}
}

// times sets out to the first len(out) values of r' m.
func (r Row) times(m array.Matrix, out []float64) {
	if len(r) > 0 && r[0].Value == 1 {
		copy(out, m.Row(r[0].Index))
		r = r[1:]
	} else {
		clear(out)
	}
	for _, term := range r {
		addScaled(out, term.Value, m.Row(term.Index))
	}
}

// SparseOf returns a matrix without its zeros.
func SparseOf(m array.Matrix) Sparse {
	s := make(Sparse, m.Rows)
	for i := range s {
		s[i] = s[i].Append(m.Row(i), 0)
	}
	return s
}

// TransposedTimes sets out to s' x.
func (s Sparse) TransposedTimes(x, out []float64) {
	clear(out)
	for i, row := range s {
		row.addTo(out, x[i])
	}
}

// transposeInto reuses the rows of out.
func (s Sparse) transposeInto(out Sparse) {
	for j := range out {
		out[j] = out[j][:0]
	}
	for i, row := range s {
		for _, term := range row {
			out[term.Index] = append(out[term.Index], Term{i, term.Value})
		}
	}
}

// sandwich sets out to s p s' + plus, exactly symmetric. Plus may be empty, and out may be p.
func (s Sparse) sandwich(p, plus, out, work array.Matrix) {
	k := p.Rows
	for i, row := range s {
		row.times(p, work.Row(i))
	}
	for j := 0; j < k; {
		run := s[j:].shifts()
		for i := j; i < k; i++ {
			if lower := out.Data[i*k+j : i*k+i+1]; run == 0 {
				lower[0] = s[j].Dot(work.Row(i))
			} else {
				copy(lower, work.Data[i*work.Cols+s[j][0].Index:][:run])
			}
		}
		j += max(1, run)
	}
	if plus.Rows > 0 {
		addScaled(out.Data, 1, plus.Data)
	}
	for i := range k {
		for j, v := range out.Data[i*k:][:i] {
			out.Data[j*k+i] = v
		}
	}
}

// shifts counts the first rows that only pick consecutive values, as most of a seasonal model's do.
func (s Sparse) shifts() int {
	for i, row := range s {
		if len(row) != 1 || row[0] != (Term{s[0][0].Index + i, 1}) {
			return i
		}
	}
	return len(s)
}

// addScaled adds scale times the start of x to y. Short vectors do not repay a call to assembly.
func addScaled(y []float64, scale float64, x []float64) {
	x = x[:len(y)]
	if len(y) > 12 {
		linalg.Axpy(scale, x, y)
		return
	}
	for i, v := range x {
		y[i] += scale * v
	}
}

func dot(x, y []float64) (sum float64) {
	if len(x) > 12 {
		return linalg.Dot(x, y)
	}
	for i, v := range y[:len(x)] {
		sum += v * x[i]
	}
	return sum
}
