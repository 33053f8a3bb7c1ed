package fpca

import (
	"math"
	"testing"

	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
)

// Flat curves at 1, 2 and 3 on a grid of length 24, where Simpson's weights would be negative.
func TestFlatCurvesOnAnUnevenGrid(t *testing.T) {
	x := enginetest.Curves([]float64{0, 1, 3, 6, 12, 24}, []float64{1, 1, 1, 1, 1, 1}, []float64{2, 2, 2, 2, 2, 2}, []float64{3, 3, 3, 3, 3, 3})
	r, done := enginetest.Run[Result](t, enginetest.Job{Analysis: Analysis, Inputs: engine.Inputs{"x": x}})
	root := math.Sqrt(24)
	enginetest.Close(t, "eigenvalues", r.Eigenvalues, []float64{24}, 1e-14)
	enginetest.Close(t, "scores", r.Scores.Data, []float64{-root, 0, root}, 1e-14)
	enginetest.Close(t, "fitted", r.Fitted.Data, x.Values.Data, 1e-14)
	again, _ := enginetest.Run[Result](t, enginetest.Job{Analysis: Analysis, Inputs: engine.Inputs{"new_x": x}, Model: done})
	enginetest.Close(t, "new_scores", again.NewScores.Data, r.Scores.Data, 0)
}
