package univariate

import (
	"cmp"
	"context"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/fault"
)

const (
	covariatesAt   = "#/inputs/covariates"
	mostCovariates = 500
)

// Method is a kind of model M, with parameters P, whose answer for one series is R.
type Method[P, M, R any] struct {
	Name   string
	Shared func(p *P) *Params

	// Check refuses parameters that no series can satisfy.
	Check func(p P) error
	// Memory counts the numbers that one series keeps, and the others that it needs meanwhile.
	Memory func(p P, length, horizon, covariates, gaps int) (kept, working float64)

	Fit    func(ctx context.Context, data Data, p P) (*M, error)
	Report func(ctx context.Context, model *M, data Data, horizon int, level float64) (*R, error)
}

// Result is the answer of a job.
type Result[M, R any] struct {
	Time         dataset.Timeline `json:"time,omitzero"`
	ForecastTime dataset.Timeline `json:"forecast_time,omitzero"`
	Series       []engine.One[R]  `json:"series"`

	Fit fit[M] `json:"-"`
}

// fit is the stored model. It keeps the data, since a filter must pass through them to go on.
type fit[M any] struct {
	X          *dataset.Dataset `json:"x"`
	Covariates *dataset.Dataset `json:"covariates,omitzero"` // at the times of X
	Models     []*M             `json:"models"`              // nil where a row failed
}

// Analysis returns the job that fits the model to each row of x.
func (m Method[P, M, R]) Analysis() *engine.Analysis {
	return engine.Define(engine.Definition[P, *Result[M, R]]{
		Name: m.Name,
		Roles: []engine.Role{
			{Name: "x", Kinds: engine.OnlySeries, Required: true},
			{Name: "new_x", Kinds: engine.OnlySeries, Like: "x", WithModel: true},
			{Name: "covariates", Kinds: engine.OnlySeries, Like: "covariates", WithModel: true, Complete: true},
		},
		Check: m.check, Memory: m.memory, Run: m.run,
		Forecasts: true,
		Reuse:     engine.Reusable(1, func(r *Result[M, R]) fit[M] { return r.Fit }, m.apply),
	})
}

func (m Method[P, M, R]) withPeriod(p P, period int) (P, Params) {
	shared := m.Shared(&p)
	shared.Period = cmp.Or(shared.Period, period, 1)
	return p, *shared
}

func (m Method[P, M, R]) check(in engine.Shapes, p P) error {
	x, covariates := in.Of("x"), in.Of("covariates")
	p, shared := m.withPeriod(p, x.Period)
	if _, err := shared.Leads(x.Columns+in.Of("new_x").Columns, covariates.Columns, covariatesAt); err != nil {
		return err
	}
	if covariates.Rows > mostCovariates {
		return fault.At(covariatesAt, "has %d rows, and %d is the most: give one row a variable, and one column a time", covariates.Rows, mostCovariates)
	}
	return m.Check(p)
}

func (m Method[P, M, R]) memory(in engine.Shapes, p P) float64 {
	x, covariates := in.Of("x"), in.Of("covariates")
	p, shared := m.withPeriod(p, x.Period)
	length := x.Columns + in.Of("new_x").Columns
	horizon, _ := shared.Leads(0, covariates.Columns, covariatesAt)
	if shared.Horizon == nil && covariates.Rows > 0 {
		horizon = max(0, min(horizon, covariates.Columns-in.Of("new_x").Columns))
	}
	kept, working := m.Memory(p, length, horizon, covariates.Rows, x.Missing+in.Of("new_x").Missing)
	return engine.SeriesMemory(float64(x.Rows), kept+2*float64(length), working) + 16*float64(covariates.Rows)*float64(length+horizon)
}

func (m Method[P, M, R]) run(ctx context.Context, in engine.Inputs, p P) (*Result[M, R], error) {
	x := in["x"]
	p, shared := m.withPeriod(p, x.Period)
	kept := fit[M]{X: x, Covariates: firstColumns(in["covariates"], x.Values.Cols), Models: make([]*M, x.Rows())}
	result, err := m.answer(ctx, x, in["new_x"], in["covariates"], shared, func(ctx context.Context, row int, data Data) (model *M, err error) {
		data.X = data.X[:x.Values.Cols]
		kept.Models[row], err = m.Fit(ctx, data, p)
		return kept.Models[row], err
	})
	result.Fit = kept
	return result, err
}

func (m Method[P, M, R]) apply(ctx context.Context, kept fit[M], in engine.Inputs, p P) (*Result[M, R], error) {
	_, shared := m.withPeriod(p, kept.X.Period)
	later, covariates := in["new_x"], in["covariates"]
	switch {
	case kept.Covariates == nil && covariates != nil:
		return nil, fault.Input("covariates", "is given, but the model was fitted without: leave it out, or fit again")
	case kept.Covariates != nil && covariates == nil:
		return nil, fault.Input("covariates", "is required, as the model was fitted with %s: give their values for new_x and the horizon",
			fault.Count(kept.Covariates.Rows(), "covariate"))
	case covariates != nil:
		if _, err := shared.Leads(columns(later), columns(covariates), covariatesAt); err != nil {
			return nil, err
		}
		covariates = joined(kept.Covariates, covariates)
	}
	return m.answer(ctx, kept.X, later, covariates, shared, func(_ context.Context, row int, _ Data) (*M, error) {
		if kept.Models[row] == nil {
			return nil, fault.At("#/model", "has no fit for this series, which failed in that job")
		}
		return kept.Models[row], nil
	})
}

// answer reports on each row of x and what follows it, under the model that modelOf gives.
func (m Method[P, M, R]) answer(ctx context.Context, x, later, covariates *dataset.Dataset, shared Params,
	modelOf func(ctx context.Context, row int, data Data) (*M, error),
) (result *Result[M, R], err error) {
	result = &Result[M, R]{Time: x.Time}
	if later != nil {
		if result.Time, err = joinedTimes(ctx, x.Time, later); err != nil {
			return result, err
		}
		x = joined(x, later)
	}
	horizon, err := shared.Leads(columns(x), columns(covariates), covariatesAt)
	if err != nil {
		return result, err
	}
	many, err := engine.EachSeries(ctx, x, func(ctx context.Context, row int) (*R, error) {
		data := Data{X: x.Values.Row(row)}
		if covariates != nil {
			data.Covariates, data.CovariateIDs = covariates.Values, covariates.IDs
		}
		model, err := modelOf(engine.Part(ctx, 0, 0.9), row, data)
		if err != nil {
			return nil, err
		}
		return m.Report(ctx, model, data, horizon, shared.Level)
	})
	result.Series, result.ForecastTime = many.Series, result.Time.Next(horizon)
	return result, err
}

// longestHorizon is the maximum of the parameter horizon, to which its default keeps too.
const longestHorizon = 100_000

// Leads returns the horizon for a series of this length, where the field at pointer describes
// known times, or 0 if there is no such field. It refuses one that ends too early.
func (p Params) Leads(length, known int, pointer string) (int, error) {
	horizon := min(longestHorizon, max(10, 2*p.Period))
	if p.Horizon != nil {
		horizon = *p.Horizon
	} else if known > 0 {
		horizon = min(longestHorizon, max(0, known-length))
	}
	if known > 0 && known < length+horizon {
		return horizon, fault.At(pointer, "covers %s, but %s and a horizon of %d need %d: add the future values, or lower horizon",
			fault.Count(known, "time"), fault.Count(length, "observation"), horizon, length+horizon)
	}
	return horizon, nil
}
