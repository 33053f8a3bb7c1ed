package register

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// elastic aligns curves by their square-root velocities q = sign(x′) √|x′| (Srivastava, Wu, Kurtek,
// Klassen and Marron 2011). Time is counted in cells of the lattice.
type elastic struct {
	domain
	nodes     []float64
	cells     int
	stiffness float64 // the penalty times the mean square of q
}

func latticeCells(points int) int { return min(max(points-1, 200), 1000) }

func newElastic(d domain, stiffness float64) elastic {
	cells := latticeCells(len(d.times))
	return elastic{d, d.lattice(cells), cells, stiffness}
}

// velocity returns q on each cell.
func (e elastic) velocity(values []float64) []float64 {
	q := e.curve(values).sample(make([]float64, len(e.nodes)), e.nodes)
	for k := range e.cells {
		rise := q[k+1] - q[k]
		q[k] = math.Copysign(math.Sqrt(math.Abs(rise)), rise)
	}
	return q[:e.cells]
}

// stiffnessFor scales a penalty to the curves. A trace of stiffness is always there, so that where
// a curve is flat, and any warp would do, the straight one is taken.
func (e elastic) stiffnessFor(ctx context.Context, x array.Matrix, penalty float64) (float64, error) {
	const trace = 1e-9
	sum, err := parallel.Sum(ctx, x.Rows, 1, 1, func(i, _ int, sum []float64) {
		q := e.velocity(x.Row(i))
		sum[0] += floats.Dot(q, q)
	})
	if err != nil {
		return 0, err
	}
	return max(penalty, trace) * sum[0] / float64(x.Rows*e.cells), nil
}

// matchAll replaces each path by the best to the target, within its corridor unless it is nil.
// It returns the mean of the criterion.
func (e elastic) matchAll(ctx context.Context, x array.Matrix, target []float64, paths []path) (float64, error) {
	m, misfits, step := newMatcher(target, e.stiffness), make([]float64, x.Rows), engine.Steps(ctx, x.Rows)
	err := parallel.ForWith(ctx, x.Rows, func() *table { return newTable(e.cells) }, func(t *table, i int) error {
		var gain float64
		q := e.velocity(x.Row(i))
		paths[i], gain = m.match(t, q, paths[i])
		misfits[i] = floats.Dot(q, q) - 2*gain
		step()
		return nil
	})
	return floats.Dot(target, target) + floats.Sum(misfits)/float64(x.Rows), err
}

func (e elastic) toTemplate(ctx context.Context, x array.Matrix, template []float64) (alignment, error) {
	paths := make([]path, x.Rows)
	if _, err := e.matchAll(ctx, x, e.velocity(template), paths); err != nil {
		return alignment{}, err
	}
	warps, err := e.warps(ctx, paths, e.times)
	return alignment{warps: warps, iterations: 1, converged: true}, err
}

// together alternates between the warps and their target, the mean of the warped velocities. Most
// rounds search corridors alone, but only a round over the whole lattice can end the iteration.
func (e elastic) together(ctx context.Context, x array.Matrix) (a alignment, err error) {
	target, err := nearestMean(ctx, x.Rows, func(i int) []float64 { return e.velocity(x.Row(i)) })
	if err != nil {
		return a, err
	}
	const tolerance = 1e-3
	paths, before := make([]path, x.Rows), math.Inf(1)
	negligible := 1e-6 * floats.Dot(target, target)
	for ; !a.converged && a.iterations < mostIterations; a.iterations++ {
		whole := paths[0] == nil
		misfit, err := e.matchAll(round(ctx, a.iterations), x, target, paths)
		if err != nil {
			return a, err
		}
		if target, err = e.meanVelocity(ctx, x, paths); err != nil {
			return a, err
		}
		settled := before-misfit <= tolerance*misfit+negligible
		before, a.converged = misfit, settled && whole
		if settled && !whole && a.iterations+1 < mostIterations {
			clear(paths)
		}
	}
	a.warps, err = e.centredWarps(ctx, paths)
	return a, err
}

func (e elastic) meanVelocity(ctx context.Context, x array.Matrix, paths []path) ([]float64, error) {
	return meanOf(ctx, x.Rows, e.cells, func(i int, sum []float64) { paths[i].addWarped(sum, e.velocity(x.Row(i))) })
}

// centredWarps composes each warp with the inverse of their mean, which makes the mean the identity.
func (e elastic) centredWarps(ctx context.Context, paths []path) (array.Matrix, error) {
	mean, err := meanOf(ctx, len(paths), len(e.nodes), func(i int, sum []float64) { floats.Add(sum, paths[i].heights(e.cells, e.nodes[1])) })
	if err != nil {
		return array.Matrix{}, err
	}
	return e.warps(ctx, paths, polyline(make([]float64, len(e.times)), mean, e.nodes, e.times))
}

func (e elastic) warps(ctx context.Context, paths []path, at []float64) (array.Matrix, error) {
	warps := array.New(len(paths), len(at))
	return warps, parallel.For(ctx, len(paths), func(i int) error {
		polyline(warps.Row(i), e.nodes, paths[i].heights(e.cells, e.nodes[1]), at)
		warps.Set(i, len(at)-1, e.length)
		return nil
	})
}
