//go:build simulation

package compare

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/engine/curveset/curvetest"
)

// TestSizeAndPower logs how often each test rejects at 5%, and how often the simultaneous band
// misses the true difference. The first group has its own size, spread and mean.
func TestSizeAndPower(t *testing.T) {
	const runs = 1000
	for _, c := range []struct {
		name          string
		first, second int
		spread, gap   float64
	}{{"alike", 20, 20, 1, 0}, {"sizes 10 and 30, spreads 3 to 1", 10, 30, 3, 0}, {"means apart", 20, 20, 1, 0.7}, {"spreads 1.5 to 1", 20, 20, 1.5, 0}} {
		var mean, pointwise, covariance, missed int
		count := func(n *int, happened bool) {
			if happened {
				*n++
			}
		}
		for seed := range int64(runs) {
			x := curvetest.Walks(seed, c.first+c.second, 30)
			x.Labels = slices.Concat(slices.Repeat([]string{"a"}, c.first), slices.Repeat([]string{"b"}, c.second))
			truth := curvetest.Sample(1, 30, func(_ int, t float64) float64 { return c.gap * math.Sin(math.Pi*t) }).Values.Data
			for i := range c.first {
				floats.AddScaledTo(x.Values.Row(i), truth, c.spread, x.Values.Row(i))
			}
			r, err := Groups(t.Context(), x, Params{Level: 0.95, Permutations: 399, Seed: runs + seed})
			if err != nil {
				t.Fatal(err)
			}
			band := r.Differences[0].Simultaneous
			count(&mean, r.MeanTest.PValue <= 0.05)
			count(&pointwise, floats.Min(r.PointwiseTest.AdjustedPValue) <= 0.05)
			count(&covariance, r.CovarianceTest.PValue <= 0.05)
			count(&missed, floats.Max(floats.SubTo(band.Lower, band.Lower, truth)) > 0 || floats.Min(floats.SubTo(band.Upper, band.Upper, truth)) < 0)
		}
		t.Logf("%s, of %d: mean %d, any point %d, covariance %d, band missed %d", c.name, runs, mean, pointwise, covariance, missed)
		if c.name == "alike" && max(mean, pointwise, covariance, missed) > 75 || c.gap == 0 && (mean > 90 || pointwise > 75) {
			t.Errorf("%s: a true null is rejected too often", c.name)
		}
	}
}
