package forecast

import (
	"context"
	"errors"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/fpca"
	"github.com/loeve-fda/loeve/internal/engine/lagcov"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/parallel"
)

const mostCovariateComponents = 5

// design turns the covariates into regressors: each scalar one, and then each principal score of
// the covariate curves and its square, since load rises both in heat and in cold.
type design struct {
	Origins []float64   `json:"origins"` // the first value of each scalar covariate
	Curves  *fpca.Model `json:"curves,omitzero"`
}

func (d design) components() int {
	if d.Curves == nil {
		return 0
	}
	return d.Curves.Components()
}

// regressors returns those of the first rows of the series.
func (d design) regressors(ctx context.Context, in engine.Inputs, rows int) (array.Matrix, error) {
	if (in["covariates"] != nil) != (len(d.Origins) > 0) {
		return array.Matrix{}, fault.Input("covariates", "must be given with a model if, and only if, the model was fitted with them")
	}
	if (in["covariate_curves"] != nil) != (d.Curves != nil) {
		return array.Matrix{}, fault.Input("covariate_curves", "must be given with a model if, and only if, the model was fitted with them")
	}
	regressors := array.New(rows, len(d.Origins)+2*d.components())
	for k, origin := range d.Origins {
		for t, v := range in["covariates"].Values.Row(k)[:rows] {
			regressors.Set(t, k, v-origin)
		}
	}
	if d.Curves == nil {
		return regressors, nil
	}
	scores, err := d.Curves.Scores(ctx, in["covariate_curves"].Values.Slice(0, rows))
	for t := range scores.Rows {
		row := regressors.Row(t)[len(d.Origins):]
		for k, score := range scores.Row(t) {
			row[2*k], row[2*k+1] = score, score*score
		}
	}
	return regressors, err
}

// chooseDesign returns the design and the regressors of the sample's rows.
func chooseDesign(ctx context.Context, s sample, in engine.Inputs, components int) (d design, regressors array.Matrix, err error) {
	n := s.values.Rows
	if in["covariates"] != nil {
		d.Origins = in["covariates"].Values.Col(0)
	}
	if curves := in["covariate_curves"]; curves != nil {
		d.Curves, err = leadingComponents(ctx, curves.Values.Slice(0, n), linalg.Trapezoid(curves.Grid), components, mostCovariateComponents)
		switch {
		case errors.Is(err, fpca.ErrNoVariation):
			return d, regressors, fault.Input("covariate_curves", "is the same in every row that goes with x, so it explains nothing: leave it out")
		case err != nil:
			return d, regressors, err
		case d.components() < components:
			return d, regressors, fault.Param("covariate_components", "is %d, but the covariate curves vary in only %s", components, fault.Count(d.components(), "direction"))
		case components == 0:
			if d, err = d.prune(ctx, s, in); err != nil {
				return d, regressors, err
			}
		}
	}
	regressors, err = d.regressors(ctx, in, n)
	if err == nil && regressors.Cols > 0 && regressors.Cols+s.period >= n {
		err = fault.Input("x", "has %d curves, too few for %s and a period of %d: give more curves or fewer covariates", n, fault.Count(regressors.Cols, "regressor"), s.period)
	}
	return d, regressors, err
}

// prune keeps the number of components that best explains the held-out changes from curve to curve.
func (d design) prune(ctx context.Context, s sample, in engine.Inputs) (design, error) {
	n := s.values.Rows
	first := func(components int) design { return design{d.Origins, d.Curves.Truncate(components)} }
	sums := make([]float64, max(1, min(d.components(), n/8)))
	err := parallel.For(ctx, len(sums), func(k int) (err error) {
		s := s
		if s.regressors, err = first(k+1).regressors(ctx, in, n); err != nil {
			return err
		}
		remainder, err := s.heldOutRemainder(ctx)
		if err == nil {
			sums[k] = squaredNorms(changes(lastRows(remainder, n/4+1)), s.weights)
		}
		return err
	})
	return first(floats.MinIdx(sums) + 1), err
}

// leadingComponents returns the wanted number of principal components or, if that is 0, the usual
// number; fewer if the rank is less.
func leadingComponents(ctx context.Context, curves array.Matrix, weights []float64, wanted, usual int) (*fpca.Model, error) {
	if wanted == 0 {
		wanted = usual
	}
	m, err := fpca.Fit(ctx, curves, weights, fpca.Options{Components: wanted})
	if err != nil {
		return nil, err
	}
	return m.Truncate(lagcov.Rank(m.Eigenvalues)), nil
}
