package curveset

import (
	"context"
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// Nearest lists the k others that are nearest each point, the nearest first and the earlier first
// at equal distance. A list that runs short ends in -1.
func (p *Points) Nearest(ctx context.Context, others *Points, k int) ([]int32, error) {
	lists, step := newShortlists(p.Rows, k), engine.Steps(ctx, (p.Rows+tileSide-1)/tileSide)
	return lists.rows, parallel.Chunks(ctx, p.Rows, tileSide, func(top, _ int) (err error) {
		defer step()
		for left := 0; left < others.Rows && err == nil; left += tileSide {
			err = p.visitTile(ctx, top, others, left, func(_, _ int, tile array.Matrix) error {
				for i := range tile.Rows {
					for j, d := range tile.Row(i) {
						if d < lists.farthest[top+i] {
							lists.offer(top+i, left+j, d)
						}
					}
				}
				return nil
			})
		}
		return err
	})
}

// NearestOutside is [Points.Nearest] among the points themselves, but only those of other groups.
func (p *Points) NearestOutside(ctx context.Context, groups []int, k int) ([]int32, error) {
	lists := newShortlists(p.Rows, k)
	return lists.rows, p.EachPair(ctx, func(top, left int, tile array.Matrix) error {
		for i := top; i < top+tile.Rows; i++ {
			from := max(left, i+1)
			row := tile.Row(i - top)[from-left:]
			for at, farthest := range lists.farthest[from:][:len(row)] {
				if d, j := row[at], from+at; (d < farthest || d < lists.farthest[i]) && groups[i] != groups[j] {
					lists.offer(i, j, d)
					lists.offer(j, i, d)
				}
			}
		}
		return nil
	})
}

// shortlists holds the k nearest that each point has met so far.
type shortlists struct {
	k         int
	rows      []int32
	distances []float64
	farthest  []float64 // the last distance of each list, where it is quick to read
}

func newShortlists(n, k int) *shortlists {
	none := []float64{math.Inf(1)}
	return &shortlists{k, slices.Repeat([]int32{-1}, n*k), slices.Repeat(none, n*k), slices.Repeat(none, n)}
}

// offer puts a neighbour of point i ahead of all that are farther by more than rounding.
func (s *shortlists) offer(i, neighbour int, distance float64) {
	distances, rows, at := s.distances[i*s.k:][:s.k], s.rows[i*s.k:][:s.k], s.k
	for ; at > 0 && distance*(1+1e-10) < distances[at-1]; at-- {
		if at < s.k {
			distances[at], rows[at] = distances[at-1], rows[at-1]
		}
	}
	if at < s.k {
		distances[at], rows[at] = distance, int32(neighbour)
		s.farthest[i] = distances[s.k-1]
	}
}
