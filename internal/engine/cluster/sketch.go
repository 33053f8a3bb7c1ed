package cluster

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/curveset"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
)

const sketchAxes = 16

// A sketch is points' coordinates on the leading principal axes, with the length of what is left of
// each. Curves are mostly in those few axes, so it brackets a distance closely at a fraction of the cost.
type sketch struct {
	array.Matrix
	rest []float64
}

// A cloud is points with their sketch.
type cloud struct {
	curveset.Points
	sketch sketch
	terms  array.Matrix // for a sieve; centres have none
}

func newCloud(ctx context.Context, points curveset.Points) (*cloud, error) {
	e, _, err := linalg.PrincipalAxes(ctx, linalg.Of(points.Matrix), linalg.Keep{Most: min(sketchAxes, points.Rows, points.Cols)})
	if err != nil {
		return nil, err
	}
	leading, err := linalg.MulT(ctx, points.Matrix, e.Vectors)
	if err != nil {
		return nil, err
	}
	c := &cloud{Points: points, sketch: sketch{leading, make([]float64, points.Rows)}}
	for i := range points.Rows {
		c.measureRest(i)
	}
	c.terms = termsOf(c)
	return c, nil
}

// flattened returns the sketches as points in their own right.
func (c *cloud) flattened() *cloud {
	flat := &cloud{Points: curveset.NewPoints(c.sketch.Matrix), sketch: sketch{c.sketch.Matrix, make([]float64, c.Rows)}}
	flat.terms = termsOf(flat)
	return flat
}

// blank returns k points at the origin of the same space.
func (c *cloud) blank(k int) *cloud {
	return &cloud{Points: curveset.NewPoints(array.New(k, c.Cols)), sketch: sketch{array.New(k, c.sketch.Cols), make([]float64, k)}}
}

// slack is the share of a squared norm by which a bound allows for rounding.
const slack = 1e-12

func (c *cloud) measureRest(i int) {
	c.sketch.rest[i] = math.Sqrt(max(0, c.Squares[i]*(1+slack)-linalg.Dot(c.sketch.Row(i), c.sketch.Row(i))))
}

// bracket bounds the distance of point i from point j of others, by the Cauchy-Schwarz inequality.
func (c *cloud) bracket(i int, others *cloud, j int) (lower, upper float64) {
	squares := c.Squares[i] + others.Squares[j]
	middle := squares - 2*linalg.Dot(c.sketch.Row(i), others.sketch.Row(j))
	doubt := 2*c.sketch.rest[i]*others.sketch.rest[j] + slack*squares
	return math.Sqrt(max(0, middle-doubt)), math.Sqrt(middle + doubt)
}

// pull moves point j a share of the way to point i of others, or away from it if the share is negative.
func (c *cloud) pull(j int, share float64, others *cloud, i int) {
	floats.Scale(1-share, c.Row(j))
	linalg.Axpy(share, others.Row(i), c.Row(j))
	floats.Scale(1-share, c.sketch.Row(j))
	linalg.Axpy(share, others.sketch.Row(i), c.sketch.Row(j))
}
