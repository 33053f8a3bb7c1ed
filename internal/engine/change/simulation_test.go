//go:build simulation

package change

import (
	"testing"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/lagcov/lagtest"
)

// Curves of rank 1 stand for a scalar series. The shift, in the middle, is one standard deviation
// of the first score's noise.
func sizeAndPower(t *testing.T, analysis *engine.Analysis, params string, rank int) {
	for _, memory := range []float64{0, 0.5, 0.8} {
		for _, n := range []int{60, 200, 1000} {
			rate := func(shift float64) float64 {
				return lagtest.RejectionRate(t, analysis, params, func(seed int64) *dataset.Dataset {
					return shifted(lagtest.Process{Points: rank + 2, Rank: rank, Memory: memory}.Draw(seed, n), n/2, n, shift)
				})
			}
			size, power := rate(0), rate(1)
			t.Logf("memory %v, n = %d: size %.3f, power %.3f", memory, n, size, power)
			if size > 0.1 || n == 1000 && power < 0.7 {
				t.Errorf("memory %v, n = %d: the size or the power is off", memory, n)
			}
		}
	}
}

const oneTest = `{"max_changes": 1, "simulations": 999, "seed": 1}`

func TestStationaritySizeAndPower(t *testing.T)      { sizeAndPower(t, Stationarity, "", 8) }
func TestChangepointSizeAndPower(t *testing.T)       { sizeAndPower(t, Changepoint, oneTest, 8) }
func TestScalarChangepointSizeAndPower(t *testing.T) { sizeAndPower(t, Changepoint, oneTest, 1) }
