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
		t.scales[i], _ = t.changes.within(p.start(origin), origin)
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
	return &SeriesScores{t.scores(ctx), t.forecasts}, nil
}

func (t *seriesTest) changesOver(period int) changes {
	return newChanges(len(t.x), period, t.Window, func(at int) float64 { return math.Abs(t.x[at+period] - t.x[at]) })
}

// record scores the forecast from origin i of the value h steps after the gap.
func (t *seriesTest) record(i, h int, forecast, lower, upper float64) {
	actual := t.x[t.origins[i]+t.Gap+h]
	t.forecasts.Set(i, h, forecast)
	t.errors.Set(i, h, actual-forecast)
	t.covered.Set(i, h, inside(actual, lower, upper))
}

// runNaive repeats the latest value of each phase, as if every phase were a random walk.
func (t *seriesTest) runNaive(ctx context.Context) error {
	changes, z := t.changes, stats.Z(t.Level)
	if t.Forecaster.Analysis == "naive" && t.Period > 1 {
		changes = t.changesOver(1)
	}
	period := changes.period
	// latest[t] is the last observed position of t's phase, up to t, or else is negative.
	latest := make([]int, len(t.x))
	for at, v := range t.x {
		if latest[at] = at; math.IsNaN(v) {
			if latest[at] = -1; at >= period {
				latest[at] = latest[at-period]
			}
		}
	}
	return eachOrigin(ctx, t.origins, 1+16384/t.Horizon, func(_ context.Context, i int) error {
		origin := t.origins[i]
		_, variance := changes.within(t.start(origin), origin)
		for h := range t.Horizon {
			periods := (t.Gap+h)/period + 1
			if from := origin + t.Gap + h - periods*period; from >= 0 && latest[from] >= t.start(origin) {
				forecast, margin := t.x[latest[from]], z*math.Sqrt(variance*float64(periods))
				t.record(i, h, forecast, forecast-margin, forecast+margin)
			}
		}
		return nil
	})
}

func (t *seriesTest) runModel(ctx context.Context, m *model, covariates *dataset.Dataset) error {
	var unconverged atomic.Int64
	err := eachOrigin(ctx, t.origins, 1, func(ctx context.Context, i int) error {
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
			t.record(i, h, p.Forecast[t.Gap+h], p.Lower[t.Gap+h], p.Upper[t.Gap+h])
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
