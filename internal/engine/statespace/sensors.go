package statespace

import (
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
)

// sensors turns the components that are present at a time into independent scalar observations, so
// that the filter inverts no matrix: with their noise covariance L D L', it observes L⁻¹ x
// (Durbin and Koopman, section 6.4).
type sensors struct {
	present []int
	lower   array.Matrix // L, below its unit diagonal
	mixed   bool         // whether L is not the identity
	noise   []float64    // D
	rows    Sparse       // L⁻¹ times the rows of the observation matrix
	dense   []float64
}

func newSensors(m, k int) sensors {
	return sensors{lower: array.New(m, m), noise: make([]float64, m), rows: make(Sparse, m), dense: make([]float64, k)}
}

// look notes which components of x are present at time t, and reports whether that has changed.
func (s *sensors) look(x array.Matrix, t int) (changed bool) {
	before, count := len(s.present), 0
	for i := 0; i < x.Rows && t < x.Cols; i++ {
		if math.IsNaN(x.At(i, t)) {
			continue
		}
		if count >= len(s.present) || s.present[count] != i {
			s.present, changed = append(s.present[:count], i), true
		}
		count++
	}
	s.present = s.present[:count]
	return changed || count != before
}

func (s *sensors) separate(observation Sparse, noise array.Matrix) {
	s.mixed = false
	for i, component := range s.present {
		lower, own := s.lower.Row(i)[:i], noise.At(component, component)
		left := own
		for j := range lower {
			lower[j] = 0
			if s.noise[j] > 0 {
				sum := noise.At(component, s.present[j])
				for l := 0; s.mixed && l < j; l++ {
					sum -= lower[l] * s.noise[l] * s.lower.At(j, l)
				}
				lower[j] = sum / s.noise[j]
				left -= lower[j] * sum
				s.mixed = s.mixed || sum != 0
			}
		}
		if s.noise[i] = left; left <= 1e-14*own {
			s.noise[i] = 0
		}
		s.rows[i] = append(s.rows[i][:0], observation[component]...)
		if slices.ContainsFunc(lower, func(l float64) bool { return l != 0 }) {
			s.unmixRow(i)
		}
	}
}

func (s *sensors) unmixRow(i int) {
	clear(s.dense)
	s.rows[i].addTo(s.dense, 1)
	for j, l := range s.lower.Row(i)[:i] {
		for _, term := range s.rows[j] {
			a, b := s.dense[term.Index], l*term.Value
			s.dense[term.Index] = significant(a-b, 1e-4*math.Abs(b))
		}
	}
	s.rows[i] = s.rows[i][:0].Append(s.dense, 0)
}

// read sets out to the independent observations of x at time t.
func (s *sensors) read(x array.Matrix, t int, out []float64) {
	for i, component := range s.present {
		out[i] = x.At(component, t)
		if s.mixed {
			out[i] -= dot(out[:i], s.lower.Row(i))
		}
	}
}
