package univariate

import (
	"slices"
	"testing"
)

func TestASeasonIsExactOnlyOnceAllOfItHasRepeated(t *testing.T) {
	for _, c := range []struct {
		season []float64
		least  int
	}{{[]float64{1, 0}, 7}, {[]float64{0, 2, 1, 1}, 9}, {[]float64{0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 2}, 24}} {
		x, period := slices.Repeat(c.season, 4), len(c.season)
		if e := FindExact(t.Context(), x[:c.least-1], period); e != nil {
			t.Errorf("%v is taken as exact: %+v", x[:c.least-1], e)
		}
		if FindExact(t.Context(), x[:c.least], period) == nil {
			t.Errorf("%v is not taken as exact", x[:c.least])
		}
	}
}
