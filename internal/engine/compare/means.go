package compare

import (
	"context"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/random"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// Test is a statistic with its permutation p-value.
type Test struct {
	Statistic float64 `json:"statistic"`
	PValue    float64 `json:"p_value"`
}

// PointwiseTest is a test at each point. The adjusted p-values hold for all points at once
// (Westfall and Young 1993).
type PointwiseTest struct {
	Statistic      []float64 `json:"statistic"`
	PValue         []float64 `json:"p_value"`
	AdjustedPValue []float64 `json:"adjusted_p_value"`
}

// testMeans compares S = Σ n_g (m_g − m)² with W = Σ (1 − n_g/n) v_g (Brown and Forsythe 1974), at
// each point and in their integrals (Zhang 2013, chapter 9). It overwrites work, which is shaped as the curves.
func (s *sample) testMeans(ctx context.Context, work array.Matrix) (Test, PointwiseTest, error) {
	between, within := s.observedSpreads()
	overall := Test{Statistic: linalg.Dot(s.weights, between) / linalg.Dot(s.weights, within)}
	pointwise := PointwiseTest{array.Missing(len(within)), array.Missing(len(within)), array.Missing(len(within))}
	for j, w := range within {
		if w > 0 {
			pointwise.Statistic[j] = between[j] / w
		}
	}
	null := newShuffledMeans(s, work, pointwise.Statistic)
	if err := null.run(ctx); err != nil {
		return overall, pointwise, err
	}
	slices.Sort(null.overall)
	slices.Sort(null.greatest)
	overall.PValue = s.pValue(reaching(null.overall, overall.Statistic))
	for j, statistic := range pointwise.Statistic {
		if !math.IsNaN(statistic) {
			pointwise.PValue[j], pointwise.AdjustedPValue[j] = s.pValue(null.reached[j]), s.pValue(reaching(null.greatest, statistic))
		}
	}
	return overall, pointwise, nil
}

// allowForSpreads raises the adjusted p-values of two groups, whose statistic is t², to those that
// the draws of flipSigns give. Shuffling mixes the groups' spreads, which makes the greatest
// statistic too small if the smaller group varies more; random signs keep them apart.
func (s *sample) allowForSpreads(test PointwiseTest, flipped []float64) {
	for j, statistic := range test.Statistic {
		if !math.IsNaN(statistic) {
			test.AdjustedPValue[j] = max(test.AdjustedPValue[j], s.pValue(reaching(flipped, math.Sqrt(statistic))))
		}
	}
}

func (s *sample) observedSpreads() (between, within []float64) {
	between, within = make([]float64, len(s.mean)), make([]float64, len(s.mean))
	for g, size := range s.sizes {
		for j, gap := range s.gaps.Row(g) {
			between[j] += size * gap * gap
		}
		linalg.Axpy(1-size/float64(s.x.Rows), s.variances.Row(g), within)
	}
	return between, within
}

// shuffledMeans gathers the statistics of shuffled labels. A shuffle needs only each group's sum of
// the centred curves and one weighted sum of their squares, so a batch of shuffles is two matrix products.
type shuffledMeans struct {
	*sample
	squares   array.Matrix
	factors   []float64 // of each group's sum of squares in W
	rounding  []float64 // how far W may be off at each point
	threshold []float64 // what a statistic must reach at each point, NaN where there is none

	overall, greatest []float64 // by shuffle
	mu                sync.Mutex
	reached           []int // by point
}

func newShuffledMeans(s *sample, squares array.Matrix, observed []float64) *shuffledMeans {
	p := len(observed)
	m := &shuffledMeans{
		sample: s, squares: squares, rounding: make([]float64, p), threshold: floats.ScaleTo(make([]float64, p), nearly, observed),
		overall: make([]float64, s.Permutations), greatest: make([]float64, s.Permutations), reached: make([]int, p),
	}
	for _, size := range s.sizes {
		m.factors = append(m.factors, (1-size/float64(s.x.Rows))/(size-1))
	}
	for i := range squares.Rows {
		row := floats.SubTo(squares.Row(i), s.x.Row(i), s.mean)
		floats.Mul(row, row)
		linalg.Axpy(1e-14*m.factors[s.Of[i]], row, m.rounding)
	}
	return m
}

// batch holds the working memory for a number of shuffles.
type batch struct {
	labels        [][]uint8
	tile          []float64
	sums, squares array.Matrix // sums has a row for each shuffle and each group but the last
}

func (m *shuffledMeans) run(ctx context.Context) error {
	size, groups := batchSize(len(m.sizes), m.x.Cols), len(m.sizes)
	batches := (m.Permutations + size - 1) / size
	step := engine.Steps(ctx, batches)
	return parallel.ForWith(ctx, batches, func() *batch {
		b := &batch{tile: make([]float64, size*groups*min(tileWidth, m.x.Rows)), sums: array.New(size*(groups-1), m.x.Cols), squares: array.New(size, m.x.Cols)}
		for range size {
			b.labels = append(b.labels, make([]uint8, m.x.Rows))
		}
		return b
	}, func(b *batch, index int) error {
		defer step()
		rng := random.New(m.Seed, streams*index+meanStream)
		for _, labels := range b.labels {
			m.shuffle(labels, rng)
		}
		if err := m.sum(ctx, b); err != nil {
			return err
		}
		m.tally(b, index*size, min((index+1)*size, m.Permutations))
		return nil
	})
}

func (m *shuffledMeans) sum(ctx context.Context, b *batch) error {
	others := len(m.sizes) - 1
	for lo := 0; lo < m.x.Rows; lo += tileWidth {
		hi := min(lo+tileWidth, m.x.Rows)
		tile := array.Matrix{Rows: b.sums.Rows + b.squares.Rows, Cols: hi - lo, Data: b.tile}
		members, factors := tile.Slice(0, b.sums.Rows), tile.Slice(b.sums.Rows, tile.Rows)
		for k, labels := range b.labels {
			lookUp(factors.Row(k), labels[lo:hi], m.factors)
			for g := range others {
				var member [mostGroups]float64
				member[g] = 1
				lookUp(members.Row(k*others+g), labels[lo:hi], member[:])
			}
		}
		keep := float64(min(lo, 1))
		if err := linalg.Gemm(ctx, 1, linalg.Of(members), linalg.Of(m.x.Slice(lo, hi)).Centered(m.mean), keep, b.sums); err != nil {
			return err
		}
		if err := linalg.Gemm(ctx, 1, linalg.Of(factors), linalg.Of(m.squares.Slice(lo, hi)), keep, b.squares); err != nil {
			return err
		}
	}
	return nil
}

func lookUp(out []float64, labels []uint8, table []float64) {
	for i, label := range labels {
		out[i] = table[label]
	}
}

// tally records the statistics of shuffles lo to hi-1. Rounding always counts against significance.
func (m *shuffledMeans) tally(b *batch, lo, hi int) {
	others := len(m.sizes) - 1
	between, last, reached := make([]float64, m.x.Cols), make([]float64, m.x.Cols), make([]int, m.x.Cols)
	for k := range hi - lo {
		within := b.squares.Row(k)
		floats.Sub(within, m.rounding)
		floats.ScaleTo(between, 1e-10, m.rounding)
		copy(last, m.total)
		for g, size := range m.sizes {
			sums := last
			if g < others {
				sums = b.sums.Row(k*others + g)
				linalg.Axpy(-1, sums, last)
			}
			share, factor, between, within := 1/size, m.factors[g], between[:len(sums)], within[:len(sums)]
			for j, sum := range sums {
				square := sum * sum * share
				between[j] += square
				within[j] -= factor * square
			}
		}
		m.overall[lo+k] = linalg.Dot(m.weights, between) / max(0, linalg.Dot(m.weights, within))
		m.greatest[lo+k] = m.count(reached, between, within)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for j, count := range reached {
		m.reached[j] += count
	}
}

// count notes the points where a shuffle reaches the observed statistic, and returns its greatest.
func (m *shuffledMeans) count(reached []int, between, within []float64) (greatest float64) {
	for j, threshold := range m.threshold {
		hit := 0
		if between[j] >= threshold*within[j] {
			hit = 1
		}
		reached[j] += hit
		if between[j] > greatest*within[j] && !math.IsNaN(threshold) {
			greatest = between[j] / max(0, within[j])
		}
	}
	return greatest
}
