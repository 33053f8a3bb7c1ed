package compare

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/fpca"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/random"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/parallel"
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
func (s *sample) whitenedScores(ctx context.Context, residuals array.Matrix) (array.Matrix, error) {
	model, err := fpca.Fit(ctx, residuals, s.weights, fpca.Options{Components: s.Components, Explained: 0.95})
	if err != nil {
		return array.Matrix{}, err
	}
	if s.Components > model.Components() {
		return array.Matrix{}, fault.Param("components", "is %d, but within their groups the curves have rank %d: ask for at most that many", s.Components, model.Components())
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

// testCovariances takes the whitened scores, one group after another.
func (s *sample) testCovariances(ctx context.Context, scores array.Matrix) (CovarianceTest, error) {
	const size = 32 // shuffles that share a random stream
	k := scores.Cols
	test := CovarianceTest{Components: k, DF: (len(s.sizes) - 1) * k * (k + 1) / 2}
	observed := newScatters(s, scores)
	slices.Sort(observed.labels)
	var err error
	if test.Statistic, err = observed.statistic(ctx); err != nil {
		return test, err
	}
	batches := (s.Permutations + size - 1) / size
	shuffled, step := make([]float64, s.Permutations), engine.Steps(ctx, batches)
	err = parallel.ForWith(ctx, batches, func() *scatters { return newScatters(s, scores) }, func(w *scatters, index int) (err error) {
		defer step()
		rng := random.New(s.Seed, streams*index+covarianceStream)
		for b := index * size; b < min((index+1)*size, s.Permutations) && err == nil; b++ {
			s.shuffle(w.labels, rng)
			shuffled[b], err = w.statistic(ctx)
		}
		return err
	})
	slices.Sort(shuffled)
	test.PValue = s.pValue(reaching(shuffled, test.Statistic-1e-14*float64(scores.Rows*k)))
	test.AsymptoticPValue = distuv.ChiSquared{K: float64(test.DF)}.Survival(test.Statistic)
	return test, err
}

// scatters is the working memory for the statistic of one set of labels.
type scatters struct {
	sizes           []float64
	labels          []uint8
	scores, grouped array.Matrix
	starts          []int        // of each group in grouped
	within          array.Stack  // A_g, each group's cross-products about its mean
	means           array.Matrix // M, with the rows √n_g mean_g
	overlap         array.Matrix // I − M M′
	product         array.Matrix
}

func newScatters(s *sample, scores array.Matrix) *scatters {
	groups, k := len(s.sizes), scores.Cols
	starts := []int{0}
	for g, size := range s.Sizes() {
		starts = append(starts, starts[g]+size)
	}
	return &scatters{
		s.sizes, slices.Clone(s.labels), scores, array.New(scores.Rows, k), starts,
		array.NewStack(groups, k, k), array.New(groups, k), array.New(groups, groups), array.New(groups, k),
	}
}

// gather finds within and means. The largest group's follow from the others', since all add up to the identity.
func (w *scatters) gather(ctx context.Context) error {
	var next [mostGroups]int
	copy(next[:], w.starts)
	k := w.scores.Cols
	clear(w.means.Data)
	for i, g := range w.labels {
		to, sum := w.grouped.Data[next[g]*k:][:k], w.means.Data[int(g)*k:][:k]
		for j, v := range w.scores.Data[i*k:][:k] {
			to[j] = v
			sum[j] += v
		}
		next[g]++
	}
	largest := floats.MaxIdx(w.sizes)
	rest := w.within.Matrix(largest)
	clear(rest.Data)
	for g := range w.sizes {
		if g == largest {
			continue
		}
		if err := linalg.Syrk(ctx, 1, linalg.Of(w.grouped.Slice(w.starts[g], w.starts[g+1])), 0, w.within.Matrix(g)); err != nil {
			return err
		}
		linalg.Axpy(-1, w.within.Matrix(g).Data, rest.Data)
	}
	for j := range k {
		rest.Row(j)[j]++
	}
	for g, size := range w.sizes {
		mean := w.means.Row(g)
		floats.Scale(1/math.Sqrt(size), mean)
		for j, v := range mean {
			linalg.Axpy(-v, mean, w.within.Matrix(g).Row(j))
		}
	}
	return nil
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
	if err := w.gather(ctx); err != nil {
		return 0, err
	}
	if err := w.invertPooled(ctx); errors.Is(err, linalg.ErrSingular) {
		return math.Inf(1), nil
	} else if err != nil {
		return 0, err
	}
	for g, size := range w.sizes {
		first, second := w.traces(w.within.Matrix(g))
		ratio := float64(len(w.labels)-len(w.sizes)) / (size - 1)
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
