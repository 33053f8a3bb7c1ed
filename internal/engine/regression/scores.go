package regression

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/crossfit"
	"github.com/loeve-fda/loeve/internal/engine/fpca"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/fault"
)

// onScores fits the models in which the whole curve x predicts. Each method is a regression on the
// scores of some axes: the first few principal ones, all of them, or the smooth ones of a basis.
func (f *fitter) onScores(ctx context.Context) error {
	axes, sample, err := f.axes(ctx)
	if err != nil {
		return explain(err)
	}
	f.model.Projection = linalg.Of(axes.Functions).ScaleCols(f.xWeights).Matrix()
	scores, err := f.model.features(ctx, f.x)
	if err != nil {
		return err
	}
	penalty := 0.0
	if f.p.Method == "fpca" {
		f.out.Components = scores.Cols
	} else if penalty, err = f.penaltyOnScores(ctx, axes, sample, scores.Matrix); err != nil {
		return explain(err)
	}
	fit := f.leastSquares
	if f.p.Family != "gaussian" {
		fit = f.likelihood
	}
	covariance, err := fit(ctx, axes, scores, penalty)
	if err != nil {
		return err
	}
	return f.describeSlopes(ctx, axes.Functions, covariance)
}

// axes returns them on the grid of x. For the method penalized it also returns x in the basis.
func (f *fitter) axes(ctx context.Context) (crossfit.Axes, crossfit.Sample, error) {
	if f.p.Method == "penalized" {
		return f.smoothAxes(ctx)
	}
	model, err := f.principalComponents(ctx)
	if err == nil && f.p.Method == "ridge" && (f.p.Penalty == nil || *f.p.Penalty > 0) {
		err = crossfit.AddFaint(engine.Quiet(ctx), model, f.x)
	}
	if err != nil {
		return crossfit.Axes{}, crossfit.Sample{}, err
	}
	f.model.XMean = model.Mean
	return crossfit.PrincipalAxes(model), crossfit.Sample{}, nil
}

func (f *fitter) principalComponents(ctx context.Context) (*fpca.Model, error) {
	k := f.p.Components
	if f.p.Method == "fpca" && k == 0 {
		if f.p.Selection == "threshold" {
			return f.aboveThreshold(ctx)
		}
		var err error
		if k, err = f.chooseComponents(engine.Part(ctx, 0, 0.9)); err != nil {
			return nil, err
		}
	}
	model, err := fpca.Fit(engine.Quiet(ctx), f.x, f.xWeights, fpca.Options{Components: k})
	if err == nil && model.Components() < f.p.Components {
		return nil, fault.Param("components", "is %d, but the curves of x have rank %d: ask for at most that many, or leave it out", k, model.Components())
	}
	return model, err
}

// aboveThreshold keeps the eigenvalues of at least λ₁ ln(n) / √n (after Hörmann and Kidziński 2015).
func (f *fitter) aboveThreshold(ctx context.Context) (*fpca.Model, error) {
	n := float64(f.x.Rows)
	for k := 16; ; k *= 8 {
		model, err := fpca.Fit(engine.Quiet(ctx), f.x, f.xWeights, fpca.Options{Components: k})
		if err != nil {
			return nil, err
		}
		least := model.Eigenvalues[0] * math.Log(n) / math.Sqrt(n)
		if below := slices.IndexFunc(model.Eigenvalues, func(v float64) bool { return v < least }); below > 0 {
			return model.Truncate(below), nil
		}
		if model.Components() < k {
			return model, nil
		}
	}
}

func (f *fitter) smoothAxes(ctx context.Context) (axes crossfit.Axes, s crossfit.Sample, err error) {
	if s.Frame, s.Roughness, err = f.roughBasis(f.xGrid); err != nil {
		return axes, s, err
	}
	if f.model.XMean, err = linalg.ColumnMeans(ctx, f.x); err != nil {
		return axes, s, err
	}
	s.Weights = array.Ones(s.Frame.Rows)
	if s.Values, err = crossfit.Scores(ctx, f.x, f.model.XMean, f.xWeights, s.Frame); err != nil {
		return axes, s, err
	}
	covariance, err := linalg.Covariance(ctx, s.Values, nil)
	if err != nil {
		return axes, s, err
	}
	if axes, err = crossfit.SmoothAxes(ctx, covariance, s.Roughness); err != nil {
		return axes, s, err
	}
	if f.p.Penalty != nil && !axes.Determined(*f.p.Penalty) {
		return axes, s, tooLight(*f.p.Penalty)
	}
	axes.Functions, err = s.OnGrid(ctx, axes.Functions)
	return axes, s, err
}

// leastSquares sets each loading to cov(score, y) / (variance + penalty size). It returns the
// loadings' covariance if y is scalar and there is no penalty.
func (f *fitter) leastSquares(ctx context.Context, axes crossfit.Axes, scores features, penalty float64) (covariance array.Matrix, err error) {
	gains, roots := axes.Gains(penalty), linalg.Sqrt(f.yWeights)
	floats.Scale(1/float64(f.x.Rows-1), gains)
	offsets, err := linalg.ColumnMeans(ctx, scores.Matrix) // what the rounding of a large mean of x leaves
	if err != nil {
		return covariance, err
	}
	loadings, centre, total, err := linalg.CenteredProduct(ctx, linalg.Of(scores.Matrix).Centered(offsets).ScaleCols(gains).T(), f.y, roots)
	if err != nil {
		return covariance, err
	}
	// The scores are uncorrelated, so each takes its own term from the total.
	loss := total
	for k, variance := range axes.Variances {
		loss -= float64(f.x.Rows-1) * (variance + 2*penalty*axes.Sizes[k]) * linalg.Dot(loadings.Row(k), loadings.Row(k))
		floats.Div(loadings.Row(k), roots)
	}
	floats.Sub(centre, linalg.TMulVec(loadings, offsets))
	f.model.Centre, f.model.Loadings, f.out.Loss, f.out.RSquared = centre, loadings, loss, 1-loss/total
	// That loses digits if the fit is close, or a variance so small that rounding correlates its scores.
	if !(loss*floats.Min(axes.Variances) > 1e-4*total*axes.Variances[0]) {
		_, err = f.leastSquaresLoss(ctx, scores)
	}
	if err != nil || f.p.Model != scalarOnFunction || f.p.Method != "fpca" {
		return covariance, err
	}
	covariance = array.New(len(gains), len(gains))
	for k, gain := range gains {
		covariance.Set(k, k, gain*f.residualVariance(f.out.Loss, len(gains)))
	}
	return covariance, nil
}

// describeSlopes turns the loadings of the axes into a kernel or a coefficient, and their
// covariance, if there is one, into standard errors.
func (f *fitter) describeSlopes(ctx context.Context, functions, covariance array.Matrix) error {
	slopes, err := linalg.TMul(ctx, f.model.Loadings, functions)
	if err != nil || f.p.Model == functionOnFunction {
		f.out.Kernel, f.out.XGrid = slopes, f.xGrid
		return err
	}
	f.out.Coefficients = slopes
	f.model.Projection, f.model.Loadings = linalg.Of(slopes).ScaleCols(f.xWeights).Matrix(), linalg.Identity(1)
	if covariance.Rows == 0 {
		return nil
	}
	spread, err := linalg.Mul(ctx, covariance, functions)
	if err != nil {
		return err
	}
	floats.Mul(spread.Data, functions.Data)
	f.out.StandardErrors = array.Matrix{Rows: 1, Cols: spread.Cols, Data: linalg.Sqrt(linalg.TMulVec(spread, array.Ones(spread.Rows)))}
	return nil
}
