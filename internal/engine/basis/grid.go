package basis

import (
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/fault"
)

// Grid is the parameter grid, as the schema EvaluationGrid has checked it.
type Grid = engine.CountOrList[float64]

// DefaultGridCount is how many even points stand in for the grid that sparse curves lack.
const DefaultGridCount = 101

// GridCount returns how many points the parameter grid asks for, or else fallback.
func GridCount(grid Grid, fallback int) int {
	switch {
	case grid.Count != nil:
		return *grid.Count
	case grid.List != nil:
		return len(grid.List)
	}
	return fallback
}

// Points returns the points that the parameter grid asks for: its list, or its count of even points
// from lo to hi. If it was left out they are fallback, or 101 even points if that is nil.
func Points(grid Grid, lo, hi float64, fallback []float64) ([]float64, error) {
	points := grid.List
	switch {
	case !grid.Given() && fallback != nil:
		return fallback, nil
	case points == nil:
		points = quantiles([]float64{lo, hi}, GridCount(grid, DefaultGridCount))
	}
	if i := firstNotRising(points); i > 0 {
		return nil, fault.Param("grid", "must increase, but %v follows %v", points[i], points[i-1])
	}
	return points, nil
}

// Points is [Points] on the basis's domain, outside which it refuses to go.
func (b Basis) Points(grid Grid, fallback []float64) ([]float64, error) {
	points, err := Points(grid, b.Domain[0], b.Domain[1], fallback)
	for _, t := range points {
		if !b.covers(t) {
			return nil, fault.Param("grid", "has the point %v, outside the domain %v to %v: leave it out, or widen basis.domain", t, b.Domain[0], b.Domain[1])
		}
	}
	return points, err
}
