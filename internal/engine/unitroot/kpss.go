// Package unitroot judges whether a series must be differenced to be stationary.
package unitroot

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/interp"

	"github.com/loeve-fda/loeve/internal/engine/acf"
	"github.com/loeve-fda/loeve/internal/engine/stats"
)

// The upper tail of the KPSS statistic (Kwiatkowski, Phillips, Schmidt and Shin 1992, table 1).
var (
	kpssTails     = []float64{0.10, 0.05, 0.025, 0.01}
	kpssAboutMean = []float64{0.347, 0.463, 0.574, 0.739}
	kpssAboutLine = []float64{0.119, 0.146, 0.176, 0.216}
)

// KPSS is the test whose null is a stationary series.
type KPSS struct {
	Statistic float64 `json:"statistic"`
	PValue    float64 `json:"p_value"`
	Lags      int     `json:"lags"`
}

// testKPSS tests that x is stationary about its mean, or about a line. The statistic is NaN if x is that line.
func testKPSS(ctx context.Context, x []float64, line bool, lags int) (KPSS, error) {
	e, points := stats.Detrended(x, line), kpssAboutMean
	if line {
		points = kpssAboutLine
	}
	if stats.Constant(e, stats.MaxAbs(x)) {
		return KPSS{math.NaN(), math.NaN(), lags}, nil
	}
	statistic, err := kpssStatistic(ctx, e, lags)
	var table interp.PiecewiseLinear // which holds its end values
	if err := cmp.Or(err, table.Fit(points, kpssTails)); err != nil {
		return KPSS{}, err
	}
	return KPSS{statistic, table.Predict(statistic), lags}, nil
}

// kpssStatistic returns Σₜ Sₜ² / (T² σ²), where S is the running sum of e less its mean, and σ² is the
// long-run variance of e under Bartlett weights.
func kpssStatistic(ctx context.Context, e []float64, lags int) (float64, error) {
	c, err := acf.Autocovariance(ctx, e, lags)
	if err != nil {
		return 0, err
	}
	longRun := c[0]
	for h := 1; h <= lags; h++ {
		longRun += 2 * (1 - float64(h)/float64(lags+1)) * c[h]
	}
	var running, squares float64
	mean, n := stats.Mean(e), float64(len(e))
	for _, v := range e {
		running += v - mean
		squares += running * running
	}
	return squares / (n * n * longRun), nil
}

// Differences returns how often, at most twice, x must be differenced until it is constant or the
// KPSS test at 5% accepts it as stationary (Hyndman and Khandakar 2008). x must have no gaps.
func Differences(ctx context.Context, x []float64) (int, error) {
	const most = 2
	size := stats.MaxAbs(x)
	for d := range most {
		if stats.Constant(x, size) {
			return d, nil
		}
		statistic, err := kpssStatistic(ctx, x, int(3*math.Sqrt(float64(len(x)))/13))
		if err != nil || statistic <= kpssAboutMean[slices.Index(kpssTails, 0.05)] {
			return d, err
		}
		x = difference(x)
	}
	return most, nil
}

func difference(x []float64) []float64 {
	dx := make([]float64, len(x)-1)
	for t := range dx {
		dx[t] = x[t+1] - x[t]
	}
	return dx
}
