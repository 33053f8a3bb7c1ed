// Package anomalies finds the values of a series that its other values do not predict.
//
// Each value is judged by a fit that has not seen it. Residuals from a smoother that has, such as a
// running median, crowd at zero, which shrinks their scale and flags ordinary values.
package anomalies

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/require"
	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/fault"
)

// Params are the parameters of [Analysis]. Each is 0 if left out.
type Params struct {
	Threshold float64 `json:"threshold"`
	Window    int     `json:"window"`
	Period    int     `json:"period"`
}

// Result is the answer for one series.
type Result struct {
	Indices     []int     `json:"indices"`
	Scores      []float64 `json:"scores"`
	Expected    []float64 `json:"expected"`
	Cleaned     []float64 `json:"cleaned"`
	Scale       float64   `json:"scale"`
	PhaseScales []float64 `json:"phase_scales,omitzero"`
	Threshold   float64   `json:"threshold"`
	Window      int       `json:"window"`
	Period      int       `json:"period"`
}

// Analysis is anomalies.
var Analysis = engine.Define(engine.Definition[Params, engine.Timed[Result]]{
	Name:  "anomalies",
	Roles: []engine.Role{{Name: "x", Kinds: engine.OnlySeries, Required: true}},
	Check: func(in engine.Shapes, p Params) error { return p.checkLength(in.Of("x").Columns) },
	Memory: func(in engine.Shapes, p Params) float64 {
		rows, length := in.Size("x")
		return engine.SeriesMemory(rows, 3*length, 8*length+float64(p.Window*p.Window))
	},
	Run: func(ctx context.Context, in engine.Inputs, p Params) (engine.Timed[Result], error) {
		x := in["x"]
		p.Period = cmp.Or(p.Period, x.Period, 1)
		return engine.EachTimed(ctx, x, p, detect)
	},
})

var usualWindows = []int{10, 20, 40}

func (p Params) checkLength(observed int) error {
	window := max(p.Window, usualWindows[0])
	return require.Length(observed, window+1, "judging each value by "+fault.Count(window, "other"))
}

// usualThreshold leaves a chance of 1% that any of n Gaussian values is flagged. In a short series the
// scores follow Student's t, since a median size is as precise as a standard deviation of 37% of the values.
func usualThreshold(n int) float64 {
	const falseAlarms, efficiency, long = 0.01, 0.37, 190
	tails := falseAlarms / float64(n)
	if n >= long {
		return stats.Z(1 - tails)
	}
	return -distuv.StudentsT{Sigma: 1, Nu: efficiency * float64(n)}.Quantile(tails / 2)
}

func detect(ctx context.Context, x []float64, p Params) (*Result, error) {
	n := len(x) - array.CountMissing(x)
	if err := p.checkLength(n); err != nil {
		return nil, err
	}
	r := &Result{Period: p.Period, Threshold: cmp.Or(p.Threshold, usualThreshold(n)), Cleaned: slices.Clone(x)}
	if p.Period > 1 && len(x) < 4*p.Period {
		engine.Warn(ctx, "season_ignored", "#/inputs/x", "the season is not allowed for, since that takes four periods (%d values) and there are %d", 4*p.Period, len(x))
		r.Period = 1
	}
	windows := slices.DeleteFunc(slices.Clone(usualWindows), func(w int) bool { return w >= n })
	if p.Window > 0 {
		windows = []int{p.Window}
	}
	if err := r.expect(ctx, x, windows); err != nil {
		return nil, err
	}
	r.score(x)
	for t, score := range r.Scores {
		if math.Abs(score) > r.Threshold {
			r.Indices, r.Cleaned[t] = append(r.Indices, t), r.Expected[t]
		}
	}
	if flagged := len(r.Indices); p.Threshold == 0 && flagged > max(5, n/30) {
		engine.Warn(ctx, "many_anomalies", "#/inputs/x", "%d of %d values are flagged, and many may be ordinary: counts, rounded values and noise "+
			"whose spread changes do not suit the default threshold, so raise it before you use cleaned", flagged, n)
	}
	if n < len(x) {
		engine.Warn(ctx, "gaps_kept", "#/inputs/x", "scores and cleaned are null where x is; expected has a value there")
	}
	return r, nil
}

// expect predicts each value from the season and a line through its neighbours, with the first of
// the windows that has the least mean absolute error.
func (r *Result) expect(ctx context.Context, x []float64, windows []int) error {
	pattern, season := []float64{0}, make([]float64, len(x))
	if r.Period > 1 {
		var err error
		if pattern, season, err = seasonOf(ctx, x, r.Period); err != nil {
			return err
		}
	}
	adjusted := points{make([]float64, 0, len(x)), make([]float64, 0, len(x))}
	for t, v := range x {
		if !math.IsNaN(v) {
			adjusted.t, adjusted.y = append(adjusted.t, float64(t)), append(adjusted.y, v-pattern[t%r.Period])
		}
	}
	least, rounding := math.Inf(1), stats.Rounding*stats.MaxAbs(x)
	for i, window := range windows {
		expected, err := adjusted.predict(ctx, len(x), window)
		if err != nil {
			return err
		}
		floats.Add(expected, season)
		miss := 0.0
		for _, t := range adjusted.t {
			miss += math.Abs(x[int(t)]-expected[int(t)]) / float64(len(adjusted.t))
		}
		if miss < least-rounding {
			least, r.Window, r.Expected = miss, window, expected
		}
		engine.Progress(ctx, float64(i+1)/float64(len(windows)))
	}
	return nil
}

// score divides the residuals by their median size, or by their mean size where over half are 0.
// The factors make either the standard deviation of Gaussian noise.
func (r *Result) score(x []float64) {
	r.Scores = floats.SubTo(make([]float64, len(x)), x, r.Expected)
	floats.AddConst(-stats.Median(stats.Observed(r.Scores)), r.Scores)
	rounding := stats.Rounding * stats.MaxAbs(r.Expected) // not of x, where one huge value would hide all the others
	sizes := make([]float64, len(x))
	for t, v := range r.Scores {
		sizes[t] = math.Abs(v)
	}
	observed := stats.Observed(sizes)
	if r.Scale = scaleOf(observed); r.Scale <= rounding {
		r.Scale = 1.2533 * stats.Mean(observed)
	}
	scales := []float64{r.Scale}
	if r.Period > 1 {
		if byPhase := phaseScales(sizes, r.Period); byPhase != nil && slices.Min(byPhase) > rounding {
			r.PhaseScales, scales = byPhase, byPhase
		}
	}
	for t, v := range r.Scores {
		if r.Scores[t] = v / scales[t%len(scales)]; r.Scale <= rounding && !math.IsNaN(v) {
			r.Scores[t] = 0
		}
	}
}
