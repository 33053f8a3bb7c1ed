package backtest

import (
	"context"
	"math"
	"sync/atomic"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/require"
	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/engine/univariate"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// SeriesScores is the answer for one series.
type SeriesScores struct {
	Scores
	Forecasts array.Matrix `json:"forecasts"`
}

// seriesTest is the backtest of one series.
type seriesTest struct {
	Params
	trials
	x         []float64
	changes   changes
	forecasts array.Matrix
}

func testSeries(ctx context.Context, x []float64, origins []int, covariates *dataset.Dataset, p Params) (*SeriesScores, error) {
	if err := require.Length(len(x)-array.CountMissing(x), 2, "a backtest"); err != nil {
		return nil, err
	}
	t := seriesTest{Params: p, trials: newTrials(origins, p.Horizon), x: x, forecasts: missing(len(origins), p.Horizon)}
	t.changes = t.changesOver(p.Period)
	for i, origin := range origins {
		t.scales[i], _ = t.changes.within(t.start(origin), origin)
	}
	var err error
	if model := p.Forecaster.model(p.Period); model != nil {
		err = t.runModel(ctx, model, covariates)
	} else {
		err = t.runNaive(ctx)
	}
	if err != nil {
		return nil, err
	}
	return &SeriesScores{t.scores(ctx), t.forecasts}, ctx.Err()
}

func (t *seriesTest) changesOver(period int) changes {
	return newChanges(len(t.x), period, t.Window, func(at int) float64 { return math.Abs(t.x[at+period] - t.x[at]) })
}

// runNaive repeats the latest value of each phase, as if every phase were a random walk.
func (t *seriesTest) runNaive(ctx context.Context) error {
	changes := t.changes
	if t.Forecaster.Analysis == "naive" && t.Period > 1 {
		changes = t.changesOver(1)
	}
	latest, z := latestObserved(t.x, changes.period), stats.Z(t.Level)
	back, widths := make([]int, t.Horizon), make([]float64, t.Horizon) // from the origin to each lead's phase; its margin in σ
	for h := range back {
		periods := (t.Gap+h)/changes.period + 1
		back[h], widths[h] = periods*changes.period-t.Gap-h, z*math.Sqrt(float64(periods))
	}
	return parallel.Chunks(ctx, len(t.origins), 1+65536/t.Horizon, func(lo, hi int) error {
		for i := lo; i < hi; i++ {
			origin := t.origins[i]
			start, actual := t.start(origin), t.x[origin+t.Gap:]
			_, variance := changes.within(start, origin)
			sigma, forecasts, errors, covered := math.Sqrt(variance), t.forecasts.Row(i), t.errors.Row(i), t.covered.Row(i)
			for h, steps := range back {
				if from := origin - steps; from >= 0 && latest[from] >= start {
					forecast, margin := t.x[latest[from]], sigma*widths[h]
					forecasts[h], errors[h], covered[h] = forecast, actual[h]-forecast, inside(actual[h], forecast-margin, forecast+margin)
				}
			}
		}
		return nil
	})
}

// latestObserved returns, for each position, the last one up to it in its phase that is not a gap, or else -1.
func latestObserved(x []float64, period int) []int {
	latest := make([]int, len(x))
	for t, v := range x {
		switch {
		case !math.IsNaN(v):
			latest[t] = t
		case t >= period:
			latest[t] = latest[t-period]
		default:
			latest[t] = -1
		}
	}
	return latest
}

func (t *seriesTest) runModel(ctx context.Context, m *model, covariates *dataset.Dataset) error {
	var unconverged atomic.Int64
	err := eachOrigin(ctx, t.origins, func(ctx context.Context, i int) error {
		start, origin := t.start(t.origins[i]), t.origins[i]
		data := univariate.Data{X: t.x[start:origin:origin]}
		if covariates != nil {
			data.Covariates, data.CovariateIDs = columns(covariates, start, origin+t.leads()).Values, covariates.IDs
		}
		fitted, converged, err := m.fit(ctx, data)
		if err != nil {
			return err
		}
		if !converged {
			unconverged.Add(1)
		}
		p, err := fitted.Forecast(ctx, data, t.leads(), t.Level)
		for h := 0; h < t.Horizon && err == nil; h++ {
			lead := t.Gap + h
			t.forecasts.Set(i, h, p.Forecast[lead])
			t.errors.Set(i, h, t.x[origin+lead]-p.Forecast[lead])
			t.covered.Set(i, h, inside(t.x[origin+lead], p.Lower[lead], p.Upper[lead]))
		}
		return err
	})
	if count := unconverged.Load(); count > 0 {
		engine.Warn(ctx, "not_converged", "#/params/forecaster", "the fit stopped short of a maximum at %s; its forecasts are scored all the same", fault.Count(int(count), "origin"))
	}
	return err
}

// columns returns a copy of the series from position lo to hi − 1.
func columns(d *dataset.Dataset, lo, hi int) *dataset.Dataset {
	return &dataset.Dataset{Kind: d.Kind, Names: d.Names, Values: linalg.Of(d.Values).Cols(lo, hi).Matrix()}
}
