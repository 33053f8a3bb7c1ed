package compare

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine/curveset"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/random"
)

const (
	mostGroups = 20
	tileWidth  = 512       // the curves that enter a matrix product at once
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
	labels          []uint8
	weights, sizes  []float64
	mean            []float64
	total           []float64    // the sum of the centred curves, which is 0 but for the mean's rounding
	means           array.Matrix // one row a group, like the next two
	gaps, variances array.Matrix // gaps are the means less the mean of all
}

func newSample(ctx context.Context, x *dataset.Dataset, groups curveset.Groups, p Params) (*sample, error) {
	mean, err := linalg.ColumnMeans(ctx, x.Values)
	if err != nil {
		return nil, err
	}
	count, points := len(groups.Rows), len(x.Grid)
	s := &sample{
		Params: p, Groups: groups, x: x.Values, weights: linalg.Trapezoid(x.Grid), mean: mean, total: make([]float64, points),
		means: array.New(count, points), gaps: array.New(count, points), variances: array.New(count, points),
	}
	for _, g := range groups.Of {
		s.labels = append(s.labels, uint8(g))
	}
	for g, rows := range groups.Rows {
		s.sizes = append(s.sizes, float64(len(rows)))
		s.measure(g)
		linalg.Axpy(s.sizes[g], s.gaps.Row(g), s.total)
	}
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
	floats.Add(floats.SubTo(s.gaps.Row(g), first, s.mean), shift)
}

// residuals stores each curve less its group's mean in work, one group after another, and returns
// each group's rows of it.
func (s *sample) residuals(work array.Matrix) (byGroup []array.Matrix) {
	at := 0
	for g, rows := range s.Rows {
		for k, i := range rows {
			floats.SubTo(work.Row(at+k), s.x.Row(i), s.means.Row(g))
		}
		byGroup, at = append(byGroup, work.Slice(at, at+len(rows))), at+len(rows)
	}
	return byGroup
}

// batchSize is the number of draws that share a matrix product: enough to repay reading the curves.
func batchSize(groups, points int) int { return max(4, min(384, 500_000/points)/groups) }

// shuffle stores the labels in a random order. One random word serves two swaps, at a bias below n/2³².
func (s *sample) shuffle(labels []uint8, rng *random.Stream) {
	copy(labels, s.labels)
	var word uint64
	for i := range labels {
		if word >>= 32; i%2 == 0 {
			word = rng.Uint64()
		}
		j := uint64(uint32(word)) * uint64(i+1) >> 32
		labels[i], labels[j] = labels[j], labels[i]
	}
}

// reaching counts the sorted statistics of shuffles that reach the observed one.
func reaching(sorted []float64, observed float64) int {
	below, _ := slices.BinarySearch(sorted, nearly*observed)
	return len(sorted) - below
}

func (s *sample) pValue(reached int) float64 { return float64(1+reached) / float64(1+s.Permutations) }
