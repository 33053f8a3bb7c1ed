// Package decompose splits a series into trend, season and remainder.
package decompose

import (
	"math"

	"github.com/loeve-fda/loeve/internal/engine/stats"
)

// Parts add up to a series.
type Parts struct {
	Trend     []float64 `json:"trend"`
	Seasonal  []float64 `json:"seasonal"`
	Remainder []float64 `json:"remainder"`
	Weights   []float64 `json:"weights,omitzero"` // of STL, where they are not all 1
}

func newParts(x, trend, seasonal, weights []float64) Parts {
	remainder := make([]float64, len(x))
	for t, v := range x {
		remainder[t] = v - trend[t] - seasonal[t]
	}
	return Parts{trend, seasonal, remainder, weights}
}

// strength returns max(0, 1 − var(remainder) / var(remainder + part)) over the times that have a
// remainder (Wang, Smith and Hyndman 2006). It is 0 if their sum varies only by the rounding of
// data of the given size.
func (p Parts) strength(part []float64, size float64) float64 {
	sum := make([]float64, len(part))
	for t, r := range p.Remainder {
		sum[t] = r + part[t]
	}
	if variance := stats.Variance(sum); math.Sqrt(variance) > stats.Rounding*size {
		return max(0, 1-stats.Variance(p.Remainder)/variance)
	}
	return 0
}
