package cluster

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/curveset"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/random"
)

// A descent lowers the inertia by moving one point at a time (Hartigan and Wong 1979). Bounds from
// the triangle inequality (Elkan 2003) spare most distances, and change no move.
type descent struct {
	points  *curveset.Points
	centres curveset.Points
	of      []int // each point's cluster
	sizes   []float64

	// Each centre is anchored at the start of a sweep. Bounds are kept net of its travel, so that
	// they hold for good without being updated.
	anchors curveset.Points
	travel  []float64    // the length of the broken line through a centre's anchors
	offset  []float64    // from its last anchor
	lower   array.Matrix // on a point's distance from each centre, plus that centre's travel
	upper   []float64    // on its distance from its own, less that centre's travel
}

func newDescent(points *curveset.Points, k int) *descent {
	centres := func() curveset.Points { return curveset.NewPoints(array.New(k, points.Cols)) }
	return &descent{
		points: points, centres: centres(), of: make([]int, points.Rows), sizes: make([]float64, k),
		anchors: centres(), travel: make([]float64, k), offset: make([]float64, k),
		lower: array.New(points.Rows, k), upper: make([]float64, points.Rows),
	}
}

// run descends from a random start until no move helps, and returns the inertia.
func (d *descent) run(ctx context.Context, rng *random.Stream) (inertia float64, err error) {
	if err := d.seed(ctx, rng); err != nil {
		return 0, err
	}
	for moved := true; moved; {
		moved = false
		d.anchor()
		for i := range d.of {
			if i%4096 == 0 && ctx.Err() != nil {
				return 0, ctx.Err()
			}
			if to := d.bestCluster(i); to != d.of[i] {
				d.move(i, to)
				moved = true
			}
		}
	}
	for i, c := range d.of {
		inertia += d.points.SquaredDistance(i, &d.centres, c)
	}
	return inertia, nil
}

// seed draws each centre with a probability in proportion to its squared distance from the nearest
// so far (Arthur and Vassilvitskii 2007), and then moves the centres to their clusters' means.
func (d *descent) seed(ctx context.Context, rng *random.Stream) error {
	nearest := slices.Repeat([]float64{math.Inf(1)}, len(d.of))
	for c := range d.sizes {
		chosen := rng.IntN(len(d.of))
		if c > 0 {
			chosen = draw(nearest, rng.Float64())
		}
		copy(d.anchors.Row(c), d.points.Row(chosen))
		d.anchors.Squares[c] = d.points.Squares[chosen]
		for i := range d.of {
			square := d.points.SquaredDistance(i, &d.anchors, c)
			d.lower.Set(i, c, math.Sqrt(square))
			if square < nearest[i] {
				nearest[i], d.of[i], d.upper[i] = square, c, d.lower.At(i, c)
			}
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	clear(d.travel)
	means(d.centres.Matrix, d.sizes, d.points.Matrix, d.of)
	for c := range d.sizes {
		d.measure(c)
	}
	return nil
}

// draw returns the index at a share of the total weight. Its own weight is positive.
func draw(weights []float64, share float64) (index int) {
	left := share * floats.Sum(weights)
	for i, w := range weights {
		if w > 0 && left >= 0 {
			index, left = i, left-w
		}
	}
	return index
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
	// Rounding in the expanded square is at most a few units in the last place of the norms.
	squares := d.centres.Squares[c] + d.anchors.Squares[c]
	d.offset[c] = math.Sqrt(max(0, squares-2*linalg.Dot(d.centres.Row(c), d.anchors.Row(c))) + 1e-14*squares)
}

func (d *descent) anchor() {
	floats.Add(d.travel, d.offset)
	clear(d.offset)
	copy(d.anchors.Data, d.centres.Data)
	copy(d.anchors.Squares, d.centres.Squares)
}

// distance returns that of point i from centre c, and renews its bounds.
func (d *descent) distance(i, c int) float64 {
	distance := math.Sqrt(d.points.SquaredDistance(i, &d.centres, c))
	d.lower.Set(i, c, distance-d.offset[c]+d.travel[c])
	return distance
}

// bestCluster returns where point i adds the least inertia. Leaving a cluster of n points saves
// n/(n−1) times the squared distance from its centre, and joining one costs n/(n+1) times it.
func (d *descent) bestCluster(i int) int {
	own := d.of[i]
	if d.sizes[own] == 1 {
		return own
	}
	leave := d.sizes[own] / (d.sizes[own] - 1) * (1 - 1e-10) // so that rounding cannot move a point to and fro
	reach := d.upper[i] + d.travel[own] + d.offset[own]
	best, least, exact := own, leave*reach*reach, false
	for c, lower := range d.lower.Row(i) {
		size := d.sizes[c]
		lower -= d.travel[c] + d.offset[c]
		bound := size * lower * math.Abs(lower)
		if bound >= least*(size+1) || c == own {
			continue
		}
		if !exact {
			reach = d.distance(i, own)
			d.upper[i], least, exact = reach+d.offset[own]-d.travel[own], leave*reach*reach, true
			if bound >= least*(size+1) {
				continue
			}
		}
		if distance := d.distance(i, c); size*distance*distance < least*(size+1) {
			best, least = c, size/(size+1)*distance*distance
			d.upper[i] = distance + d.offset[c] - d.travel[c]
		}
	}
	return best
}

func (d *descent) move(i, to int) {
	for _, change := range [2]struct {
		cluster int
		by      float64
	}{{d.of[i], -1}, {to, 1}} {
		c := change.cluster
		d.sizes[c] += change.by
		floats.Scale(1-change.by/d.sizes[c], d.centres.Row(c))
		linalg.Axpy(change.by/d.sizes[c], d.points.Row(i), d.centres.Row(c))
		d.measure(c)
	}
	d.of[i] = to
}
