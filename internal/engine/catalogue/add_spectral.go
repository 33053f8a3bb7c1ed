package catalogue

import (
	"github.com/loeve-fda/loeve/internal/engine/change"
	"github.com/loeve-fda/loeve/internal/engine/forecast"
	"github.com/loeve-fda/loeve/internal/engine/lagged"
	"github.com/loeve-fda/loeve/internal/engine/spectral"
)

func init() {
	All = append(All, spectral.Autocovariance, spectral.Spectrum, spectral.DynamicFPCA, spectral.Filter,
		lagged.Analysis, forecast.Analysis, change.Stationarity, change.Changepoint)
}
