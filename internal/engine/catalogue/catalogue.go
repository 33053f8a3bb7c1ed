// Package catalogue lists the analyses that the service offers.
package catalogue

import (
	"slices"

	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/acf"
	"github.com/loeve-fda/loeve/internal/engine/anomalies"
	"github.com/loeve-fda/loeve/internal/engine/arima"
	"github.com/loeve-fda/loeve/internal/engine/backtest"
	"github.com/loeve-fda/loeve/internal/engine/change"
	"github.com/loeve-fda/loeve/internal/engine/classify"
	"github.com/loeve-fda/loeve/internal/engine/cluster"
	"github.com/loeve-fda/loeve/internal/engine/compare"
	"github.com/loeve-fda/loeve/internal/engine/correlation"
	"github.com/loeve-fda/loeve/internal/engine/decompose"
	"github.com/loeve-fda/loeve/internal/engine/describe"
	"github.com/loeve-fda/loeve/internal/engine/forecast"
	"github.com/loeve-fda/loeve/internal/engine/fpca"
	"github.com/loeve-fda/loeve/internal/engine/kalman"
	"github.com/loeve-fda/loeve/internal/engine/lagged"
	"github.com/loeve-fda/loeve/internal/engine/outliers"
	"github.com/loeve-fda/loeve/internal/engine/particle"
	"github.com/loeve-fda/loeve/internal/engine/periodogram"
	"github.com/loeve-fda/loeve/internal/engine/register"
	"github.com/loeve-fda/loeve/internal/engine/regression"
	"github.com/loeve-fda/loeve/internal/engine/simulate"
	"github.com/loeve-fda/loeve/internal/engine/smooth"
	"github.com/loeve-fda/loeve/internal/engine/spectral"
	"github.com/loeve-fda/loeve/internal/engine/structural"
	"github.com/loeve-fda/loeve/internal/engine/unitroot"
)

// All holds every analysis, in the order in which they are shown.
var All = []*engine.Analysis{
	fpca.Analysis,
	smooth.Analysis,
	describe.Analysis,
	regression.Analysis,
	correlation.Analysis,
	simulate.Analysis,

	outliers.Analysis,
	classify.Analysis,
	cluster.Analysis,
	register.Analysis,
	compare.Analysis,

	forecast.Analysis,
	spectral.Autocovariance,
	spectral.Spectrum,
	spectral.DynamicFPCA,
	lagged.Analysis,
	spectral.Filter,
	change.Stationarity,
	change.Changepoint,

	arima.Analysis,
	structural.Analysis,
	decompose.Analysis,
	acf.Analysis,
	periodogram.Analysis,
	unitroot.Analysis,
	anomalies.Analysis,
	backtest.Analysis,
	kalman.Analysis,
	particle.Analysis,
}

// Find returns the named analysis, or nil.
func Find(name string) *engine.Analysis {
	if i := slices.IndexFunc(All, func(a *engine.Analysis) bool { return a.Name == name }); i >= 0 {
		return All[i]
	}
	return nil
}
