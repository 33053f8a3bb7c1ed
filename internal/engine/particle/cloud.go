package particle

import (
	"bytes"
	"context"
	"math"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// cloud holds the particles of one time. Their weights add up to total.
type cloud struct {
	states, weights []float64
	total           float64
	histogram       []float64
	bins            []byte       // room for each particle's place in it
	members         []particle   // and for those of one bin
	sums            array.Matrix // and for the sums of each block, which as garbage would soon outweigh the particles
}

func newCloud(states []float64) cloud {
	return cloud{states: states, weights: make([]float64, len(states)), bins: make([]byte, len(states))}
}

// A cloud of more than mostWhole particles is worked on in blocks, which fit the cache and which cores can share.
const (
	mostWhole = 1 << 17
	blockSize = 1 << 13
)

// sum sets totals to the sums of what body adds up in each block. They mean nothing once ctx has ended.
func (c *cloud) sum(ctx context.Context, totals []float64, body func(lo, hi int, sums []float64)) {
	if clear(totals); len(c.states) <= mostWhole {
		body(0, len(c.states), totals)
		return
	}
	sums := c.sums.Resize((len(c.states)+blockSize-1)/blockSize, len(totals))
	clear(sums.Data)
	_ = parallel.Ranges(ctx, len(c.states), blockSize, func(lo, hi int) { body(lo, hi, sums.Row(lo/blockSize)) })
	for block := range sums.Rows {
		linalg.Axpy(1, sums.Row(block), totals)
	}
}

// moments returns the weighted mean and standard deviation.
func (c *cloud) moments(ctx context.Context) (mean, sd float64) {
	sum := make([]float64, 1)
	c.sum(ctx, sum, func(lo, hi int, sum []float64) { sum[0] += linalg.Dot(c.weights[lo:hi], c.states[lo:hi]) })
	centre := sum[0] / c.total
	c.sum(ctx, sum, func(lo, hi int, sum []float64) { sum[0] += squaresAbout(centre, c.states[lo:hi], c.weights[lo:hi]) })
	return centre, math.Sqrt(sum[0] / c.total)
}

func squaresAbout(mean float64, states, weights []float64) (squares float64) {
	for ; len(states) >= 4 && len(weights) >= 4; states, weights = states[4:], weights[4:] { // so that few additions wait for the last
		p, q, r, s := states[0]-mean, states[1]-mean, states[2]-mean, states[3]-mean
		squares += (weights[0]*p*p + weights[1]*q*q) + (weights[2]*r*r + weights[3]*s*s)
	}
	for i, a := range states {
		squares += weights[i] * (a - mean) * (a - mean)
	}
	return squares
}

// quantiles returns the weighted quantiles at tail and 1 − tail. A histogram finds the bin that holds
// each, and only the few particles in those bins are searched.
func (c *cloud) quantiles(ctx context.Context, tail, mean, sd float64) (lower, upper float64) {
	const bins = 256
	reach := sd / math.Sqrt(tail) // by Chebyshev's inequality, neither is farther from the mean
	if reach < 1e-300 {
		return mean, mean
	}
	if c.histogram == nil {
		c.histogram = make([]float64, bins)
	}
	c.sum(ctx, c.histogram, func(lo, hi int, sums []float64) {
		states, histogram := c.states[lo:hi], (*[bins]float64)(sums)
		perUnit, weights, places := bins/2/reach, c.weights[lo:][:len(states)], c.bins[lo:][:len(states)]
		for i, a := range states {
			bin := int((a-mean)*perUnit + bins/2)
			if uint(bin) >= bins {
				bin = (bins - 1) * stats.Below(mean, a)
			}
			places[i] = byte(bin)
			histogram[byte(bin)] += weights[i]
		}
	})
	if ctx.Err() != nil {
		return mean, mean
	}
	return c.stateAt(reaching(c.histogram, tail*c.total)), c.stateAt(reaching(c.histogram, (1-tail)*c.total))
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
// first of them offset steps from 0, where offset is in (0, 1] (Kitagawa 1996).
func (c *cloud) resample(dst []float64, offset float64) {
	// Each particle first leaves its index at its first point. If it gets no point, the next overwrites that.
	clear(dst)
	perWeight, reached := float64(len(dst))/c.total, 1-offset
	for i, w := range c.weights {
		if int(reached) >= len(dst) {
			break
		}
		dst[int(reached)] = math.Float64frombits(uint64(i))
		reached += w * perWeight
	}
	var parent uint64
	for j, index := range dst {
		parent = max(parent, math.Float64bits(index))
		dst[j] = c.states[parent]
	}
}
