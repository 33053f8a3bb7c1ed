package particle

import (
	"bytes"
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/stats"
)

// cloud holds the particles of one time. Their weights add up to total.
type cloud struct {
	states, weights []float64
	total           float64
	bins            []byte // room for each particle's place in a histogram
}

func newCloud(particles int) cloud {
	return cloud{states: make([]float64, particles), weights: make([]float64, particles), bins: make([]byte, particles)}
}

// moments returns the weighted mean and standard deviation.
func (c *cloud) moments() (mean, sd float64) {
	mean = linalg.Dot(c.weights, c.states) / c.total
	var even, odd float64 // two sums, so that each addition need not wait for the last
	states, weights := c.states, c.weights[:len(c.states)]
	for i := 1; i < len(states); i += 2 {
		a, b := states[i-1]-mean, states[i]-mean
		even, odd = even+weights[i-1]*a*a, odd+weights[i]*b*b
	}
	if last := len(states) - 1; last%2 == 0 {
		even += weights[last] * (states[last] - mean) * (states[last] - mean)
	}
	return mean, math.Sqrt((even + odd) / c.total)
}

// quantiles returns the weighted quantiles at tail and 1 − tail. A histogram finds the bin that holds
// each, and only the few particles in those bins are sorted.
func (c *cloud) quantiles(tail, mean, sd float64) (lower, upper float64) {
	const bins = 256
	reach := sd / math.Sqrt(tail) // by Chebyshev's inequality, neither is farther from the mean
	if reach < 1e-300 {
		return mean, mean
	}
	var histogram [bins]float64
	perUnit, weights, places := bins/2/reach, c.weights[:len(c.states)], c.bins[:len(c.states)]
	for i, a := range c.states {
		bin := int((a-mean)*perUnit + bins/2)
		if uint(bin) >= bins {
			bin = (bins - 1) * stats.Below(mean, a)
		}
		places[i] = byte(bin)
		histogram[byte(bin)] += weights[i]
	}
	return c.stateAt(reaching(histogram[:], tail*c.total)), c.stateAt(reaching(histogram[:], (1-tail)*c.total))
}

// stateAt returns the state at which the weights of a bin's particles, in order, add up to mass.
func (c *cloud) stateAt(bin int, mass float64) float64 {
	type particle struct{ state, weight float64 }
	members := make([]particle, bytes.Count(c.bins, []byte{byte(bin)}))
	for k, i := 0, 0; k < len(members); k, i = k+1, i+1 {
		i += bytes.IndexByte(c.bins[i:], byte(bin))
		members[k] = particle{c.states[i], c.weights[i]}
	}
	slices.SortFunc(members, func(a, b particle) int { return stats.Below(b.state, a.state) - stats.Below(a.state, b.state) })
	for len(members) > 1 && members[0].weight < mass {
		members, mass = members[1:], mass-members[0].weight
	}
	return members[0].state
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
