package unitroot

import (
	"context"
	"math"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// shortLength is the length below which the choice of lags and the p-value allow for a small sample.
const shortLength = 50

// ADF is the augmented Dickey-Fuller test, whose null is a unit root (Said and Dickey 1984).
type ADF struct {
	Statistic      float64   `json:"statistic"`
	PValue         float64   `json:"p_value"`
	Lags           int       `json:"lags"`
	Observations   int       `json:"observations"`
	CriticalValues []float64 `json:"critical_values"`
}

// adfRegression is  Δxₜ = (a + b t) + γ xₜ₋₁ + Σᵢ δᵢ Δxₜ₋ᵢ + eₜ,  with the first terms of the
// bracket. Its regressors are in that order, so the models with fewer lags come first.
type adfRegression struct {
	x, dx  []float64
	terms  int
	origin float64 // taken from x where the constant absorbs it
	size   float64
}

// testADF returns the t-ratio of γ. If lags is nil it takes those with the least AIC. The statistic
// is NaN if the regression leaves no noise to judge γ by.
func testADF(ctx context.Context, x []float64, terms int, lags *int) (ADF, error) {
	m := adfRegression{x: x, dx: difference(x), terms: terms, size: stats.MaxAbs(x)}
	if terms > 0 {
		m.origin = stats.Mean(x)
	}
	most := mostLags(len(x))
	if lags != nil {
		most = *lags
	}
	r, err := m.factor(ctx, most)
	if err != nil {
		return ADF{}, err
	}
	test := ADF{Lags: most, Statistic: math.NaN(), PValue: math.NaN()}
	if lags == nil {
		test.Lags = m.leastAIC(r, most)
		r = r.leading(terms + 1 + test.Lags)
		r.absorb(m.observations(make([]float64, r.Rows*(most-test.Lags)), test.Lags, test.Lags, most))
	}
	test.Observations = len(m.dx) - test.Lags
	test.CriticalValues = mackinnon[terms].criticalValues(test.Observations)
	if m.independent(r, test.Observations) == r.Rows {
		test.Statistic = r.tRatio(terms, test.Observations)
		statistic := test.Statistic
		if len(x) < shortLength {
			statistic = mackinnon[terms].limiting(statistic, test.Observations)
		}
		test.PValue = mackinnon[terms].pValue(statistic)
	}
	return test, nil
}

// mostLags is the rule of Schwert (1989), held below a quarter of the length. That binds only under 44
// values, where the rule leaves so few degrees of freedom that the test rejects up to a quarter of all random walks.
func mostLags(length int) int {
	return min(int(math.Ceil(12*math.Pow(float64(length)/100, 0.25))), length/4-1)
}

// factor returns the triangle of the regression on the given lags, over all the times that have them.
func (m adfRegression) factor(ctx context.Context, lags int) (triangle, error) {
	const blockSize, blocksPerLane, mostLanes = 256, 8, 16
	width, blocks := m.terms+lags+2, (len(m.dx)-lags+blockSize-1)/blockSize
	lanes, step := make([]triangle, min(mostLanes, 1+blocks/blocksPerLane)), engine.Steps(ctx, blocks)
	err := parallel.For(ctx, len(lanes), func(lane int) error {
		lanes[lane] = triangle{array.New(width, width)}
		room := make([]float64, width*min(blockSize, len(m.dx)))
		for b := lane; b < blocks && ctx.Err() == nil; b += len(lanes) {
			lo := lags + b*blockSize
			lanes[lane].absorb(m.observations(room, lags, lo, min(lo+blockSize, len(m.dx))))
			step()
		}
		return ctx.Err()
	})
	for lane := 1; lane < len(lanes) && err == nil; lane++ {
		lanes[0].absorb(lanes[lane].Matrix)
		err = ctx.Err()
	}
	return lanes[0], err
}

// observations lays out in room the regressors and the response for dx[lo:hi], one row a variable.
func (m adfRegression) observations(room []float64, lags, lo, hi int) array.Matrix {
	block := array.Matrix{Rows: m.terms + lags + 2, Cols: hi - lo, Data: room}
	for t := lo; t < hi; t++ {
		front := [...]float64{1, float64(t - len(m.x)/2), 0}
		front[m.terms] = m.x[t] - m.origin
		for j := range m.terms + 1 {
			block.Set(j, t-lo, front[j])
		}
	}
	for lag := 1; lag <= lags; lag++ {
		copy(block.Row(m.terms+lag), m.dx[lo-lag:])
	}
	copy(block.Row(block.Rows-1), m.dx[lo:])
	return block
}

// rounding returns the norm below which a variable's unexplained part is rounding error.
func (m adfRegression) rounding(observations int) float64 {
	return stats.Rounding / 100 * m.size * math.Sqrt(float64(observations))
}

// independent counts the variables before the first that the earlier ones determine.
func (m adfRegression) independent(r triangle, observations int) int {
	count := m.terms
	for count < r.Rows && r.At(count, count) > m.rounding(observations) {
		count++
	}
	return count
}

// leastAIC compares 0..most lags on the observations that they all have. A short series takes the
// corrected criterion of Hurvich and Tsai (1989).
func (m adfRegression) leastAIC(r triangle, most int) (best int) {
	n, least := len(m.dx)-most, math.Inf(1)
	for lags := range min(most+1, m.independent(r, n)-m.terms) {
		left := max(r.unexplained(r.Rows-1, m.terms+1+lags), m.rounding(n))
		penalty := 2 * float64(lags)
		if k := m.terms + lags + 2; len(m.x) < shortLength {
			penalty = 2 * float64(k*n) / float64(max(0, n-k-1))
		}
		if aic := 2*float64(n)*math.Log(left) + penalty; aic < least {
			best, least = lags, aic
		}
	}
	return best
}
