package compare

import (
	"context"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/random"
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
// each point and in their integrals (Zhang 2013, chapter 9).
func (s *sample) testMeans(ctx context.Context) (Test, PointwiseTest, error) {
	between, within := s.observedSpreads()
	overall := Test{Statistic: linalg.Dot(s.weights, between) / linalg.Dot(s.weights, within)}
	pointwise := PointwiseTest{array.Missing(len(within)), array.Missing(len(within)), array.Missing(len(within))}
	for j, w := range within {
		if w > 0 {
			pointwise.Statistic[j] = between[j] / w
		}
	}
	null := newShuffledMeans(s, pointwise.Statistic)
	if err := null.run(ctx); err != nil {
		return overall, pointwise, err
	}
	slices.Sort(null.greatest)
	overall.PValue = s.pValue(reachingOnce(null.overall, overall.Statistic))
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
	slices.Sort(flipped)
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

// shuffledMeans gathers the statistics of shuffled labels. A shuffle needs each group's sum of the
// centred curves, and W weighs their squares by a factor that falls with the group's size. So squares
// are summed only for each size below the largest, and the last group's sum follows from the total.
type shuffledMeans struct {
	*sample
	groups          []groupFactors // from the smallest group up
	excesses        []float64      // of each smaller size's factor over the least
	between, within []float64      // what S and W start from. Rounding always counts against significance
	threshold       []float64

	overall, greatest []float64 // by shuffle
	mu                sync.Mutex
	reached           []int // by point
}

func newShuffledMeans(s *sample, observed []float64) *shuffledMeans {
	p := len(observed)
	m := &shuffledMeans{
		sample: s, between: make([]float64, p), within: make([]float64, p), threshold: floats.ScaleTo(make([]float64, p), nearly, observed),
		overall: make([]float64, s.Permutations), greatest: make([]float64, s.Permutations), reached: make([]int, p),
	}
	factor := func(size float64) float64 { return (1 - size/float64(s.x.Rows)) / (size - 1) }
	least := factor(slices.Max(s.sizes))
	for k, g := range s.bySize {
		size := s.sizes[g]
		m.groups = append(m.groups, groupFactors{1 / size, factor(size) / size})
		if m.endsItsSize(k) {
			m.excesses = append(m.excesses, factor(size)-least)
		}
		for j, gap := range s.gaps.Row(g) {
			squares := (size-1)*s.variances.At(g, j) + size*gap*gap
			rounding := 1e-14 * factor(size) * squares
			m.between[j] += 1e-10 * rounding
			m.within[j] += least*squares - rounding
		}
	}
	return m
}

// endsItsSize reports whether the kth smallest group is followed by a larger one.
func (s *sample) endsItsSize(k int) bool {
	return k+1 < len(s.bySize) && s.sizes[s.bySize[k]] < s.sizes[s.bySize[k+1]]
}

func (m *shuffledMeans) run(ctx context.Context) error {
	others := len(m.groups) - 1
	size := m.batchSize(others + len(m.excesses))
	return m.drawAll(ctx, meanStream, size, func() batch {
		dealer, adder := m.newDealer(), newAdder()
		members, ofSize := newSubsets(m.x.Rows, size*others), newSubsets(m.x.Rows, size*len(m.excesses))
		t := &meanTally{
			sums: make([]strip, members.count), squares: make([]strip, ofSize.count), draws: make([]meanDraw, size),
			groups: m.groups, excesses: m.excesses,
		}
		return func(rng *random.Stream, lo, hi int) error {
			members, ofSize := members.resized((hi-lo)*others), ofSize.resized((hi-lo)*len(m.excesses))
			dealer.deal(members, rng)
			m.joinBySize(ofSize, members, hi-lo)
			t.draws = t.draws[:hi-lo]
			clear(t.draws)
			for first := 0; first < m.x.Cols && ctx.Err() == nil; first += width {
				curves := centred(m.x, nil, m.mean, first)
				adder.sum(t.sums, members, curves)
				adder.sum(t.squares, ofSize, curves.squared)
				m.tally(t, first)
			}
			for d := range t.draws {
				draw := &t.draws[d]
				m.overall[lo+d], m.greatest[lo+d] = floats.Sum(draw.between[:])/max(0, floats.Sum(draw.within[:])), floats.Max(draw.greatest[:])
			}
			return ctx.Err()
		}
	})
}

// joinBySize stores, for each size below the largest, the members of the groups of that size.
func (m *shuffledMeans) joinBySize(ofSize, members subsets, draws int) {
	clear(ofSize.bits)
	for w := range wordsFor(members.curves) {
		for k, joined := 0, ofSize.word(w); len(joined) > 0; k++ {
			for d, word := range members.word(w)[k*draws:][:draws] {
				joined[d] |= word
			}
			if m.endsItsSize(k) {
				joined = joined[draws:]
			}
		}
	}
}

// tally adds the strip from the column first on.
func (m *shuffledMeans) tally(t *meanTally, first int) {
	t.total, t.weights, t.threshold = stripOf(m.total, first), stripOf(m.weights, first), stripOf(m.threshold, first)
	t.between, t.within, t.reached = stripOf(m.between, first), stripOf(m.within, first), [width]int64{}
	t.add(0)
	t.add(lanes)
	m.mu.Lock()
	defer m.mu.Unlock()
	for j := range min(width, m.x.Cols-first) {
		m.reached[first+j] += int(t.reached[j])
	}
}
