//go:build simulation

package spectral

import (
	"testing"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine/lagcov/lagtest"
)

func TestWhiteNoiseSizeAndPower(t *testing.T) {
	for _, n := range []int{60, 200, 1000} {
		rate := func(memory float64) float64 {
			return lagtest.RejectionRate(t, Autocovariance, "", func(seed int64) *dataset.Dataset {
				return lagtest.Process{Points: 12, Rank: 8, Memory: memory}.Draw(seed, n)
			})
		}
		size, power := rate(0), rate(0.3)
		t.Logf("n = %d: size %.3f, power %.3f", n, size, power)
		if size > 0.07 || n >= 200 && power < 0.7 {
			t.Errorf("n = %d: the size or the power is off", n)
		}
	}
}
