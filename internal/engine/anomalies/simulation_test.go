//go:build simulation

package anomalies

import (
	"math"
	"slices"
	"testing"

	"github.com/loeve-fda/loeve/internal/engine/random"
)

// TestFalseAlarmsAndPower plants nothing, and then one error of 6 standard deviations.
func TestFalseAlarmsAndPower(t *testing.T) {
	const runs = 1000
	for _, period := range []int{1, 12} {
		for _, length := range []int{24, 48, 120, 1000} {
			if length < 4*period {
				continue
			}
			var alarmed, found float64
			for seed := range runs {
				x := monthly(seed, length)
				for t := range x {
					if period == 1 {
						x[t] -= 10 * math.Sin(math.Pi*float64(t)/6)
					}
				}
				clean, _ := detect(t.Context(), x, Params{Period: period})
				alarmed += float64(min(1, len(clean.Indices))) / runs
				place := random.New(2, seed).IntN(length)
				x[place] += 6
				if spiked, _ := detect(t.Context(), x, Params{Period: period}); slices.Contains(spiked.Indices, place) {
					found += 1.0 / runs
				}
			}
			t.Logf("period %d, %d values: %.1f%% of clean series raise an alarm; %.1f%% of the errors are found", period, length, 100*alarmed, 100*found)
			if alarmed > 0.025 || length >= 120 && found < 0.7 {
				t.Fail()
			}
		}
	}
}

func TestFalseAlarmsInSolarPower(t *testing.T) {
	const runs = 500
	for _, days := range []int{14, 30, 60, 180} {
		alarmed := 0.0
		for seed := range runs {
			clean, _ := detect(t.Context(), solar(seed, days), Params{Period: 24})
			alarmed += float64(min(1, len(clean.Indices))) / runs
		}
		if t.Logf("%d days: %.1f%% of clean series raise an alarm", days, 100*alarmed); alarmed > 0.04 {
			t.Fail()
		}
	}
}
