package cluster

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/engine/random"
)

// An attempt descends from a random start, first among the sketches and then among the points
// themselves. Nearly all moves are made in the first part, where they are cheap.
type attempt struct{ rough, fine *descent }

func newAttempt(points, flattened *cloud, k int) attempt {
	fine := newDescent(points, k)
	rough := *fine // they take turns, so they share the partition and the bounds
	rough.points = flattened
	rough.centres, rough.anchors = rough.points.blank(k), rough.points.blank(k).Points
	return attempt{&rough, fine}
}

// run leaves its partition in fine, and returns the inertia.
func (a attempt) run(ctx context.Context, rng *random.Stream) (float64, error) {
	k := len(a.fine.sizes)
	start, err := a.rough.points.seed(ctx, k, rng)
	if err == nil && !slices.Contains(start, k-1) { // under k of the sketches are distinct
		start, err = a.fine.points.seed(ctx, k, rng)
	}
	if err != nil {
		return 0, err
	}
	if err := a.rough.settle(ctx, start); err != nil {
		return 0, err
	}
	err = a.fine.settle(ctx, a.rough.of)
	return a.fine.inertia(), err
}

// seed draws k points, each with a probability in proportion to its squared distance from the
// nearest so far (Arthur and Vassilvitskii 2007), and returns which of them is nearest each point.
func (c *cloud) seed(ctx context.Context, k int, rng *random.Stream) ([]int, error) {
	of, nearest := make([]int, c.Rows), slices.Repeat([]float64{math.Inf(1)}, c.Rows)
	for cluster := 0; cluster < k && ctx.Err() == nil; cluster++ {
		chosen := rng.IntN(c.Rows)
		if cluster > 0 {
			chosen = draw(nearest, rng.Float64())
		}
		for i := range of {
			if square := c.SquaredDistance(i, &c.Points, chosen); square < nearest[i] {
				nearest[i], of[i] = square, cluster
			}
		}
	}
	return of, ctx.Err()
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
