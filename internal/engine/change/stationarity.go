// Package change tests whether the mean of a series of curves stays the same, and finds where it
// shifts. Both tests compare cumulative sums with Brownian bridges scaled by the long-run covariance.
package change

import (
	"context"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/lagcov"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/fault"
)

// Stationarity is the catalogue's entry for stationarity.
var Stationarity = engine.Define(engine.Definition[lagcov.Window, *Test]{
	Name:   "stationarity",
	Roles:  []engine.Role{lagcov.RoleX},
	Check:  func(in engine.Shapes, _ lagcov.Window) error { return lagcov.CheckLength(in.Of("x").Rows) },
	Memory: func(in engine.Shapes, _ lagcov.Window) float64 { return 8 * testNumbers(in.Size("x")) },
	Run:    stationarity,
})

// A change inflates the long-run covariance, which can hide it in a series shorter than these.
const (
	enoughForStationarity = 70
	enoughForChangepoint  = 200
	fewIndependent        = 30 // and so it can where dependence leaves no more observations than this
)

// Test is the outcome of one test of a constant mean.
type Test struct {
	Statistic   float64   `json:"statistic"`
	PValue      float64   `json:"p_value"`
	Eigenvalues []float64 `json:"eigenvalues"`
	Cusum       []float64 `json:"cusum"`
	lagcov.Window
}

func testNumbers(n, p float64) float64 {
	return lagcov.WorkingNumbers(n, p, p) + 4*math.Pow(min(n, p), 2) + n
}

// stationarity takes the mean of ‖X₁ + … + Xₖ‖²/n over k. With a constant mean its law is that
// of Σⱼ λⱼ ∫Bⱼ², for Brownian bridges B and the eigenvalues λ of the long-run covariance.
//
// Reference: Horváth, Kokoszka and Rice (2014), Journal of Econometrics 179, 66-82.
func stationarity(ctx context.Context, in engine.Inputs, window lagcov.Window) (*Test, error) {
	x, err := lagcov.FromCurves(ctx, "x", in["x"])
	if err != nil {
		return nil, err
	}
	t := &Test{Cusum: cusum(in["x"].Values, x.Mean, linalg.Trapezoid(in["x"].Grid))}
	if t.Window, err = window.ForLongRun(ctx, x); err != nil {
		return nil, err
	}
	engine.Progress(ctx, 0.5)
	if err := t.findEigenvalues(ctx, x); err != nil {
		return nil, err
	}
	t.Statistic = stat.Mean(t.Cusum, nil)
	t.PValue = integralTail(t.Eigenvalues, t.Statistic)
	if x.N < enoughForStationarity {
		engine.Warn(ctx, "low_power", "#/inputs/x", "with only %d curves this test can miss even a large change, so a large p-value says little", x.N)
	}
	return t, nil
}

// cusum returns ‖X₁ + … + Xₖ‖²/n for k from 1 to n, where X is x less its mean.
func cusum(x array.Matrix, mean, weights []float64) []float64 {
	norms, sum := make([]float64, x.Rows), make([]float64, x.Cols)
	for k := range norms {
		norm := 0.0
		for j, v := range x.Row(k) {
			sum[j] += v - mean[j]
			norm += weights[j] * sum[j] * sum[j]
		}
		norms[k] = norm / float64(x.Rows)
	}
	return norms
}

// findEigenvalues sets the positive eigenvalues of the long-run covariance. The flat-top window can
// leave none, which would make any statistic significant; Bartlett's cannot.
func (t *Test) findEigenvalues(ctx context.Context, x *lagcov.Series) error {
	longRun, err := lagcov.LongRun(ctx, x, x, t.Window)
	if err != nil {
		return err
	}
	values, err := linalg.EigenValues(ctx, longRun)
	if err != nil {
		return err
	}
	if t.Shape == lagcov.FlatTop && values[0] <= lagcov.Negligible*x.Trace {
		engine.Warn(ctx, "window_replaced", "#/params/lag_window", "the flat_top window gave no positive long-run variance, so bartlett was used")
		t.Shape = lagcov.Bartlett
		return t.findEigenvalues(ctx, x)
	}
	if t.Eigenvalues = values[:lagcov.Rank(values)]; len(t.Eigenvalues) == 0 {
		return fault.Param("bandwidth", "is %v, which leaves %d observations no long-run variance: lower it, or leave it out", t.Bandwidth, x.N)
	}
	if t.Bandwidth > float64(x.N)/2 {
		engine.Warn(ctx, "bandwidth_too_wide", "#/params/bandwidth", "the bandwidth is over half of a stretch that was tested, so its p-value may be far too small")
	}
	return nil
}
