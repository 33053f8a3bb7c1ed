package fpca

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/basis"
	"github.com/loeve-fda/loeve/internal/engine/folds"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/search"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// roughnessAxes diagonalises the roughness in the orthonormal coordinates that gram gives, roughest
// first. It decomposes a root of that matrix, which keeps the digits of the smoothest functions.
func roughnessAxes(ctx context.Context, b basis.Basis, gram linalg.Cholesky, givenOrder *int) (axes array.Matrix, roughness []float64, err error) {
	order, err := b.PenaltyOrder(givenOrder)
	if err != nil {
		return axes, nil, err
	}
	triangle, err := b.TriangularRoot(ctx, order)
	if err != nil {
		return axes, nil, err
	}
	root := array.New(max(b.Size, len(triangle.First)), b.Size)
	copy(root.Data, triangle.Dense().Data)
	if err := gram.ForwardRows(ctx, root); err != nil {
		return axes, nil, err
	}
	svd, err := linalg.SVD(ctx, root)
	roughness = make([]float64, b.Size)
	for j, v := range svd.Values {
		if v > 1e-14*svd.Values[0] {
			roughness[j] = v * v
		}
	}
	return svd.Right, roughness, err
}

// smoothComponents returns up to most functions φ that in turn maximise var ⟨x, φ⟩ / (‖φ‖² +
// penalty R(φ)) (Silverman 1996), with unit norm, and the factorisation that spans them.
func (f frame) smoothComponents(ctx context.Context, covariance array.Matrix, penalty float64, most int) (array.Matrix, linalg.QR, error) {
	shrink := make([]float64, len(f.roughness))
	for j, roughness := range f.roughness {
		shrink[j] = 1 / math.Sqrt(1+penalty*roughness)
	}
	e, _, err := linalg.LeadingEigen(ctx, linalg.Of(covariance).ScaleRows(shrink).ScaleCols(shrink), linalg.Keep{Most: most})
	if err != nil {
		return array.Matrix{}, linalg.QR{}, err
	}
	for k := range e.Values {
		function := e.Vectors.Row(k)
		floats.Mul(function, shrink)
		floats.Scale(1/floats.Norm(function, 2), function)
	}
	span, err := linalg.NewQR(ctx, e.Vectors.Transpose())
	if _, collinear := errors.AsType[*linalg.CollinearError](err); collinear {
		err = errHeavyPenalty
	}
	return e.Vectors, span, err
}

var errHeavyPenalty = fault.Param("penalty", "is so heavy that the components cannot be told apart: lower it, or ask for fewer components")

// variances returns f' covariance f for each row f.
func variances(ctx context.Context, covariance, functions array.Matrix) ([]float64, error) {
	images, err := linalg.Mul(ctx, functions, covariance)
	values := make([]float64, functions.Rows)
	for k := range values {
		values[k] = linalg.Dot(images.Row(k), functions.Row(k))
	}
	return values, err
}

// solvePenalized fits the centred coordinates y. The components are not orthogonal, so each is
// credited with the variance that it adds to the projection on those before it.
func (f frame) solvePenalized(ctx context.Context, y array.Matrix, p Params) (s solution, err error) {
	covariance, err := linalg.Covariance(ctx, y, nil)
	if err != nil {
		return s, err
	}
	total, keep := linalg.Trace(covariance), p.options().keep(y.Rows)
	if total == 0 {
		return s, ErrNoVariation
	}
	if s.penalty = p.Penalty; s.penalty == nil {
		if s.penalty, err = f.choosePenalty(ctx, y, covariance, keep, p.Folds); err != nil {
			return s, err
		}
	}
	functions, span, err := f.smoothComponents(ctx, covariance, *s.penalty, keep.Most)
	if err != nil {
		return s, err
	}
	added, err := variances(ctx, covariance, span.Q)
	if err != nil {
		return s, err
	}
	k := len(added)
	if keep.Share > 0 {
		k = keep.Count(added, total)
	}
	if k == 0 {
		return s, errHeavyPenalty
	}
	s.spectrum, s.functions = spectrumOf(added[:k], total), functions.Slice(0, k)
	if reached := floats.Sum(s.VarianceExplained); reached < keep.Share-1e-9 {
		engine.Warn(ctx, "variance_not_reached", "#/params/variance_explained", "all %s under this penalty explain a share of only %.4g", fault.Count(k, "component"), reached)
	}
	if s.Eigenvalues, err = variances(ctx, covariance, s.functions); err != nil {
		return s, err
	}
	duals := span.Q.Slice(0, k).Transpose()
	err = span.BackwardRows(ctx, duals)
	s.rebuilder = duals.Transpose()
	return s, err
}

