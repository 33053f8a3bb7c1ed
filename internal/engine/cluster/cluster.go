// Package cluster sorts curves into groups by k-means in the L² distance.
package cluster

import (
	"cmp"
	"context"
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/crossfit"
	"github.com/loeve-fda/loeve/internal/engine/curveset"
	"github.com/loeve-fda/loeve/internal/engine/random"
	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// mostTried is the greatest number of clusters that is tried when none is given.
const mostTried = 10

// Candidate is the best partition found for one number of clusters.
type Candidate struct {
	Clusters   int     `json:"clusters"`
	Inertia    float64 `json:"inertia"`
	Silhouette float64 `json:"silhouette"`
}

// Fit is the part of a result that concerns x.
type Fit struct {
	dataset.Names
	Assignments []int       `json:"assignments"`
	Sizes       []int       `json:"sizes"`
	Inertia     float64     `json:"inertia"`
	Silhouette  float64     `json:"silhouette"`
	Silhouettes []float64   `json:"silhouettes"`
	Candidates  []Candidate `json:"candidates"`
	Seed        int64       `json:"seed"`
}

// Model is all that placing a new curve needs.
type Model struct {
	Space   curveset.Space `json:"space"`
	Centres array.Matrix   `json:"centres"` // as points of the space
}

// A partition numbers its clusters by first appearance.
type partition struct {
	of, sizes []int
	inertia   float64
}

// Partition clusters complete curves. Without p.Clusters it takes the number with the greatest mean silhouette.
func Partition(ctx context.Context, x *dataset.Dataset, p Params) (*Fit, Model, error) {
	space, points, err := curveset.NewSpace(ctx, x.Grid, x.Values, p.Derivative)
	if err != nil {
		return nil, Model{}, err
	}
	fewest, most, err := counts(points.Matrix, p.Clusters)
	if err != nil {
		return nil, Model{}, err
	}
	compact, err := compacted(ctx, points)
	if err != nil {
		return nil, Model{}, err
	}
	partitions, flattened := make([]partition, most-fewest+1), compact.flattened()
	for m := range partitions {
		share := 0.8 / float64(len(partitions))
		if partitions[m], err = bestOfRestarts(engine.Part(ctx, share*float64(m), share*float64(m+1)), compact, flattened, fewest+m, p); err != nil {
			return nil, Model{}, err
		}
	}
	widths, err := silhouettes(engine.Part(ctx, 0.8, 1), &compact.Points, partitions)
	if err != nil {
		return nil, Model{}, err
	}
	fit := choose(partitions, widths)
	fit.Names, fit.Seed = x.Names, p.Seed
	centres := array.New(len(fit.Sizes), points.Cols)
	means(centres, make([]float64, centres.Rows), points.Matrix, fit.Assignments)
	return fit, Model{space, centres}, nil
}

// counts returns the range of the numbers of clusters to try.
func counts(points array.Matrix, given int) (fewest, most int, err error) {
	distinct := curveset.Distinct(points, max(given, mostTried))
	switch {
	case distinct == 1:
		return 0, 0, fault.Input("x", "has no variation to cluster: its curves, or the derivatives asked for, are all identical")
	case given > distinct:
		return 0, 0, fault.Param("clusters", "is %d, but x has only %d distinct curves: ask for at most that many", given, distinct)
	case given > 0:
		return given, given, nil
	}
	return 2, min(distinct, points.Rows-1), nil
}

// compacted returns the points in fewer coordinates, if they have many more than there are points
// and if that loses no direction, however faint.
func compacted(ctx context.Context, points curveset.Points) (*cloud, error) {
	if points.Cols >= 2*points.Rows {
		sample, err := crossfit.Compact(ctx, points.Matrix, array.Ones(points.Cols))
		if err != nil {
			return nil, err
		}
		if sample.Values.Cols == points.Rows-1 {
			points = curveset.NewPoints(sample.Values)
		}
	}
	return newCloud(ctx, points)
}

func bestOfRestarts(ctx context.Context, points, flattened *cloud, k int, p Params) (partition, error) {
	var mu sync.Mutex
	best, winner, step := partition{inertia: math.Inf(1)}, 0, engine.Steps(ctx, p.Restarts)
	// Nine digits are compared, so that rounding, which changes with the unit, does not break a tie.
	total := floats.Sum(points.Squares)
	rank := func(inertia float64) float64 { return math.Round(1e9 * math.Log(inertia/total)) }
	err := parallel.ForWith(ctx, p.Restarts, func() attempt { return newAttempt(points, flattened, k) }, func(a attempt, restart int) error {
		inertia, err := a.run(ctx, random.New(p.Seed, restart))
		step()
		mu.Lock()
		defer mu.Unlock()
		if err == nil && cmp.Or(cmp.Compare(rank(inertia), rank(best.inertia)), restart-winner) < 0 {
			best, winner = renumbered(a.fine.of, k, inertia), restart
		}
		return err
	})
	return best, err
}

func renumbered(of []int, k int, inertia float64) partition {
	p, number := partition{of: make([]int, len(of)), inertia: inertia}, make([]int, k) // numbers from 1, and 0 if unseen
	for i, c := range of {
		if number[c] == 0 {
			p.sizes = append(p.sizes, 0)
			number[c] = len(p.sizes)
		}
		p.of[i] = number[c] - 1
		p.sizes[p.of[i]]++
	}
	return p
}

func choose(partitions []partition, widths array.Matrix) *Fit {
	candidates, best := make([]Candidate, len(partitions)), 0
	for m, p := range partitions {
		candidates[m] = Candidate{len(p.sizes), p.inertia, stats.Mean(widths.Row(m))}
		if candidates[m].Silhouette > candidates[best].Silhouette+1e-10 {
			best = m
		}
	}
	p := partitions[best]
	return &Fit{
		Assignments: p.of, Sizes: p.sizes, Inertia: p.inertia,
		Silhouette: candidates[best].Silhouette, Silhouettes: widths.Row(best), Candidates: candidates,
	}
}

// Predict returns the number of the centre that is nearest each curve.
func (m Model) Predict(ctx context.Context, curves array.Matrix) ([]int, error) {
	points, err := m.Space.Embed(ctx, curves)
	if err != nil {
		return nil, err
	}
	centres := curveset.NewPoints(m.Centres)
	nearest, err := points.Nearest(engine.Quiet(ctx), &centres, 1)
	clusters := make([]int, len(nearest))
	for i, c := range nearest {
		clusters[i] = int(c)
	}
	return clusters, err
}
