package crossfit

import (
	"context"
	"math"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/fpca"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/search"
)

// Axes are functions whose scores are uncorrelated and which are orthogonal in a penalty. On them
// a penalised variance is diagonal, so trying another penalty costs no new factorisation.
type Axes struct {
	Functions array.Matrix
	Variances []float64 // of each function's scores, descending
	Sizes     []float64 // each function's penalty: its squared norm, or its roughness
	Scale     float64   // the trace of the covariance over that of the penalty: a penalty of middling weight
}

// PrincipalAxes returns a model's eigenfunctions, whose size is their squared norm.
func PrincipalAxes(m *fpca.Model) Axes {
	return Axes{m.Eigenfunctions, m.Eigenvalues, array.Ones(m.Components()), m.TotalVariance}
}

// Axes returns the sample's axes for the moments of some of its rows. Without a roughness they are
// the first k principal axes, or all if k is 0. With one they are those of Demmler and Reinsch (1975).
// It returns [fpca.ErrNoVariation], or [linalg.ErrSingular] if some function has neither variance nor roughness.
func (s Sample) Axes(ctx context.Context, m Moments, k int) (Axes, error) {
	if s.Roughness.Rows == 0 {
		model, err := fpca.FromCovariance(ctx, m.Covariance, m.XMean, s.Weights, m.Count, fpca.Options{Components: k})
		if err != nil {
			return Axes{}, err
		}
		return PrincipalAxes(model), nil
	}
	return SmoothAxes(ctx, m.Covariance, s.Roughness)
}

// SmoothAxes diagonalises a covariance and a roughness matrix at once.
func SmoothAxes(ctx context.Context, covariance, roughness array.Matrix) (Axes, error) {
	scale := linalg.Trace(covariance)
	if scale <= 0 {
		return Axes{}, fpca.ErrNoVariation
	}
	if trace := linalg.Trace(roughness); trace > 0 {
		scale /= trace
	}
	e, err := linalg.Diagonalise(ctx, covariance, roughness, scale)
	axes := Axes{e.Vectors, e.Values, make([]float64, len(e.Values)), scale}
	for k, share := range e.Values {
		const rounding = 1e-13
		if share < rounding || share > 1-rounding {
			axes.Variances[k] = math.Round(share)
		}
		axes.Sizes[k] = (1 - axes.Variances[k]) / scale
	}
	return axes, err
}

// Gains returns 1 / (variance + penalty size) for each axis.
func (a Axes) Gains(penalty float64) []float64 {
	gains := make([]float64, len(a.Variances))
	for k, variance := range a.Variances {
		gains[k] = 1 / (variance + penalty*a.Sizes[k])
	}
	return gains
}

// Determined reports whether no penalised variance is lost in rounding.
func (a Axes) Determined(penalty float64) bool {
	last := len(a.Variances) - 1
	return a.Variances[last]+penalty*a.Sizes[last] > 1e-13*a.Variances[0]
}

// Range returns the penalties between which to search. A roughness needs the wider range, since
// the smoothest functions have a tiny share of its trace.
func (a Axes) Range() (lo, hi float64) {
	if a.Sizes[0] == a.Sizes[len(a.Sizes)-1] {
		return 1e-10 * a.Scale, 1e3 * a.Scale
	}
	return 1e-10 * a.Scale, 1e10 * a.Scale
}

// BestPenalty minimises a loss over the penalties from hi down to lo: first two to a decade,
// because there may be several minima, and then finely. Of equal losses the heaviest penalty wins.
func BestPenalty(ctx context.Context, loss search.Objective, lo, hi float64) (search.Minimum, error) {
	points := int(math.Round(2*math.Log10(hi/lo))) + 1
	tried := 0.0
	best, err := search.LogGrid(ctx, func(lightness float64) (float64, error) {
		tried++
		engine.Progress(ctx, min(1, tried/float64(points+10)))
		return loss(hi / lightness)
	}, 1, hi/lo, points, 0.01)
	best.X = hi / best.X
	return best, err
}
