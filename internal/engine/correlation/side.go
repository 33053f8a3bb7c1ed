package correlation

import (
	"context"
	"errors"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine/basis"
	"github.com/loeve-fda/loeve/internal/engine/crossfit"
	"github.com/loeve-fda/loeve/internal/engine/curveset"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/fault"
)

// A side is one of the two samples, in the coordinates that its weight functions are sought in.
type side struct {
	crossfit.Sample
	role      string
	curves    *dataset.Dataset
	mean      []float64
	roots     []float64          // of the weights
	projector array.Matrix       // with a basis, from values on the grid to coordinates
	products  *crossfit.Products // for the method canonical
}

func newSide(ctx context.Context, role string, curves *dataset.Dataset, p Params) (s *side, err error) {
	if curveset.Distinct(curves.Values, 2) < 2 {
		return nil, fault.Input(role, "has no variation: its curves are all identical, so they correlate with nothing")
	}
	s = &side{role: role, curves: curves}
	if s.mean, err = linalg.ColumnMeans(ctx, curves.Values); err != nil {
		return nil, err
	}
	if p.Basis != nil {
		err = s.fitBasis(ctx, p)
	} else {
		s.Sample, err = crossfit.Compact(ctx, curves.Values, linalg.Trapezoid(curves.Grid))
	}
	if s.roots = linalg.Sqrt(s.Weights); err == nil && p.Method == "canonical" {
		s.products, err = crossfit.NewProducts(ctx, s.Values, s.Values)
	}
	return s, err
}

// isLight reports whether a penalty on the squared norm would leave half the digits of the weights to
// the rounding of the covariance, unless that is nearly diagonal, as it is for principal scores.
func (s *side) isLight(penalty float64) bool {
	variance := 0.0
	for j, w := range s.Weights {
		variance += w * s.products.Covariance.At(j, j)
	}
	return s.Roughness.Rows == 0 && penalty < 1e-8*variance
}

// usePrincipalScores changes the coordinates, if they are still the values on the grid.
func (s *side) usePrincipalScores(ctx context.Context) (err error) {
	if s.Frame.Rows > 0 {
		return nil
	}
	if s.Sample, err = crossfit.Principal(ctx, s.Values, s.Weights); err == nil {
		s.roots = linalg.Sqrt(s.Weights)
		s.products, err = crossfit.NewProducts(ctx, s.Values, s.Values)
	}
	return err
}

// fitBasis fits the curves by least squares. The coordinates are those of the basis made
// orthonormal: with the Gram matrix L L′, of the functions L⁻¹ B.
func (s *side) fitBasis(ctx context.Context, p Params) error {
	b, err := basis.OnGrid(p.Basis, s.curves.Grid)
	if err != nil {
		return err
	}
	order, err := b.PenaltyOrder(p.PenaltyOrder)
	if err != nil {
		return err
	}
	toCoefficients, err := b.Projector(ctx, s.curves.Grid)
	if err != nil {
		return err
	}
	gram, err := linalg.NewCholesky(ctx, b.Gram())
	if errors.Is(err, linalg.ErrSingular) {
		return b.Fault("size", "gives functions that are too alike on the domain: lower it")
	} else if err != nil {
		return err
	}
	whiten := func(m array.Matrix) array.Matrix { // L⁻¹ m′
		m = m.Clone()
		err = errors.Join(err, gram.ForwardRows(ctx, m))
		return m.Transpose()
	}
	s.Frame, s.Roughness, s.Weights = whiten(b.Functions(s.curves.Grid).Transpose()), whiten(whiten(b.Roughness(order))), array.Ones(b.Size)
	if err != nil {
		return err
	}
	if s.projector, err = linalg.TMul(ctx, gram.L, toCoefficients); err != nil {
		return err
	}
	s.Values, err = crossfit.Scores(ctx, s.curves.Values, s.mean, nil, s.projector)
	return err
}

// scores returns ⟨curve − mean, u⟩ for functions u in the side's coordinates.
func (s *side) scores(ctx context.Context, curves, functions array.Matrix) (array.Matrix, error) {
	var weights []float64
	var err error
	if s.projector.Rows > 0 {
		functions, err = linalg.Mul(ctx, functions, s.projector)
	} else {
		functions, err = s.OnGrid(ctx, functions)
		weights = linalg.Trapezoid(s.curves.Grid)
	}
	if err != nil {
		return array.Matrix{}, err
	}
	return crossfit.Scores(ctx, curves, s.mean, weights, functions)
}

// inner returns the inner product of two functions in the side's coordinates.
func (s *side) inner(f, g []float64) (sum float64) {
	for j, w := range s.Weights {
		sum += w * f[j] * g[j]
	}
	return sum
}

// dimensions counts the directions that a weight function could take.
func (s *side) dimensions() int {
	if s.projector.Rows > 0 {
		return s.projector.Rows
	}
	return len(s.curves.Grid)
}
