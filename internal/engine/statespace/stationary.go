package statespace

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
)

// Moments describe a stationary ARMA(p, q) process by its autocovariances at lags 0 to r, for an
// r ≥ max(p, q + 1), and its autoregressive coefficients, indexed by lag.
type Moments struct {
	Autocovariance []float64
	AR             Row
}

// chandrasekhar is the Kalman filter for a stationary series without gaps, in O(r) a step where the
// general one takes O(r²). The state holds the forecasts of the next r values. From a stationary
// start its covariance changes by a matrix of rank one, −L L'/F, and only L is carried
// (Morf, Sidhu and Kailath 1974):
//
//	F ← F − L₀²/F,   K ← K − (L₀/F) T L,   L ← T L − (L₀/F) K.
//
// T only shifts and appends, so the state and L are windows that slide along longer buffers.
type chandrasekhar struct {
	gain, change, psi []float64
	ma                Row
}

// whiten sets the start of each row of out to the standardised innovations of a series, and the
// rest, at least r values, to zero. It returns Σ log F, which is NaN if the moments are not valid.
func (c *chandrasekhar) whiten(ctx context.Context, m Moments, series [][]float64, out array.Matrix) float64 {
	n, r := len(series[0]), len(m.Autocovariance)-1
	c.gain = append(c.gain[:0], m.Autocovariance[1:]...)
	c.change = append(slices.Grow(c.change[:0], 4*r+256), c.gain...)
	for i := range series {
		clear(out.Row(i)[:r])
	}
	variance, logDet, product, steadyFor, t := m.Autocovariance[0], 0.0, 1.0, 0, 0
	for ; t < n && steadyFor <= r; t++ {
		if !(variance > 0) || t%256 == 255 && ctx.Err() != nil {
			return math.NaN()
		}
		if product *= variance; product > 1e100 || product < 1e-100 {
			logDet, product = logDet+math.Log(product), 1
		}
		inverse := 1 / variance
		root := math.Sqrt(inverse)
		for i, x := range series {
			state := out.Data[i*out.Cols+t:][:r+1]
			innovation := x[t] - state[0]
			state[r] = extend(m.AR, state)
			state[0] = innovation * root
			addScaled(state[1:], innovation*inverse, c.gain)
		}
		if steadyFor > 0 || c.negligible(variance) {
			steadyFor++
		} else {
			variance = c.advance(m.AR, variance, inverse)
		}
	}
	for i, x := range series {
		if t < n {
			c.finish(ctx, m.AR, variance, x, out.Row(i)[:n], t)
		}
		clear(out.Row(i)[n:])
	}
	return logDet + math.Log(product) + float64(n-t)*math.Log(variance)
}

// extend returns the last value of a window as the autoregression gives it from the others.
func extend(ar Row, window []float64) (sum float64) {
	for _, term := range ar {
		sum += term.Value * window[len(window)-1-term.Index]
	}
	return sum
}

// negligible reports whether the steady state is reached: F and K move by the square of L.
func (c *chandrasekhar) negligible(variance float64) bool {
	for _, l := range c.change[len(c.change)-len(c.gain):] {
		if math.Abs(l) > 1e-8*variance {
			return false
		}
	}
	return true
}

func (c *chandrasekhar) advance(ar Row, variance, inverse float64) float64 {
	r := len(c.gain)
	if len(c.change) == cap(c.change) {
		c.change = append(c.change[:0], c.change[len(c.change)-r:]...)
	}
	c.change = c.change[:len(c.change)+1]
	window := c.change[len(c.change)-r-1:]
	window[r] = extend(ar, window)
	ratio, shifted := window[0]*inverse, window[1:][:r]
	for i, k := range c.gain {
		l := shifted[i]
		c.gain[i], shifted[i] = k-ratio*l, l-ratio*k
	}
	return variance - ratio*window[0]
}

// finish whitens x from time t on by the plain ARMA recursion, which the filter has become after r
// steady steps. Its moving average is the autoregression applied to the weights K/F.
func (c *chandrasekhar) finish(ctx context.Context, ar Row, variance float64, x, out []float64, t int) {
	c.psi = append(append(c.psi[:0], variance), c.gain...)
	c.ma = c.ma[:0]
	var nearest [2]float64
	for lag := len(c.gain); lag >= 1; lag-- {
		sum := c.psi[lag]
		for _, term := range ar {
			if term.Index <= lag {
				sum -= term.Value * c.psi[lag-term.Index]
			}
		}
		if lag <= len(nearest) {
			nearest[lag-1] = sum / variance
		} else if math.Abs(sum) > 1e-14*variance {
			c.ma = append(c.ma, Term{lag, sum / variance})
		}
	}
	const chunk = 2048 // stays in the first cache
	for root := 1 / math.Sqrt(variance); t < len(x) && ctx.Err() == nil; t += chunk {
		end := min(t+chunk, len(x))
		floats.ScaleTo(out[t:end], root, x[t:end])
		for _, term := range ar {
			addScaled(out[t:end], -term.Value*root, x[t-term.Index:])
		}
		invert(nearest[0], nearest[1], c.ma, out[:end], t)
	}
}

// invert undoes a moving average from time t on. The terms at lags 1 and 2 are apart so that the
// values on which each step waits stay in registers.
func invert(first, second float64, rest Row, e []float64, t int) {
	for last, before := e[t-1], e[t-2]; t < len(e); t++ {
		sum := e[t] - second*before
		for _, term := range rest {
			sum -= term.Value * e[t-term.Index]
		}
		last, before = sum-first*last, last
		e[t] = last
	}
}
