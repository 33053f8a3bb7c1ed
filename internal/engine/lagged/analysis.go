package lagged

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/lagcov"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/fault"
)

// Analysis is the catalogue's entry for lagged_regression.
var Analysis = engine.Define(engine.Definition[Params, *Result]{
	Name: "lagged_regression",
	Roles: []engine.Role{
		lagcov.RoleX,
		{Name: "y", Kinds: engine.OnlyCurves, Required: true, Complete: true, TimeOrder: true, PairsWith: "x"},
		lagcov.RoleNewX,
	},
	Check:  check,
	Memory: memory,
	Run:    run,
	Reuse:  engine.Reusable(1, func(r *Result) *model { return r.model }, apply),
})

// Params are the parameters of the analysis.
type Params struct {
	Lags       engine.CountOrList[int] `json:"lags"`
	Method     string                  `json:"method"`
	Components int                     `json:"components"`
	lagcov.Window
}

// Summary is what a fit's job and the jobs that apply it all report.
type Summary struct {
	Method     string    `json:"method"`
	Grid       []float64 `json:"grid"`
	XGrid      []float64 `json:"x_grid"`
	Lags       []int     `json:"lags"`
	Components int       `json:"components"`
}

// Result is the answer of the analysis.
type Result struct {
	Summary
	LagWindow string      `json:"lag_window,omitzero"`
	Bandwidth float64     `json:"bandwidth,omitzero"`
	Kernels   array.Stack `json:"kernels,omitzero"`
	Norms     []float64   `json:"norms,omitzero"`
	Intercept []float64   `json:"intercept,omitzero"`
	dataset.Names
	Fitted      array.Matrix `json:"fitted,omitzero"`
	RSquared    *float64     `json:"r_squared,omitzero"`
	NewIDs      []string     `json:"new_ids,omitzero"`
	Predictions array.Matrix `json:"predictions,omitzero"`

	model *model
}

func check(in engine.Shapes, p Params) error {
	x, lags := in.Of("x"), lagcov.Listed(p.Lags, 0)
	if err := lagcov.CheckLength(x.Rows); err != nil {
		return err
	}
	if err := lagcov.CheckLags("lags", lags, x.Rows); err != nil {
		return err
	}
	lo, hi := usable(lags, x.Rows)
	switch {
	case hi-lo < 2:
		return fault.Param("lags", "spans %d curves, which leaves under 2 of the %d rows with all their lags: use shorter lags", x.Rows-hi+lo+1, x.Rows)
	case p.Method == "frequency":
		return lagcov.CheckRank(p.Components, min(x.Rows-1, x.Columns))
	case p.Bandwidth > 0:
		return fault.Param("bandwidth", `has no effect on the method time: leave it out, or set method to "frequency"`)
	case p.Shape != lagcov.Bartlett:
		return fault.Param("lag_window", `has no effect on the method time: leave it out, or set method to "frequency"`)
	}
	return lagcov.CheckRank(p.Components, min(hi-lo-1, x.Columns*len(p.mostLags(x.Rows))))
}

func (p Params) mostLags(n int) []int {
	if p.Lags.Given() {
		return lagcov.Listed(p.Lags, 0)
	}
	return lagcov.Range(0, LongestSearch(n))
}

func memory(in engine.Shapes, params Params) float64 {
	n, p := in.Size("x")
	_, q := in.Size("y")
	later, _ := in.Size("new_x")
	lags := params.mostLags(int(n))
	count, reach, components := float64(len(lags)), float64(lagcov.Reach(lags)), float64(params.Components)
	series := lagcov.SeriesNumbers(n, max(p, q))
	correlating := lagcov.WorkingNumbers(n, p, q) - series
	numbers := series + (count+2)*p*q + n*q + (later+reach)*(p+q)
	if params.Method == "time" {
		return 8 * (numbers + correlating + TimeNumbers(n, p, q, count, components))
	}
	window := widestBandwidth(n, reach)
	if params.Bandwidth > 0 {
		window = params.MostSpectralLags(n)
	}
	directions := min(p, max(searchDirections, components))
	points := float64(lagcov.IntegrationPoints(int(window), int(reach)))
	operators := min(n, p) * (min(n, p) + 2*min(n, q))
	tuning := 2*n*directions + 40*directions*(count*count*directions+window*directions+count*min(n, q))
	sweeping := lagcov.SweepNumbers(min(n, p)*min(n, max(p, q))) + points*directions*(min(n, p)+min(n, q)+20)
	return 8 * (numbers + max(tuning, window*operators+max(correlating, sweeping)))
}

