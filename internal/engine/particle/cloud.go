package particle

import (
	"bytes"
	"math"

	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/stats"
)

// cloud holds the particles of one time. Their weights add up to total.
type cloud struct {
	states, weights []float64
	total           float64
	bins            []byte     // room for each particle's place in a histogram
	members         []particle // and for those of one bin
}

func newCloud(particles int) cloud {
	return cloud{states: make([]float64, particles), weights: make([]float64, particles), bins: make([]byte, particles)}
}

// moments returns the weighted mean and standard deviation.
func (c *cloud) moments() (mean, sd float64) {
	mean = linalg.Dot(c.weights, c.states) / c.total
	var squares float64
	states, weights := c.states, c.weights
	for ; len(states) >= 4 && len(weights) >= 4; states, weights = states[4:], weights[4:] { // so that few additions wait for the last
		p, q, r, s := states[0]-mean, states[1]-mean, states[2]-mean, states[3]-mean
		squares += (weights[0]*p*p + weights[1]*q*q) + (weights[2]*r*r + weights[3]*s*s)
	}
	for i, a := range states {
		squares += weights[i] * (a - mean) * (a - mean)
	}
	return mean, math.Sqrt(squares / c.total)
}

// quantiles returns the weighted quantiles at tail and 1 − tail. A histogram finds the bin that holds
// each, and only the few particles in those bins are searched.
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

type particle struct{ state, weight float64 }

// stateAt returns the state at which the weights of a bin's particles, in order, add up to mass.
// Each round keeps those on one side of a pivot, so they are never sorted.
func (c *cloud) stateAt(bin int, mass float64) float64 {
	members := c.members[:0]
	for i := 0; ; i++ {
		skipped := bytes.IndexByte(c.bins[i:], byte(bin))
		if skipped < 0 {
			break
		}
		i += skipped
		members = append(members, particle{c.states[i], c.weights[i]})
	}
	for c.members = members; ; {
		pivot, below, upTo := members[len(members)/2].state, 0.0, 0.0
		for _, m := range members {
			below += m.weight * float64(stats.Below(m.state, pivot))
			upTo += m.weight * float64(1-stats.Below(pivot, m.state))
		}
		switch {
		case below >= mass:
			members = keepBeyond(members, pivot, -1)
		case upTo < mass:
			members, mass = keepBeyond(members, pivot, 1), mass-upTo
		default:
			return pivot
		}
		if len(members) == 0 { // rounding left the weights short
			return pivot
		}
	}
}

// keepBeyond keeps the particles above the pivot if side is 1, and those below if it is −1.
func keepBeyond(members []particle, pivot, side float64) []particle {
	kept := 0
	for _, m := range members {
		members[kept] = m
		kept += stats.Below(side*pivot, side*m.state)
	}
	return members[:kept]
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
