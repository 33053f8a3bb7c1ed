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

// A matcher finds the best path to one target. Warping keeps the norm of q, so minimising
// ‖target − q(h)√h′‖² + stiffness ‖1 − √h′‖² is maximising the gain ⟨target, q(h)√h′⟩ + stiffness ∫√h′.
type matcher struct {
	cells int
	gains []gain // by the node that a move ends at on the common clock, then by move
}

// A gain is what a move earns: a bonus, and a multiple of each of the last few cells of q.
type gain struct {
	bonus float64
	taps  [longestMove]float64
}

func newMatcher(target []float64, stiffness float64) matcher {
	gains := make([]gain, (len(target)+1)*len(moves))
	for k, m := range moves {
		for i := m.across; i <= len(target); i++ {
			g := &gains[i*len(moves)+k]
			g.bonus = stiffness * (math.Sqrt(float64(m.across*m.up)) - float64(m.across+m.up)/2) // 0 on the diagonal
			for _, o := range m.overlaps {
				g.taps[longestMove-m.up+o.up] += o.weight * target[i-m.across+o.across]
			}
		}
	}
	return matcher{len(target), gains}
}

// A table holds the greatest gain on the way to each node.
type table struct {
	best   []float64
	padded []float64 // q after longestMove zeros
	lo, hi []int     // the nodes searched at each step of the common clock, both included
}

func newTable(cells int) *table {
	nodes := cells + 1
	return &table{make([]float64, nodes*nodes), make([]float64, longestMove+cells), make([]int, nodes), make([]int, nodes)}
}

// match returns the best path by dynamic programming, and its gain. Given an earlier path, it
// searches only a corridor around that one.
func (m matcher) match(t *table, q []float64, near path) (path, float64) {
	copy(t.padded[longestMove:], q)
	t.bound(m.cells, near)
	nodes := m.cells + 1
	for i := 1; i < nodes; i++ {
		row := t.best[i*nodes:][:nodes]
		for j := t.lo[i]; j <= t.hi[i]; j++ {
			row[j] = math.Inf(-1)
		}
		for k := range moves {
			across, up := moves[k].across, moves[k].up
			if across > i {
				break
			}
			if lo, hi := max(t.lo[i], t.lo[i-across]+up), min(t.hi[i], t.hi[i-across]+up); lo <= hi {
				m.gains[i*len(moves)+k].relax(row[lo:hi+1], t.best[(i-across)*nodes+lo-up:], t.padded[lo:])
			}
		}
	}
	return m.retrace(t), t.best[nodes*nodes-1]
}

// bound keeps the search to nodes that a whole path can pass through, and to the corridor.
func (t *table) bound(cells int, near path) {
	const corridor = 10
	centre := near.heights(cells, 1)
	for i := range t.lo {
		left := cells - i
		t.lo[i] = max((i+longestMove-1)/longestMove, cells-left*longestMove)
		t.hi[i] = min(i*longestMove, cells-(left+longestMove-1)/longestMove)
		if near != nil {
			t.lo[i], t.hi[i] = max(t.lo[i], int(centre[i])-corridor), min(t.hi[i], int(centre[i])+corridor)
		}
	}
}

// relax raises each node of to, if this move from the matching node of from earns more.
func (g *gain) relax(to, from, q []float64) {
	from, q = from[:len(to)], q[:len(to)+longestMove-1]
	bonus, a, b, c, d, e, f, h := g.bonus, g.taps[0], g.taps[1], g.taps[2], g.taps[3], g.taps[4], g.taps[5], g.taps[6]
	for j, best := range to {
		w := (*[longestMove]float64)(q[j:])
		to[j] = max(best, (from[j]+bonus)+(a*w[0]+b*w[1])+((c*w[2]+d*w[3])+(e*w[4]+f*w[5]+h*w[6])))
	}
}

// retrace walks back from the far corner. Finding each move again is cheaper than recording them all.
func (m matcher) retrace(t *table) path {
	var p path
	nodes := m.cells + 1
	for i, j := m.cells, m.cells; i > 0; {
		chosen, best := 0, []float64{math.Inf(-1)}
		for k := range moves {
			fromI, fromJ, before := i-moves[k].across, j-moves[k].up, best[0]
			if fromI >= 0 && t.lo[fromI] <= fromJ && fromJ <= t.hi[fromI] {
				m.gains[i*len(moves)+k].relax(best, t.best[fromI*nodes+fromJ:], t.padded[j:])
			}
			if best[0] > before {
				chosen = k
			}
		}
		p = append(p, uint8(chosen))
		i, j = i-moves[chosen].across, j-moves[chosen].up
	}
	slices.Reverse(p)
	return p
}
