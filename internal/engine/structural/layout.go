package structural

import (
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/statespace"
)

// layout is a model without its numbers. Its states are the level, the slope, period − 1 seasonal
// states and the cycle's two, as far as it has each.
type layout struct {
	slope, cycle bool
	seasonal     string
	period       int // 1 without a season
}

func (l layout) has(place int) bool {
	switch {
	case place == slope:
		return l.slope
	case place == seasonal:
		return l.seasonal != "none"
	case place >= cycle:
		return l.cycle
	}
	return true
}

func (l layout) trendStates() int {
	if l.slope {
		return 2
	}
	return 1
}

func (l layout) diffuse() int { return l.trendStates() + l.period - 1 }

func (l layout) states() int {
	if l.cycle {
		return l.diffuse() + 2
	}
	return l.diffuse()
}

// differences returns the polynomial that makes the model stationary.
func (l layout) differences() statespace.Polynomial {
	return statespace.Differences(l.trendStates()-1, 1, l.period)
}

// loadings returns each part as a combination of the states, and for the irregular, the sum that it is added to.
func (l layout) loadings() (rows [parts]statespace.Row) {
	add := func(part, state int) {
		term := statespace.Term{Index: state, Value: 1}
		if rows[part] = append(rows[part], term); part != slope {
			rows[irregular] = append(rows[irregular], term)
		}
	}
	add(level, 0)
	if l.slope {
		add(slope, 1)
	}
	for i := 0; i < l.period-1 && (i == 0 || l.seasonal == "trigonometric"); i += 2 {
		add(seasonal, l.trendStates()+i)
	}
	if l.cycle {
		add(cycle, l.diffuse())
	}
	return rows
}

func (l layout) model(s settings) *statespace.Model {
	m := statespace.Univariate(l.states())
	transition, process := m.Transition[0], m.Process.Matrix(0)
	set := func(state int, variance float64, from int, weights ...float64) {
		transition[state] = transition[state].Append(weights, from)
		process.Set(state, state, variance)
	}
	rotate := func(state int, variance, angle, damping float64) {
		sin, cos := math.Sincos(angle)
		set(state, variance, state, damping*cos, damping*sin)
		set(state+1, variance, state, -damping*sin, damping*cos)
	}
	first := l.trendStates()
	set(0, s[level], 0, array.Ones(first)...)
	if l.slope {
		set(1, s[slope], 1, 1)
	}
	for i := range l.period - 1 {
		switch state := first + i; {
		case l.seasonal == "dummy" && i == 0:
			set(state, s[seasonal], first, slices.Repeat([]float64{-1}, l.period-1)...)
		case l.seasonal == "dummy":
			set(state, 0, state-1, 1)
		case i%2 == 0 && i == l.period-2:
			set(state, s[seasonal], state, -1)
		case i%2 == 0:
			rotate(state, s[seasonal], math.Pi*float64(i+2)/float64(l.period), 1)
		}
	}
	if state := l.diffuse(); l.cycle {
		rotate(state, s[cycle], 2*math.Pi/s[cyclePeriod], s[cycleDamping])
		m.Covariance.Set(state, state, s.cycleVariance())
		m.Covariance.Set(state+1, state+1, s.cycleVariance())
	}
	for state := range l.diffuse() {
		m.Diffuse = append(m.Diffuse, state)
	}
	m.Observation[0][0], m.Noise.Data[0] = l.loadings()[irregular], s[irregular]
	return m
}

// cycleVariance is the variance of the cycle itself.
func (s settings) cycleVariance() float64 {
	return s[cycle] / ((1 - s[cycleDamping]) * (1 + s[cycleDamping]))
}
