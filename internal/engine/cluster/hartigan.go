package cluster

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/curveset"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
)

// A descent lowers the inertia by moving one point at a time (Hartigan and Wong 1979). Bounds from
// the triangle inequality (Elkan 2003) spare most distances, and change no move.
type descent struct {
	points  *cloud
	centres *cloud
	of      []int // each point's cluster
	sizes   []float64
	stretch []float64 // √((n+1)/n) for a cluster of n: joining it costs the square of distance / stretch
	listed  []int     // room for a list of clusters
	sieve   sieve

	// Each centre is anchored at the start of a sweep. Bounds are kept net of its travel, so that
	// they hold for good without being updated.
	anchors curveset.Points
	travel  []float64    // the length of the broken line through a centre's anchors
	offset  []float64    // from its last anchor
	lower   array.Matrix // on a point's distance from each centre, plus that centre's travel
	upper   []float64    // on its distance from its own, less that centre's travel
}

func newDescent(points *cloud, k int) *descent {
	return &descent{
		points: points, centres: points.blank(k), of: make([]int, points.Rows), sizes: make([]float64, k), listed: make([]int, k), stretch: make([]float64, k),
		anchors: points.blank(k).Points, travel: make([]float64, k), offset: make([]float64, k),
		lower: array.New(points.Rows, k), upper: make([]float64, points.Rows), sieve: newSieve(k),
	}
}

// settle descends from a partition with no empty cluster until no move helps.
func (d *descent) settle(ctx context.Context, start []int) error {
	copy(d.of, start)
	means(d.centres.Matrix, d.sizes, d.points.Matrix, d.of)
	means(d.centres.sketch.Matrix, d.sizes, d.points.sketch.Matrix, d.of)
	for c := range d.sizes {
		d.measure(c)
	}
	clear(d.travel)
	clear(d.offset)
	clear(d.lower.Data)
	for i := range d.upper {
		d.upper[i] = math.Inf(1)
	}
	const mostSweeps = 10_000 // reached only if curves that differ by rounding alone trade places for ever
	for sweep, moved := 0, true; moved && sweep < mostSweeps; sweep++ {
		moved = false
		d.anchor()
		for lo := 0; lo < len(d.of); lo += 4096 {
			if err := ctx.Err(); err != nil {
				return err
			}
			moved = d.sweep(lo, min(lo+4096, len(d.of))) || moved
		}
	}
	return nil
}

// sweep offers a move to points lo to hi − 1 in turn.
func (d *descent) sweep(lo, hi int) (moved bool) {
	for i := lo; ; i++ {
		if i = d.sieve.next(d.points.terms, d.of, i, hi); i == hi {
			return moved
		}
		if to := d.bestCluster(i); to != d.of[i] {
			d.move(i, to)
			moved = true
		}
	}
}

func (d *descent) inertia() (sum float64) {
	for i, c := range d.of {
		sum += d.points.SquaredDistance(i, &d.centres.Points, c)
	}
	return sum
}

// means stores the mean and the size of each cluster.
func means(centres array.Matrix, sizes []float64, points array.Matrix, of []int) {
	clear(centres.Data)
	clear(sizes)
	for i, c := range of {
		linalg.Axpy(1, points.Row(i), centres.Row(c))
		sizes[c]++
	}
	for c, size := range sizes {
		floats.Scale(1/size, centres.Row(c))
	}
}

func (d *descent) measure(c int) {
	d.centres.Squares[c] = linalg.Dot(d.centres.Row(c), d.centres.Row(c))
	d.centres.measureRest(c)
	d.sieve.set(d.centres, c, d.sizes[c])
	d.stretch[c] = math.Sqrt(1 + 1/d.sizes[c])
	squares := d.centres.Squares[c] + d.anchors.Squares[c]
	d.offset[c] = math.Sqrt(max(0, squares-2*linalg.Dot(d.centres.Row(c), d.anchors.Row(c))) + slack*squares)
}

func (d *descent) anchor() {
	floats.Add(d.travel, d.offset)
	clear(d.offset)
	copy(d.anchors.Data, d.centres.Data)
	copy(d.anchors.Squares, d.centres.Squares)
}

// moved is how far centre c can be from where it was first anchored.
func (d *descent) moved(c int) float64 { return d.travel[c] + d.offset[c] }

// renew stores bounds on the distance of point i from centre c.
func (d *descent) renew(i, c int, lower, upper float64) {
	d.lower.Set(i, c, lower-d.offset[c]+d.travel[c])
	if c == d.of[i] {
		d.upper[i] = upper + d.offset[c] - d.travel[c]
	}
}

func (d *descent) sketchDistance(i, c int) {
	lower, upper := d.points.bracket(i, d.centres, c)
	d.renew(i, c, lower, upper)
}

func (d *descent) squaredDistance(i, c int) float64 {
	square := d.points.SquaredDistance(i, &d.centres.Points, c)
	distance := math.Sqrt(square)
	d.renew(i, c, distance, distance)
	return square
}

// mayGain reports whether the bounds allow that joining cluster c costs point i at most reach².
func (d *descent) mayGain(i, c int, reach float64) bool {
	return d.lower.At(i, c)-d.moved(c) <= reach*d.stretch[c]
}

// rivals lists the clusters that neither the stored bounds nor the sketches rule out for point i.
func (d *descent) rivals(i int, leave float64) []int {
	own, rivals, root, sketched := d.of[i], d.listed[:0], math.Sqrt(leave), false
	reach, lower := root*(d.upper[i]+d.moved(own)), d.lower.Row(i)
	travel, offset, stretch := d.travel[:len(lower)], d.offset[:len(lower)], d.stretch[:len(lower)]
	for c, bound := range lower {
		if bound-travel[c]-offset[c] > reach*stretch[c] || c == own {
			continue
		}
		if !sketched {
			d.sketchDistance(i, own)
			if reach, sketched = root*(d.upper[i]+d.moved(own)), true; !d.mayGain(i, c, reach) {
				continue
			}
		}
		if d.sketchDistance(i, c); d.mayGain(i, c, reach) {
			rivals = append(rivals, c)
		}
	}
	return rivals
}

// bestCluster returns where point i adds the least inertia. Leaving a cluster of n points saves
// n/(n−1) times the squared distance from its centre, and joining one costs n/(n+1) times it.
func (d *descent) bestCluster(i int) int {
	best := d.of[i]
	if d.sizes[best] == 1 {
		return best
	}
	leave := d.sizes[best] / (d.sizes[best] - 1) * (1 - 1e-10) // so that rounding cannot move a point to and fro
	rivals := d.rivals(i, leave)
	if len(rivals) == 0 {
		return best
	}
	least := leave * d.squaredDistance(i, best)
	for _, c := range rivals {
		if !d.mayGain(i, c, math.Sqrt(least)) {
			continue
		}
		if cost := d.sizes[c] / (d.sizes[c] + 1) * d.squaredDistance(i, c); cost < least {
			best, least = c, cost
		}
	}
	return best
}

func (d *descent) move(i, to int) {
	from := d.of[i]
	d.sizes[from]--
	d.sizes[to]++
	d.centres.pull(from, -1/d.sizes[from], d.points, i)
	d.centres.pull(to, 1/d.sizes[to], d.points, i)
	d.measure(from)
	d.measure(to)
	d.of[i] = to
	d.sketchDistance(i, to)
}
