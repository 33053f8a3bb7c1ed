package lagtest

import (
	"cmp"
	"testing"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/tree"
)

// RejectionRate returns the share of 1,000 samples in which an analysis rejects at the 5% level.
// The p-value is the result's own, or that of its field white_noise.
func RejectionRate(t *testing.T, analysis *engine.Analysis, params string, draw func(seed int64) *dataset.Dataset) float64 {
	const samples = 1000
	type test struct {
		PValue float64 `json:"p_value"`
	}
	rejected := 0.0
	for seed := range int64(samples) {
		request, _, err := enginetest.Job{Analysis: analysis, Inputs: engine.Inputs{"x": draw(seed)}, Params: params}.Plan(t)
		if err != nil {
			t.Fatal(err)
		}
		outcome, err := analysis.Run(t.Context(), request)
		var result any = outcome.Result
		if inner, found := outcome.Result.Get("white_noise"); found {
			result = inner
		}
		var got test
		if err := cmp.Or(err, tree.Into(result, &got)); err != nil {
			t.Fatal(err)
		}
		if got.PValue < 0.05 {
			rejected++
		}
	}
	return rejected / samples
}
