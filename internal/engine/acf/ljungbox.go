package acf

import (
	"context"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/loeve-fda/loeve/internal/array"
)

// LjungBox tests that a series is white noise (Ljung and Box 1978):
//
//	Q = n (n + 2) Σₕ rₕ² / (n − h),   h = 1..Lags,   against χ²(DF).
type LjungBox struct {
	Lags      int     `json:"lags"`
	DF        int     `json:"df"`
	Statistic float64 `json:"statistic"`
	PValue    float64 `json:"p_value"`
}

// ljungBox tests n observed values with the autocovariances c, left by a model with fitted parameters.
func ljungBox(c []float64, n, fitted int) *LjungBox {
	test := &LjungBox{Lags: len(c) - 1, DF: len(c) - 1 - fitted}
	for h := 1; h < len(c); h++ {
		r := c[h] / c[0]
		test.Statistic += r * r / float64(n-h)
	}
	test.Statistic *= float64(n) * float64(n+2)
	test.PValue = distuv.ChiSquared{K: float64(test.DF)}.Survival(test.Statistic)
	return test
}

// CheckResiduals returns the Ljung-Box test of a model's N observed residuals, where the model has
// fitted ARMA coefficients. It takes two periods of lags, or 10 without a season, but at most N/5 and
// at least fitted + 3 (Hyndman and Athanasopoulos 2021, section 5.4). It returns nil if the residuals
// are constant, or too few for that many lags.
func CheckResiduals(ctx context.Context, residuals []float64, period, fitted int) (*LjungBox, error) {
	n, lags := len(residuals)-array.CountMissing(residuals), 10
	if period > 1 {
		lags = 2 * period
	}
	if lags = max(fitted+3, min(lags, n/5)); lags >= n {
		return nil, nil
	}
	c, err := Autocovariance(ctx, residuals, lags)
	if err != nil || c[0] == 0 {
		return nil, err
	}
	return ljungBox(c, n, fitted), nil
}
