//go:build simulation

package pace

import "testing"

func TestAccuracyAndCoverage(t *testing.T) {
	const samples = 100
	for _, tc := range []struct {
		n, least, most int
		rmse, coverage float64
	}{{60, 1, 5, 0.55, 0.89}, {300, 3, 8, 0.35, 0.93}, {2000, 3, 11, 0.3, 0.93}} {
		var rmse, coverage, noise, worst float64
		for seed := range int64(samples) {
			x, scores := visits(seed, tc.n, tc.least, tc.most)
			m, p := mustFit(t, x, Options{})
			e, c := accuracy(m, p, scores)
			rmse, coverage, noise, worst = rmse+e/samples, coverage+c/samples, noise+m.NoiseVariance/samples, max(worst, e)
		}
		t.Logf("%d curves of %d to %d points: error %.3f (worst %.3f), coverage %.3f, noise variance %.3f", tc.n, tc.least, tc.most, rmse, worst, coverage, noise)
		if rmse > tc.rmse || coverage < tc.coverage {
			t.Errorf("want an error of at most %g and a coverage of at least %g", tc.rmse, tc.coverage)
		}
	}
}
