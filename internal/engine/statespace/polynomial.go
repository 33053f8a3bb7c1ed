package statespace

import "slices"

// Polynomial is a polynomial in the backshift B, from its constant term, which is 1.
type Polynomial []float64

// Differences returns (1 − B)^d (1 − B^period)^seasonal.
func Differences(d, seasonal, period int) Polynomial {
	p := Polynomial{1}
	for range d {
		p = p.Times([]float64{1}, -1, 1)
	}
	for range seasonal {
		p = p.Times([]float64{1}, -1, period)
	}
	return p
}

// Times multiplies p by 1 + sign Σᵢ coefficients[i] B^(spacing (i + 1)), in place if there is room.
func (p Polynomial) Times(coefficients []float64, sign float64, spacing int) Polynomial {
	n := len(p)
	p = append(p, make([]float64, len(coefficients)*spacing)...)
	for j := n - 1; j >= 0; j-- {
		for i, c := range coefficients {
			p[j+(i+1)*spacing] += sign * c * p[j]
		}
	}
	return p
}

// Degree returns the greatest lag.
func (p Polynomial) Degree() int { return len(p) - 1 }

// Recursion appends to r the c, indexed by lag, for which p(B) x = 0 reads x(t) = Σ c(j) x(t − j).
func (p Polynomial) Recursion(r Row) Row {
	for lag := 1; lag < len(p); lag++ {
		if p[lag] != 0 {
			r = append(r, Term{lag, -p[lag]})
		}
	}
	return r
}

// Apply returns p(B) x, which is shorter than x by the degree. A gap spreads to the values that use it.
func (p Polynomial) Apply(x []float64) []float64 {
	if len(x) < len(p) {
		return nil
	}
	out := slices.Clone(x[p.Degree():])
	for _, term := range p.Recursion(nil) {
		addScaled(out, -term.Value, x[p.Degree()-term.Index:])
	}
	return out
}

// Over returns the first n terms of the series p / q.
func (p Polynomial) Over(q Polynomial, n int) []float64 {
	out, recursion := make([]float64, n), q.Recursion(nil)
	copy(out, p)
	for j := range out {
		for _, term := range recursion {
			if term.Index <= j {
				out[j] += term.Value * out[j-term.Index]
			}
		}
	}
	return out
}

// AddAutocovariance adds to out, from lag 0, the autocovariances of the moving average with these
// weights on noise of variance 1. Out must be as long as the weights.
func AddAutocovariance(out, weights []float64) {
	for j, w := range weights {
		if w != 0 {
			addScaled(out[:len(weights)-j], w, weights[j:])
		}
	}
}

// Convolve adds to out the autocovariances of a moving average applied to a process, given those of
// each from lag 0. The process's must reach as far as the other two together.
func Convolve(out, average, process []float64) {
	addScaled(out, average[0], process)
	for lag := 1; lag < len(average); lag++ {
		if c := average[lag]; c != 0 {
			for h := range out {
				out[h] += c * (process[h+lag] + process[max(h-lag, lag-h)])
			}
		}
	}
}

// Integrated returns the model of x, where lags(B) x is a stationary ARMA process with noise of
// variance 1 and the weights psi at lags 0 to r − 1. The first r states are the forecasts of that
// process (Akaike 1974), and the rest are past values of x, which start diffuse.
func Integrated(m Moments, psi []float64, lags Polynomial) *Model {
	r := len(psi)
	model := Univariate(r + lags.Degree())
	transition, process := model.Transition[0], model.Process.Matrix(0)
	for i := range r {
		transition[i] = Row{{i + 1, 1}}
		for j := range r {
			process.Set(i, j, psi[i]*psi[j])
			start := m.Autocovariance[max(i-j, j-i)]
			if i > 0 && j > 0 {
				start = model.Covariance.At(i-1, j-1) - psi[i-1]*psi[j-1]
			}
			model.Covariance.Set(i, j, start)
		}
	}
	transition[r-1] = nil
	for _, term := range m.AR {
		transition[r-1] = append(transition[r-1], Term{r - term.Index, term.Value})
	}
	z := Row{{0, 1}}
	for _, term := range lags.Recursion(nil) {
		z = append(z, Term{r + term.Index - 1, term.Value})
	}
	for i := r; i < len(transition); i++ {
		if transition[i] = (Row{{i - 1, 1}}); i == r {
			transition[i] = z
		}
		model.Diffuse = append(model.Diffuse, i)
	}
	model.Observation[0][0], model.Floor = z, 1
	return model
}
