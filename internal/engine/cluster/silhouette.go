package cluster

import (
	"context"
	"math"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/curveset"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/parallel"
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
// Round r takes the blocks whose numbers add up to r, so no two of its tiles add to the same rows.
func distanceSums(ctx context.Context, points *curveset.Points, members array.Matrix) (sums array.Matrix, err error) {
	const side = curveset.TileSide
	sums = array.New(members.Rows, members.Cols)
	blocks := (points.Rows + side - 1) / side
	block := func(m array.Matrix, k int) array.Matrix { return m.Slice(k*side, min((k+1)*side, m.Rows)) }
	for round := 0; round < blocks && err == nil; round++ {
		err = parallel.For(ctx, blocks, func(i int) error {
			j := (round - i + blocks) % blocks
			if j < i {
				return nil
			}
			return points.Tile(ctx, i*side, points, j*side, func(tile array.Matrix) error {
				for k, square := range tile.Data {
					tile.Data[k] = math.Sqrt(square)
				}
				if err := linalg.Gemm(ctx, 1, linalg.Of(tile), linalg.Of(block(members, j)), 1, block(sums, i)); err != nil || i == j {
					return err
				}
				return linalg.Gemm(ctx, 1, linalg.Of(tile).T(), linalg.Of(block(members, i)), 1, block(sums, j))
			})
		})
		engine.Progress(ctx, float64(round+1)/float64(blocks))
	}
	return sums, err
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
