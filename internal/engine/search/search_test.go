package search

import (
	"context"
	"errors"
	"math"
	"testing"
)

func counted(f func(float64) float64, calls *int) Objective {
	return func(x float64) (float64, error) { *calls++; return f(x), nil }
}

func TestBrent(t *testing.T) {
	for name, tc := range map[string]struct {
		f     func(float64) float64
		want  float64
		calls int
	}{
		"smooth":     {math.Cos, math.Pi, 12},
		"kink":       {func(x float64) float64 { return math.Abs(x - 1) }, 1, 40},
		"at an end":  {math.Exp, 0, 40},
		"infeasible": {func(x float64) float64 { return math.Sqrt(3-x) * -x }, 2, 20},
	} {
		calls := 0
		got, err := Brent(t.Context(), counted(tc.f, &calls), 0, 5, 1e-6)
		if err != nil || math.Abs(got.X-tc.want) > 1e-6 || calls > tc.calls {
			t.Errorf("%s: %v after %d calls (%v), want %g within %d", name, got, calls, err, tc.want, tc.calls)
		}
	}
}

func TestLogGridFindsTheDeeperMinimumInAnyUnits(t *testing.T) {
	for _, unit := range []float64{1e-30, 1, 1e30} {
		wells := func(x float64) (float64, error) {
			u := math.Log10(x / unit)
			return min((u+1)*(u+1), (u-4.3)*(u-4.3)-1), nil
		}
		got, err := LogGrid(t.Context(), wells, 1e-6*unit, 1e6*unit, 13, 1e-6)
		if err != nil || math.Abs(got.X/unit/math.Pow(10, 4.3)-1) > 1e-6 {
			t.Errorf("unit %g: %v, %v", unit, got, err)
		}
	}
}

func TestGridEndsAndFailures(t *testing.T) {
	calls := 0
	if got, _ := Grid(t.Context(), counted(math.Exp, &calls), 1, 2, 5, 1e-3); got.X != 1 {
		t.Errorf("a rising function has its minimum at %v", got)
	}
	if got, _ := Grid(t.Context(), counted(math.Sqrt, &calls), -2, -1, 5, 1e-3); !math.IsInf(got.Value, 1) {
		t.Errorf("nothing is feasible, but got %v", got)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Grid(ctx, counted(math.Exp, &calls), 1, 2, 5, 1e-3); !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v, want a cancellation", err)
	}
}
