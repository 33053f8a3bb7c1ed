package decompose

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/require"
	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// Params are the parameters of [Analysis]. A period or window is 0 if left out.
type Params struct {
	Method         string `json:"method"`
	Type           string `json:"type"`
	Period         int    `json:"period"`
	Robust         bool   `json:"robust"`
	SeasonalWindow int    `json:"seasonal_window"`
	TrendWindow    int    `json:"trend_window"`
	Degree         *int   `json:"degree"`
}

// Result is the answer for one series.
type Result struct {
	Parts
	Adjusted         []float64 `json:"adjusted"`
	SeasonalPattern  []float64 `json:"seasonal_pattern,omitzero"`
	SeasonalStrength float64   `json:"seasonal_strength"`
	TrendStrength    float64   `json:"trend_strength"`
	Period           int       `json:"period"`
	SeasonalWindow   int       `json:"seasonal_window,omitzero"`
	TrendWindow      int       `json:"trend_window,omitzero"`
	Degree           *int      `json:"degree,omitzero"`
}

// Analysis is decompose.
var Analysis = engine.Define(engine.Definition[Params, engine.Timed[Result]]{
	Name:  "decompose",
	Roles: []engine.Role{{Name: "x", Kinds: engine.OnlySeries, Required: true}},
	Check: check,
	Memory: func(in engine.Shapes, p Params) float64 {
		rows, length := in.Size("x")
		return engine.SeriesMemory(rows, 5*length, float64(10+2**cmp.Or(p.Degree, new(0)))*length)
	},
	Run: func(ctx context.Context, in engine.Inputs, p Params) (engine.Timed[Result], error) {
		x := in["x"]
		p.Period = cmp.Or(p.Period, x.Period, 1)
		if p.Method == "classical" {
			engine.Warn(ctx, "trend_undefined", "#/params/method", "trend and remainder are null where the moving average meets an end or a gap")
		}
		return engine.EachTimed(ctx, x, p, decompose)
	},
})

func check(in engine.Shapes, p Params) error {
	length, period := in.Of("x").Columns, cmp.Or(p.Period, in.Of("x").Period, 1)
	stl := p.Method == "stl"
	switch {
	case p.Robust && !stl:
		return fault.Param("robust", `applies only to the method "stl"`)
	case cmp.Or(p.SeasonalWindow, usualSeasonalWindow) != usualSeasonalWindow && !stl:
		return fault.Param("seasonal_window", `applies only to the method "stl"`)
	case p.Degree != nil && p.Method != "regression":
		return fault.Param("degree", `applies only to the method "regression"`)
	case p.TrendWindow > 0 && p.Method == "regression":
		return fault.Param("trend_window", `does not apply to the method "regression", whose trend is set by degree`)
	case stl && period == 1:
		return fault.Param("period", `must be at least 2 for STL: give the number of values in a season, or use the method "regression" or "classical" for a trend alone`)
	case stl && p.SeasonalWindow%2 == 0:
		return fault.Param("seasonal_window", "is %d, but must be odd", p.SeasonalWindow)
	case stl && p.TrendWindow > 0 && p.TrendWindow%2 == 0:
		return fault.Param("trend_window", "is %d, but must be odd for STL", p.TrendWindow)
	case p.Method == "classical" && period == 1 && p.TrendWindow == 0:
		return fault.Param("trend_window", "is required where there is no period: give the number of values to average, or a period")
	}
	if err := checkLength(length, period); err != nil {
		return err
	}
	if most := (length - period) | 1; p.Method == "classical" && p.TrendWindow > most {
		return fault.Param("trend_window", "is %d, but %d values of period %d allow at most %d", p.TrendWindow, length, period, most)
	}
	return nil
}

func checkLength(observed, period int) error {
	return require.Length(observed, 2*period, "a decomposition, which takes two full periods,")
}

func decompose(ctx context.Context, x []float64, p Params) (*Result, error) {
	gaps := array.CountMissing(x)
	if err := checkLength(len(x)-gaps, p.Period); err != nil {
		return nil, err
	}
	r, remove := &Result{Period: p.Period}, floats.SubTo
	if p.Type == "multiplicative" {
		if err := require.Positive(x, "a multiplicative decomposition"); err != nil {
			return nil, err
		}
		remove = floats.DivTo
	}
	if err := r.split(ctx, x, p); err != nil {
		return nil, err
	}
	r.Adjusted = make([]float64, len(x))
	if p.Method != "stl" {
		r.SeasonalPattern = r.Seasonal[:p.Period]
	}
	if gaps > 0 {
		engine.Warn(ctx, "gaps_kept", "#/inputs/x", "remainder and adjusted are null where x is")
	}
	return r, parallel.Ranges(ctx, len(x), chunk, func(lo, hi int) { remove(r.Adjusted[lo:hi], x[lo:hi], r.Seasonal[lo:hi]) })
}

// split finds the parts and their strengths. For a multiplicative model the strengths are those of
// the logarithms, which STL and the regression also fit.
func (r *Result) split(ctx context.Context, x []float64, p Params) (err error) {
	multiplicative, additive, size := p.Type == "multiplicative", x, stats.MaxAbs(x)
	if multiplicative {
		additive = mapped(slices.Clone(x), math.Log)
		size = max(1, stats.MaxAbs(additive))
	}
	switch p.Method {
	case "classical":
		r.TrendWindow = cmp.Or(p.TrendWindow, p.Period)
		if r.Parts, err = classical(ctx, x, p.Period, r.TrendWindow, multiplicative); multiplicative {
			r.apply(math.Log)
		}
	case "regression":
		r.Degree = new(0)
		r.Parts, *r.Degree, err = regression(ctx, additive, p.Period, p.Degree)
	default:
		options := STLOptions{p.SeasonalWindow, p.TrendWindow, p.Robust}.withDefaults(p.Period)
		r.SeasonalWindow, r.TrendWindow = options.SeasonalWindow, options.TrendWindow
		r.Parts, err = STL(ctx, additive, p.Period, options)
	}
	if err != nil {
		return err
	}
	r.SeasonalStrength, r.TrendStrength, err = r.strengths(ctx, size)
	if multiplicative {
		r.apply(math.Exp)
	}
	return err
}

func (p Parts) apply(f func(float64) float64) {
	mapped(p.Trend, f)
	mapped(p.Seasonal, f)
	mapped(p.Remainder, f)
}

// mapped applies f to the values in place.
func mapped(values []float64, f func(float64) float64) []float64 {
	for i, v := range values {
		values[i] = f(v)
	}
	return values
}
