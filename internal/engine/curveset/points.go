package curveset

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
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
