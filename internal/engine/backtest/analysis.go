package backtest

import (
	"cmp"
	"context"
	"runtime"
	"sync"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/fault"
)

// Params are the parameters of [Analysis]. Period is 0 if left out.
type Params struct {
	Schedule
	Forecaster Forecaster `json:"forecaster"`
	Level      float64    `json:"level"`
	Period     int        `json:"period"`
	Gaps       string     `json:"gaps"`
}

// Result has Series for series, and Curves for curves.
type Result struct {
	Series  []engine.One[SeriesScores] `json:"series,omitzero"`
	Curves  *Scores                    `json:",inline"`
	Initial int                        `json:"initial"`
	Period  int                        `json:"period"`
	Time    dataset.Timeline           `json:"time,omitzero"`
}

// Analysis is backtest.
var Analysis = engine.Define(engine.Definition[Params, Result]{
	Name: "backtest",
	Roles: []engine.Role{
		{Name: "x", Kinds: []dataset.Kind{dataset.Series, dataset.Curves}, Required: true},
		{Name: "covariates", Kinds: engine.OnlySeries, Complete: true},
		{Name: "covariate_curves", Kinds: engine.OnlyCurves, Complete: true, TimeOrder: true},
	},
	Check: func(in engine.Shapes, p Params) error {
		p.Period = cmp.Or(p.Period, in.Of("x").Period, 1)
		if err := cmp.Or(checkInputs(in, p), p.check(lengthOf(in))); err != nil {
			return err
		}
		return checkForecaster(in, p)
	},
	Memory: memory,
	Run:    run,
})

func run(ctx context.Context, in engine.Inputs, p Params) (Result, error) {
	x := in["x"]
	p.Period = cmp.Or(p.Period, x.Period, 1)
	if x.Kind == dataset.Curves {
		scores, err := testCurves(ctx, in, p)
		return Result{Curves: scores, Initial: p.first(x.Rows()), Period: p.Period}, err
	}
	origins, tests := p.origins(x.Values.Cols), sync.Pool{New: func() any { return &seriesTest{Params: p} }}
	many, err := engine.EachSeries(ctx, x, func(ctx context.Context, row int) (*SeriesScores, error) {
		test := tests.Get().(*seriesTest)
		defer tests.Put(test)
		return test.run(ctx, x.Values.Row(row), origins, in["covariates"])
	})
	return Result{Series: many.Series, Initial: origins[0], Period: p.Period, Time: x.Time}, err
}

// lengthOf counts the times in x.
func lengthOf(in engine.Shapes) int {
	if in.Of("x").Kind == dataset.Curves {
		return in.Of("x").Rows
	}
	return in.Of("x").Columns
}

func checkInputs(in engine.Shapes, p Params) error {
	length, name := lengthOf(in), p.Forecaster.Analysis
	switch ofCurves := p.Forecaster.curves != nil; {
	case ofCurves && in.Of("x").Kind != dataset.Curves:
		return fault.Input("x", "holds series, but forecast_curves takes curves: give curves, or test arima, structural or a naive forecaster")
	case !ofCurves && in.Of("x").Kind == dataset.Curves:
		return fault.Param("forecaster/analysis", `is %q, which takes series, but x holds curves: use "forecast_curves", which has the methods naive and arima too`, name)
	case !ofCurves && in.Has("covariate_curves"):
		return fault.Input("covariate_curves", "is used only by forecast_curves: leave it out")
	case !ofCurves && p.Gaps != "interpolate":
		return fault.Param("gaps", "applies only to curves: the forecasters of series take gaps as they are")
	case !ofCurves && p.Forecaster.model(p.Period) == nil && in.Has("covariates"):
		return fault.Input("covariates", "is not used by the forecaster %s: leave it out", name)
	case in.Has("covariates") && in.Of("covariates").Columns < length:
		return fault.Input("covariates", "has %s, but needs one for each of the %d times in x", fault.Count(in.Of("covariates").Columns, "column"), length)
	case in.Has("covariate_curves") && in.Of("covariate_curves").Rows < length:
		return fault.Input("covariate_curves", "has %s, but needs one for each of the %d in x", fault.Count(in.Of("covariate_curves").Rows, "curve"), length)
	}
	return nil
}

func checkForecaster(in engine.Shapes, p Params) error {
	longest := p.longest(lengthOf(in))
	if m := p.Forecaster.model(p.Period); m != nil {
		return inForecaster(cmp.Or(p.checkOverridden(*cmp.Or(m.shared.Horizon, &p.Horizon), m.shared.Level), m.params.Check()))
	}
	switch own := p.Forecaster.curves; {
	case own == nil && p.Forecaster.Analysis == "seasonal_naive" && p.Period == 1:
		return fault.Param("period", `is required by seasonal_naive: give it here or in the dataset, or use "naive"`)
	case own == nil && p.Forecaster.Analysis == "seasonal_naive" && longest < p.Period:
		return fault.Param("period", "is %d, but no origin sees more than %s: raise window or initial", p.Period, fault.Count(longest, "value"))
	case own == nil:
		return nil
	case own.Penalty > 0:
		return inForecaster(fault.Param("penalty", "is for a partly seen curve, which a backtest does not have: leave it out"))
	case own.CovariateComponents > 0 && !in.Has("covariate_curves"):
		return inForecaster(fault.Param("covariate_components", "has no effect without the input covariate_curves: leave it out"))
	default:
		return inForecaster(cmp.Or(p.checkOverridden(own.Horizon, own.Level), p.curveParams().Check(longest)))
	}
}

// checkOverridden refuses a horizon or level of the forecaster's that is neither its default nor the backtest's.
func (p Params) checkOverridden(horizon int, level float64) error {
	const advice = "is set by the backtest: give it beside forecaster, not inside it"
	if horizon != 1 && horizon != p.Horizon {
		return fault.Param("horizon", advice)
	}
	if level != 0.95 && level != p.Level {
		return fault.Param("level", advice)
	}
	return nil
}

func memory(in engine.Shapes, p Params) float64 {
	x, length := in.Of("x"), lengthOf(in)
	origins, longest, covariates := float64(p.count(length)), p.longest(length), in.Of("covariates").Rows
	cells, cores := origins*float64(p.Horizon), float64(runtime.GOMAXPROCS(0))
	kept, working := 2*cells+origins+4*float64(p.Horizon), cells+2*origins+13*float64(length)
	perFit := 8 * float64(covariates) * float64(length)
	if p.Forecaster.curves != nil {
		n, points := float64(longest), float64(x.Columns)
		perFit += p.curveParams().Memory(in, n, points) + 8*n*points
		return 8*(kept+working) + min(cores, origins)*perFit
	}
	if m := p.Forecaster.model(cmp.Or(p.Period, x.Period, 1)); m != nil {
		answer, meanwhile := m.params.Memory(longest, p.leads(), covariates, x.Missing)
		perFit += 8 * (answer + meanwhile)
	}
	return engine.SeriesMemory(float64(x.Rows), kept, working) + min(cores, origins*float64(x.Rows))*perFit
}
