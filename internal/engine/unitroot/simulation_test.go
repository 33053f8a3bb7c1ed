//go:build simulation

package unitroot

import "testing"

// TestSize counts how often each test rejects its true null at 5%, under the defaults.
func TestSize(t *testing.T) {
	const runs = 4000
	for _, length := range []int{12, 20, 30, 40, 50, 100, 500} {
		var adf, kpss float64
		for seed := range int64(runs) {
			if walk, _ := test(t.Context(), integrated(seed, length, 1), Params{Trend: "constant"}); walk.ADF.PValue < 0.05 {
				adf += 100.0 / runs
			}
			if noise, _ := test(t.Context(), integrated(seed, length, 0), Params{Trend: "constant"}); noise.KPSS.PValue < 0.05 {
				kpss += 100.0 / runs
			}
		}
		t.Logf("%d values: ADF rejects %.1f%% of random walks, and KPSS %.1f%% of white noise", length, adf, kpss)
		if warned := length < 50; adf > 12 || adf > 10 && !warned || kpss > 7 {
			t.Fail()
		}
	}
}
