package change

import (
	"cmp"
	"context"
	"math"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/lagcov"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/require"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// Changepoint is the catalogue's entry for changepoint.
var Changepoint = engine.Define(engine.Definition[Params, *Result]{
	Name: "changepoint",
	// Not Complete, which would refuse every series for a gap in one.
	Roles:  []engine.Role{{Name: "x", Kinds: []dataset.Kind{dataset.Curves, dataset.Series}, Required: true, TimeOrder: true}},
	Check:  checkChangepoint,
	Memory: changepointMemory,
	Run: func(ctx context.Context, in engine.Inputs, p Params) (*Result, error) {
		if in["x"].Kind == dataset.Curves {
			changes, err := inCurves(ctx, in["x"], p)
			return &Result{Changes: changes}, err
		}
		many, err := engine.EachSeries(ctx, in["x"], func(ctx context.Context, row int) (*Changes, error) { return inSeries(ctx, in["x"], row, p) })
		return &Result{Time: in["x"].Time, Series: many.Series}, err
	},
})

// Params are the parameters of changepoint.
type Params struct {
	Level       float64 `json:"level"`
	MaxChanges  int     `json:"max_changes"`
	MinSize     int     `json:"min_size"`
	Simulations int     `json:"simulations"`
	Seed        int64   `json:"seed"`
	Gaps        string  `json:"gaps"`
	lagcov.Window
}

// Result is the answer of changepoint: the changes in curves, or those in each series.
type Result struct {
	*Changes
	Time   dataset.Timeline      `json:"time,omitzero"`
	Series []engine.One[Changes] `json:"series,omitzero"`
}

// Changes holds the test of a whole series, and the shifts that were found in it.
type Changes struct {
	Changes  []Change `json:"changes"`
	Location int      `json:"location"`
	Test
	Grid   []float64    `json:"grid,omitzero"`
	Means  array.Matrix `json:"means,omitzero"` // of curves
	Levels []float64    `json:"levels,omitzero"`
	dataset.Names
}

// Change is one shift of the mean.
type Change struct {
	Location  int     `json:"location"`
	ID        string  `json:"id"`
	Statistic float64 `json:"statistic"`
	PValue    float64 `json:"p_value"`
}

func checkChangepoint(in engine.Shapes, p Params) error {
	if least := 1 / float64(1+p.Simulations); least >= 1-p.Level {
		return fault.Param("simulations", "is %d, so no p-value can be below %.3g and no change could be found at the level %v: use more", p.Simulations, least, p.Level)
	}
	x := in.Of("x")
	if x.Kind == dataset.Curves {
		return p.checkLength(x.Rows, "curve")
	}
	if p.Gaps != "interpolate" {
		return fault.Param("gaps", "is for curves: the gaps of a series are skipped")
	}
	return p.checkLength(x.Columns, "value")
}

func (p Params) checkLength(n int, noun string) error {
	if n < lagcov.FewestCurves {
		return fault.Input("x", "has %s, but the test needs at least %d", fault.Count(n, noun), lagcov.FewestCurves)
	}
	if n < 2*p.MinSize {
		return fault.Param("min_size", "is %d, so the test needs at least %d %ss, but x has %d: lower it to %d", p.MinSize, 2*p.MinSize, noun, n, n/2)
	}
	return nil
}

func changepointMemory(in engine.Shapes, p Params) float64 {
	rows, columns := in.Size("x")
	cores, changes := parallel.Workers(float64(p.Simulations)/256), float64(p.MaxChanges)
	if in.Of("x").Kind == dataset.Series {
		return engine.SeriesMemory(rows, columns+32*changes, columns*(12+changes))
	}
	copies := 1.0
	if in.Of("x").Missing > 0 {
		copies++
	}
	return 8 * (testNumbers(rows, columns) + copies*rows*columns + 6*rows + changes*(rows+columns) + cores*256*min(rows, columns))
}

func inCurves(ctx context.Context, x *dataset.Dataset, p Params) (*Changes, error) {
	x, _, err := engine.FillGaps(ctx, lagcov.RoleX, x, engine.GapPolicy{Gaps: p.Gaps})
	if err != nil {
		return nil, err
	}
	c, err := find(ctx, segmenter{x.Values, linalg.Trapezoid(x.Grid), p})
	if err != nil {
		return nil, err
	}
	c.Grid, c.Names = x.Grid, x.Names
	for i, change := range c.Changes {
		c.Changes[i].ID = x.ID(change.Location)
	}
	return c, nil
}

// inSeries finds shifts of level in the observed values of one series. Positions count its gaps.
func inSeries(ctx context.Context, x *dataset.Dataset, row int, p Params) (*Changes, error) {
	observed, positions := make([]float64, 0, x.Values.Cols), make([]int, 0, x.Values.Cols)
	for t, v := range x.Values.Row(row) {
		if !math.IsNaN(v) {
			observed, positions = append(observed, v), append(positions, t)
		}
	}
	if err := cmp.Or(p.checkLength(len(observed), "observed value"), require.Variation(observed, "the test of a shift")); err != nil {
		return nil, err
	}
	c, err := find(ctx, segmenter{array.Matrix{Rows: len(observed), Cols: 1, Data: observed}, []float64{1}, p})
	if err != nil {
		return nil, err
	}
	c.Location, c.Levels, c.Means = positions[c.Location], c.Means.Data, array.Matrix{}
	for i, change := range c.Changes {
		t := positions[change.Location]
		c.Changes[i].Location, c.Changes[i].ID = t, timeName(x.Time, t)
	}
	if len(observed) < x.Values.Cols {
		engine.Warn(ctx, "gaps_skipped", "#/inputs/x", "missing values were skipped, and cusum is null there")
		spread := array.Missing(x.Values.Cols)
		for i, t := range positions {
			spread[t] = c.Cusum[i]
		}
		c.Cusum = spread
	}
	return c, nil
}

func timeName(time dataset.Timeline, t int) string {
	switch {
	case time.Stamps != nil:
		return time.Stamps[t]
	case time.Numbers != nil:
		return strconv.FormatFloat(time.Numbers[t], 'f', -1, 64)
	}
	return strconv.Itoa(t)
}

func find(ctx context.Context, s segmenter) (*Changes, error) {
	x, err := lagcov.New(ctx, s.values, s.weights)
	if err != nil {
		return nil, err
	}
	if err := x.CheckVariation("x"); err != nil {
		return nil, err
	}
	whole, splits, err := s.segment(ctx, x)
	if err != nil {
		return nil, err
	}
	if len(splits) == 0 && x.N < enoughForChangepoint {
		engine.Warn(ctx, "low_power", "#/inputs/x",
			"no change was found, but with under %d observations the test can miss a large one, above all if it is later undone", enoughForChangepoint)
	} else if worth := float64(x.N) * x.Trace / floats.Sum(whole.Eigenvalues); len(splits) == 0 && worth < fewIndependent {
		engine.Warn(ctx, "low_power", "#/inputs/x", "no change was found, but neighbours are so alike that the observations are worth about %.0f independent ones. "+
			"Many small shifts up and down look like that too: if you expect them, test shorter stretches, or give a small bandwidth", worth)
	}
	if len(splits) == s.MaxChanges && s.MaxChanges > 1 {
		engine.Warn(ctx, "max_changes_reached", "#/params/max_changes", "the search stopped at %d changes, and there may be more: raise max_changes", s.MaxChanges)
	}
	c := &Changes{Location: whole.location, Test: whole.Test, Means: array.New(len(splits)+1, s.values.Cols)}
	bounds := []int{0}
	for _, split := range splits {
		c.Changes = append(c.Changes, Change{Location: split.location, Statistic: split.Statistic, PValue: split.PValue})
		bounds = append(bounds, split.location)
	}
	bounds = append(bounds, x.N)
	for i := range c.Means.Rows {
		mean, err := linalg.ColumnMeans(ctx, s.values.Slice(bounds[i], bounds[i+1]))
		if err != nil {
			return nil, err
		}
		copy(c.Means.Row(i), mean)
	}
	return c, nil
}
