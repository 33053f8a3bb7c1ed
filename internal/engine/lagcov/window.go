package lagcov

import (
	"context"
	"math"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
)

// The shapes of lag window.
const (
	Bartlett = "bartlett"
	Parzen   = "parzen"
	FlatTop  = "flat_top"
)

// Window gives lag h the weight W(h / Bandwidth). Parameters and results embed it; a Bandwidth of
// 0 is one that is still to be chosen.
type Window struct {
	Shape     string  `json:"lag_window"`
	Bandwidth float64 `json:"bandwidth"`
}

// Weight returns the weight of lag h.
func (w Window) Weight(h int) float64 {
	u := math.Abs(float64(h)) / w.Bandwidth
	switch {
	case u >= 1:
		return 0
	case w.Shape == Bartlett:
		return 1 - u
	case w.Shape == FlatTop:
		return min(1, 2-2*u)
	case u <= 0.5:
		return 1 - 6*u*u*(1-u)
	}
	return 2 * (1 - u) * (1 - u) * (1 - u)
}

// Reach returns the last lag with any weight among n curves.
func (w Window) Reach(n int) int { return min(n-1, int(math.Ceil(w.Bandwidth))-1) }

// lags returns those with any weight. A series' own covariances at negative lags are transposes.
func (w Window) lags(y, x *Series) []int {
	reach := w.Reach(x.N)
	if y == x {
		return Range(0, reach)
	}
	return Range(-reach, reach)
}

// LongRun returns the long-run covariance of y on x, Σₕ W(h/b) C_h.
func LongRun(ctx context.Context, y, x *Series, w Window) (array.Matrix, error) {
	sum, lags := array.New(y.Dim, x.Dim), w.lags(y, x)
	err := Each(ctx, y, x, lags, func(i int, c array.Matrix) error {
		if y == x {
			addBothSigns(sum, lags[i], w.Weight(lags[i]), c)
		} else {
			linalg.Axpy(w.Weight(lags[i]), c.Data, sum.Data)
		}
		return nil
	})
	return sum, err
}

// addBothSigns adds the weighted autocovariances at lags h and −h, given the first.
func addBothSigns(sum array.Matrix, h int, weight float64, c array.Matrix) {
	if h == 0 {
		weight /= 2
	}
	for i := range c.Rows {
		for j := range c.Cols {
			sum.Data[i*c.Cols+j] += weight * (c.At(i, j) + c.At(j, i))
		}
	}
}
