// Package mesh holds piecewise linear functions on triangles: one function for each node.
package mesh

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sort"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/band"
	"github.com/loeve-fda/loeve/internal/engine/basis"
	"github.com/loeve-fda/loeve/internal/fault"
)

// Mesh is a triangulation whose nodes are numbered afresh, so that its matrices are narrow bands.
type Mesh struct {
	Place []int // the new number of each node
	Width int   // of the band

	triangles []triangle
}

// tolerance is how far outside a triangle, as a share of its height, a point still counts as on its edge.
const tolerance = 1e-9

// New numbers the nodes. It refuses flat triangles, and nodes that are missing or unused.
func New(spec *basis.Mesh) (*Mesh, error) {
	m := &Mesh{triangles: make([]triangle, len(spec.Triangles))}
	neighbours := make([][]int, len(spec.Nodes))
	for i, nodes := range spec.Triangles {
		if last := slices.Max(nodes[:]); last >= len(spec.Nodes) {
			return nil, fault.Param("basis/mesh/triangles", "name the node %d in triangle %d, but the nodes are numbered 0 to %d", last, i, len(spec.Nodes)-1)
		}
		m.triangles[i] = newTriangle(spec, i)
		if m.triangles[i].flat() {
			return nil, fault.Param("basis/mesh/triangles", "include a degenerate one: the corners of triangle %d lie on a line, so leave it out", i)
		}
		for k, node := range nodes {
			neighbours[node] = append(neighbours[node], nodes[(k+1)%3], nodes[(k+2)%3])
		}
	}
	if i := slices.IndexFunc(neighbours, func(n []int) bool { return n == nil }); i >= 0 {
		return nil, fault.Param("basis/mesh/nodes", "include one that no triangle uses, node %d: leave it out", i)
	}
	m.Place = number(neighbours)
	for i := range m.triangles {
		places := m.triangles[i].places[:]
		for k, node := range spec.Triangles[i] {
			places[k] = m.Place[node]
		}
		m.Width = max(m.Width, slices.Max(places)-slices.Min(places)+1)
	}
	return m, nil
}

// number orders the nodes breadth first from a far corner of each connected part (Cuthill and McKee 1969).
func number(neighbours [][]int) []int {
	seen, pass := make([]int, len(neighbours)), 0
	walk := func(start int) []int {
		pass++
		seen[start] = pass
		order := []int{start}
		for i := 0; i < len(order); i++ {
			from := len(order)
			for _, node := range neighbours[order[i]] {
				if seen[node] != pass {
					seen[node], order = pass, append(order, node)
				}
			}
			slices.SortStableFunc(order[from:], func(a, b int) int { return len(neighbours[a]) - len(neighbours[b]) })
		}
		return order
	}
	place, next := make([]int, len(neighbours)), 0
	for start := range neighbours {
		if seen[start] == 0 {
			part := walk(start)
			for _, node := range walk(part[len(part)-1]) {
				place[node] = next
				next++
			}
		}
	}
	return place
}

// CheckOverlap refuses triangles that share more than an edge.
func (m *Mesh) CheckOverlap(ctx context.Context) error {
	sorted := slices.Clone(m.triangles)
	slices.SortStableFunc(sorted, func(a, b triangle) int { return cmp.Compare(a.lo[0], b.lo[0]) })
	for i := range sorted {
		if err := ctx.Err(); err != nil {
			return err
		}
		for j := i + 1; j < len(sorted) && sorted[j].lo[0] < sorted[i].hi[0]; j++ {
			a, b := &sorted[i], &sorted[j]
			if a.lo[1] < b.hi[1] && b.lo[1] < a.hi[1] && !a.excludes(b) && !b.excludes(a) {
				return fault.Param("basis/mesh/triangles", "%d and %d overlap: triangles may share only edges and corners", min(a.index, b.index), max(a.index, b.index))
			}
		}
	}
	return nil
}

// Restore puts each row of coefficients back in the order in which the nodes were given.
func (m *Mesh) Restore(coefficients array.Matrix) {
	placed := make([]float64, coefficients.Cols)
	for i := range coefficients.Rows {
		copy(placed, coefficients.Row(i))
		for node, place := range m.Place {
			coefficients.Set(i, node, placed[place])
		}
	}
}

// Bounds returns the least and the greatest coordinate on each axis.
func (m *Mesh) Bounds() (lo, hi [2]float64) {
	lo, hi = m.triangles[0].lo, m.triangles[0].hi
	for _, t := range m.triangles {
		for axis := range 2 {
			lo[axis], hi[axis] = min(lo[axis], t.lo[axis]), max(hi[axis], t.hi[axis])
		}
	}
	return lo, hi
}

// Stiffness returns the integrals of the inner products of the functions' gradients.
func (m *Mesh) Stiffness() band.Symmetric {
	s := band.NewSymmetric(len(m.Place), m.Width)
	for _, t := range m.triangles {
		for axis := range 2 {
			var edges [3]float64 // opposite each corner; over twice the area, they are its gradient turned a quarter
			for k := range edges {
				edges[k] = t.corners[(k+1)%3][axis] - t.corners[(k+2)%3][axis]
			}
			s.AddOuter(0.5/math.Abs(t.twiceArea), t.places[:], edges[:])
		}
	}
	return s
}

// Point holds the three functions that can be nonzero at a point. Places is nil off the mesh.
type Point struct {
	Places *[3]int
	Values [3]float64
}

// Locate returns the points of a grid, the last axis fastest.
func (m *Mesh) Locate(ctx context.Context, axes [][]float64) ([]Point, error) {
	points := make([]Point, len(axes[0])*len(axes[1]))
	for k := range m.triangles {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		t := &m.triangles[k]
		var from, to [2]int
		for axis, grid := range axes {
			slack := tolerance * (t.hi[axis] - t.lo[axis])
			from[axis] = sort.SearchFloat64s(grid, t.lo[axis]-slack)
			to[axis] = sort.Search(len(grid), func(i int) bool { return grid[i] > t.hi[axis]+slack })
		}
		for i := from[0]; i < to[0]; i++ {
			for j := from[1]; j < to[1]; j++ {
				if values := t.barycentric([2]float64{axes[0][i], axes[1][j]}); slices.Min(values[:]) >= -tolerance {
					points[i*len(axes[1])+j] = Point{&t.places, values}
				}
			}
		}
	}
	return points, nil
}
