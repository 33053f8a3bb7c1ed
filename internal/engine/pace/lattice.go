package pace

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// lattice is a set of nodes that stand in for the times. Each observation is shared out among a
// few of them with the weights of an interpolation, so that the sum of a smooth function over the
// observations is a weighted sum over the nodes. Smoothing then costs nothing per observation.
type lattice struct {
	nodes []float64
	width int // how many consecutive nodes share one observation
	share func(weights []float64, t float64) (first int)
}

const (
	cellNodes   = 12      // in a cell one bandwidth wide, these reproduce the kernel to about 1e-11
	mostNodes   = 2048    // on each side of a table of pairs
	tableBudget = 1 << 19 // numbers in the partial tables that cores fill side by side
)

// coarseLattice bins linearly on even nodes, which is accurate enough to compare bandwidths.
func coarseLattice(span float64, count int) lattice {
	share := func(weights []float64, t float64) int {
		at := t / span * float64(count-1)
		first := min(int(at), count-2)
		weights[0], weights[1] = float64(first+1)-at, at-float64(first)
		return first
	}
	return lattice{floats.Span(make([]float64, count), 0, span), 2, share}
}

// fineLattice loses nothing that matters at the given bandwidth. Its nodes are the distinct
// times, or Chebyshev points in cells of that width if those are fewer.
func fineLattice(s *sample, bandwidth float64) lattice {
	cells := math.Ceil(s.span() / bandwidth)
	if float64(len(s.distinct)) <= max(cells*cellNodes, 256) {
		return lattice{s.distinct, 1, func(weights []float64, t float64) int {
			weights[0] = 1
			i, _ := slices.BinarySearch(s.distinct, t)
			return i
		}}
	}
	return chebyshevLattice(s.span(), int(cells))
}

func chebyshevLattice(span float64, cells int) lattice {
	var roots, scales [cellNodes]float64
	for k := range roots {
		sin, cos := math.Sincos(math.Pi * (float64(k) + 0.5) / cellNodes)
		roots[k], scales[k] = (1-cos)/2, sin*float64(1-2*(k%2))
	}
	nodes := make([]float64, cells*cellNodes)
	for i := range nodes {
		nodes[i] = (float64(i/cellNodes) + roots[i%cellNodes]) * span / float64(cells)
	}
	return lattice{nodes, cellNodes, func(weights []float64, t float64) int {
		at := t / span * float64(cells)
		cell, sum := min(int(at), cells-1), 0.0
		for k, root := range roots { // the barycentric formula; the tiny term spares a test for a hit
			weights[k] = scales[k] / (at - float64(cell) - root + 1e-100)
			sum += weights[k]
		}
		floats.Scale(1/sum, weights)
		return cell * cellNodes
	}}
}

// table holds what each node, or each pair of nodes, receives: a count, and a sum of values or products.
type table struct{ counts, sums []float64 }

// tabulate returns one table of the given size for each fold. Curve i is in fold i mod folds.
func tabulate(ctx context.Context, s *sample, folds, size int, adder func() func(into table, t, y []float64)) ([]table, error) {
	split := func(numbers []float64) []table {
		tables := make([]table, folds)
		for f := range tables {
			tables[f] = table{numbers[2*f*size:][:size], numbers[(2*f+1)*size:][:size]}
		}
		return tables
	}
	curves, width := len(s.Ends), 2*folds*size
	parts := max(1, min(8, tableBudget/width, len(s.T)/2000))
	numbers, err := parallel.Sum(ctx, curves, (curves+parts-1)/parts, width, func(lo, hi int, numbers []float64) {
		tables, add := split(numbers), adder()
		for i := lo; i < hi && ctx.Err() == nil; i++ {
			t, y := s.Curve(i)
			add(tables[i%folds], t, y)
		}
	})
	if err != nil {
		return nil, err
	}
	return split(numbers), nil
}

// singles tabulates the observations.
func (l lattice) singles(ctx context.Context, s *sample, folds int) ([]table, error) {
	return tabulate(ctx, s, folds, len(l.nodes), func() func(table, []float64, []float64) {
		weights := make([]float64, l.width)
		return func(into table, t, y []float64) {
			for j := range t {
				into.add(l.share(weights, t[j]), weights, y[j])
			}
		}
	})
}

func (t table) add(first int, weights []float64, value float64) {
	for k, w := range weights {
		t.counts[first+k] += w
		t.sums[first+k] += w * value
	}
}

// pairs tabulates the products of two different observations of one curve, in both orders. Each
// observation meets the running total of the earlier ones, so a long curve costs no more per point.
func (l lattice) pairs(ctx context.Context, s *sample, folds int) ([]table, error) {
	n := len(l.nodes)
	tables, err := tabulate(ctx, s, folds, n*n, func() func(table, []float64, []float64) {
		weights, earlier := make([]float64, l.width), table{make([]float64, n), make([]float64, n)}
		return func(into table, t, y []float64) {
			lo := l.share(weights, t[0])
			hi := lo
			for j := range t {
				first := l.share(weights, t[j])
				for k, w := range weights {
					linalg.Axpy(w, earlier.counts[lo:hi], into.counts[(first+k)*n+lo:])
					linalg.Axpy(w*y[j], earlier.sums[lo:hi], into.sums[(first+k)*n+lo:])
				}
				earlier.add(first, weights, y[j])
				hi = first + l.width
			}
			clear(earlier.counts[lo:hi])
			clear(earlier.sums[lo:hi])
		}
	})
	for _, t := range tables {
		addTranspose(square(t.counts, n))
		addTranspose(square(t.sums, n))
	}
	return tables, err
}

func square(values []float64, n int) array.Matrix {
	return array.Matrix{Rows: n, Cols: n, Data: values}
}

func addTranspose(m array.Matrix) {
	for i := range m.Rows {
		for j := range i + 1 {
			sum := m.At(i, j) + m.At(j, i)
			m.Set(i, j, sum)
			m.Set(j, i, sum)
		}
	}
}
