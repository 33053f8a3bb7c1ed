package smooth

import (
	"context"
	"encoding/binary"
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine/band"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// group is the rows that are observed at the same points, and so share a system of equations.
type group struct {
	rows    []int
	points  int
	missing []int32    // which of the points have no value, in order
	reduced *band.Rows // for curves, if there is room: the design in as few rows as it can have
	df      float64    // at the latest penalties
}

func (g *group) observed() int { return g.points - len(g.missing) }

func (g *group) firstObserved() int {
	first := 0
	for first < len(g.missing) && int(g.missing[first]) == first {
		first++
	}
	return first
}

func (p *problem) valuesOf(row int) []float64 {
	if p.x.Kind == dataset.SparseCurves {
		_, y := p.x.Points.Curve(row)
		return y
	}
	return p.x.Values.Row(row)
}

// groupRows returns the groups in the order of their first rows. Columns where ignore is true count
// as missing, and it may be nil.
func groupRows(x *dataset.Dataset, ignore []bool) []group {
	var groups []group
	var key []byte
	var missing []int32
	found := map[string]int{}
	for row := range x.Rows() {
		key, missing = key[:0], missing[:0]
		points := x.Values.Cols
		if x.Kind == dataset.SparseCurves {
			times, _ := x.Points.Curve(row)
			points = len(times)
			for _, t := range times {
				key = binary.LittleEndian.AppendUint64(key, math.Float64bits(t))
			}
		}
		for j, y := range x.Values.Row(row) {
			if math.IsNaN(y) || ignore != nil && ignore[j] {
				key, missing = binary.AppendUvarint(key, uint64(j)), append(missing, int32(j))
			}
		}
		i, known := found[string(key)]
		if !known {
			i, found[string(key)] = len(groups), len(groups)
			groups = append(groups, group{points: points, missing: slices.Clone(missing)})
		}
		groups[i].rows = append(groups[i].rows, row)
	}
	return groups
}

// block is working memory for a few rows of a group.
type block struct{ values, coefficients array.Matrix }

// eachBlock runs body on a group's rows, a few at a time. A small group uses the caller's own block.
func (p *problem) eachBlock(ctx context.Context, own *block, g *group, body func(b *block, rows []int) error) error {
	size := 1 + (1<<15)/(g.points+p.size)
	run := func(b *block, i int) error {
		rows := g.rows[i*size : min((i+1)*size, len(g.rows))]
		b.values.Resize(len(rows), g.points)
		b.coefficients.Resize(len(rows), p.size)
		return body(b, rows)
	}
	if len(g.rows) <= size {
		return run(own, 0)
	}
	return parallel.ForWith(ctx, (len(g.rows)+size-1)/size, func() *block { return new(block) }, run)
}
