package curveset

import (
	"context"
	"math"
	"sync"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// tileSide is the most points on each side of a tile of distances. Tiles keep memory linear in the number of points.
const tileSide = 240

// TileNumbers bounds the numbers that a parallel pass of tiles over n points holds.
func TileNumbers(n, coordinates float64) float64 {
	return parallel.Workers(math.Ceil(n/tileSide))*min(n, tileSide)*min(n, tileSide) + linalg.BufferNumbers(n, coordinates)
}

var tiles = sync.Pool{New: func() any { return new(array.Matrix) }}

// A Visitor sees the squared distances of some points from top on, one a row, from some others from
// left on. It may change the tile, but not keep it.
type Visitor func(top, left int, tile array.Matrix) error

func (p *Points) visitTile(ctx context.Context, lo int, others *Points, left int, visit Visitor) error {
	hi, right := min(lo+tileSide, p.Rows), min(left+tileSide, others.Rows)
	memory := tiles.Get().(*array.Matrix)
	defer tiles.Put(memory)
	tile := memory.Resize(hi-lo, right-left)
	if err := linalg.Gemm(ctx, -2, linalg.Of(p.Slice(lo, hi)), linalg.Of(others.Slice(left, right)).T(), 0, tile); err != nil {
		return err
	}
	for i := lo; i < hi; i++ {
		row, own := tile.Row(i-lo), p.Squares[i]
		for j, square := range others.Squares[left:right] {
			if row[j] += own + square; row[j] < cancelled*(own+square) {
				row[j] = p.SquaredDistance(i, others, left+j)
			}
		}
	}
	return visit(lo, left, tile)
}

// EachPair visits the tiles on and above the diagonal of the points' distances from each other.
// Round r takes the blocks whose numbers add up to r. So tiles that are visited at once share no
// point, and each point meets the others in their order.
func (p *Points) EachPair(ctx context.Context, visit Visitor) (err error) {
	blocks := (p.Rows + tileSide - 1) / tileSide
	step := engine.Steps(ctx, blocks*(blocks+1)/2)
	for round := 0; round < 2*blocks-1 && err == nil; round++ {
		first := max(0, round-blocks+1)
		err = parallel.For(ctx, round/2-first+1, func(i int) error {
			defer step()
			return p.visitTile(ctx, (first+i)*tileSide, p, (round-first-i)*tileSide, visit)
		})
	}
	return err
}
