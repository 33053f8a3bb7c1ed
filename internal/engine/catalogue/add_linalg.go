package catalogue

import "github.com/loeve-fda/loeve/internal/engine/fpca"

func init() { All = append(All, fpca.Analysis) }
