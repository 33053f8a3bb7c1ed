package catalogue

import "github.com/loeve-fda/loeve/internal/engine/smooth"

func init() { All = append(All, smooth.Analysis) }
