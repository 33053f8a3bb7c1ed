package catalogue

import (
	"github.com/loeve-fda/loeve/internal/engine/describe"
	"github.com/loeve-fda/loeve/internal/engine/simulate"
)

func init() { All = append(All, describe.Analysis, simulate.Analysis) }
