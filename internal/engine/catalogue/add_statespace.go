package catalogue

import (
	"github.com/loeve-fda/loeve/internal/engine/arima"
	"github.com/loeve-fda/loeve/internal/engine/kalman"
	"github.com/loeve-fda/loeve/internal/engine/structural"
)

func init() { All = append(All, arima.Analysis, structural.Analysis, kalman.Analysis) }
