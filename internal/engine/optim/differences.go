package optim

import "math"

// Forward returns a [Problem.Gradient] by forward differences of f, at one evaluation a variable.
// Next to a point that is not allowed it looks backward.
func Forward(f func([]float64) float64, step float64) func(gradient, x []float64, value float64) {
	return func(gradient, x []float64, value float64) {
		for i := range x {
			if gradient[i] = slope(f, x, i, step, value); math.IsNaN(gradient[i]) {
				gradient[i] = slope(f, x, i, -step, value)
			}
		}
	}
}

// Central returns a [Problem.Gradient] by central differences of f, which cost twice as much as
// [Forward] and bear far more rounding. Next to a point that is not allowed it looks the other way.
func Central(f func([]float64) float64, step float64) func(gradient, x []float64, value float64) {
	return func(gradient, x []float64, value float64) {
		for i := range x {
			switch ahead, behind := slope(f, x, i, step, value), slope(f, x, i, -step, value); {
			case math.IsNaN(ahead):
				gradient[i] = behind
			case math.IsNaN(behind):
				gradient[i] = ahead
			default:
				gradient[i] = (ahead + behind) / 2
			}
		}
	}
}

// slope is NaN if the step leads where f is not allowed.
func slope(f func([]float64) float64, x []float64, i int, step, value float64) float64 {
	at := x[i]
	x[i] += step
	moved := f(x)
	x[i] = at
	if math.IsInf(moved, 1) {
		return math.NaN()
	}
	return (moved - value) / step
}
