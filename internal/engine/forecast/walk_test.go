package forecast

import (
	"testing"

	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/lagcov/lagtest"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
)

func TestOnlyCurvesThatWanderWeighAsARandomWalk(t *testing.T) {
	for name, c := range map[string]struct{ memory, drift, least, most float64 }{
		"walk": {1, 0, 0.9, 1}, "stationary": {0.7, 0, 0, 1e-3}, "trend": {1, 1, 0, 1e-3},
	} {
		x := lagtest.Process{Points: 12, Rank: 4, Memory: c.memory}.Draw(1, 200)
		for i := range x.Values.Data {
			x.Values.Data[i] += c.drift * float64(i/x.Values.Cols)
		}
		m, err := fit(t.Context(), engine.Inputs{"x": x}, Params{Method: "mean", Period: 1, Transform: "none"})
		if err != nil {
			t.Fatal(err)
		}
		a := application{model: m, weights: linalg.Trapezoid(m.Grid)}
		a.method = m.Dynamics.forecaster(a.weights)
		if weight := a.walkWeight(m.Remainder); !(weight >= c.least && weight <= c.most) {
			t.Errorf("%s: weight = %v, want %v to %v", name, weight, c.least, c.most)
		}
	}
}
