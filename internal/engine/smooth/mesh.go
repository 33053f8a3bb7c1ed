package smooth

import (
	"context"
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine/band"
	"github.com/loeve-fda/loeve/internal/engine/mesh"
	"github.com/loeve-fda/loeve/internal/fault"
)

// OnMesh smooths the surfaces of the input x in piecewise linear functions, with a penalty on the
// squared gradient. Points off the mesh are ignored, and coefficients are in the order of
// [mesh.Mesh.Place]. Penalty holds one number, or is nil to have it chosen.
func OnMesh(ctx context.Context, x *dataset.Dataset, m *mesh.Mesh, penalty []float64) (*Fit, error) {
	points, err := m.Locate(ctx, x.Axes)
	if err != nil {
		return nil, err
	}
	size, off := len(m.Place), make([]bool, len(points))
	surface := &plane{basis: triangles(points), cross: band.NewSymmetric(size, m.Width), roughness: []band.Symmetric{m.Stiffness()}}
	for j, point := range points {
		if off[j] = point.Places == nil; !off[j] {
			surface.cross.AddOuter(1, point.Places[:], point.Values[:])
		}
	}
	if !slices.Contains(off, false) {
		return nil, fault.Param("basis/mesh", "covers no point of the surfaces: give its nodes in the units of the axes")
	}
	p := &problem{space: surface, x: x, groups: groupRows(x, off), size: size, width: m.Width, constant: array.Ones(size)}
	lo, hi := m.Bounds()
	p.ranges = [][2]float64{penaltyRange(float64(len(points)), (hi[0]-lo[0])*(hi[1]-lo[1]), max(hi[0]-lo[0], hi[1]-lo[1]), 1,
		surface.cross.Trace(), surface.roughness[0].Trace())}
	return p.fit(ctx, penalty)
}

// triangles is the design of a mesh.
type triangles []mesh.Point

func (t triangles) Apply(ctx context.Context, values, coefficients array.Matrix) error {
	for row := range values.Rows {
		out, c := values.Row(row), coefficients.Row(row)
		for j := range t {
			out[j] = math.NaN()
			if at, v := t[j].Places, &t[j].Values; at != nil {
				out[j] = v[0]*c[at[0]] + v[1]*c[at[1]] + v[2]*c[at[2]]
			}
		}
	}
	return ctx.Err()
}

func (t triangles) ApplyT(ctx context.Context, products, values array.Matrix) error {
	clear(products.Data)
	for row := range values.Rows {
		out := products.Row(row)
		for j, y := range values.Row(row) {
			if t[j].Places != nil {
				for k, place := range t[j].Places {
					out[place] += y * t[j].Values[k]
				}
			}
		}
	}
	return ctx.Err()
}

func (t triangles) stencil(point int, places []int, values []float64) ([]int, []float64) {
	if t[point].Places == nil {
		return places, values
	}
	return append(places, t[point].Places[:]...), append(values, t[point].Values[:]...)
}
