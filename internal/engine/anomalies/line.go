package anomalies

import (
	"context"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// points are the observed times of a series, in order, and its values there.
type points struct{ t, y []float64 }

func (p points) slope(i, j int) float64 { return (p.y[j] - p.y[i]) / (p.t[j] - p.t[i]) }

// predict returns, for every time below length, the value there of the repeated-median line
// (Siegel 1982) through the window nearest other points.
func (p points) predict(ctx context.Context, length, window int) ([]float64, error) {
	const timesPerTask = 1024
	predictions := make([]float64, length)
	return predictions, parallel.Chunks(ctx, length, timesPerTask, func(lo, hi int) error {
		next, _ := slices.BinarySearch(p.t, float64(lo)) // the first point at or after t
		n := newNeighbours(p, max(0, min(next-window-1, len(p.t)-window-1)), window)
		for t := lo; t < hi && (t%64 > 0 || ctx.Err() == nil); t++ {
			at := float64(t)
			n.centreOn(at)
			last := n.first + window
			switch {
			case next < len(p.t) && p.t[next] == at:
				predictions[t] = n.lineAt(at, next)
				next++
			case at-p.t[n.first] > p.t[last]-at: // in a gap, the farthest point is the one too many
				predictions[t] = n.lineAt(at, n.first)
			default:
				predictions[t] = n.lineAt(at, last)
			}
		}
		return ctx.Err()
	})
}

// neighbours is a run of window + 1 points. Each keeps its slopes to the others in order, so moving on
// changes one slope a point, and a median without any one point can be read off.
type neighbours struct {
	points
	first, window int
	slopes        array.Matrix // point i has row i mod (window + 1); empty until the run is first placed
	work          []float64
}

func newNeighbours(p points, first, window int) *neighbours {
	return &neighbours{points: p, first: first, window: window, work: make([]float64, window)}
}

// centreOn moves forward to the points nearest to time t, the earlier of a tie.
func (n *neighbours) centreOn(t float64) {
	placed := n.slopes.Rows > 0
	for n.first+n.window+1 < len(n.t) && n.t[n.first+n.window+1]-t < t-n.t[n.first] {
		if n.first++; placed {
			n.exchange(n.first-1, n.first+n.window)
		}
	}
	if !placed {
		n.slopes = array.New(n.window+1, n.window)
		for i := n.first; i <= n.first+n.window; i++ {
			n.sortSlopes(i)
		}
	}
}

func (n *neighbours) sortSlopes(i int) {
	row := n.slopes.Row(i % n.slopes.Rows)[:0]
	for j := n.first; j <= n.first+n.window; j++ {
		if j != i {
			row = append(row, n.slope(i, j))
		}
	}
	slices.Sort(row)
}

// exchange accounts for one point leaving the run and another joining it.
func (n *neighbours) exchange(leaving, joining int) {
	for i := leaving + 1; i < joining; i++ {
		replace(n.slopes.Row(i%n.slopes.Rows), n.slope(i, leaving), n.slope(i, joining))
	}
	n.sortSlopes(joining)
}

// lineAt returns the value at time t of the line through all the points but one.
func (n *neighbours) lineAt(t float64, leftOut int) float64 {
	work := n.work[:0]
	for i := n.first; i <= n.first+n.window; i++ {
		if i != leftOut {
			work = append(work, medianWithout(n.slopes.Row(i%n.slopes.Rows), n.slope(i, leftOut)))
		}
	}
	slope := stats.Median(work)
	work = work[:0]
	for i := n.first; i <= n.first+n.window; i++ {
		if i != leftOut {
			work = append(work, n.y[i]-slope*(n.t[i]-t))
		}
	}
	return stats.Median(work)
}

// replace puts a new value in the place of an old one, and keeps the values sorted.
func replace(sorted []float64, old, value float64) {
	from, to := countBelow(sorted, old), countBelow(sorted, value)
	if to > from {
		to--
		copy(sorted[from:to], sorted[from+1:])
	} else {
		copy(sorted[to+1:from+1], sorted[to:])
	}
	sorted[to] = value
}

// countBelow is a binary search with no branch to mispredict.
func countBelow(sorted []float64, limit float64) int {
	base := 0
	for n := len(sorted); n > 1; n -= n / 2 {
		base += n / 2 & -stats.Below(sorted[base+n/2-1], limit)
	}
	return base + stats.Below(sorted[base], limit)
}

// medianWithout returns the median of two or more sorted values, less one of them.
func medianWithout(sorted []float64, value float64) float64 {
	low, high := (len(sorted)-2)/2, (len(sorted)-1)/2
	return (sorted[low+1-stats.Below(sorted[low], value)] + sorted[high+1-stats.Below(sorted[high], value)]) / 2
}
