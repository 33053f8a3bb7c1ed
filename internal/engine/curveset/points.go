package curveset

import (
	"context"
	"math"
	"slices"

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
	centre, roots := s.centre(), linalg.Sqrt(linalg.Trapezoid(s.Grid))
	return points, parallel.Chunks(ctx, values.Rows, 256, func(lo, hi int) error {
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

// TileRows is a good number of points to pass to [Points.Tiles] at once.
const TileRows = 192

const tileWidth = 512

// TileNumbers bounds the numbers that a parallel pass of [Points.Tiles] over n points holds, where
// each point of a tile has so many more of the caller's.
func TileNumbers(n, coordinates, more float64) float64 {
	perTile := (min(n, TileRows) + 2*more) * min(n, tileWidth)
	return parallel.Workers(math.Ceil(n/TileRows))*perTile + linalg.BufferNumbers(n, coordinates)
}

// Tiles visits the squared distances of points lo to hi-1 from all the others, a stretch of columns
// at a time and in order, so that memory stays linear in the number of points. Visit may change the tile.
func (p *Points) Tiles(ctx context.Context, lo, hi int, others *Points, visit func(from int, tile array.Matrix) error) error {
	buffer := make([]float64, (hi-lo)*min(tileWidth, others.Rows))
	for from := 0; from < others.Rows; from += tileWidth {
		to := min(from+tileWidth, others.Rows)
		tile := array.Matrix{Rows: hi - lo, Cols: to - from, Data: buffer[:(hi-lo)*(to-from)]}
		if err := linalg.Gemm(ctx, -2, linalg.Of(p.Slice(lo, hi)), linalg.Of(others.Slice(from, to)).T(), 0, tile); err != nil {
			return err
		}
		for i := lo; i < hi; i++ {
			row, own := tile.Row(i-lo), p.Squares[i]
			for j, square := range others.Squares[from:to] {
				if row[j] += own + square; row[j] < cancelled*(own+square) {
					row[j] = p.SquaredDistance(i, others, from+j)
				}
			}
		}
		if err := visit(from, tile); err != nil {
			return err
		}
	}
	return nil
}

// Nearest lists the k others that are nearest each point, the nearest first and the earlier first
// at equal distance. If allowed is not nil, it says which pairs count. A list that runs short ends in -1.
func (p *Points) Nearest(ctx context.Context, others *Points, k int, allowed func(i, j int) bool) ([]int32, error) {
	nearest, step := make([]int32, p.Rows*k), engine.Steps(ctx, (p.Rows+TileRows-1)/TileRows)
	return nearest, parallel.Chunks(ctx, p.Rows, TileRows, func(lo, hi int) error {
		defer step()
		distances := array.New(hi-lo, k)
		for at := range distances.Data {
			distances.Data[at], nearest[lo*k+at] = math.Inf(1), -1
		}
		return p.Tiles(ctx, lo, hi, others, func(from int, tile array.Matrix) error {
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
