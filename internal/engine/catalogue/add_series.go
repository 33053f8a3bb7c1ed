package catalogue

import (
	"github.com/loeve-fda/loeve/internal/engine/acf"
	"github.com/loeve-fda/loeve/internal/engine/anomalies"
	"github.com/loeve-fda/loeve/internal/engine/backtest"
	"github.com/loeve-fda/loeve/internal/engine/decompose"
	"github.com/loeve-fda/loeve/internal/engine/particle"
	"github.com/loeve-fda/loeve/internal/engine/periodogram"
	"github.com/loeve-fda/loeve/internal/engine/unitroot"
)

func init() {
	All = append(All, acf.Analysis, unitroot.Analysis, periodogram.Analysis, decompose.Analysis, anomalies.Analysis, particle.Analysis, backtest.Analysis)
}
