package particle

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/loeve-fda/loeve/internal/engine/linalg"
)

// cloud holds the particles of one time. Their weights add up to total.
type cloud struct {
	states, weights []float64
	total           float64
}

// moments returns the weighted mean and standard deviation.
func (c *cloud) moments() (mean, sd float64) {
	mean = linalg.Dot(c.weights, c.states) / c.total
	var squares float64
	for i, w := range c.weights[:len(c.states)] {
		d := c.states[i] - mean
		squares += w * d * d
	}
	return mean, math.Sqrt(squares / c.total)
}

// quantiles returns the weighted quantiles at tail and 1 − tail. A histogram finds the bin that holds
// each, and only the few particles in those bins are sorted.
func (c *cloud) quantiles(tail, mean, sd float64) (lower, upper float64) {
	const bins = 512
	reach := sd / math.Sqrt(tail) // by Chebyshev's inequality, neither is farther from the mean
	if reach < 1e-300 {
		return mean, mean
	}
	perUnit := bins / 2 / reach
	binOf := func(a float64) int { return max(0, min(bins-1, int((a-mean)*perUnit+bins/2))) }
	var histogram [bins]float64
	for i, w := range c.weights[:len(c.states)] {
		histogram[binOf(c.states[i])] += w
	}
	lowBin, lowRest := reaching(histogram[:], tail*c.total)
	highBin, highRest := reaching(histogram[:], (1-tail)*c.total)
	var low, high cloud
	for i, a := range c.states {
		bin := binOf(a)
		if bin == lowBin {
			low.add(a, c.weights[i])
		}
		if bin == highBin {
			high.add(a, c.weights[i])
		}
	}
	return low.stateAt(lowRest), high.stateAt(highRest)
}

func (c *cloud) add(state, weight float64) {
	c.states, c.weights = append(c.states, state), append(c.weights, weight)
}

// stateAt sorts the particles, and returns the state at which their weights add up to mass.
func (c *cloud) stateAt(mass float64) float64 {
	stat.SortWeighted(c.states, c.weights)
	i, _ := reaching(c.weights, mass)
	return c.states[i]
}

// reaching returns the place at which the weights add up to mass, or the last with any weight if
// rounding leaves them short, and the part of mass that falls to that place.
func reaching(weights []float64, mass float64) (place int, rest float64) {
	for i, w := range weights {
		if w > 0 {
			if place, rest = i, mass; w >= mass {
				break
			}
			mass -= w
		}
	}
	return place, rest
}

// resample fills dst with the states found at evenly spaced points of the cumulative weight, the
// first of them offset steps from 0, where offset is in (0, 1] (Kitagawa 1996). firsts has room for
// one more than the particles.
func (c *cloud) resample(dst []float64, firsts []int32, offset float64) {
	clear(firsts)
	perWeight, reached := float64(len(dst))/c.total, 1-offset
	for i, w := range c.weights {
		firsts[min(int(reached), len(dst))] = int32(i) // a particle that gets no point is overwritten by the next
		reached += w * perWeight
	}
	var parent int32
	for j := range dst {
		parent = max(parent, firsts[j])
		dst[j] = c.states[parent]
	}
}
