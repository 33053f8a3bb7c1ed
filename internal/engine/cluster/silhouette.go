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
	out := array.New(len(partitions), points.Rows)
	step := engine.Steps(ctx, (points.Rows+curveset.TileRows-1)/curveset.TileRows)
	return out, parallel.Chunks(ctx, points.Rows, curveset.TileRows, func(lo, hi int) error {
		defer step()
		sums := array.New(hi-lo, first[len(partitions)])
		err := points.Tiles(ctx, lo, hi, points, func(from int, tile array.Matrix) error {
			for k, square := range tile.Data {
				tile.Data[k] = math.Sqrt(square)
			}
			members := array.New(tile.Cols, sums.Cols)
			for m, p := range partitions {
				for j, c := range p.of[from:][:tile.Cols] {
					members.Set(j, first[m]+c, 1)
				}
			}
			return linalg.Gemm(ctx, 1, linalg.Of(tile), linalg.Of(members), 1, sums)
		})
		for m, p := range partitions {
			for i := lo; i < hi; i++ {
				out.Set(m, i, silhouette(sums.Row(i - lo)[first[m]:], p.sizes, p.of[i]))
			}
		}
		return err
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
