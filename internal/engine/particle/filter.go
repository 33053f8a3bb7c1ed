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

// filter is one run over a series. Each time has its own random streams, so the result does not
// depend on which core does what.
type filter struct {
	Params
	x       []float64
	density density
	result  *Result

	parents    []float64 // the states that the next time moves on from
	logWeights []float64
	logTotal   float64 // the logarithm of the sum of their exponentials
}

// batchSize returns how many times make a batch: enough to be worth sharing out, and few enough for the cache.
func batchSize(particles int) int { return max(1, min(256, 80_000/particles)) }

// workingNumbers bounds the numbers that a run holds besides its result.
func workingNumbers(particles int, length float64) float64 {
	if particles > mostWhole {
		return 3.5 * float64(particles)
	}
	return min(length, float64(2*batchSize(particles)))*(2.5*float64(particles)+300) + 2*float64(particles)
}

func run(ctx context.Context, x []float64, p Params) (*Result, error) {
	n := p.Particles
	f := &filter{
		Params: p, x: x, density: p.density(), result: newResult(len(x), p),
		parents: make([]float64, n), logWeights: make([]float64, n), logTotal: math.Log(float64(n)),
	}
	if n > mostWhole {
		return f.result, f.inPlace(ctx)
	}
	return f.result, f.inBatches(ctx)
}

// inPlace keeps one cloud, and shares out its blocks at each time.
func (f *filter) inPlace(ctx context.Context) error {
	c, blocks := newCloud(f.parents), f.Particles/blockSize+1
	for t := range f.x {
		c.states = f.parents
		err := f.weigh(ctx, t, &c, func(lo, hi int) {
			random.New(f.Seed, 2*(t*blocks+lo/blockSize)).FillNormal(c.weights[lo:hi])
			f.move(t, c.weights[lo:hi], c.states[lo:hi])
		})
		if err == nil {
			err = f.summarise(ctx, t, &c)
		}
		if err != nil {
			return err
		}
		f.resample(t, &c)
		engine.Progress(ctx, float64(t)/float64(len(f.x)))
	}
	return nil
}

// inBatches is for clouds too small to share out. Only moving and weighing the particles must go in
// order of time. So while one core takes them through a batch of times, the others summarise the
// batch before, and draw in its place the noise of the batch after.
func (f *filter) inBatches(ctx context.Context) error {
	batch := batchSize(f.Particles)
	clouds := make([]cloud, 2*batch)
	for start := -batch; start < len(f.x)+batch; start += batch {
		err := parallel.For(ctx, 1+batch, func(task int) error {
			if task == 0 {
				return f.advance(ctx, clouds, max(0, start), min(start+batch, len(f.x)))
			}
			return f.recycle(ctx, clouds, start+task-1+batch)
		})
		if err != nil {
			return err
		}
		engine.Progress(ctx, float64(max(0, start))/float64(len(f.x)))
	}
	return nil
}

// recycle fills the states of the cloud of time t with noise, after summarising the time that had it before.
func (f *filter) recycle(ctx context.Context, clouds []cloud, t int) error {
	c := &clouds[t%len(clouds)]
	if old := t - len(clouds); old >= 0 && old < len(f.x) {
		if err := f.summarise(ctx, old, c); err != nil {
			return err
		}
	}
	if t < len(f.x) {
		if c.states == nil {
			*c = newCloud(make([]float64, f.Particles))
		}
		random.New(f.Seed, 2*t).FillNormal(c.states)
	}
	return nil
}

// advance takes the particles through times first to end − 1.
func (f *filter) advance(ctx context.Context, clouds []cloud, first, end int) error {
	for t := first; t < end; t++ {
		c := &clouds[t%len(clouds)]
		if err := f.weigh(ctx, t, c, func(lo, hi int) { f.move(t, c.states[lo:hi], f.parents[lo:hi]) }); err != nil {
			return err
		}
		f.resample(t, c)
	}
	return nil
}

// move turns standard normal noise into the states at time t, and keeps those as the next parents.
func (f *filter) move(t int, noise, parents []float64) {
	shift, persistence, sd := f.Mean*(1-f.Persistence), f.Persistence, f.StateSD
	if t == 0 {
		shift, sd = f.result.InitialMean, f.result.InitialSD
	}
	floats.Scale(sd, noise)
	if shift != 0 {
		floats.AddConst(shift, noise)
	}
	linalg.Axpy(persistence, parents, noise)
	copy(parents, noise)
}

// weigh moves each block, and multiplies its weights by the density of the observation at t. It
// adds to the likelihood, and records the effective sample size.
func (f *filter) weigh(ctx context.Context, t int, c *cloud, move func(lo, hi int)) error {
	// The last total nearly always keeps the weights in range, and saves a search for the greatest.
	shift, common, sums := f.logTotal, 0.0, make([]float64, 2)
	setWeights := func(lo, hi int, sums []float64) {
		weights := c.weights[lo:hi]
		stats.Exponentials(weights, f.logWeights[lo:hi], 1, -shift)
		sums[0] += floats.Sum(weights)
		sums[1] += linalg.Dot(weights, weights)
	}
	c.sum(ctx, sums, func(lo, hi int, sums []float64) {
		if move(lo, hi); !math.IsNaN(f.x[t]) {
			if part := f.density(f.logWeights[lo:hi], c.states[lo:hi], c.weights[lo:hi], f.x[t]); lo == 0 {
				common = part
			}
		}
		setWeights(lo, hi, sums)
	})
	if !(sums[0] > 1e-100 && sums[0] < 1e100) {
		if _, shift = stats.Range(f.logWeights); !(math.Abs(shift) < 1e290) {
			return fault.Input("x", "has the value %v at position %d, which no particle can explain: check the model's parameters and the units of x", f.x[t], t)
		}
		c.sum(ctx, sums, setWeights)
	}
	c.total, f.result.ESS[t] = sums[0], min(float64(f.Particles), sums[0]*sums[0]/sums[1])
	f.result.LogLikelihood += common + (shift - f.logTotal) + math.Log(c.total)
	if math.Abs(shift) > 1e3 { // far from 0, the logarithms would lose their digits
		floats.AddConst(-shift, f.logWeights)
		shift = 0
	}
	f.logTotal = shift + math.Log(c.total)
	return ctx.Err()
}

// resample draws new parents of equal weight, if too few particles count at time t.
func (f *filter) resample(t int, c *cloud) {
	if n := float64(f.Particles); f.result.ESS[t] < f.ResampleBelow*n {
		f.parents, f.logWeights = f.logWeights, f.parents // the old parents may be the cloud's own states
		c.resample(f.parents, 1-random.New(f.Seed, 2*t+1).Float64())
		clear(f.logWeights)
		f.logTotal, f.result.Resampled[t] = math.Log(n), true
	}
}

func (f *filter) summarise(ctx context.Context, t int, c *cloud) error {
	s := f.result.Filtered
	if s.Mean[t], s.SD[t] = c.moments(ctx); !(s.SD[t] < math.Inf(1)) {
		return fault.Param("persistence", "is %v, and by position %d the state has grown past all bounds: use one nearer to 0", f.Persistence, t)
	}
	s.Lower[t], s.Upper[t] = c.quantiles(ctx, (1-f.Level)/2, s.Mean[t], s.SD[t])
	return ctx.Err()
}
