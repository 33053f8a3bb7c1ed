package engine

import (
	"context"
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/fault"
)

// GapPolicy holds the parameters that decide what becomes of nulls in curves.
type GapPolicy struct {
	Gaps   string `json:"gaps"`   // "interpolate" (or empty), "drop" or "refuse"
	Period int    `json:"period"` // where rows are in time order, a lost curve is filled from its own phase
}

// MostlyMissing reports whether over a fifth of the curves are more than half missing, which is
// too many to fill.
func MostlyMissing(x *dataset.Dataset) bool { return 5*len(surveyGaps(x.Values).lost) > x.Rows() }

// MayBeMostlyMissing reports whether curves of this shape have nulls enough to be [MostlyMissing].
func MayBeMostlyMissing(x dataset.Shape) bool { return 10*x.Missing > x.Count }

type gapSurvey struct {
	cells      int   // nulls in the curves that are not lost
	incomplete []int // rows with a null
	lost       []int // rows more than half missing
}

func surveyGaps(values array.Matrix) gapSurvey {
	var s gapSurvey
	for i := range values.Rows {
		missing := array.CountMissing(values.Row(i))
		if missing > 0 {
			s.incomplete = append(s.incomplete, i)
		}
		if 2*missing > values.Cols {
			s.lost = append(s.lost, i)
		} else {
			s.cells += missing
		}
	}
	return s
}

// FillGaps applies the policy to x, and warns of what it did. It returns x with its nulls filled,
// but for the rows that it lists as unusable; there are none of those where rows are in time order.
func FillGaps(ctx context.Context, role Role, x *dataset.Dataset, policy GapPolicy) (filled *dataset.Dataset, unusable []int, err error) {
	s, at := surveyGaps(x.Values), "#/inputs/"+role.Name
	switch {
	case len(s.incomplete) == 0:
		return x, nil, nil
	case x.Kind == dataset.Surfaces:
		return nil, nil, fault.At(at, "has missing values (null) in %s: fill them with smooth first", x.NameAll(s.incomplete))
	case x.Kind == dataset.Series:
		return nil, nil, fault.At(at, "has missing values (null) in %s, and gaps are not allowed here: fill them, or leave those observations out", x.NameAll(s.incomplete))
	case policy.Gaps == "refuse":
		return nil, nil, fault.At(at, `has missing values (null) in %s: fill them, or set gaps to "interpolate"`, x.NameAll(s.incomplete))
	case policy.Gaps == "drop" && role.TimeOrder:
		return nil, nil, fault.Param("gaps", `is "drop", but leaving curves out would break their order in time: use "interpolate"`)
	case policy.Gaps == "drop":
		Warn(ctx, "curves_left_out", at, "left out %s with missing values: %s", fault.Count(len(s.incomplete), "curve"), x.NameAll(s.incomplete))
		return x, s.incomplete, nil
	case 5*len(s.lost) > x.Rows():
		return nil, nil, fault.At(at, "has %d of %d curves more than half missing (%s), too many gaps to fill: use smooth, or fpca with the method pace",
			len(s.lost), x.Rows(), x.NameAll(s.lost))
	}
	copied := *x
	copied.Values = x.Values.Clone()
	for _, i := range s.incomplete {
		if _, lost := slices.BinarySearch(s.lost, i); !lost {
			Interpolate(x.Grid, copied.Values.Row(i))
		}
	}
	if s.cells > 0 {
		Warn(ctx, "gaps_filled", at, "filled %s in %s by linear interpolation along each curve",
			fault.Count(s.cells, "missing value"), fault.Count(len(s.incomplete)-len(s.lost), "curve"))
	}
	if len(s.lost) == 0 {
		return &copied, nil, nil
	}
	if !role.TimeOrder {
		Warn(ctx, "curves_left_out", at, "left out %s more than half missing: %s", fault.Count(len(s.lost), "curve"), x.NameAll(s.lost))
		return &copied, s.lost, nil
	}
	fillAcrossTime(copied.Values, s.lost, max(1, policy.Period))
	Warn(ctx, "curves_filled", at, "filled %s more than half missing from the nearest curves before and after: %s",
		fault.Count(len(s.lost), "curve"), x.NameAll(s.lost))
	return &copied, nil, nil
}

// Interpolate fills the missing values in place, linearly between their neighbours, and holds the
// end values. A nil grid means even steps. If nothing is observed, nothing changes.
func Interpolate(grid, values []float64) {
	at := func(j int) float64 {
		if grid == nil {
			return float64(j)
		}
		return grid[j]
	}
	before := -1
	for j, v := range values {
		if math.IsNaN(v) {
			continue
		}
		for k := before + 1; k < j; k++ {
			values[k] = v
			if before >= 0 {
				values[k] = values[before] + (v-values[before])*(at(k)-at(before))/(at(j)-at(before))
			}
		}
		before = j
	}
	for k := before + 1; before >= 0 && k < len(values); k++ {
		values[k] = values[before]
	}
}

// fillAcrossTime fills the nulls of each lost row from the usable rows around it: those of its own
// phase, or any if the whole phase is lost.
func fillAcrossTime(values array.Matrix, lost []int, period int) {
	isLost := make([]bool, values.Rows)
	for _, i := range lost {
		isLost[i] = true
	}
	nearest := func(i, step int) int {
		for i += step; i >= 0 && i < values.Rows; i += step {
			if !isLost[i] {
				return i
			}
		}
		return -1
	}
	for _, i := range lost {
		before, after := nearest(i, -period), nearest(i, period)
		if before < 0 && after < 0 {
			before, after = nearest(i, -1), nearest(i, 1)
		}
		share := float64(i-before) / float64(after-before)
		if before < 0 || after < 0 {
			before, after, share = max(before, after), max(before, after), 0
		}
		for j, v := range values.Row(i) {
			if math.IsNaN(v) {
				values.Set(i, j, values.At(before, j)+share*(values.At(after, j)-values.At(before, j)))
			}
		}
	}
}
