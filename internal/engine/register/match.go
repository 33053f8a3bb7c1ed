package register

import (
	"math"
	"slices"
)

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

// relax raises each node of to, if this move from the matching node of from earns more.
func (g *gain) relax(to, from, q []float64) {
	from, q = from[:len(to)], q[:len(to)+longestMove-1]
	bonus, a, b, c, d, e, f, h := g.bonus, g.taps[0], g.taps[1], g.taps[2], g.taps[3], g.taps[4], g.taps[5], g.taps[6]
	for j, best := range to {
		w := (*[longestMove]float64)(q[j:])
		to[j] = max(best, (from[j]+bonus)+(a*w[0]+b*w[1])+((c*w[2]+d*w[3])+(e*w[4]+f*w[5]+h*w[6])))
	}
}

// nodesAtOnce is how many neighbouring nodes are searched together.
const nodesAtOnce = 4

// A table holds the greatest gain on the way to each node. That is −∞ at the nodes not searched and
// in a margin around the lattice, so no move needs a test of where it starts.
type table struct {
	best   []float64
	stride int
	steps  []int     // for each move, from its end in best to its start
	padded []float64 // q after longestMove zeros
	lo, hi []int     // the nodes searched at each step of the common clock, hi excluded
}

func newTable(cells int) *table {
	nodes, stride := cells+1, longestMove+cells+nodesAtOnce
	t := &table{stride: stride, padded: make([]float64, stride), lo: make([]int, nodes), hi: make([]int, nodes)}
	t.best = slices.Repeat([]float64{math.Inf(-1)}, (longestMove+nodes)*stride)
	t.best[t.place(0, 0)] = 0
	for _, m := range moves {
		t.steps = append(t.steps, -m.across*stride-m.up)
	}
	return t
}

func (t *table) place(i, j int) int { return (longestMove+i)*t.stride + longestMove + j }

// match returns the best path by dynamic programming, and its gain. Given an earlier path, it
// searches only a corridor around that one.
func (m matcher) match(t *table, q []float64, near path) (path, float64) {
	copy(t.padded[longestMove:], q)
	t.bound(m.cells, near)
	for i := 1; i <= m.cells; i++ {
		t.search(i, m.gains[i*len(moves):][:len(moves)])
	}
	return m.retrace(t), t.best[t.place(m.cells, m.cells)]
}

// bound clears the last search. It keeps the next to nodes that a whole path can pass through, and to the corridor.
func (t *table) bound(cells int, near path) {
	const corridor = 11
	centre := near.heights(cells, 1)
	for i := 1; i <= cells; i++ {
		searched := t.best[t.place(i, t.lo[i]):t.place(i, t.hi[i])]
		for j := range searched {
			searched[j] = math.Inf(-1)
		}
		left := cells - i
		lo := max((i+longestMove-1)/longestMove, cells-left*longestMove)
		last := min(i*longestMove, cells-(left+longestMove-1)/longestMove)
		if near != nil {
			lo, last = max(lo, int(centre[i])-corridor), min(last, int(centre[i])+corridor)
		}
		t.lo[i], t.hi[i] = lo, lo+(last-lo+nodesAtOnce)/nodesAtOnce*nodesAtOnce
	}
}

// searchGo fills in step i of the common clock, given what each move to there earns.
func (t *table) searchGo(i int, gains []gain) {
	lo, hi := t.place(i, t.lo[i]), t.place(i, t.hi[i])
	for k, step := range t.steps {
		gains[k].relax(t.best[lo:hi], t.best[lo+step:], t.padded[t.lo[i]:])
	}
}

// retrace walks back from the far corner. Finding each move again is cheaper than recording them all.
func (m matcher) retrace(t *table) path {
	var p path
	for i, j := m.cells, m.cells; i > 0; {
		chosen, best := 0, []float64{math.Inf(-1)}
		for k, step := range t.steps {
			before := best[0]
			if m.gains[i*len(moves)+k].relax(best, t.best[t.place(i, j)+step:], t.padded[j:]); best[0] > before {
				chosen = k
			}
		}
		p = append(p, uint8(chosen))
		i, j = i-moves[chosen].across, j-moves[chosen].up
	}
	slices.Reverse(p)
	return p
}
