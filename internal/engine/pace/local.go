package pace

import (
	"context"
	"math"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/parallel"
)

const (
	// leastWeight is that of one observation six bandwidths away. With less there is nothing to fit.
	leastWeight = 1e-8
	// ridge keeps a slope that the data do not determine at zero, and is too small to move any other.
	ridge = 1e-10
)

// smoothed is a local fit at each of some points. The leverage there, which is what one more
// observation would weigh against the fit, bounds its variance in units of an observation's.
// It is infinite where the kernel reaches no data.
type smoothed struct{ values, leverages []float64 }

func newSmoothed(size int) smoothed { return smoothed{make([]float64, size), make([]float64, size)} }

func (s smoothed) set(i int, weight, value, leverage float64) {
	if !(weight >= leastWeight && leverage > 0) {
		value, leverage = 0, math.Inf(1)
	}
	s.values[i], s.leverages[i] = value, leverage
}

// kernel is the Gaussian kernel, with a peak of 1.
type kernel struct {
	nodes     []float64
	bandwidth float64
}

// at fills the three rows of weights with the kernel around a point times the distances from it
// to the powers 0, 1 and 2. Distances are in bandwidths, or in spans if those are shorter.
func (k kernel) at(weights [3][]float64, point float64) {
	unit := min(k.bandwidth, k.nodes[len(k.nodes)-1]-k.nodes[0])
	for a, node := range k.nodes {
		z, d, w := (node-point)/k.bandwidth, (node-point)/unit, 0.0
		if z*z < 200 { // keeps products of two weights from being subnormal, and slow
			w = math.Exp(-z * z / 2)
		}
		weights[0][a], weights[1][a], weights[2][a] = w, w*d, w*d*d
	}
}

// lines returns the local linear fit of each table at the points.
func (k kernel) lines(ctx context.Context, tables []table, points []float64) ([]smoothed, error) {
	fits := make([]smoothed, len(tables))
	for f := range fits {
		fits[f] = newSmoothed(len(points))
	}
	scratch := func() array.Matrix { return array.New(3, len(k.nodes)) }
	return fits, parallel.ForWith(ctx, len(points), scratch, func(w array.Matrix, i int) error {
		k.at([3][]float64{w.Row(0), w.Row(1), w.Row(2)}, points[i])
		for f, t := range tables {
			weight := linalg.Dot(w.Row(0), t.counts)
			centre, level := linalg.Dot(w.Row(1), t.counts)/weight, linalg.Dot(w.Row(0), t.sums)/weight
			spread := linalg.Dot(w.Row(2), t.counts)/weight - centre*centre + ridge
			slope := (linalg.Dot(w.Row(1), t.sums)/weight - centre*level) / spread
			fits[f].set(i, weight, level-slope*centre, (1+centre*centre/spread)/weight)
		}
		return nil
	})
}

// matrix returns the weights of [kernel.at] for all points: three blocks of one row a point.
func (k kernel) matrix(points []float64) array.Matrix {
	p := len(points)
	w := array.New(3*p, len(k.nodes))
	for i, point := range points {
		k.at([3][]float64{w.Row(i), w.Row(p + i), w.Row(2*p + i)}, point)
	}
	return w
}

// planes is the local plane fit of a table of pairs, with its working memory. The kernel is a
// product, so the moments at all pairs of points are matrix products.
type planes struct {
	smoothed
	half                  array.Matrix // weights times a table
	counts, crossed, sums array.Matrix // moments, in blocks by the power of the first distance
}

func newPlanes(points, nodes int) *planes {
	return &planes{
		smoothed: newSmoothed(points * points), half: array.New(points, nodes),
		counts: array.New(3*points, points), crossed: array.New(points, points), sums: array.New(2*points, points),
	}
}

func (p *planes) fit(ctx context.Context, weights array.Matrix, t table) error {
	n := p.half.Rows
	for _, step := range []struct {
		table   []float64
		power   int // of the second distance, and the least of the first
		moments array.Matrix
	}{{t.counts, 0, p.counts}, {t.counts, 1, p.crossed}, {t.sums, 0, p.sums}} {
		from := linalg.Of(weights).Rows(step.power*n, weights.Rows)
		if err := linalg.Gemm(ctx, 1, from.Rows(0, n), linalg.Of(square(step.table, weights.Cols)), 0, p.half); err != nil {
			return err
		}
		if err := linalg.Gemm(ctx, 1, from.Rows(0, step.moments.Rows), linalg.Of(p.half).T(), 0, step.moments); err != nil {
			return err
		}
	}
	for i := range n {
		for j := range i + 1 {
			weight, value, leverage := p.solve(i, j)
			p.set(i*n+j, weight, value, leverage)
			p.set(j*n+i, weight, value, leverage)
		}
	}
	return nil
}

// solve fits the plane at points i and j from moments about the weighted centre (u, v). By
// symmetry, the moments of the second distance are those of the first at j and i.
func (p *planes) solve(i, j int) (weight, value, leverage float64) {
	n := p.half.Rows
	weight = p.counts.At(i, j)
	each := 1 / weight
	u, v, level := p.counts.At(n+i, j)*each, p.counts.At(n+j, i)*each, p.sums.At(i, j)*each
	uu, vv := p.counts.At(2*n+i, j)*each-u*u+ridge, p.counts.At(2*n+j, i)*each-v*v+ridge
	uv := p.crossed.At(i, j)*each - u*v
	uy, vy := p.sums.At(n+i, j)*each-u*level, p.sums.At(n+j, i)*each-v*level
	// Take the first distance out of the second, and fit the two in turn.
	along := uv / uu
	v, vv, vy = v-along*u, vv-along*uv, vy-along*uy
	return weight, level - u*uy/uu - v*vy/vv, (1 + u*u/uu + v*v/vv) * each
}

func smoothMean(ctx context.Context, s *sample, bandwidth float64) ([]float64, error) {
	l := fineLattice(s, bandwidth)
	tables, err := l.singles(ctx, s, 1)
	if err != nil {
		return nil, err
	}
	fits, err := kernel{l.nodes, bandwidth}.lines(ctx, tables, s.points)
	if err != nil {
		return nil, err
	}
	for i, leverage := range fits[0].leverages {
		if math.IsInf(leverage, 1) {
			return nil, fault.Param("bandwidth/mean", "is %g, and reaches no observation from the time %g: widen it, or leave it out", bandwidth, s.grid[i])
		}
	}
	return fits[0].values, nil
}

func smoothCovariance(ctx context.Context, s *sample, bandwidth float64) (array.Matrix, error) {
	l, p := fineLattice(s, bandwidth), len(s.points)
	if len(l.nodes) > mostNodes {
		return array.Matrix{}, fault.Param("bandwidth/covariance", "is %g, but with over %d distinct times it must be at least %.3g: widen it, or leave it out",
			bandwidth, mostNodes, 1.01*s.span()/(mostNodes/cellNodes))
	}
	tables, err := l.pairs(ctx, s, 1)
	if err != nil {
		return array.Matrix{}, err
	}
	surface := newPlanes(p, len(l.nodes))
	if err := surface.fit(ctx, kernel{l.nodes, bandwidth}.matrix(s.points), tables[0]); err != nil {
		return array.Matrix{}, err
	}
	for i, leverage := range surface.leverages {
		if math.IsInf(leverage, 1) {
			return array.Matrix{}, fault.Param("bandwidth/covariance", "is %g, and reaches no pair of observations from the times %g and %g: widen it, or leave it out",
				bandwidth, s.grid[i/p], s.grid[i%p])
		}
	}
	return square(surface.values, p), nil
}
