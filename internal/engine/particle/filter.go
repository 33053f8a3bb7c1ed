// Package particle tracks a hidden autoregressive state through observations that need not be
// Gaussian, with the bootstrap filter of Gordon, Salmond and Smith (1993).
package particle

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/random"
	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// filter is one run over a series. Only moving and weighing the particles must go in order of time.
// So it works in batches of times: while one core takes the particles through a batch, the others
// summarise the batch before, and draw in its place the noise of the batch after. Each time has its
// own random streams, so the result does not depend on which core does what.
type filter struct {
	Params
	x       []float64
	density density
	result  *Result

	clouds []cloud // two batches; time t has cloud t mod their number, whose states first hold its noise

	parents    []float64 // the states that the next time moves on from
	logWeights []float64
	logTotal   float64 // the logarithm of the sum of their exponentials
	firsts     []int32
}

// batchSize returns how many times make a batch: enough to be worth sharing out, and few enough for the cache.
func batchSize(particles int) int { return max(1, min(256, 80_000/particles)) }

func run(ctx context.Context, x []float64, p Params) (*Result, error) {
	n, batch := p.Particles, batchSize(p.Particles)
	f := &filter{
		Params: p, x: x, density: p.density(), result: newResult(len(x), p), clouds: make([]cloud, 2*batch),
		parents: make([]float64, n), logWeights: make([]float64, n), logTotal: math.Log(float64(n)), firsts: make([]int32, n+1),
	}
	for start := -batch; start < len(x)+batch; start += batch {
		err := parallel.For(ctx, 1+batch, func(task int) error {
			if task == 0 {
				return f.advance(max(0, start), min(start+batch, len(x)))
			}
			return f.recycle(start + task - 1 + batch)
		})
		if err != nil {
			return nil, err
		}
		engine.Progress(ctx, float64(max(0, start))/float64(len(x)))
	}
	return f.result, nil
}

// recycle readies the cloud of time t, after summarising the time that had it before.
func (f *filter) recycle(t int) error {
	c := &f.clouds[t%len(f.clouds)]
	if old, s := t-len(f.clouds), f.result.Filtered; old >= 0 && old < len(f.x) {
		if s.Mean[old], s.SD[old] = c.moments(); !(s.SD[old] < math.Inf(1)) {
			return fault.Param("persistence", "is %v, and by position %d the state has grown past all bounds: use one nearer to 0", f.Persistence, old)
		}
		s.Lower[old], s.Upper[old] = c.quantiles((1-f.Level)/2, s.Mean[old], s.SD[old])
	}
	if t < len(f.x) {
		if c.states == nil {
			*c = newCloud(f.Particles)
		}
		random.New(f.Seed, 2*t).FillNormal(c.states)
	}
	return nil
}

// advance takes the particles through times lo to hi − 1.
func (f *filter) advance(lo, hi int) error {
	n := float64(f.Particles)
	for t := lo; t < hi; t++ {
		c := &f.clouds[t%len(f.clouds)]
		f.move(t, c.states)
		if err := f.weigh(t, c); err != nil {
			return err
		}
		f.result.ESS[t] = min(n, c.total*c.total/linalg.Dot(c.weights, c.weights))
		if f.result.ESS[t] < f.ResampleBelow*n {
			c.resample(f.parents, f.firsts, 1-random.New(f.Seed, 2*t+1).Float64())
			clear(f.logWeights)
			f.logTotal, f.result.Resampled[t] = math.Log(n), true
		}
	}
	return nil
}

// move turns standard normal noise into the states at time t, and keeps those as the next parents.
func (f *filter) move(t int, noise []float64) {
	shift, persistence, sd := f.Mean*(1-f.Persistence), f.Persistence, f.StateSD
	if t == 0 {
		shift, sd = f.result.InitialMean, f.result.InitialSD
	}
	floats.Scale(sd, noise)
	if shift != 0 {
		floats.AddConst(shift, noise)
	}
	linalg.Axpy(persistence, f.parents, noise)
	copy(f.parents, noise)
}

// weigh multiplies the weights by the density of the observation at t, and adds to the likelihood.
func (f *filter) weigh(t int, c *cloud) error {
	common := 0.0
	if !math.IsNaN(f.x[t]) {
		common = f.density(f.logWeights, c.states, c.weights, f.x[t])
	}
	// The last total nearly always keeps the weights in range, and saves a search for the greatest.
	shift := f.logTotal
	exponentials(c.weights, f.logWeights, 1, -shift)
	if c.total = floats.Sum(c.weights); !(c.total > 1e-100 && c.total < 1e100) {
		if _, shift = stats.Range(f.logWeights); !(math.Abs(shift) < 1e290) {
			return fault.Input("x", "has the value %v at position %d, which no particle can explain: check the model's parameters and the units of x", f.x[t], t)
		}
		exponentials(c.weights, f.logWeights, 1, -shift)
		c.total = floats.Sum(c.weights)
	}
	f.result.LogLikelihood += common + (shift - f.logTotal) + math.Log(c.total)
	if math.Abs(shift) > 1e3 { // far from 0, the logarithms would lose their digits
		floats.AddConst(-shift, f.logWeights)
		shift = 0
	}
	f.logTotal = shift + math.Log(c.total)
	return nil
}
