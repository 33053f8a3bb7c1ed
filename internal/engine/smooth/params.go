package smooth

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/basis"
	"github.com/loeve-fda/loeve/internal/engine/mesh"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// Params are the parameters of the analysis.
type Params struct {
	Basis        engine.OneOrMany[basis.Spec] `json:"basis"`
	Penalty      engine.OneOrMany[float64]    `json:"penalty"`
	PenaltyOrder *int                         `json:"penalty_order"`
	Derivative   engine.OneOrMany[int]        `json:"derivative"`
	Grid         json.RawMessage              `json:"grid"` // [5, 9] is two points for curves, and two counts for surfaces
}

const (
	surfaceKnots = 40 // an axis, by default; the cost of a surface's system grows as their fourth power
	mostPoints   = 1_000_000
	mostBand     = 20_000_000 // numbers in the band of a surface's system
)

// spec returns the basis of an axis.
func (p Params) spec(axis int) *basis.Spec {
	if p.Basis == nil {
		return &basis.Spec{}
	}
	spec := p.Basis.Pair()[axis]
	if len(p.Basis) == 2 {
		spec.Param = fmt.Sprint("basis/", axis)
	}
	return &spec
}

func (p Params) onMesh() bool { return len(p.Basis) == 1 && p.Basis[0].Mesh != nil }

// grids returns the parameter grid for each axis.
func (p Params) grids(kind dataset.Kind) (grids [2]basis.Grid, err error) {
	if p.Grid == nil {
		return grids, nil
	}
	if kind != dataset.Surfaces {
		if json.Unmarshal(p.Grid, &grids[0]) != nil {
			return grids, fault.Param("grid", "must be a count or one list of points, because curves have one axis")
		}
		return grids, nil
	}
	var each engine.OneOrMany[basis.Grid]
	outOfRange := func(g basis.Grid) bool { return g.Count != nil && (*g.Count < 2 || *g.Count > mostPoints) }
	if json.Unmarshal(p.Grid, &each) != nil || len(each) != 2 && p.Grid[0] == '[' || slices.ContainsFunc(each, outOfRange) {
		return grids, fault.Param("grid", "must be a count from 2 to %d, or for each of the two axes such a count or a list of points", mostPoints)
	}
	return each.Pair(), nil
}

func check(in engine.Shapes, p Params) error {
	x := in.Of("x")
	if _, err := p.grids(x.Kind); err != nil {
		return err
	}
	if x.Kind != dataset.Surfaces {
		return checkSingle(p, "curves have one axis", p.spec(0).Check())
	}
	if p.onMesh() {
		return checkSingle(p, "a mesh has no separate axes", checkMesh(p))
	}
	for axis := range 2 {
		if err := p.spec(axis).Check(); err != nil {
			return err
		}
	}
	if size, width := p.system(x); size*width > mostBand {
		return fault.Param("basis", "gives %.0f functions in a band %.0f wide, but their product may be %d at most: lower the sizes", size, width, mostBand)
	}
	return nil
}

// checkSingle refuses pairs where one value is wanted, and otherwise returns next.
func checkSingle(p Params, reason string, next error) error {
	for i, count := range []int{len(p.Basis), len(p.Penalty), len(p.Derivative)} {
		if count > 1 {
			return fault.Param([]string{"basis", "penalty", "derivative"}[i], "is a pair, but %s: give one", reason)
		}
	}
	return next
}

func checkMesh(p Params) error {
	switch spec := p.Basis[0]; {
	case spec.Type != basis.FiniteElement:
		return spec.Fault("mesh", `is only for the type finite_element: set type to "finite_element"`)
	case spec.Size != 0 && spec.Size != len(spec.Mesh.Nodes), spec.Knots != nil, spec.Domain != nil, spec.Degree != nil, spec.Period != 0:
		return spec.Fault("mesh", "settles the basis by itself: leave out size, knots, domain, degree and period")
	case p.PenaltyOrder != nil && *p.PenaltyOrder != 1:
		return fault.Param("penalty_order", "is %d, but on a mesh the roughness is that of the gradient: leave it out", *p.PenaltyOrder)
	case p.Derivative[0] != 0:
		return fault.Param("derivative", "is not available on a mesh, where it jumps at every edge: use a tensor basis")
	}
	m, err := mesh.New(p.Basis[0].Mesh)
	if err == nil && len(m.Place)*m.Width > mostBand {
		return fault.Param("basis/mesh", "has %d nodes in a band %d wide, but their product may be %d at most: use a coarser mesh", len(m.Place), m.Width, mostBand)
	}
	return err
}

// system bounds the number of coefficients of a row, and the width of their band.
func (p Params) system(x dataset.Shape) (size, width float64) {
	if p.onMesh() {
		m, _ := mesh.New(p.Basis[0].Mesh) // check has passed it
		return float64(len(m.Place)), float64(m.Width)
	}
	if x.Kind != dataset.Surfaces {
		times := x.Columns
		if x.Kind == dataset.SparseCurves {
			times = x.Count
		}
		return float64(p.spec(0).MostSize(times)), float64(p.spec(0).MostWidth(times))
	}
	var sizes, widths [2]int
	for axis, points := range x.Axes {
		spec := p.spec(axis)
		if spec.Type != basis.Fourier {
			points = min(points, surfaceKnots)
		}
		sizes[axis], widths[axis] = spec.MostSize(points), spec.MostWidth(points)
	}
	return float64(sizes[0] * sizes[1]), float64(tensorWidth(widths[0], widths[1], sizes[1]))
}

func memory(in engine.Shapes, p Params) float64 {
	x := in.Of("x")
	rows, columns := in.Size("x")
	size, width := p.system(x)
	grids, _ := p.grids(x.Kind) // check has passed them
	cores := parallel.Workers(rows)
	workers := min(cores, 1+float64(x.Missing))
	points, perPoint := float64(basis.GridCount(grids[0], x.Columns)), width+1
	switch x.Kind {
	case dataset.SparseCurves:
		points, workers = float64(basis.GridCount(grids[0], basis.DefaultGridCount)), cores
	case dataset.Surfaces:
		points, perPoint = float64(basis.GridCount(grids[0], x.Axes[0]))*float64(basis.GridCount(grids[1], x.Axes[1])), 6
	}
	results := rows * (points + size + 20)
	designs := perPoint * (points + (1+workers)*columns)
	systems := (4+3*workers)*size*width + cores*(min(1<<15, 2*rows*(columns+size+points))+columns+size)
	if p.Penalty == nil {
		systems += 2 * rows * size
	}
	if p.Penalty == nil && (x.Kind != dataset.Surfaces || p.onMesh()) {
		// A group is diagonalised only if that is cheaper than solving, which bounds its size.
		systems += 6 * workers * min(size*size, 10*width*(width+20)+40*rows*(width+columns/size))
	}
	if p.Penalty == nil && x.Kind != dataset.Surfaces {
		systems += min(rows*size*(width+1), reducedBudget+float64(x.Count)/2)
	}
	return 8 * (results + designs + systems + float64(x.Missing))
}
