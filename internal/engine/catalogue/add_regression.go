package catalogue

import (
	"github.com/loeve-fda/loeve/internal/engine/classify"
	"github.com/loeve-fda/loeve/internal/engine/cluster"
	"github.com/loeve-fda/loeve/internal/engine/compare"
	"github.com/loeve-fda/loeve/internal/engine/correlation"
	"github.com/loeve-fda/loeve/internal/engine/outliers"
	"github.com/loeve-fda/loeve/internal/engine/register"
	"github.com/loeve-fda/loeve/internal/engine/regression"
)

func init() {
	All = append(All, regression.Analysis, correlation.Analysis, outliers.Analysis, classify.Analysis, cluster.Analysis, register.Analysis, compare.Analysis)
}