func run(ctx context.Context, in engine.Inputs, params Params) (r *Result, err error) {
	x, y := in["x"], in["y"]
	p := Problem{Lags: lagcov.Listed(params.Lags, 0), Components: params.Components}
	if p.X, err = lagcov.FromCurves(ctx, "x", x); err != nil {
		return nil, err
	}
	if p.Y, err = lagcov.FromCurves(ctx, "y", y); err != nil {
		return nil, err
	}
	r = &Result{Method: params.Method, Grid: y.Grid, XGrid: x.Grid, Names: x.Names}
	var response array.Matrix
	if params.Method == "time" {
		response, err = r.byTime(engine.Part(ctx, 0, 0.9), p)
	} else {
		err = r.byFrequency(engine.Part(ctx, 0, 0.9), p, params.Window)
	}
	if err != nil {
		return nil, err
	}
	back, _ := lagcov.Extent(r.Lags)
	r.model = &model{Summary: r.Summary, Kernels: r.Kernels, Mean: p.X.Mean, Last: x.Values.Slice(x.Rows()-back, x.Rows())}
	if response.Data == nil {
		response = array.New(y.Rows(), len(y.Grid))
		if err := r.model.addResponse(ctx, response, 0, x.Values); err != nil {
			return nil, err
		}
	}
	if err := r.assess(ctx, response, y.Values); err != nil {
		return nil, err
	}
	return r, r.predict(ctx, r.model, in["new_x"])
}

// byTime also returns the response to x, which the factors give for less than the kernels do.
func (r *Result) byTime(ctx context.Context, p Problem) (response array.Matrix, err error) {
	factors, err := FitTime(ctx, p)
	if err != nil {
		return response, err
	}
	r.Lags, r.Components = factors.Lags, factors.Loadings.Rows
	if r.Kernels, err = factors.Kernels(ctx); err != nil {
		return response, err
	}
	return linalg.Mul(ctx, factors.scores, factors.Loadings)
}

func (r *Result) byFrequency(ctx context.Context, p Problem, window lagcov.Window) error {
	tuning, err := p.tuneFrequency(engine.Part(ctx, 0, 0.5), window)
	if err != nil {
		return err
	}
	r.Lags, r.LagWindow, r.Bandwidth = p.Lags, window.Shape, tuning.window.Bandwidth
	if reach := lagcov.Reach(r.Lags); float64(reach) >= r.Bandwidth {
		engine.Warn(ctx, "bandwidth_below_lags", "#/params/bandwidth",
			"the bandwidth %v gives lag %d no weight, which shrinks its kernel to almost nothing: use several times the largest lag", r.Bandwidth, reach)
	}
	r.Kernels, r.Components, err = p.fitFrequency(engine.Part(ctx, 0.5, 1), tuning)
	return err
}

// assess sets the intercept that centres the residuals of the usable rows, and measures the fit.
// Fitted comes as the response to x less its mean, and gains the level.
func (r *Result) assess(ctx context.Context, fitted, y array.Matrix) error {
	xWeights, weights := linalg.Trapezoid(r.XGrid), linalg.Trapezoid(r.Grid)
	lo, hi := usable(r.Lags, y.Rows)
	mean, err := linalg.ColumnMeans(ctx, y.Slice(lo, hi))
	if err != nil {
		return err
	}
	explained, err := linalg.ColumnMeans(ctx, fitted.Slice(lo, hi))
	if err != nil {
		return err
	}
	r.model.Level = floats.SubTo(explained, mean, explained)
	r.Intercept = slices.Clone(r.model.Level)
	floats.Sub(r.Intercept, lagcov.SteadyOutput(r.Kernels, r.model.Mean, xWeights))
	var residual, total float64
	for t := range y.Rows {
		if floats.Add(fitted.Row(t), r.model.Level); t >= lo && t < hi {
			residual += lagcov.SquaredDistance(y.Row(t), fitted.Row(t), weights)
			total += lagcov.SquaredDistance(y.Row(t), mean, weights)
		}
	}
	if r.RSquared = new(1 - residual/total); total == 0 {
		*r.RSquared = math.NaN()
		engine.Warn(ctx, "no_variation", "#/inputs/y", "r_squared is null: y is the same in every row that has all its lags")
	}
	if engine.Wants(ctx, "fitted", len(fitted.Data)) {
		r.Fitted = fitted
	}
	r.Norms = kernelNorms(r.Kernels, weights, xWeights)
	return nil
}

func kernelNorms(kernels array.Stack, rowWeights, colWeights []float64) []float64 {
	norms, zero := make([]float64, kernels.Count), make([]float64, kernels.Cols)
	for k := range norms {
		for i, w := range rowWeights {
			norms[k] += w * lagcov.SquaredDistance(kernels.Matrix(k).Row(i), zero, colWeights)
		}
	}
	return linalg.Sqrt(norms)
}
