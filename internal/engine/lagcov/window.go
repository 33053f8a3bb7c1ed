package lagcov

import "math"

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
