package backtest

import (
	"context"
	"math"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"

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

// seriesTest is the backtest of one series at a time. It keeps its working memory for the next.
type seriesTest struct {
	Params
	trials
	x, steps  []float64
	changes   changes
	forecasts array.Matrix
}

func (t *seriesTest) run(ctx context.Context, x []float64, origins []int, covariates *dataset.Dataset) (*SeriesScores, error) {
	gaps := array.CountMissing(x)
	if err := require.Length(len(x)-gaps, 2, "a backtest"); err != nil {
		return nil, err
	}
	t.x, t.forecasts = x, array.New(len(origins), t.Horizon)
	t.reset(origins, t.Horizon)
	if ctx.Err() != nil { // each step takes a while on millions of values
		return nil, ctx.Err()
	}
	t.sumChanges(t.Period)
	err := parallel.Ranges(ctx, len(origins), 1<<16, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			t.scales[i] = t.changes.within(t.start(origins[i]), origins[i]).meanSize()
		}
	})
	if err != nil {
		return nil, err
	}
	if model := t.Forecaster.model(t.Period); model != nil {
		err = t.runModel(ctx, model, covariates)
	} else {
		err = t.runNaive(ctx, gaps > 0)
	}
	if err != nil {
		return nil, err
	}
	return &SeriesScores{t.scores(ctx), t.forecasts}, ctx.Err()
}

func (t *seriesTest) sumChanges(period int) {
	n := max(0, len(t.x)-period)
	t.steps = floats.SubTo(resized(t.steps, n), t.x[len(t.x)-n:], t.x[:n])
	t.changes.set(t.steps, period, t.Window)
}

// naiveLead says how a naive forecaster reaches one lead.
type naiveLead struct {
	back  int     // from the origin to the latest position in the lead's phase
	width float64 // the margin, in standard deviations of a change
}

// runNaive repeats the latest value of each phase, as if every phase were a random walk.
func (t *seriesTest) runNaive(ctx context.Context, hasGaps bool) error {
	if t.Forecaster.Analysis == "naive" && t.Period > 1 {
		t.sumChanges(1)
	}
	period, z, leads := t.changes.period, stats.Z(t.Level), make([]naiveLead, t.Horizon)
	for h := range leads {
		periods := (t.Gap+h)/period + 1
		leads[h] = naiveLead{periods*period - t.Gap - h, z * math.Sqrt(float64(periods))}
	}
	var latest []int
	if hasGaps {
		latest = latestObserved(t.x, period)
	}
	return parallel.Ranges(ctx, len(t.origins), 1+65536/t.Horizon, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			t.repeatLatest(i, leads, latest)
		}
	})
}

// repeatLatest makes the naive forecasts from origin i. Latest is nil if x has no gaps.
func (t *seriesTest) repeatLatest(i int, leads []naiveLead, latest []int) {
	x, origin, n := t.x, t.origins[i], len(leads)
	start, actual := t.start(origin), x[origin+t.Gap:][:n]
	sigma := math.Sqrt(t.changes.within(start, origin).meanSquare())
	forecasts, errors, covered := t.forecasts.Data[i*n:][:n], t.errors.Data[i*n:][:n], t.covered.Data[i*n:][:n]
	for h, lead := range leads {
		from, forecast, margin := origin-lead.back, math.NaN(), sigma*lead.width
		if uint(from) < uint(len(latest)) {
			from = latest[from]
		}
		if from >= start {
			forecast = x[from]
		}
		forecasts[h], errors[h], covered[h] = forecast, actual[h]-forecast, inside(actual[h], forecast-margin, forecast+margin)
	}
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
	setMissing(t.forecasts)
	setMissing(t.errors)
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
