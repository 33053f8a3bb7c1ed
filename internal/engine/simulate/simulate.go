// Package simulate draws curves and series from Gaussian processes. Every law is exact on its grid:
// there is no discretised equation and no burn-in.
package simulate

import (
	"context"
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/describe"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/random"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// Result is the answer of [Analysis], and a dataset.
type Result struct {
	Kind    dataset.Kind `json:"kind"`
	Grid    []float64    `json:"grid,omitzero"`
	Values  array.Matrix `json:"values"`
	Seed    int64        `json:"seed"`
	Summary *Summary     `json:"summary"`
}

// Summary holds the moments across the rows at each point.
type Summary struct {
	Mean     []float64 `json:"mean"`
	Variance []float64 `json:"variance"`
}

// Analysis is simulate.
var Analysis = engine.Define(engine.Definition[Params, *Result]{
	Name:   "simulate",
	Check:  func(_ engine.Shapes, p Params) error { return p.check() },
	Memory: func(_ engine.Shapes, p Params) float64 { return p.memory() },
	Run:    run,
})

func run(ctx context.Context, _ engine.Inputs, p Params) (r *Result, err error) {
	r = &Result{Kind: dataset.Curves, Seed: p.Seed}
	if p.isSeries() {
		r.Kind = dataset.Series
		r.Values, err = drawSeries(engine.Part(ctx, 0, 0.8), p)
	} else {
		r.Grid, r.Values, err = drawCurves(engine.Part(ctx, 0, 0.8), p)
	}
	if err == nil {
		err = finish(ctx, p, r.Values)
	}
	if err != nil || r.Values.Rows == 1 {
		return r, err
	}
	moments, err := describe.ColumnMoments(ctx, r.Values)
	r.Summary = &Summary{moments.Mean, moments.Variance}
	return r, err
}

// A purpose has streams of its own, so that adding noise leaves the process under it as it was.
type purpose int

const (
	forProcess purpose = iota
	forStart
	forNoise
	purposes
)

// chunk is how many values are one task, and come from one stream.
const chunk = 1 << 14

// stream returns the stream of the chunk that begins at lo.
func (u purpose) stream(seed int64, lo int) *random.Stream {
	return random.New(seed, lo/chunk*int(purposes)+int(u))
}

// normals returns a matrix of independent standard normal draws.
func normals(ctx context.Context, seed int64, u purpose, rows, cols int) (array.Matrix, error) {
	z := array.New(rows, cols)
	return z, parallel.Chunks(ctx, len(z.Data), chunk, func(lo, hi int) error {
		u.stream(seed, lo).FillNormal(z.Data[lo:hi])
		return nil
	})
}

// largestValue keeps sums of squares finite.
const largestValue = 1e150

var errOverflow = fault.At("#/params", "the draws would pass %g: use smaller parameters, or a grid in larger units", largestValue)

// finish adds the noise and the mean.
func finish(ctx context.Context, p Params, x array.Matrix) error {
	means := p.Mean
	if len(means) < chunk { // so that a chunk takes two stretches of it at most
		means = slices.Repeat(means, min(chunk, len(x.Data))/len(means)+1)
	}
	scratch := func() []float64 { return make([]float64, min(chunk, len(x.Data))) }
	return parallel.ForWith(ctx, (len(x.Data)+chunk-1)/chunk, scratch, func(noise []float64, task int) error {
		values := x.Data[task*chunk : min((task+1)*chunk, len(x.Data))]
		if noise = noise[:len(values)]; p.Noise > 0 {
			forNoise.stream(p.Seed, task*chunk).FillNormal(noise)
			linalg.Axpy(p.Noise, noise, values)
		}
		first := means[task*chunk%len(means):]
		first = first[:min(len(first), len(values))]
		linalg.Axpy(1, first, values)
		linalg.Axpy(1, means[:len(values)-len(first)], values[len(first):])
		if !(linalg.Dot(values, values) <= largestValue*largestValue) && slices.ContainsFunc(values, tooLarge) {
			return errOverflow
		}
		return nil
	})
}

func tooLarge(v float64) bool { return !(math.Abs(v) <= largestValue) }
