package statespace

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
)

// unknowns holds the directions, one a row, in which the state is still wholly unknown: the
// infinite part of its covariance is A'A. Keeping the factor makes the rank exact, so the diffuse
// phase ends after as many informative observations as there are diffuse states, in any units.
type unknowns struct{ array.Matrix }

func (m *Model) unknowns() unknowns {
	u := unknowns{array.New(len(m.Diffuse), len(m.Mean))}
	for d, state := range m.Diffuse {
		if u.Set(d, state, 1); m.spreads != nil {
			u.Set(d, state, m.spreads[d])
		}
	}
	return u
}

// Balance sizes each diffuse state by how strongly the first times observe it. The limit is the same
// for any sizes, but the smoother loses digits where states have very different units. It returns what
// must then be added to a log-likelihood.
func (m *Model) Balance(ctx context.Context, times int) (shift float64) {
	now, before, seen := m.unknowns(), unknowns{}, make([]float64, len(m.Diffuse))
	for t, more := 0, 8; t < times && more > 0 && ctx.Err() == nil; t++ {
		if t > 0 {
			before.set(now)
			now.advance(before, m.transition(t))
		}
		for d := range seen {
			for _, z := range m.observation(t) {
				seen[d] = max(seen[d], math.Abs(significantDot(z, now.Row(d))))
			}
		}
		if !slices.Contains(seen, 0) {
			more--
		}
	}
	for _, strength := range seen {
		_, exponent := math.Frexp(strength) // a power of 2 adds no rounding
		m.spreads, shift = append(m.spreads, math.Ldexp(1, -exponent)), shift-float64(exponent)*math.Ln2
	}
	return shift
}

const insignificant = 1e-10

// significant returns a sum, or 0 if it is only what rounding left of terms whose magnitudes add to size.
func significant(sum, size float64) float64 {
	if math.Abs(sum) <= insignificant*size {
		return 0
	}
	return sum
}

func significantDot(r Row, x []float64) float64 {
	var sum, size float64
	for _, term := range r {
		product := term.Value * x[term.Index]
		sum, size = sum+product, size+math.Abs(product)
	}
	return significant(sum, size)
}

func (u *unknowns) set(from unknowns) { setRows(&u.Matrix, from.Matrix) }

// advance sets the directions to the images of from's.
func (u *unknowns) advance(from unknowns, transition Sparse) {
	u.set(from)
	for d := range from.Rows {
		for i, row := range transition {
			u.Set(d, i, significantDot(row, from.Row(d)))
		}
	}
}

// reach reports whether z'a has an infinite variance.
func (u *unknowns) reach(z Row) bool {
	for d := range u.Rows {
		if significantDot(z, u.Row(d)) != 0 {
			return true
		}
	}
	return false
}

// resolve removes the direction that an observation z'a fixes. It returns a root of F∞ = z'A'Az and
// sets gain to A'Az / F∞. The tape may be nil.
func (u *unknowns) resolve(z Row, gain []float64, tape *tape) float64 {
	last, parts := u.Rows-1, gain[:u.Rows]
	for d := range parts {
		parts[d] = significantDot(z, u.Row(d))
	}
	seen := gather(u.Matrix, parts, insignificant, func(d int, turn rotation) {
		tape.add(move{kind: turned, source: flat(last), other: flat(d), rotation: turn})
	})
	floats.ScaleTo(gain, 1/seen, u.Row(last))
	keepRows(&u.Matrix, last)
	return seen
}

// times sets out to z'A'A.
func (u *unknowns) times(z Row, out []float64) {
	clear(out)
	for d := range u.Rows {
		addScaled(out, z.Dot(u.Row(d)), u.Row(d))
	}
}
