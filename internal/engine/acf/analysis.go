package acf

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
)

// Params are the parameters of [Analysis]. Lags and Period are 0 if left out.
type Params struct {
	Lags             int     `json:"lags"`
	FittedParameters int     `json:"fitted_parameters"`
	Period           int     `json:"period"`
	Level            float64 `json:"level"`
}

// Result is the answer for one series.
type Result struct {
	Lags             int       `json:"lags"`
	Mean             float64   `json:"mean"`
	Autocovariance   []float64 `json:"autocovariance"`
	ACF              []float64 `json:"acf"`
	PACF             []float64 `json:"pacf"`
	Bound            float64   `json:"bound"`
	LjungBox         *LjungBox `json:"ljung_box"`
	CrossCorrelation []float64 `json:"cross_correlation,omitzero"`
}

// Analysis is acf.
var Analysis = engine.Define(engine.Definition[Params, engine.Many[Result]]{
	Name: "acf",
	Roles: []engine.Role{
		{Name: "x", Kinds: engine.OnlySeries, Required: true},
		{Name: "y", Kinds: engine.OnlySeries, PairsWith: "x"},
	},
	Check: func(in engine.Shapes, p Params) error {
		if rows := in.Of("y").Rows; rows > 1 {
			return fault.Input("y", "has %d rows, but must be one series: put the others in x", rows)
		}
		return p.checkLength(in.Of("x").Columns, in.Of("x").Period)
	},
	Memory: func(in engine.Shapes, p Params) float64 {
		rows, length := in.Size("x")
		lags := float64(p.lagsFor(in.Of("x").Columns, in.Of("x").Period))
		return engine.SeriesMemory(rows, 5*lags, 3*length+40*lags)
	},
	Run: run,
})

// mostLags is the spec's limit, which also bounds the default: partial autocorrelations take lags² steps.
const mostLags = 50000

func (p Params) lagsFor(n, period int) int {
	usual := max(int(10*math.Log10(float64(n))+1e-9), 2*cmp.Or(p.Period, period, 1))
	return cmp.Or(p.Lags, min(usual, n-1, mostLags))
}

func (p Params) checkLength(n, period int) error {
	if err := require.Length(n, max(p.Lags, 1)+1, "an autocorrelation at "+fault.Count(max(p.Lags, 1), "lag")); err != nil {
		return err
	}
	if lags := p.lagsFor(n, period); p.FittedParameters >= lags {
		return fault.Param("fitted_parameters", "is %d, which leaves the Ljung-Box test of %s no degree of freedom: raise lags", p.FittedParameters, fault.Count(lags, "lag"))
	}
	return nil
}

func run(ctx context.Context, in engine.Inputs, p Params) (engine.Many[Result], error) {
	x := in["x"]
	var v []float64
	if y := in["y"]; y != nil {
		if stats.Constant(y.Values.Data, stats.MaxAbs(y.Values.Data)) {
			return engine.Many[Result]{}, fault.Input("y", "is constant or empty, so its variance is 0 and the cross-correlation is undefined")
		}
		v = centred(y.Values.Data)
	}
	return engine.EachSeries(ctx, x, func(ctx context.Context, row int) (*Result, error) {
		result, err := correlate(ctx, x.Values.Row(row), x.Period, p)
		if err == nil && v != nil {
			result.CrossCorrelation, err = crossCorrelation(ctx, centred(x.Values.Row(row)), v, result.Lags)
		}
		return result, err
	})
}

func correlate(ctx context.Context, x []float64, period int, p Params) (*Result, error) {
	n := len(x) - array.CountMissing(x)
	if err := cmp.Or(p.checkLength(n, period), require.Variation(x, "the autocorrelation")); err != nil {
		return nil, err
	}
	c, err := Autocovariance(ctx, x, p.lagsFor(n, period))
	if err != nil {
		return nil, err
	}
	r := &Result{
		Lags: len(c) - 1, Mean: stats.Mean(x), Autocovariance: c, ACF: make([]float64, len(c)),
		Bound: stats.Z(p.Level) / math.Sqrt(float64(n)), LjungBox: ljungBox(c, n, p.FittedParameters),
	}
	for h := range c {
		r.ACF[h] = c[h] / c[0]
	}
	r.PACF, _, err = DurbinLevinson(ctx, r.ACF)
	return r, err
}

// crossCorrelation returns Σₜ uₜ₊ₕ vₜ / (‖u‖ ‖v‖) for h = −lags..lags.
func crossCorrelation(ctx context.Context, u, v []float64, lags int) ([]float64, error) {
	leading, err := laggedProducts(ctx, v, u, lags)
	if err != nil {
		return nil, err
	}
	lagging, err := laggedProducts(ctx, u, v, lags)
	if err != nil {
		return nil, err
	}
	slices.Reverse(leading)
	both := append(leading, lagging[1:]...)
	floats.Scale(1/(floats.Norm(u, 2)*floats.Norm(v, 2)), both)
	return both, nil
}
