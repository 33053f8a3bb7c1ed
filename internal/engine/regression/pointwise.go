package regression

import (
	"context"
	"errors"
	"math"
	"strconv"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/fault"
)

// pointByPoint fits the models in which y at a time depends on scalars, or on x at that time.
func (f *fitter) pointByPoint(ctx context.Context) (err error) {
	m := &f.model
	if m.XMean, err = linalg.ColumnMeans(ctx, f.x); err != nil {
		return err
	}
	if m.Centre, err = linalg.ColumnMeans(ctx, f.y); err != nil {
		return err
	}
	var precisions func(slope, point int) float64
	switch {
	case f.p.Method == "penalized":
		err = explain(f.smoothCoefficients(ctx))
	case f.p.Model == concurrent:
		precisions, err = f.concurrentSlopes(ctx)
	default:
		precisions, err = f.scalarSlopes(ctx)
	}
	if err != nil {
		return err
	}
	f.out.Coefficients = m.Loadings
	squares, err := f.leastSquaresLoss(ctx, features{f.x, m.XMean})
	if err != nil || precisions == nil {
		return err
	}
	f.out.StandardErrors = array.New(m.Loadings.Rows, m.Loadings.Cols)
	for k := range m.Loadings.Rows {
		for j, sum := range squares {
			f.out.StandardErrors.Set(k, j, math.Sqrt(f.residualVariance(sum, m.Loadings.Rows)/precisions(k, j)))
		}
	}
	return nil
}

// scalarDesign factorises the centred predictors, and refuses those that add nothing.
func (f *fitter) scalarDesign(ctx context.Context) (linalg.QR, error) {
	design := linalg.Of(f.x).Centered(f.model.XMean).Matrix()
	for k := range design.Cols {
		if column := f.x.Col(k); stats.Constant(column, stats.MaxAbs(column)) {
			return linalg.QR{}, fault.Input("x", "has a constant variable, %s: leave it out, since the intercept is always fitted", f.variable(k))
		}
	}
	qr, err := linalg.NewQR(ctx, design)
	if collinear, ok := errors.AsType[*linalg.CollinearError](err); ok {
		var names []string
		for _, k := range collinear.Columns {
			names = append(names, f.variable(k))
		}
		return qr, fault.Input("x", "has collinear variables: leave out %s, which the intercept and the earlier ones determine", fault.List(names))
	}
	return qr, err
}

// scalarSlopes fits by ordinary least squares, and returns what to divide a residual variance by
// for the variance of a slope.
func (f *fitter) scalarSlopes(ctx context.Context) (func(slope, point int) float64, error) {
	qr, err := f.scalarDesign(ctx)
	if err != nil {
		return nil, err
	}
	if f.model.Loadings, err = qr.Coefficients(ctx, linalg.Of(f.y).Centered(f.model.Centre)); err != nil {
		return nil, err
	}
	inverse, err := qr.Inverse(ctx)
	return func(slope, _ int) float64 { return 1 / inverse.At(slope, slope) }, err
}

// concurrentSlopes is scalarSlopes for the concurrent model.
func (f *fitter) concurrentSlopes(ctx context.Context) (func(slope, point int) float64, error) {
	sums, err := f.sumsOver(ctx, f.allRows(), &f.model)
	if err != nil {
		return nil, err
	}
	f.model.Loadings = array.New(1, f.x.Cols)
	var constant []string
	for j, squares := range sums.xx.Data {
		if math.Sqrt(squares/sums.count) <= stats.Rounding*math.Abs(f.model.XMean[j]) {
			constant = append(constant, strconv.FormatFloat(f.xGrid[j], 'g', -1, 64))
		}
		f.model.Loadings.Data[j] = sums.xy.Data[j] / squares
	}
	if constant != nil {
		return nil, fault.Input("x", `is the same in every curve at %s (%s), where it is collinear with the intercept: leave those out, or use the method "penalized"`,
			fault.Count(len(constant), "grid point"), fault.List(constant))
	}
	return func(_, point int) float64 { return sums.xx.Data[point] }, nil
}
