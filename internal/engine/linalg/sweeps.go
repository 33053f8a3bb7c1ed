package linalg

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// qrIteration is the implicit QR algorithm with Wilkinson's shift (Golub and Van Loan, Matrix
// Computations, section 8.3.5). Its rotations are saved up, and applied to the eigenvectors one
// panel of columns at a time, while that panel is in cache (Van Zee and others 2014).
type qrIteration struct {
	d, e   []float64
	panels []float64 // the eigenvectors: each panel is n rows of panelWidth numbers
	turns  []rotation
	sweeps []sweep
	order  []int
}

// sweep is a run of saved rotations, which begins at row lo.
type sweep struct{ lo, length int }

// solve fills values with the largest eigenvalues of t, and the rows of z, if any, with their vectors.
func (q *qrIteration) solve(ctx context.Context, t *tridiagonal, values []float64, z array.Matrix) error {
	n := len(t.diagonal)
	q.d, q.e = append(q.d[:0], t.diagonal...), append(q.e[:0], t.beside...)
	q.panels, q.turns, q.sweeps = q.panels[:0], q.turns[:0], q.sweeps[:0]
	if z.Rows > 0 {
		clear(resize(&q.panels, n*roundUp(n, panelWidth)))
		for i := range n {
			q.panels[(i/panelWidth*n+i)*panelWidth+i%panelWidth] = 1
		}
	}
	if err := q.iterate(ctx, epsilon*t.norm()/16); err != nil {
		return err
	}
	for i := range resize(&q.order, n) {
		q.order[i] = i
	}
	slices.SortFunc(q.order, func(i, j int) int { return cmp.Or(cmp.Compare(q.d[j], q.d[i]), i-j) })
	for k, i := range q.order[:len(values)] {
		values[k] = q.d[i]
		for j := 0; j < n && z.Rows > 0; j += panelWidth {
			copy(z.Row(k)[j:n], q.panels[j*n+i*panelWidth:][:panelWidth])
		}
	}
	return nil
}

// iterate sweeps until every entry beside the diagonal is negligible.
func (q *qrIteration) iterate(ctx context.Context, floor float64) error {
	const sweepsSaved, mostSweepsEach = 48, 30
	d, e, n := q.d, q.e, len(q.d)
	for hi, left := n-1, mostSweepsEach*n; hi > 0; {
		lo := hi
		for lo > 0 && math.Abs(e[lo-1]) > floor+epsilon/2*(math.Abs(d[lo-1])+math.Abs(d[lo])) {
			lo--
		}
		if lo > 0 {
			e[lo-1] = 0
		}
		if lo == hi {
			hi--
			continue
		}
		if left--; left < 0 {
			return errors.New("linalg: the QR algorithm did not converge")
		}
		q.chase(lo, hi)
		if len(q.turns) > sweepsSaved*n {
			if err := q.flush(ctx); err != nil {
				return err
			}
		}
	}
	return q.flush(ctx)
}

// chase makes one sweep down the unreduced block of rows lo to hi.
func (q *qrIteration) chase(lo, hi int) {
	d, e := q.d[lo:hi+1], q.e[lo:hi+1]
	last := hi - lo
	q.sweeps, q.turns = append(q.sweeps, sweep{lo, last}), slices.Grow(q.turns, last)[:len(q.turns)+last]
	turns := q.turns[len(q.turns)-last:]

	half, corner := (d[last-1]-d[last])/2, e[last-1]
	shift := d[last] - corner*corner/(half+math.Copysign(math.Sqrt(half*half+corner*corner), half))
	x, bulge, upper, joint := d[0]-shift, e[0], d[0], e[0]
	for i := range turns {
		length := math.Sqrt(x*x + bulge*bulge)
		cos, sin := x/length, bulge/length
		if length < 1e-140 { // the squares are near underflow, and the sweep has nothing left to move
			length, cos, sin = x, 1, 0
		}
		if i > 0 {
			e[i-1] = length
		}
		moved := (d[i+1]-upper)*sin + 2*joint*cos
		d[i], upper = upper+sin*moved, d[i+1]-sin*moved
		x, bulge, joint = cos*moved-joint, sin*e[i+1], cos*e[i+1]
		turns[i] = rotation{cos, sin}
	}
	d[last], e[last-1] = upper, x
}

// flush applies the saved rotations.
func (q *qrIteration) flush(ctx context.Context) (err error) {
	size := len(q.d) * panelWidth
	if panels := len(q.panels) / size; panels > 4 {
		err = parallel.For(ctx, panels, func(p int) error {
			q.turnPanel(q.panels[p*size:][:size])
			return nil
		})
	} else {
		for panel := range slices.Chunk(q.panels, size) {
			q.turnPanel(panel)
		}
		err = ctx.Err()
	}
	q.turns, q.sweeps = q.turns[:0], q.sweeps[:0]
	return err
}

func (q *qrIteration) turnPanel(panel []float64) {
	turns := q.turns
	for _, s := range q.sweeps {
		rotate(panel[s.lo*panelWidth:], turns[:s.length])
		turns = turns[s.length:]
	}
}
