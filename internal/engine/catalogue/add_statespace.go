package catalogue

import "github.com/loeve-fda/loeve/internal/engine/arima"

func init() { All = append(All, arima.Analysis) }
