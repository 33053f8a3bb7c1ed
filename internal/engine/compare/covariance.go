package compare

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/fpca"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/random"
	"github.com/loeve-fda/loeve/internal/fault"
)

// CovarianceTest asks whether the groups vary alike (Panaretos, Kraus and Maddocks 2010).
type CovarianceTest struct {
	Components int `json:"components"`
	Test
	DF               int     `json:"df"`
	AsymptoticPValue float64 `json:"asymptotic_p_value"`
}

// whitenedScores returns the residuals' leading principal scores, turned so that their
// cross-products are the identity. The statistic does not change under such a map.
func (s *sample) whitenedScores(ctx context.Context) (array.Matrix, error) {
	residuals := s.residuals()
	model, err := fpca.Fit(ctx, residuals, s.weights, fpca.Options{Components: s.Components, Explained: 0.95})
	if err != nil {
		return array.Matrix{}, err
	}
	// Each group's mean takes one dimension, although the rounding of a large level can hide that.
	if rank := min(model.Components(), residuals.Rows-len(s.sizes)); s.Components > rank {
		return array.Matrix{}, fault.Param("components", "is %d, but within their groups the curves have rank %d: ask for at most that many", s.Components, rank)
	}
	if s.Components == 0 {
		model = model.Truncate(min(model.Components(), slices.Min(s.Sizes())-1))
	}
	scores, err := model.Scores(ctx, residuals)
	if err != nil {
		return scores, err
	}
	qr, err := linalg.NewQR(ctx, scores)
	return qr.Q.Transpose(), err
}

func (s *sample) testCovariances(ctx context.Context, scores array.Matrix) (CovarianceTest, error) {
	k, others := scores.Cols, len(s.sizes)-1
	test := CovarianceTest{Components: k, DF: others * k * (k + 1) / 2}
	observed := newScatters(s, scores)
	for place, g := range s.bySize[:others] {
		if err := observed.measure(ctx, place, s.Rows[g]); err != nil {
			return test, err
		}
	}
	var err error
	if test.Statistic, err = observed.statistic(ctx); err != nil {
		return test, err
	}
	shuffled, err := s.shuffledCovariances(ctx, scores, others*momentsOf(k) <= mostMoments)
	test.PValue = s.pValue(reachingOnce(shuffled, test.Statistic-1e-14*float64(scores.Rows*k)))
	test.AsymptoticPValue = distuv.ChiSquared{K: float64(test.DF)}.Survival(test.Statistic)
	return test, err
}

// A batch holds the moments of its shuffles if each has few enough. Otherwise each takes its own products.
const mostMoments, momentsInBatch = 1024, 1 << 16

// momentsOf counts the scores and their products.
func momentsOf(k int) int { return k * (k + 3) / 2 }

// shuffledCovariances returns the statistic of each shuffle.
func (s *sample) shuffledCovariances(ctx context.Context, scores array.Matrix, together bool) ([]float64, error) {
	others, moments := len(s.sizes)-1, momentsOf(scores.Cols)
	statistics, size := make([]float64, s.Permutations), min(s.batchSize(others), max(32, momentsInBatch/(others*moments)))
	return statistics, s.drawAll(ctx, covarianceStream, size, func() batch {
		dealer, members, w := s.newDealer(), newSubsets(scores.Rows, size*others), newScatters(s, scores)
		var sums *momentSums
		if together {
			sums = newMomentSums(scores, members.count)
		}
		return func(rng *random.Stream, lo, hi int) (err error) {
			members := members.resized((hi - lo) * others)
			if dealer.deal(members, rng); together {
				sums.add(ctx, members)
			}
			for d := 0; d < hi-lo && err == nil; d++ {
				for g := range others {
					if set := g*(hi-lo) + d; together {
						sums.get(set, w.means.Row(g), w.within[g])
					} else if err := w.measure(ctx, g, members.list(set, w.rows)); err != nil {
						return err
					}
				}
				statistics[lo+d], err = w.statistic(ctx)
			}
			return err
		}
	})
}

// momentSums holds the sums of the scores and of their products over subsets.
type momentSums struct {
	*adder
	scores array.Matrix
	pairs  [][2]int // the factors of each moment. A second of -1 stands for none
	sums   [][]strip
}

func newMomentSums(scores array.Matrix, sets int) *momentSums {
	m := &momentSums{adder: newAdder(), scores: scores}
	for a := range scores.Cols {
		for b := -1; b <= a; b++ {
			m.pairs = append(m.pairs, [2]int{a, b})
		}
	}
	for range divideUp(len(m.pairs), width) {
		m.sums = append(m.sums, make([]strip, sets))
	}
	return m
}

func (m *momentSums) add(ctx context.Context, sets subsets) {
	for k := 0; k < len(m.sums) && ctx.Err() == nil; k++ {
		pairs := m.pairs[k*width : min((k+1)*width, len(m.pairs))]
		m.sum(m.sums[k], sets, func(terms []strip, lo int) {
			for i := range terms {
				row := m.scores.Row(lo + i)
				for j, pair := range pairs {
					if terms[i][j] = row[pair[0]]; pair[1] >= 0 {
						terms[i][j] *= row[pair[1]]
					}
				}
			}
		})
	}
}

