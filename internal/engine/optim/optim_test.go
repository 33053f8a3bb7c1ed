package optim

import (
	"context"
	"errors"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize/functions"
)

func TestMinimizeFindsKnownMinima(t *testing.T) {
	rosenbrock := functions.ExtendedRosenbrock{}
	exact := func(gradient, x []float64, _ float64) { rosenbrock.Grad(gradient, x) }
	barrier := func(x []float64) float64 { return x[0] - 0.01*math.Log(x[0]) } // NaN below 0
	for name, tc := range map[string]struct {
		problem     Problem
		start, want []float64
	}{
		"given gradient":      {Problem{rosenbrock.Func, exact}, []float64{-1.2, 1}, []float64{1, 1}},
		"central differences": {Problem{Value: functions.Wood{}.Func}, []float64{-3, -1, -3, -1}, []float64{1, 1, 1, 1}},
		"forward differences": {Problem{barrier, Forward(barrier, 1e-8)}, []float64{0.9}, []float64{0.01}},
		"flat start":          {Problem{Value: func(x []float64) float64 { return -math.Exp(-x[0] * x[0]) }}, []float64{2.5}, []float64{0}},
		"no variables":        {Problem{Value: func([]float64) float64 { return 1 }}, nil, nil},
	} {
		got, err := Minimize(t.Context(), tc.problem, tc.start, Options{})
		if err != nil || !got.Converged || !floats.EqualApprox(got.X, tc.want, 1e-5) {
			t.Errorf("%s: got %v (converged: %v, error: %v), want %v", name, got.X, got.Converged, err, tc.want)
		}
	}
}

func TestMinimizeSaysWhyItStopped(t *testing.T) {
	problem, start := Problem{Value: functions.ExtendedRosenbrock{}.Func}, []float64{-1.2, 1}
	if got, _ := Minimize(t.Context(), problem, start, Options{Iterations: 3}); got.Converged {
		t.Error("three steps are reported as converged")
	}
	nowhere := Problem{Value: func([]float64) float64 { return math.NaN() }}
	if got, _ := Minimize(t.Context(), nowhere, start, Options{}); got.Converged || !math.IsInf(got.Value, 1) {
		t.Errorf("a start that is not allowed gives %+v", got)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Minimize(ctx, problem, start, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled search gives the error %v", err)
	}
}
