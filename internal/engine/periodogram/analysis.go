package periodogram

import (
	"context"
	"fmt"

	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/fft"
	"github.com/loeve-fda/loeve/internal/engine/require"
	"github.com/loeve-fda/loeve/internal/fault"
)

// Params are the parameters of [Analysis]. Spans is nil if left out.
type Params struct {
	Spans   []int   `json:"spans"`
	Detrend string  `json:"detrend"`
	Taper   float64 `json:"taper"`
	Peaks   int     `json:"peaks"`
	Level   float64 `json:"level"`
}

// Analysis is periodogram.
var Analysis = engine.Define(engine.Definition[Params, engine.Many[Result]]{
	Name:  "periodogram",
	Roles: []engine.Role{{Name: "x", Kinds: engine.OnlySeries, Required: true}},
	Check: check,
	Memory: func(in engine.Shapes, p Params) float64 {
		rows, length := in.Size("x")
		margins := 4 * float64(reach(p.Spans))
		return engine.SeriesMemory(rows, 2.5*length+margins+20*min(float64(p.Peaks), length/4), fft.WorkingNumbers(int(length))+2*margins)
	},
	Run: func(ctx context.Context, in engine.Inputs, p Params) (engine.Many[Result], error) {
		return engine.EachSeries(ctx, in["x"], newEstimator(ctx, in["x"].Values, p).estimate)
	},
})

func check(in engine.Shapes, p Params) error {
	length := in.Of("x").Columns
	if err := require.Length(length, 4, "the periodogram"); err != nil {
		return err
	}
	for i, span := range p.Spans {
		if span%2 == 0 {
			return fault.Param(fmt.Sprintf("spans/%d", i), "is %d, but must be odd", span)
		}
	}
	if width := 2*reach(p.Spans) + 1; width > length {
		return fault.Param("spans", "together cover %d frequencies, but %d values have only %d: use narrower spans", width, length, length)
	}
	return nil
}
