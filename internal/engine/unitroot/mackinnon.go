package unitroot

import (
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// surface approximates the null distribution of the ADF statistic by polynomials: its normal score
// in the statistic (MacKinnon 1994), and its 1, 5 and 10% points in 1/N (MacKinnon 2010).
type surface struct {
	least, join, greatest float64
	left, right           []float64
	critical              [3][]float64
}

// mackinnon is indexed by the number of deterministic terms.
var mackinnon = [3]surface{
	{
		least: -19.04, join: -1.04, greatest: 1e3,
		left:     []float64{0.6344, 1.2378, 0.032496},
		right:    []float64{0.4797, 0.93557, -0.06999, 0.033066},
		critical: [3][]float64{{-2.56574, -2.2358, -3.627}, {-1.941, -0.2686, -3.365, 31.223}, {-1.61682, 0.2656, -2.714, 25.364}},
	},
	{
		least: -18.83, join: -1.61, greatest: 2.74,
		left:     []float64{2.1659, 1.4412, 0.038269},
		right:    []float64{1.7339, 0.93202, -0.12745, -0.010368},
		critical: [3][]float64{{-3.43035, -6.5393, -16.786, -79.433}, {-2.86154, -2.8903, -4.234, -40.04}, {-2.56677, -1.5384, -2.809}},
	},
	{
		least: -16.18, join: -2.89, greatest: 0.7,
		left:     []float64{3.2512, 1.6047, 0.049588},
		right:    []float64{2.5261, 0.61654, -0.37956, -0.060285},
		critical: [3][]float64{{-3.95877, -9.0531, -28.428, -134.155}, {-3.41049, -4.3904, -9.036, -45.374}, {-3.12705, -2.5856, -3.925, -22.38}},
	},
}

func (s surface) pValue(statistic float64) float64 {
	switch {
	case statistic < s.least:
		return 0
	case statistic > s.greatest:
		return 1
	case statistic <= s.join:
		return distuv.UnitNormal.CDF(polynomial(s.left, statistic))
	}
	return distuv.UnitNormal.CDF(polynomial(s.right, statistic))
}

// limiting returns the statistic that is as rare in a long series as this one is with few
// observations. It interpolates between 0 and the critical values, and is proportional beyond them.
func (s surface) limiting(statistic float64, observations int) float64 {
	if statistic >= 0 {
		return statistic
	}
	var from, to float64
	for i, finite := range slices.Backward(s.criticalValues(observations)) {
		limit := s.critical[i][0]
		if statistic >= finite {
			return to + (limit-to)*(statistic-from)/(finite-from)
		}
		from, to = finite, limit
	}
	return statistic * to / from
}

func (s surface) criticalValues(observations int) []float64 {
	values := make([]float64, len(s.critical))
	for i, coefficients := range s.critical {
		values[i] = polynomial(coefficients, 1/float64(observations))
	}
	return values
}

func polynomial(coefficients []float64, x float64) (sum float64) {
	for _, coefficient := range slices.Backward(coefficients) {
		sum = sum*x + coefficient
	}
	return sum
}
