package arima

import (
	"context"
	"math"

	"github.com/loeve-fda/loeve/internal/engine/require"
	"github.com/loeve-fda/loeve/internal/engine/search"
	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/fault"
)

// transform is the Box-Cox transformation (xᵖ − 1) / p, less its value at Pivot. Taking that away
// keeps the digits that the 1 would swamp in very small or very large units. The zero value does nothing.
type transform struct {
	Power float64 `json:"power"`
	Pivot float64 `json:"pivot"`
}

// chooseTransform returns the transformation that p asks for, and x under it.
func chooseTransform(ctx context.Context, x []float64, p Params) (t transform, transformed []float64, err error) {
	if err := require.Positive(x, "box_cox"); err != nil {
		return t, nil, err
	}
	t = transform{Power: p.BoxCox.Power, Pivot: stats.Mean(x)}
	if f := p.form(); f.armax || !f.constant && f.d+f.seasonalD == 0 {
		t.Pivot = 1 // the model would not follow a shift
	}
	if p.BoxCox.Auto {
		if t.Power, err = guerrero(ctx, x, max(2, p.Period)); err != nil {
			return t, nil, err
		}
	}
	const largest = 1e130 // whose squares can still be summed
	if transformed = t.apply(x); stats.MaxAbs(transformed) > largest {
		return t, nil, fault.Param("box_cox", "takes some values beyond %g, where their squares overflow: correct the extreme values, or use a power nearer 0", largest)
	}
	return t, transformed, nil
}

// guerrero returns the power p in [−1, 2] that makes sd / mean^(1 − p) vary least, for its size, over
// the last whole blocks of x (Guerrero 1993).
func guerrero(ctx context.Context, x []float64, block int) (float64, error) {
	if err := require.Length(len(x), 2*block, `box_cox "auto", which compares whole periods,`); err != nil {
		return 0, err
	}
	var logMeans, deviations []float64
	unit := stats.Mean(x)
	for end := len(x); end >= block; end -= block {
		if values := x[end-block : end]; stats.Variance(values) >= 0 {
			logMeans, deviations = append(logMeans, math.Log(stats.Mean(values)/unit)), append(deviations, math.Sqrt(stats.Variance(values))/unit)
		}
	}
	ratios := make([]float64, len(deviations))
	best, err := search.Grid(ctx, func(power float64) (float64, error) {
		for i, deviation := range deviations {
			ratios[i] = deviation * math.Exp((power-1)*logMeans[i])
		}
		return math.Sqrt(stats.Variance(ratios)) / stats.Mean(ratios), nil
	}, -1, 2, 13, 1e-7)
	if math.IsInf(best.Value, 1) || stats.Constant(logMeans, 1) { // the blocks say nothing of how spread follows level
		return 1, err
	}
	return best.X, err
}

func boxCox(x, power float64) float64 {
	if power == 0 {
		return math.Log(x)
	}
	return math.Expm1(power*math.Log(x)) / power
}

func (t transform) offset() float64 {
	if t.Pivot == 0 {
		return 0
	}
	return boxCox(t.Pivot, t.Power)
}

func (t transform) apply(x []float64) []float64 {
	out, unit := make([]float64, len(x)), math.Pow(t.Pivot, t.Power)
	for i, v := range x {
		out[i] = unit * boxCox(v/t.Pivot, t.Power)
	}
	return out
}

// undo works in place. Past the range of the transformation it gives 0 or, for a negative power, +Inf.
func (t transform) undo(lists ...[]float64) {
	unit := math.Pow(t.Pivot, t.Power)
	for _, list := range lists {
		for i, v := range list {
			if v /= unit; t.Power != 0 {
				v = math.Log1p(max(-1, t.Power*v)) / t.Power
			}
			list[i] = t.Pivot * math.Exp(v)
		}
	}
}
