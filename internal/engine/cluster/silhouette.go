package cluster

import (
	"context"
	"math"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/curveset"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
)

// silhouettes returns those of every point (Rousseeuw 1987), one row a partition. One pass over
// the distances serves all partitions.
func silhouettes(ctx context.Context, points *curveset.Points, partitions []partition) (array.Matrix, error) {
	first := make([]int, len(partitions)+1) // each partition's place among all their clusters
	for m, p := range partitions {
		first[m+1] = first[m] + len(p.sizes)
	}
	members := array.New(points.Rows, first[len(partitions)])
	for m, p := range partitions {
		for i, c := range p.of {
			members.Set(i, first[m]+c, 1)
		}
	}
	sums, err := distanceSums(ctx, points, members)
	out := array.New(len(partitions), points.Rows)
	for m, p := range partitions {
		for i, own := range p.of {
			out.Set(m, i, silhouette(sums.Row(i)[first[m]:], p.sizes, own))
		}
	}
	return out, err
}

// distanceSums returns the matrix of all distances times members. A tile serves its mirror image too.
func distanceSums(ctx context.Context, points *curveset.Points, members array.Matrix) (array.Matrix, error) {
	sums := array.New(members.Rows, members.Cols)
	return sums, points.EachPair(ctx, func(top, left int, tile array.Matrix) error {
		for k, square := range tile.Data {
			tile.Data[k] = math.Sqrt(square)
		}
		bottom, right := top+tile.Rows, left+tile.Cols
		if err := linalg.Gemm(ctx, 1, linalg.Of(tile), linalg.Of(members).Rows(left, right), 1, sums.Slice(top, bottom)); err != nil || top == left {
			return err
		}
		return linalg.Gemm(ctx, 1, linalg.Of(tile).T(), linalg.Of(members).Rows(top, bottom), 1, sums.Slice(left, right))
	})
}

// silhouette takes the sums of a point's distances from the members of each cluster.
func silhouette(sums []float64, sizes []int, own int) float64 {
	within, beside := sums[own]/float64(sizes[own]-1), math.Inf(1)
	for c, size := range sizes {
		if c != own {
			beside = min(beside, sums[c]/float64(size))
		}
	}
	if sizes[own] == 1 || beside == within {
		return 0
	}
	return (beside - within) / max(within, beside)
}
