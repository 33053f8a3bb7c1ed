package compare

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/curveset"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/random"
	"github.com/loeve-fda/loeve/internal/parallel"
)

const (
	mostGroups = 20
	nearly     = 1 - 1e-10 // a shuffle reaches a statistic if it reaches this share of it
)

// Each batch of draws has a random stream of its own for each purpose.
const (
	meanStream = iota
	signStream
	covarianceStream
	streams
)

// A sample is the curves with the moments of their groups.
type sample struct {
	Params
	curveset.Groups
	x               array.Matrix
	bySize          []int // the groups from the smallest up
	weights, sizes  []float64
	mean            []float64
	total           []float64    // the sum of the centred curves, which is 0 but for the mean's rounding
	means           array.Matrix // one row a group, like the rest
	gaps, variances array.Matrix // gaps are the means less the mean of all
	offsets         array.Matrix // the mean of the residuals, which is likewise 0 but for rounding
}

func newSample(ctx context.Context, x *dataset.Dataset, groups curveset.Groups, p Params) (*sample, error) {
	mean, err := linalg.ColumnMeans(ctx, x.Values)
	if err != nil {
		return nil, err
	}
	count, points := len(groups.Rows), len(x.Grid)
	s := &sample{
		Params: p, Groups: groups, x: x.Values, weights: linalg.Trapezoid(x.Grid), mean: mean, total: make([]float64, points),
		means: array.New(count, points), gaps: array.New(count, points), variances: array.New(count, points), offsets: array.New(count, points),
	}
	for g, rows := range groups.Rows {
		s.sizes = append(s.sizes, float64(len(rows)))
		s.bySize = append(s.bySize, g)
		s.measure(g)
		linalg.Axpy(s.sizes[g], s.gaps.Row(g), s.total)
	}
	slices.SortStableFunc(s.bySize, func(g, h int) int { return cmp.Compare(s.sizes[g], s.sizes[h]) })
	return s, nil
}

// measure works from the group's first curve, so that where all its curves agree the variance is exactly 0.
func (s *sample) measure(g int) {
	first, size := s.x.Row(s.Rows[g][0]), s.sizes[g]
	shift, gap := make([]float64, len(first)), make([]float64, len(first))
	for _, i := range s.Rows[g] {
		linalg.Axpy(1/size, floats.SubTo(gap, s.x.Row(i), first), shift)
	}
	for _, i := range s.Rows[g] {
		floats.Sub(floats.SubTo(gap, s.x.Row(i), first), shift)
		linalg.Axpy(1/(size-1), floats.MulTo(gap, gap, gap), s.variances.Row(g))
	}
	floats.AddTo(s.means.Row(g), first, shift)
	floats.Add(floats.SubTo(s.offsets.Row(g), first, s.means.Row(g)), shift)
	floats.Add(floats.SubTo(s.gaps.Row(g), first, s.mean), shift)
}

// residuals returns each curve less its group's mean.
func (s *sample) residuals() array.Matrix {
	residuals := array.New(s.x.Rows, s.x.Cols)
	for i, g := range s.Of {
		floats.SubTo(residuals.Row(i), s.x.Row(i), s.means.Row(g))
	}
	return residuals
}

// mostSets bounds the subsets of a batch: enough to repay making the tables, but small beside the curves.
func mostSets(curves, points int) int {
	return max(256, min(3072, 24*curves, max(6_000_000/curves, 6*points)))
}

// mostTasks keeps a tiny sample from taking tables on every core.
func mostTasks(curves, points int) int { return 2 + curves*points/16 }

// batchSize returns the number of draws that are worked on together, if each needs so many subsets.
func (s *sample) batchSize(sets int) int {
	most := min(mostSets(s.x.Rows, s.x.Cols)/sets, max(256, s.Permutations/8))
	return divideUp(s.Permutations, divideUp(s.Permutations, most))
}

func divideUp(a, b int) int { return (a + b - 1) / b }

// A batch makes the draws numbered lo to hi-1.
type batch func(rng *random.Stream, lo, hi int) error

// drawAll makes all the draws for one purpose. Each core has its own batch.
func (s *sample) drawAll(ctx context.Context, purpose, size int, newBatch func() batch) error {
	batches := divideUp(s.Permutations, size)
	step := engine.Steps(ctx, batches)
	tasks := min(batches, mostTasks(s.x.Rows, s.x.Cols))
	return parallel.ForWith(ctx, tasks, newBatch, func(draw batch, task int) (err error) {
		for index := task; index < batches && err == nil; index += tasks {
			err = draw(random.New(s.Seed, streams*index+purpose), index*size, min((index+1)*size, s.Permutations))
			step()
		}
		return err
	})
}

// reaching counts the sorted statistics of shuffles that reach the observed one.
func reaching(sorted []float64, observed float64) int {
	below, _ := slices.BinarySearch(sorted, nearly*observed)
	return len(sorted) - below
}

// reachingOnce is [reaching] for statistics in any order.
func reachingOnce(statistics []float64, observed float64) int {
	return floats.Count(func(v float64) bool { return v >= nearly*observed }, statistics)
}

func (s *sample) pValue(reached int) float64 { return float64(1+reached) / float64(1+s.Permutations) }