// foldMoments is all that a fold needs of the curves.
type foldMoments struct {
	trainRows  int
	covariance array.Matrix // of the training curves
	heldOut    array.Matrix // the cross-products of the others, around the training mean
}

func momentsOf(ctx context.Context, y array.Matrix, fold folds.Fold) (m foldMoments, err error) {
	train := y.Pick(fold.Train)
	mean, err := linalg.ColumnMeans(ctx, train)
	if err != nil {
		return m, err
	}
	if m.covariance, err = linalg.Covariance(ctx, train, mean); err != nil {
		return m, err
	}
	m.trainRows = train.Rows
	m.heldOut, err = linalg.GramOf(ctx, linalg.Of(y.Pick(fold.Test)).Centered(mean))
	return m, err
}

// choosePenalty minimises the squared distance of held-out curves from their projections. The
// number of components is the one that keep gives without a penalty.
func (f frame) choosePenalty(ctx context.Context, y, covariance array.Matrix, keep linalg.Keep, foldCount int) (*float64, error) {
	rough := f.roughness[:slices.Index(append(slices.Clone(f.roughness), 0), 0)]
	plain, total, err := linalg.LeadingEigen(ctx, linalg.Of(covariance), keep)
	if err != nil || len(rough) == 0 {
		return new(0.0), err
	}
	var moments []foldMoments
	for _, fold := range folds.Modulo(y.Rows, foldCount) {
		if len(fold.Train) < 2 {
			return nil, fault.Param("folds", "is %d, which leaves 1 curve to fit on: raise it, or give penalty", foldCount)
		}
		m, err := momentsOf(ctx, y, fold)
		if err != nil {
			return nil, err
		}
		moments = append(moments, m)
	}
	lo, hi := 1e-3/rough[0], 1e3/rough[len(rough)-1] // from changing nothing to leaving nothing rough
	points := int(2 * math.Log10(hi/lo))
	step, losses := engine.Steps(ctx, 2*points), make([]float64, len(moments))
	best, err := search.LogGrid(ctx, func(penalty float64) (float64, error) {
		defer step()
		err := parallel.For(ctx, len(moments), func(i int) (err error) {
			losses[i], err = f.foldLoss(ctx, moments[i], penalty, len(plain.Values))
			return err
		})
		tieBreak := 1e-12 * math.Log(penalty/lo) // of losses that differ by rounding, the lightest penalty wins
		return floats.Sum(losses)/(total*float64(y.Rows)) + tieBreak, err
	}, lo, hi, points, 1e-3)
	return &best.X, err
}

// foldLoss is infinite for a penalty so heavy that the components cannot be told apart.
func (f frame) foldLoss(ctx context.Context, m foldMoments, penalty float64, k int) (float64, error) {
	_, span, err := f.smoothComponents(ctx, m.covariance, penalty, min(k, m.trainRows-1))
	if errors.Is(err, errHeavyPenalty) {
		return math.Inf(1), nil
	}
	if err != nil {
		return 0, err
	}
	kept, err := variances(ctx, m.heldOut, span.Q)
	return linalg.Trace(m.heldOut) - floats.Sum(kept), err
}
