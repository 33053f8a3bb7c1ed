package mesh

import (
	"math"

	"github.com/loeve-fda/loeve/internal/engine/basis"
)

type triangle struct {
	index     int // as the client numbered it
	places    [3]int
	corners   [3][2]float64
	lo, hi    [2]float64 // its bounding box
	twiceArea float64    // negative if the corners run clockwise
}

func newTriangle(spec *basis.Mesh, index int) triangle {
	nodes := spec.Triangles[index]
	a, b, c := spec.Nodes[nodes[0]], spec.Nodes[nodes[1]], spec.Nodes[nodes[2]]
	t := triangle{index: index, corners: [3][2]float64{a, b, c}, twiceArea: twiceArea(a, b, c)}
	for axis := range 2 {
		t.lo[axis], t.hi[axis] = min(a[axis], b[axis], c[axis]), max(a[axis], b[axis], c[axis])
	}
	return t
}

func twiceArea(a, b, c [2]float64) float64 {
	return (b[0]-a[0])*(c[1]-a[1]) - (b[1]-a[1])*(c[0]-a[0])
}

// flat compares the area with that of the bounding box, so the axes may have any units.
func (t *triangle) flat() bool {
	return !(math.Abs(t.twiceArea) > tolerance*(t.hi[0]-t.lo[0])*(t.hi[1]-t.lo[1]))
}

// barycentric returns the values at p of the linear functions that are 1 at one corner and 0 at the others.
func (t *triangle) barycentric(p [2]float64) (values [3]float64) {
	for k := range values {
		values[k] = twiceArea(p, t.corners[(k+1)%3], t.corners[(k+2)%3]) / t.twiceArea
	}
	return values
}

// excludes reports whether all of other lies beyond one edge of t. Two triangles are apart just
// when one of them excludes the other.
func (t *triangle) excludes(other *triangle) bool {
	a, b, c := t.barycentric(other.corners[0]), t.barycentric(other.corners[1]), t.barycentric(other.corners[2])
	return min(max(a[0], b[0], c[0]), max(a[1], b[1], c[1]), max(a[2], b[2], c[2])) <= tolerance
}
