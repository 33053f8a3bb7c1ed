package statespace

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
)

// roots holds the finite part of a covariance as S'S: the state's error is Σᵢ ξᵢ S(i), for independent
// standard normal sources ξ. Observations only rotate the sources, so no variance is found by
// subtraction, and a fall by a factor f costs the digits of √f where the smoother of covariances loses
// those of f² (Kailath, Sayed and Hassibi 2000, Linear Estimation, chapter 12).
type roots struct {
	before, now  array.Matrix // S, ahead of this time's observations and after them
	shocks       array.Matrix // the root of the process covariance
	parts, moved []float64
	tape         tape
}

// mostSources bounds the rows of S: twice the states, their shocks, and the noise of diffuse steps and of one more.
func mostSources(states int) int { return 4*states + 1 }

func newRoots(k int) *roots {
	most := mostSources(k)
	return &roots{now: array.Matrix{Cols: k, Data: make([]float64, 0, most*k)}, parts: make([]float64, most), moved: make([]float64, k)}
}

func setRows(m *array.Matrix, from array.Matrix) {
	m.Rows, m.Cols, m.Data = from.Rows, from.Cols, append(m.Data[:0], from.Data...)
}

func keepRows(m *array.Matrix, rows int) { m.Rows, m.Data = rows, m.Data[:rows*m.Cols] }

// rootOf returns an S with a row for each dimension of a covariance, by Cholesky's method. It takes first
// the state that has the greatest share of its variance left, so that rounding is never a pivot.
func rootOf(covariance array.Matrix) array.Matrix {
	left, root := covariance.Clone(), array.Matrix{Cols: covariance.Cols}
	for {
		pivot, most := -1, 1e-14
		for i := range left.Rows {
			if share := left.At(i, i) / covariance.At(i, i); share > most {
				pivot, most = i, share
			}
		}
		if pivot < 0 {
			return root
		}
		root.Rows, root.Data = root.Rows+1, append(root.Data, left.Row(pivot)...)
		row := root.Row(root.Rows - 1)
		floats.Scale(1/math.Sqrt(row[pivot]), row)
		for i, v := range row {
			if v != 0 {
				addScaled(left.Row(i), -v, row)
			}
		}
	}
}

func (s *roots) start(model *Model) {
	s.tape.moves = s.tape.moves[:0]
	setRows(&s.now, rootOf(model.Covariance))
}

// predict moves the sources to time t, and adds that time's shocks.
func (s *roots) predict(model *Model, t int) {
	s.tape.moves = s.tape.moves[:0]
	transition := model.transition(t)
	for i := range s.now.Rows {
		copy(s.moved, s.now.Row(i))
		for j, row := range transition {
			s.now.Set(i, j, row.Dot(s.moved))
		}
	}
	if s.shocks.Cols == 0 || model.Process.Count > 1 {
		s.shocks = rootOf(model.process(t))
	}
	s.now.Rows, s.now.Data = s.now.Rows+s.shocks.Rows, append(s.now.Data, s.shocks.Data...)
	if s.now.Rows > 2*s.now.Cols { // waiting until then keeps a model with few shocks at O(k²) a step
		s.compress()
	}
}

// compress makes S triangular, and drops the sources that then move no state.
func (s *roots) compress() {
	k, rows := s.now.Cols, s.now.Rows
	for j := range k {
		for i := j + 1; i < rows; i++ {
			if part := s.now.At(i, j); part != 0 {
				turn, length := rotationOf(s.now.At(j, j), part)
				turn.apply(s.now.Row(j)[j+1:], s.now.Row(i)[j+1:], 0)
				s.now.Set(j, j, length)
				s.now.Set(i, j, 0)
				s.tape.add(move{kind: turned, source: j, other: i, rotation: turn})
			}
		}
	}
	s.tape.add(move{kind: dropped, source: k, other: rows})
	keepRows(&s.now, k)
}

// begin notes where things stand ahead of a time's observations.
func (s *roots) begin() {
	setRows(&s.before, s.now)
	s.tape.predicted = len(s.tape.moves)
}

// observe is [riccati.observe] for the scalar observation with this index. Its noise is one more source.
func (s *roots) observe(u *update, index int, noise float64, unknown *unknowns) {
	last, product, rounding := s.now.Rows, Row.Dot, 0.0
	if noise == 0 { // what the observation fixes must be left with no variance at all
		product, rounding = significantDot, 1e-13
	}
	parts := s.parts[:last+1]
	for i := range last {
		parts[i] = product(u.z, s.now.Row(i))
	}
	parts[last] = math.Sqrt(noise)
	s.now.Rows, s.now.Data = last+1, slices.Grow(s.now.Data, s.now.Cols)[:len(s.now.Data)+s.now.Cols]
	clear(s.now.Row(last))
	if u.diffuse {
		seen := unknown.resolve(u.z, u.gain, &s.tape)
		for i, part := range parts {
			for j, gain := range u.gain {
				s.now.Set(i, j, beyond(s.now.At(i, j), -part*gain, rounding))
			}
			s.tape.add(move{kind: leaned, source: flat(unknown.Rows), other: i, weight: -part / seen})
		}
		s.tape.add(move{kind: fixed, source: flat(unknown.Rows), other: index, weight: 1 / seen})
		u.variance = seen * seen
		return
	}
	seen := gather(s.now, parts, rounding, func(i int, turn rotation) { s.tape.add(move{kind: turned, source: last, other: i, rotation: turn}) })
	clear(u.gain)
	if u.variance = seen * seen; seen != 0 {
		addScaled(u.gain, 1/seen, s.now.Row(last))
		s.tape.add(move{kind: fixed, source: last, other: index, weight: 1 / seen})
	}
	keepRows(&s.now, last)
}

// square sets out to S'S.
func square(root, out array.Matrix) {
	clear(out.Data)
	for i := range root.Rows {
		for j, v := range root.Row(i) {
			addScaled(out.Row(j), v, root.Row(i))
		}
	}
}

// rotation is a Givens rotation of two rows.
type rotation struct{ cos, sin float64 }

// rotationOf returns the rotation that takes (a, b) to (length, 0).
func rotationOf(a, b float64) (turn rotation, length float64) {
	length = math.Hypot(a, b)
	return rotation{a / length, b / length}, length
}

// apply works in place, and leaves 0 where the terms cancel to within rounding of their size.
func (r rotation) apply(first, second []float64, rounding float64) {
	second = second[:len(first)]
	if rounding == 0 {
		for i, a := range first {
			first[i], second[i] = r.cos*a+r.sin*second[i], r.cos*second[i]-r.sin*a
		}
		return
	}
	for i, a := range first {
		first[i], second[i] = beyond(r.cos*a, r.sin*second[i], rounding), beyond(r.cos*second[i], -r.sin*a, rounding)
	}
}

// beyond returns a + b, or 0 if that is within rounding of their size.
func beyond(a, b, rounding float64) float64 {
	if math.Abs(a+b) < rounding*(math.Abs(a)+math.Abs(b)) {
		return 0
	}
	return a + b
}

// gather rotates the rows, of which an observation sees these parts, until it sees the last alone. It
// returns the part that it then sees.
func gather(rows array.Matrix, parts []float64, rounding float64, note func(row int, turn rotation)) float64 {
	last := rows.Rows - 1
	seen := parts[last]
	for i, part := range parts[:last] {
		if part != 0 {
			var turn rotation
			turn, seen = rotationOf(seen, part)
			turn.apply(rows.Row(last), rows.Row(i), rounding)
			note(i, turn)
		}
	}
	return seen
}
