// Package univariate holds what the models of one series, arima and structural, have in common:
// their data and predictions, series that need no model, and the job that fits one to each row.
package univariate

import (
	"context"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/acf"
	"github.com/loeve-fda/loeve/internal/engine/decompose"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/statespace"
	"github.com/loeve-fda/loeve/internal/fault"
)

// Data is a series and what helps to explain it.
type Data struct {
	X []float64 // NaN at gaps

	// Covariates has one row a variable, or none. Its columns start where X does, and reach at least
	// to its end for a fit, and to the last lead for a forecast.
	Covariates   array.Matrix
	CovariateIDs []string // for messages; may be nil
}

// CovariateRows returns the first n values of each covariate.
func (d Data) CovariateRows(n int) [][]float64 {
	rows := make([][]float64, d.Covariates.Rows)
	for j := range rows {
		rows[j] = d.Covariates.Row(j)[:n]
	}
	return rows
}

// Observed returns the number of values that are not gaps.
func (d Data) Observed() int { return len(d.X) - array.CountMissing(d.X) }

// Filled returns the data with the gaps of X interpolated around its season, for finding rough answers quickly.
func (d Data) Filled(ctx context.Context, period int) (Data, error) {
	season := make([]float64, len(d.X))
	if period > 1 && len(d.X) >= 2*period {
		parts, err := decompose.STL(engine.Quiet(ctx), statespace.Filled(d.X), period, decompose.STLOptions{})
		if err != nil {
			return d, err
		}
		season = parts.Seasonal
	}
	d.X = statespace.Filled(floats.SubTo(make([]float64, len(season)), d.X, season))
	floats.Add(d.X, season)
	return d, nil
}

// Explain turns the error of a [statespace.NewRegression], whose regressors have the covariates from
// index first on, into a fault. Others names what else a covariate may be collinear with.
func (d Data) Explain(err error, first int, others string) error {
	if errors.Is(err, statespace.ErrExact) {
		return fault.Input("x", "is fitted exactly by the model's fixed part (its trend, season and covariates), so no variance is left to estimate: "+
			"leave out what reproduces it")
	}
	var collinear *linalg.CollinearError
	if !errors.As(err, &collinear) {
		return err
	}
	var names []string
	for _, column := range collinear.Columns {
		switch j := column - first; {
		case j < 0 || j >= d.Covariates.Rows:
		case d.CovariateIDs != nil:
			names = append(names, fault.Quote(d.CovariateIDs[j]))
		default:
			names = append(names, fmt.Sprintf("row %d", j))
		}
	}
	if names == nil {
		return fault.Input("x", "cannot tell the model's terms apart at the times where it is observed: ask for lower orders or fewer harmonics")
	}
	return fault.Input("covariates", "has rows that are zero, or collinear with the earlier rows and %s, at the times where x is observed: leave out %s",
		others, fault.List(names))
}

// Params are the parameters that every model has.
type Params struct {
	Period  int     `json:"period"`  // 0 and 1 mean no season; a job fills in the dataset's
	Horizon *int    `json:"horizon"` // for the job alone
	Level   float64 `json:"level"`   // for the job alone
}

// WarnUnconverged says that a fit stopped short of a maximum.
func WarnUnconverged(ctx context.Context) {
	engine.Warn(ctx, "not_converged", "#/inputs/x",
		"the search for the greatest likelihood stopped before it converged, so estimates and limits are doubtful: try a simpler model")
}

// CheckResiduals is [acf.CheckResiduals], with a warning where there is no test.
func CheckResiduals(ctx context.Context, residuals []float64, period, fitted int) (*acf.LjungBox, error) {
	test, err := acf.CheckResiduals(ctx, residuals, period, fitted)
	if test == nil && err == nil {
		engine.Warn(ctx, "no_ljung_box", "#/inputs/x", "the residuals are too few or constant, so ljung_box is null")
	}
	return test, err
}
