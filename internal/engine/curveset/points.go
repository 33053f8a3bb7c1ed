package curveset

import (
	"context"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// A Space turns curves into points whose Euclidean distances are the L² distances of a derivative:
// it differentiates, centres, and scales by the roots of the trapezoid weights.
type Space struct {
	Grid       []float64 `json:"grid"`
	Derivative int       `json:"derivative"`
	Origin     []float64 `json:"origin"` // the mean curve, before differentiating
}

// NewSpace returns a space that is centred on the given curves, and their points in it.
func NewSpace(ctx context.Context, grid []float64, values array.Matrix, derivative int) (Space, Points, error) {
	origin, err := linalg.ColumnMeans(ctx, values)
	if err != nil {
		return Space{}, Points{}, err
	}
	s := Space{grid, derivative, origin}
	points, err := s.Embed(ctx, values)
	return s, points, err
}

func (s Space) centre() []float64 {
	centre := slices.Clone(s.Origin)
	for range s.Derivative {
		Differentiate(s.Grid, centre)
	}
	return centre
}

// Embed returns the points of curves.
func (s Space) Embed(ctx context.Context, values array.Matrix) (Points, error) {
	points := Points{array.New(values.Rows, values.Cols), make([]float64, values.Rows)}
	return points, s.EmbedIn(ctx, points, values)
}

// EmbedIn is [Space.Embed] over as many earlier points.
func (s Space) EmbedIn(ctx context.Context, points Points, values array.Matrix) error {
	centre, roots := s.centre(), linalg.Sqrt(linalg.Trapezoid(s.Grid))
	return parallel.Chunks(ctx, values.Rows, 256, func(lo, hi int) error {
		for i := lo; i < hi; i++ {
			point := points.Row(i)
			copy(point, values.Row(i))
			for range s.Derivative {
				Differentiate(s.Grid, point)
			}
			floats.Sub(point, centre)
			floats.Mul(point, roots)
			points.Squares[i] = linalg.Dot(point, point)
		}
		return nil
	})
}

// Curves returns the curves, or derivatives, that points stand for.
func (s Space) Curves(points array.Matrix) array.Matrix {
	curves, centre, roots := points.Clone(), s.centre(), linalg.Sqrt(linalg.Trapezoid(s.Grid))
	for i := range curves.Rows {
		floats.Div(curves.Row(i), roots)
		floats.Add(curves.Row(i), centre)
	}
	return curves
}

// Points are the rows of a matrix, with their squared norms.
type Points struct {
	array.Matrix
	Squares []float64
}

// NewPoints measures the rows of m, and shares its numbers.
func NewPoints(m array.Matrix) Points {
	squares := make([]float64, m.Rows)
	for i := range squares {
		squares[i] = linalg.Dot(m.Row(i), m.Row(i))
	}
	return Points{m, squares}
}

// cancelled is the share of ‖a‖² + ‖b‖² below which taking 2⟨a, b⟩ from it has lost too many digits.
const cancelled = 1e-4

// SquaredDistance returns that of point i from point j of others, to about 11 digits.
func (p *Points) SquaredDistance(i int, others *Points, j int) float64 {
	a, b, squares := p.Row(i), others.Row(j), p.Squares[i]+others.Squares[j]
	if d := squares - 2*linalg.Dot(a, b); d >= cancelled*squares {
		return d
	}
	sum := 0.0
	for k, v := range a {
		sum += (v - b[k]) * (v - b[k])
	}
	return sum
}

// TileSide is the most points on each side of a tile of distances. Tiles keep memory linear in the number of points.
const TileSide = 240

// TileNumbers bounds the numbers that a parallel pass of [Points.Tile] over n points holds.
func TileNumbers(n, coordinates float64) float64 {
	return parallel.Workers(math.Ceil(n/TileSide))*min(n, TileSide)*min(n, TileSide) + linalg.BufferNumbers(n, coordinates)
}

var tiles = sync.Pool{New: func() any { return new(array.Matrix) }}

// Tile visits the squared distances of the points from lo on, one a row, from the others from left on.
// Visit may change the tile, but not keep it.
func (p *Points) Tile(ctx context.Context, lo int, others *Points, left int, visit func(tile array.Matrix) error) error {
	hi, right := min(lo+TileSide, p.Rows), min(left+TileSide, others.Rows)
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
	return visit(tile)
}

// Nearest lists the k others that are nearest each point, the nearest first and the earlier first
// at equal distance. If allowed is not nil, it says which pairs count. A list that runs short ends in -1.
func (p *Points) Nearest(ctx context.Context, others *Points, k int, allowed func(i, j int) bool) ([]int32, error) {
	nearest, step := make([]int32, p.Rows*k), engine.Steps(ctx, (p.Rows+TileSide-1)/TileSide)
	return nearest, parallel.Chunks(ctx, p.Rows, TileSide, func(lo, hi int) (err error) {
		defer step()
		distances := array.New(hi-lo, k)
		for at := range distances.Data {
			distances.Data[at], nearest[lo*k+at] = math.Inf(1), -1
		}
		for from := 0; from < others.Rows && err == nil; from += TileSide {
			err = p.Tile(ctx, lo, others, from, func(tile array.Matrix) error {
				for i := lo; i < hi; i++ {
					best, list := distances.Row(i-lo), nearest[i*k:][:k]
					for j, d := range tile.Row(i - lo) {
						if d < best[k-1] && (allowed == nil || allowed(i, from+j)) {
							insert(best, list, d, from+j)
						}
					}
				}
				return nil
			})
		}
		return err
	})
}

// insert puts a neighbour ahead of all that are farther by more than rounding.
func insert(distances []float64, rows []int32, distance float64, row int) {
	at := len(rows)
	for at > 0 && distance*(1+1e-10) < distances[at-1] {
		at--
	}
	if at < len(rows) {
		copy(distances[at+1:], distances[at:])
		copy(rows[at+1:], rows[at:])
		distances[at], rows[at] = distance, int32(row)
	}
}
