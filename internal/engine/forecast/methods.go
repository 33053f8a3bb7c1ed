package forecast

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/fpca"
	"github.com/loeve-fda/loeve/internal/engine/lagcov"
	"github.com/loeve-fda/loeve/internal/engine/lagged"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// forecaster is a fitted method. Its histories are remainders, from the first row of x.
type forecaster interface {
	// warmup is the number of first rows that have no forecast.
	warmup() int
	// spent is how many of the rows the fit used up, where overlap errors are worth one independent one.
	spent(overlap, rows float64) float64
	// predict forecasts each row of history from the given one on, from the rows before it.
	predict(ctx context.Context, history array.Matrix, from int) (array.Matrix, error)
	// ahead forecasts the rows after history.
	ahead(ctx context.Context, history array.Matrix, steps int) (array.Matrix, error)
	// propagate turns consecutive one-step errors into those of each step from 1, one row an
	// origin, for as many origins as the errors reach. First stands in for each origin's first error.
	propagate(ctx context.Context, errors, first array.Matrix, steps int, visit func(step int, errors array.Matrix) error) error
}

// dynamics is the stored form of a forecaster. With neither part it repeats the last curve.
type dynamics struct {
	Autoregression *lagged.Factors `json:"autoregression,omitzero"`
	Scores         *scoreModels    `json:"scores,omitzero"`
}

func (d dynamics) forecaster(weights []float64) forecaster {
	switch {
	case d.Scores != nil:
		return d.Scores
	case d.Autoregression != nil:
		return autoregression{Factors: *d.Autoregression, weights: weights}
	}
	return autoregression{Lags: []int{1}, Level: make([]float64, len(weights)), identity: true}
}

// fitDynamics fits the summary's method to a remainder, whose mean is zero, and notes what it chose.
func fitDynamics(ctx context.Context, s *Summary, remainder array.Matrix, weights []float64, p Params) (d dynamics, err error) {
	switch s.Method {
	case "mean":
		d.Autoregression = &lagged.Factors{Level: make([]float64, remainder.Cols)}
	case "far":
		d.Autoregression, err = fitFar(ctx, s, remainder, weights, p)
	case "var":
		d.Autoregression, err = fitVar(ctx, s, remainder, weights, p)
	case "arima":
		d.Scores, err = fitScoreModels(ctx, s, remainder, weights, p)
	}
	if errors.Is(err, fpca.ErrNoVariation) {
		err = fault.Param("method", `is %q, but the period and the covariates leave no variation to model: use "mean"`, s.Method)
	}
	return d, err
}

// fitFar fits the functional autoregression: the regression of each curve on those before it.
func fitFar(ctx context.Context, s *Summary, remainder array.Matrix, weights []float64, p Params) (*lagged.Factors, error) {
	x, err := lagcov.New(ctx, remainder, weights)
	if err != nil {
		return nil, err
	}
	if x.Trace == 0 {
		return nil, fpca.ErrNoVariation
	}
	factors, err := lagged.FitTime(ctx, lagged.Problem{X: x, Y: x, Lags: p.lags(), FirstLag: 1, Components: p.Components})
	s.Lags, s.Components = factors.Lags, factors.Loadings.Rows
	return &factors, err
}

// Candidate is a method's error on the held-out curves.
type Candidate struct {
	Method string  `json:"method"`
	RMSE   float64 `json:"rmse"`
}

// compareMethods fits each method to the training rows, and measures its errors up to the horizon
// from every origin among the others. It skips one that cannot be fitted. The simplest come first,
// so that they win a tie.
func compareMethods(ctx context.Context, s sample, p Params) ([]Candidate, error) {
	remainder, err := s.heldOutRemainder(ctx)
	if err != nil {
		return nil, err
	}
	candidates := []Candidate{{Method: "mean"}, {Method: "naive"}, {Method: "var"}, {Method: "far"}, {Method: "arima"}}
	step := engine.Steps(ctx, len(candidates))
	err = parallel.For(ctx, len(candidates), func(i int) (err error) {
		defer step()
		c := &candidates[i]
		if c.RMSE, err = heldOutError(engine.Quiet(ctx), c.Method, remainder, s, p); fault.Explain(err) != nil {
			c.RMSE, err = math.Inf(1), nil
		}
		return err
	})
	return slices.DeleteFunc(candidates, func(c Candidate) bool { return math.IsInf(c.RMSE, 1) }), err
}

func heldOutError(ctx context.Context, method string, remainder array.Matrix, s sample, p Params) (float64, error) {
	trained := s.training().values.Rows
	if method == "far" || method == "var" {
		if err := lagcov.CheckLags("lags", p.lags(), trained); err != nil {
			return 0, err
		}
	}
	d, err := fitDynamics(ctx, &Summary{Method: method}, remainder.Slice(0, trained), s.weights, p)
	if err != nil {
		return 0, err
	}
	f := d.forecaster(s.weights)
	errors, err := errorsOf(ctx, f, remainder, trained)
	if err != nil {
		return 0, err
	}
	var sum, count float64
	err = f.propagate(ctx, errors, errors, min(p.Horizon, errors.Rows), func(_ int, errors array.Matrix) error {
		sum, count = sum+squaredNorms(errors, s.weights), count+float64(errors.Rows)
		return nil
	})
	return math.Sqrt(sum / (count * floats.Sum(s.weights))), err
}
