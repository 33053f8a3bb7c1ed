// Package regression fits linear models in which the predictor, the response or both are curves
// (Ramsay and Silverman 2005, chapters 12 to 16). Start with [Fit].
package regression

import (
	"context"
	"errors"
	"math"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/basis"
	"github.com/loeve-fda/loeve/internal/engine/curveset"
	"github.com/loeve-fda/loeve/internal/engine/folds"
	"github.com/loeve-fda/loeve/internal/engine/fpca"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/fault"
)

// Estimates is the part of a result that concerns x and y. Intercept and Fitted have one dimension
// fewer if y is scalar.
type Estimates struct {
	dataset.Names
	Variables      []string     `json:"variables,omitzero"`
	XGrid          []float64    `json:"x_grid,omitzero"`
	Components     int          `json:"components,omitzero"`
	Penalty        *float64     `json:"penalty,omitzero"`
	Basis          *basis.Basis `json:"basis,omitzero"`
	RSquared       float64      `json:"r_squared"`
	Loss           float64      `json:"loss"`
	CVError        *float64     `json:"cv_error,omitzero"`
	Intercept      any          `json:"intercept"`
	Coefficients   array.Matrix `json:"coefficients,omitzero"`
	StandardErrors array.Matrix `json:"standard_errors,omitzero"`
	Kernel         array.Matrix `json:"kernel,omitzero"`
	Fitted         any          `json:"fitted,omitzero"`
}

// A fitter holds one problem while its estimates and its model are filled in.
type fitter struct {
	p                  Params
	x, y               array.Matrix // one row an observation
	xGrid              []float64
	xWeights, yWeights []float64
	variable           func(j int) string // names a scalar predictor

	out   Estimates
	model Model
}

// observations returns the values with one row an observation.
func observations(d *dataset.Dataset) array.Matrix {
	if d.Kind == dataset.Series {
		return d.Values.Transpose()
	}
	return d.Values
}

// Fit regresses y on x. They must be complete and paired, and p must have passed the analysis's checks.
func Fit(ctx context.Context, x, y *dataset.Dataset, p Params) (*Estimates, *Model, error) {
	p = p.settled(x.Kind, y.Kind)
	f := &fitter{p: p, x: observations(x), y: observations(y), xGrid: x.Grid, yWeights: []float64{1}, variable: x.Name}
	f.model = Model{Name: p.Model, Method: p.Method, Family: p.Family, Grid: x.Grid}
	if y.Kind == dataset.Curves {
		f.out.Names, f.model.Grid, f.yWeights = y.Names, y.Grid, linalg.Trapezoid(y.Grid)
	}
	if x.Kind == dataset.Series {
		f.out.Variables = x.IDs
	} else if f.xWeights = linalg.Trapezoid(x.Grid); x.IDs != nil || f.out.IDs == nil {
		f.out.Names = x.Names
	}
	if err := f.checkData(); err != nil {
		return nil, nil, err
	}
	fit := f.onScores
	if p.Model == functionOnScalar || p.Model == concurrent {
		fit = f.pointByPoint
	}
	if err := fit(ctx); err != nil {
		return nil, nil, err
	}
	return &f.out, &f.model, f.finish(ctx)
}

func (f *fitter) checkData() error {
	if family, generalized := families[f.p.Family]; generalized {
		for i, v := range f.y.Data {
			if !family.allows(v) {
				return fault.Input("y", "has the value %v at observation %d, but the family %s needs %s", v, i, f.p.Family, family.needs)
			}
		}
	}
	if curveset.Distinct(f.y, 2) < 2 {
		return fault.Input("y", "is the same for every observation, so there is no variation to explain")
	}
	if f.p.Model == concurrent && !engine.SameGrid(f.xGrid, f.model.Grid) {
		return fault.Input("y", "is not on the grid of x, as the concurrent model needs: smooth one onto the grid of the other")
	}
	return nil
}

func (f *fitter) folds() []folds.Fold { return folds.Modulo(f.x.Rows, f.p.Folds) }

func (f *fitter) allRows() []int { return folds.Modulo(f.x.Rows, 1)[0].Test }

// leastSquaresLoss sets the loss, and returns the residual sum of squares at each point.
func (f *fitter) leastSquaresLoss(ctx context.Context, features features) ([]float64, error) {
	residual, total, err := f.model.squares(ctx, features, f.y)
	f.out.Loss = linalg.Dot(f.yWeights, residual)
	f.out.RSquared = 1 - f.out.Loss/linalg.Dot(f.yWeights, total)
	return residual, err
}

// residualVariance divides a sum of squares by what the slopes and the intercept leave of n.
func (f *fitter) residualVariance(squares float64, slopes int) float64 {
	if freedom := f.x.Rows - 1 - slopes; freedom > 0 {
		return squares / float64(freedom)
	}
	return math.NaN()
}

func (f *fitter) finish(ctx context.Context) error {
	intercept, err := f.model.linear(ctx, array.New(1, f.x.Cols))
	if err != nil {
		return err
	}
	if f.out.Intercept = intercept.Data; f.p.Model == scalarOnFunction {
		f.out.Intercept = intercept.Data[0]
	}
	if array.CountMissing(f.out.StandardErrors.Data) > 0 {
		engine.Warn(ctx, "exact_fit", "#/inputs/x", "standard_errors are null: with as many coefficients as observations the fit is exact")
	}
	if !engine.Wants(ctx, "fitted", len(f.y.Data)) {
		return nil
	}
	fitted, err := f.model.Predict(ctx, f.x)
	f.out.Fitted = f.model.shaped(fitted)
	return err
}

// roughBasis settles the basis of the coefficients, and returns its functions on the grid and its roughness matrix.
func (f *fitter) roughBasis(grid []float64) (functions, roughness array.Matrix, err error) {
	b, err := basis.New(f.p.Basis, grid)
	if err != nil {
		return functions, roughness, err
	}
	order, err := b.PenaltyOrder(f.p.PenaltyOrder)
	if err != nil {
		return functions, roughness, err
	}
	f.out.Basis = &b
	return b.Functions(grid), b.Roughness(order), nil
}

// explain turns the failure of a decomposition into a fault.
func explain(err error) error {
	switch {
	case errors.Is(err, fpca.ErrNoVariation):
		return fault.Input("x", "has no variation: its curves are all identical, or all but those of one fold. Use other predictors, or give components or penalty")
	case errors.Is(err, linalg.ErrSingular):
		return fault.Param("penalty_order", "leaves unpenalised a shape of the coefficient that the data do not determine, as when all curves have the same integral: lower it, or use another method")
	}
	return err
}

func tooLight(penalty float64) error {
	return fault.Param("penalty", "is %v, too small for the data to determine a coefficient in this basis: raise it, leave it out, or lower basis/size", penalty)
}
