package statespace

import (
	"github.com/loeve-fda/loeve/internal/array"
)

// covarianceBack finds the smoothed covariance at time t, and carries N to the time before.
func (s *smoother) covarianceBack(t int, e *entry) {
	repeated := e.serial == s.last
	if s.steady = s.steady && repeated; s.steady {
		return
	}
	copy(s.before.Data, s.n[0].Data)
	for i := len(e.updates) - 1; i >= 0; i-- {
		if u := &e.updates[i]; u.variance > 0 {
			s.absorb(u, e.diffuse)
		}
	}
	s.combine(e)
	if s.last == 0 || len(s.model.Transition) > 1 {
		s.model.transition(t).transposeInto(s.transposed)
	}
	for _, n := range s.terms(e.diffuse) {
		s.transposed.sandwich(n, array.Matrix{}, n, s.work)
	}
	s.last, s.steady = e.serial, repeated && settled(s.n[0], s.before, 0, s.vectors.Row(0))
}

func (s *smoother) terms(diffuse bool) []array.Matrix {
	if diffuse {
		return s.n[:]
	}
	return s.n[:1]
}

// absorb sets N to z z'/F + L' N L, with L = I − gain z'. For each term that is N − z w' − w z' + c z z'.
func (s *smoother) absorb(u *update, diffuse bool) {
	terms := s.terms(diffuse)
	var c [3]float64
	for i, n := range terms {
		c[i] = dot(u.gain, multiply(n, u.gain, s.vectors.Row(i)))
	}
	if u.diffuse {
		first, second := multiply(s.n[0], u.correction, s.vectors.Row(3)), multiply(s.n[1], u.correction, s.vectors.Row(4))
		addScaled(s.vectors.Row(1), 1, first)
		addScaled(s.vectors.Row(2), 1, second)
		c[1] += 2*dot(u.gain, first) + 1/u.variance
		c[2] += 2*dot(u.gain, second) + dot(u.correction, first) - u.finite/u.variance/u.variance
	} else {
		c[0] += 1 / u.variance
	}
	for i, n := range terms {
		w := s.vectors.Row(i)
		u.z.addTo(w, -c[i]/2)
		for _, term := range u.z {
			addScaled(n.Row(term.Index), -term.Value, w)
			for j, v := range w {
				n.Data[j*n.Cols+term.Index] -= term.Value * v
			}
		}
	}
}

// combine finds P − P N⁰ P − P∞ N¹ P − P N¹ P∞ − P∞ N² P∞ for the combinations.
func (s *smoother) combine(e *entry) {
	for c := range s.Combinations {
		near, far := multiply(s.n[0], e.finite.Row(c), s.vectors.Row(0)), s.vectors.Row(1)
		if e.diffuse {
			addScaled(near, 1, multiply(s.n[1], e.infinite.Row(c), far))
			multiply(s.n[1], e.finite.Row(c), far)
			addScaled(far, 1, multiply(s.n[2], e.infinite.Row(c), s.vectors.Row(2)))
		}
		for b, combination := range s.Combinations[:c+1] {
			v := combination.Dot(e.finite.Row(c)) - dot(near, e.finite.Row(b))
			if e.diffuse {
				v -= dot(far, e.infinite.Row(b))
			}
			s.covariance.Set(b, c, v)
			s.covariance.Set(c, b, v)
		}
		s.covariance.Set(c, c, max(0, s.covariance.At(c, c)))
		s.gauge.smoothed(s.Combinations[c].Dot(e.finite.Row(c)), s.covariance.At(c, c))
	}
}

func multiply(m array.Matrix, x, out []float64) []float64 {
	for i := range out {
		out[i] = dot(x, m.Row(i))
	}
	return out
}
