//go:build simulation

package forecast

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/lagcov/lagtest"
	"github.com/loeve-fda/loeve/internal/parallel"
)

const (
	histories = 150 // each is fitted afresh
	futures   = 40  // and judged on this many continuations
	horizon   = 10
)

// continuation returns a draw of the curves after x. The process is linear, so any other path of
// it becomes one once the difference between their starts has been added, dying out.
func continuation(p lagtest.Process, x *dataset.Dataset, seed int64) array.Matrix {
	other := p.Draw(seed, horizon+1).Values
	gap := floats.SubTo(make([]float64, p.Points), x.Values.Row(x.Rows()-1), other.Row(0))
	for h := 1; h <= horizon; h++ {
		floats.AddScaled(other.Row(h), math.Pow(p.Memory, float64(h)), gap)
	}
	return other.Slice(1, horizon+1)
}

// coverage returns the share covered at each step by the pointwise and by the simultaneous band.
func coverage(t *testing.T, p lagtest.Process, n int, method string) array.Matrix {
	shares := array.New(histories, 2*horizon)
	err := parallel.For(t.Context(), histories, func(i int) error {
		in, params := engine.Inputs{"x": p.Draw(int64(i), n)}, Params{Method: method, Horizon: horizon, Period: 1, Level: 0.95, Transform: "none"}
		m, err := fit(t.Context(), in, params)
		if err != nil {
			return err
		}
		for b, band := range []string{"pointwise", simultaneous} {
			params.Band = band
			r, err := apply(t.Context(), m, in, params)
			if err != nil {
				return err
			}
			for future := range futures {
				actual := continuation(p, in["x"], int64(histories+i*futures+future))
				for h := range horizon {
					r.score(Outlook{Forecast: r.Forecast.Slice(h, h+1), Lower: r.Lower.Slice(h, h+1), Upper: r.Upper.Slice(h, h+1)}, actual.Slice(h, h+1), p.Grid())
					shares.Row(i)[b*horizon+h] += *r.Coverage / (futures * histories)
				}
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	total := array.New(2, horizon)
	for i := range histories {
		floats.Add(total.Data, shares.Row(i))
	}
	return total
}

type setting struct {
	method string
	memory float64
	n      int
}

func TestBandsCover(t *testing.T) {
	const least, most = 0.92, 0.98
	for _, s := range []setting{
		{"auto", 0, 200}, {"auto", 0.7, 60}, {"auto", 0.7, 200}, {"auto", 1, 60}, {"auto", 1, 200},
		{"far", 0.7, 60}, {"far", 0.7, 200}, {"far", 0.7, 1000}, {"var", 0.7, 60}, {"var", 0.7, 200},
		{"arima", 0.7, 60}, {"arima", 0.7, 200}, {"arima", 1, 60}, {"auto", 0.9, 60}, {"far", 1, 60}, {"var", 1, 60}, {"arima", 1, 200}, {"naive", 1, 60}, {"mean", 0.7, 200},
	} {
		t.Run(fmt.Sprintf("%s,%v,%d", s.method, s.memory, s.n), func(t *testing.T) {
			shares := coverage(t, lagtest.Process{Points: 24, Rank: 8, Memory: s.memory}, s.n, s.method).Transpose().Pick([]int{0, 2, 9}).Transpose()
			t.Logf("at steps 1, 3 and 10: pointwise %.3f, simultaneous %.3f", shares.Row(0), shares.Row(1))
			if floats.Min(shares.Data) < least || floats.Max(shares.Data) > most {
				t.Errorf("covers outside %v to %v", least, most)
			}
		})
	}
}
