package unitroot

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/require"
	"github.com/loeve-fda/loeve/internal/fault"
)

// Params are the parameters of [Analysis].
type Params struct {
	Trend    string `json:"trend"`
	Lags     *int   `json:"lags"`
	KPSSLags *int   `json:"kpss_lags"`
}

// Result is the answer for one series.
type Result struct {
	ADF         ADF  `json:"adf"`
	KPSS        KPSS `json:"kpss"`
	Differences int  `json:"differences"`
}

// Analysis is unit_root.
var Analysis = engine.Define(engine.Definition[Params, engine.Many[Result]]{
	Name:  "unit_root",
	Roles: []engine.Role{{Name: "x", Kinds: engine.OnlySeries, Required: true}},
	Check: check,
	Memory: func(in engine.Shapes, p Params) float64 {
		rows, length := in.Size("x")
		width := float64(4 + mostLags(in.Of("x").Columns))
		if p.Lags != nil {
			width = float64(4 + *p.Lags)
		}
		return engine.SeriesMemory(rows, 0, 4*length+16*width*(width+256))
	},
	Run: func(ctx context.Context, in engine.Inputs, p Params) (engine.Many[Result], error) {
		return engine.EachSeries(ctx, in["x"], func(ctx context.Context, row int) (*Result, error) {
			return test(ctx, in["x"].Values.Row(row), p)
		})
	},
})

// terms counts the deterministic regressors.
func (p Params) terms() int { return slices.Index([]string{"none", "constant", "linear"}, p.Trend) }

func check(in engine.Shapes, p Params) error {
	length := in.Of("x").Columns
	if err := require.Length(length, max(4, 2*p.terms()+2), "a unit root test"); err != nil {
		return err
	}
	if most := (length - 3 - p.terms()) / 2; p.Lags != nil && *p.Lags > most {
		return fault.Param("lags", "is %d, which needs at least %d values, but x has %d: use at most %d", *p.Lags, 2**p.Lags+3+p.terms(), length, most)
	}
	if p.KPSSLags != nil && *p.KPSSLags >= length {
		return fault.Param("kpss_lags", "is %d, but %d values allow at most %d", *p.KPSSLags, length, length-1)
	}
	return nil
}

func test(ctx context.Context, x []float64, p Params) (*Result, error) {
	err := cmp.Or(require.Unbroken(x, "a unit root test"), require.Variation(x, "a unit root test"))
	if err != nil {
		return nil, err
	}
	var r Result
	if r.ADF, err = testADF(ctx, x, p.terms(), p.Lags); err != nil {
		return nil, err
	}
	lags := int(4 * math.Sqrt(math.Sqrt(float64(len(x))/100)))
	if r.KPSS, err = testKPSS(ctx, x, p.Trend == "linear", *cmp.Or(p.KPSSLags, &lags)); err != nil {
		return nil, err
	}
	r.warn(ctx, len(x))
	r.Differences, err = Differences(ctx, x)
	return &r, err
}

func (r *Result) warn(ctx context.Context, length int) {
	if math.IsNaN(r.ADF.Statistic) || math.IsNaN(r.KPSS.Statistic) {
		engine.Warn(ctx, "exact_series", "#/inputs/x", "the series follows a line or its own past exactly, so a test that has no noise to judge by is null")
	}
	if length < shortLength {
		engine.Warn(ctx, "short_series", "#/inputs/x", "with under 50 values both tests are weak, so a large p-value says little")
	}
	switch r.KPSS.PValue {
	case kpssTails[0]:
		engine.Warn(ctx, "p_value_bounded", "#/inputs/x", "the KPSS statistic is below its table, so the p-value is above the 0.1 given")
	case kpssTails[len(kpssTails)-1]:
		engine.Warn(ctx, "p_value_bounded", "#/inputs/x", "the KPSS statistic is above its table, so the p-value is below the 0.01 given")
	}
}
