package fpca

import (
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/fault"
)

// Params are the parameters of the analysis.
type Params struct {
	Components        int       `json:"components"`
	VarianceExplained float64   `json:"variance_explained"`
	Method            string    `json:"method"`
	Weights           []float64 `json:"weights"`
	Gaps              string    `json:"gaps"`
}

func (p Params) options() Options {
	return Options{Components: p.Components, Explained: p.VarianceExplained}
}

func check(in engine.Shapes, p Params) error {
	x := in.Of("x")
	if p.Method != "" && p.Method != "grid" {
		return fault.Param("method", "is not available yet")
	}
	if x.Rows < 2 {
		return fault.Input("x", "has 1 row, and one row has no variation: give at least 2")
	}
	if p.Components >= x.Rows {
		return fault.Param("components", "is %d, but %s have a rank of %d at most", p.Components, fault.Count(x.Rows, "curve"), x.Rows-1)
	}
	return nil
}

func memory(in engine.Shapes, _ Params) float64 {
	n, columns := in.Size("x")
	return 8 * (4*columns*columns + 2*n*columns)
}
