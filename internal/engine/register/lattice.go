package register

import (
	"math"
	"slices"
)

// A warp is sought among the paths over a square lattice, whose first axis is the common clock and
// whose second is the curve's own. Square-root velocities are constant on each cell, so the inner
// product of a target and a warped velocity along a straight move is an exact, short sum.

const longestMove = 7

// A move is a straight piece of a path.
type move struct {
	across, up int
	overlaps   []overlap
}

// An overlap is the stretch of a move in one cell of the lattice, counted from the move's start.
type overlap struct {
	across, up int
	weight     float64 // its length on the common clock, times the root of the slope
}

// moves has one move for each slope, the diagonal first.
var moves = listMoves()

func listMoves() []move {
	var list []move
	for across := 1; across <= longestMove; across++ {
		for up := 1; up <= longestMove; up++ {
			if slices.ContainsFunc(list, func(m move) bool { return m.up*across == up*m.across }) {
				continue
			}
			m := move{across: across, up: up}
			for at := 0; at < across*up; { // in steps that end on the lines of both axes
				i, j := at/up, at/across
				next := min((i+1)*up, (j+1)*across)
				m.overlaps = append(m.overlaps, overlap{i, j, float64(next-at) / math.Sqrt(float64(across*up))})
				at = next
			}
			list = append(list, m)
		}
	}
	return list
}

// A path lists its moves, by their places in moves, from the origin to the far corner.
type path []uint8

// walk visits each move with the node that it starts from.
func (p path) walk(visit func(m *move, i, j int)) {
	i, j := 0, 0
	for _, k := range p {
		visit(&moves[k], i, j)
		i, j = i+moves[k].across, j+moves[k].up
	}
}

// heights returns the warp at each node of the common clock, with cells of the given width.
func (p path) heights(cells int, width float64) []float64 {
	heights := make([]float64, cells+1)
	p.walk(func(m *move, i, j int) {
		for k := 1; k <= m.across; k++ {
			heights[i+k] = width * (float64(j) + float64(k*m.up)/float64(m.across))
		}
	})
	return heights
}

// addWarped adds to sum the mean of q(h) √h′ over each cell.
func (p path) addWarped(sum, q []float64) {
	p.walk(func(m *move, i, j int) {
		for _, o := range m.overlaps {
			sum[i+o.across] += o.weight * q[j+o.up]
		}
	})
}