func (m *momentSums) get(set int, sums []float64, products array.Matrix) {
	for k, pair := range m.pairs {
		if a, b, v := pair[0], pair[1], m.sums[k/width][set][k%width]; b < 0 {
			sums[a] = v
		} else {
			products.Data[a*len(sums)+b], products.Data[b*len(sums)+a] = v, v
		}
	}
}

// scatters is the working memory for the statistic of one set of labels. Groups go from the smallest up.
type scatters struct {
	sizes          []float64
	total          []float64 // of all the scores
	rows           []int
	scores, picked array.Matrix
	within         []array.Matrix // A_g, each group's cross-products about its mean
	means          array.Matrix   // M, with the rows √n_g mean_g
	overlap        array.Matrix   // I − M M′
	product        array.Matrix
}

func newScatters(s *sample, scores array.Matrix) *scatters {
	groups, k := len(s.sizes), scores.Cols
	w := &scatters{
		total: make([]float64, k), rows: make([]int, len(s.Rows[s.bySize[groups-2]])), scores: scores,
		means: array.New(groups, k), overlap: array.New(groups, groups), product: array.New(groups, k),
	}
	for _, g := range s.bySize {
		w.sizes, w.within = append(w.sizes, s.sizes[g]), append(w.within, array.New(k, k))
	}
	for i := range scores.Rows {
		linalg.Axpy(1, scores.Row(i), w.total)
	}
	return w
}

// measure stores the sums of the given rows in means, and their cross-products in within.
func (w *scatters) measure(ctx context.Context, g int, rows []int) error {
	picked, sums := w.picked.Resize(len(rows), w.scores.Cols), w.means.Row(g)
	clear(sums)
	for k, i := range rows {
		copy(picked.Row(k), w.scores.Row(i))
		linalg.Axpy(1, picked.Row(k), sums)
	}
	return linalg.Syrk(ctx, 1, linalg.Of(picked), 0, w.within[g])
}

// centre turns those into M and A_g. The largest group's follow from the others', since all the
// cross-products add up to the identity.
func (w *scatters) centre() {
	last := len(w.sizes) - 1
	restSums, rest := w.means.Row(last), w.within[last]
	copy(restSums, w.total)
	clear(rest.Data)
	for j := range restSums {
		rest.Set(j, j, 1)
	}
	for g, size := range w.sizes {
		mean, within, scale := w.means.Row(g), w.within[g], 1/math.Sqrt(size)
		if g < last {
			linalg.Axpy(-1, mean, restSums)
			linalg.Axpy(-1, within.Data, rest.Data)
		}
		floats.Scale(scale, mean)
		for j, v := range mean {
			linalg.Axpy(-v, mean, within.Row(j))
		}
	}
}

// invertPooled overwrites means with the U for which the pooled cross-products I − M′M have the
// inverse I + U′U (Woodbury), so that no shuffle solves anything larger than G × G.
func (w *scatters) invertPooled(ctx context.Context) error {
	for g := range w.sizes {
		for h := range g + 1 {
			w.overlap.Set(g, h, -linalg.Dot(w.means.Row(g), w.means.Row(h)))
		}
		w.overlap.Row(g)[g]++
	}
	c, err := linalg.CholeskyInPlace(ctx, w.overlap)
	if err != nil {
		return err
	}
	for g := range w.sizes {
		if c.L.At(g, g) < 1e-6 {
			return linalg.ErrSingular
		}
		for h := range g {
			linalg.Axpy(-c.L.At(g, h), w.means.Row(h), w.means.Row(g))
		}
		floats.Scale(1/c.L.At(g, g), w.means.Row(g))
	}
	return nil
}

// statistic returns Σ (n_g − 1)/2 · trace((C_g C⁻¹ − I)²), or +Inf if C is singular.
func (w *scatters) statistic(ctx context.Context) (sum float64, err error) {
	w.centre()
	if err := w.invertPooled(ctx); errors.Is(err, linalg.ErrSingular) {
		return math.Inf(1), nil
	} else if err != nil {
		return 0, err
	}
	for g, size := range w.sizes {
		first, second := w.traces(w.within[g])
		ratio := float64(w.scores.Rows-len(w.sizes)) / (size - 1)
		sum += (size - 1) / 2 * (ratio*ratio*second - 2*ratio*first + float64(w.scores.Cols))
	}
	return max(0, sum), ctx.Err()
}

// traces returns those of A (I + U′U) and of its square.
func (w *scatters) traces(a array.Matrix) (first, second float64) {
	u := w.means
	for h := range u.Rows {
		row, product := u.Row(h), w.product.Row(h)
		for j := range product {
			product[j] = linalg.Dot(row, a.Data[j*a.Cols:])
		}
	}
	first = linalg.Trace(a) + linalg.Dot(w.product.Data, u.Data)
	second = linalg.Dot(a.Data, a.Data) + 2*linalg.Dot(w.product.Data, w.product.Data)
	for g := range u.Rows {
		for h := range g + 1 { // U A U′ is symmetric
			entry := linalg.Dot(w.product.Row(g), u.Row(h))
			second += float64(1+min(1, g-h)) * entry * entry
		}
	}
	return first, second
}
