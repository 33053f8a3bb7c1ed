package catalogue

import (
	"github.com/loeve-fda/loeve/internal/engine/acf"
)

func init() { All = append(All, acf.Analysis) }
