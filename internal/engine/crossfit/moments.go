// Package crossfit serves estimators that are refitted in every fold of a cross-validation. The
// cross-products of the whole sample are formed once, and each fold takes its own rows out of them.
package crossfit

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/folds"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
)

// Moments are the means of two paired samples, and the covariances of the columns of the first with
// those of the second.
type Moments struct {
	Count        int
	XMean, YMean []float64
	Covariance   array.Matrix
}

// Products holds the moments of all rows, and gives those of any fold's training rows.
type Products struct {
	Moments
	x, y               array.Matrix
	xSquares, ySquares float64 // about the means
}

// NewProducts takes two or more paired rows. Passing one matrix twice halves the work.
func NewProducts(ctx context.Context, x, y array.Matrix) (*Products, error) {
	m, err := momentsOf(ctx, x, y)
	if err != nil {
		return nil, err
	}
	p := &Products{Moments: m, x: x, y: y}
	if same(x, y) {
		p.xSquares = float64(x.Rows-1) * linalg.Trace(m.Covariance)
		p.ySquares = p.xSquares
	} else if p.xSquares, err = linalg.SumSquares(ctx, linalg.Of(x).Centered(m.XMean)); err == nil {
		p.ySquares, err = linalg.SumSquares(ctx, linalg.Of(y).Centered(m.YMean))
	}
	return p, err
}

func same(x, y array.Matrix) bool { return &x.Data[0] == &y.Data[0] }

func momentsOf(ctx context.Context, x, y array.Matrix) (m Moments, err error) {
	m.Count = x.Rows
	if m.XMean, err = linalg.ColumnMeans(ctx, x); err != nil {
		return m, err
	}
	if same(x, y) {
		m.YMean = m.XMean
		m.Covariance, err = linalg.Covariance(ctx, x, m.XMean)
		return m, err
	}
	if m.YMean, err = linalg.ColumnMeans(ctx, y); err != nil {
		return m, err
	}
	m.Covariance, err = linalg.CrossCovariance(ctx, x, m.XMean, y, m.YMean)
	return m, err
}

// Room is memory that serves one fold after another. The zero value is ready.
type Room struct{ x, y, covariance array.Matrix }

// Train returns the moments of a fold's training rows, of which there must be two or more.
func (p *Products) Train(ctx context.Context, fold folds.Fold) (Moments, error) {
	return p.TrainIn(ctx, fold, new(Room))
}

// TrainIn is [Products.Train] with a covariance that is valid until the room is used again.
func (p *Products) TrainIn(ctx context.Context, fold folds.Fold, room *Room) (m Moments, err error) {
	x, xMean := departures(&room.x, p.x, p.XMean, fold)
	y, yMean := x, xMean
	if !same(p.x, p.y) {
		y, yMean = departures(&room.y, p.y, p.YMean, fold)
	}
	// Taking away rows that hold nearly all the variation would leave only rounding error.
	const most = 0.99
	if linalg.Dot(x.Data, x.Data) > most*p.xSquares || linalg.Dot(y.Data, y.Data) > most*p.ySquares {
		if x = p.x.Pick(fold.Train); same(p.x, p.y) {
			return momentsOf(ctx, x, x)
		}
		return momentsOf(ctx, x, p.y.Pick(fold.Train))
	}
	m = Moments{len(fold.Train), xMean, yMean, room.covariance.Resize(x.Cols, y.Cols)}
	freedom := float64(m.Count - 1)
	if same(x, y) {
		err = linalg.Syrk(ctx, -1/freedom, linalg.Of(x), 0, m.Covariance)
	} else {
		err = linalg.Gemm(ctx, -1/freedom, linalg.Of(x).T(), linalg.Of(y), 0, m.Covariance)
	}
	linalg.Axpy(float64(p.Count-1)/freedom, p.Covariance.Data, m.Covariance.Data)
	return m, err
}

// departures returns the rows whose products leave with a fold: the held-out ones less the mean of
// all, and one for the shift of the mean. It also returns the mean of the training rows.
func departures(memory *array.Matrix, x array.Matrix, mean []float64, fold folds.Fold) (rows array.Matrix, moved []float64) {
	rows = memory.Resize(len(fold.Test)+1, x.Cols)
	shift, left := rows.Row(len(fold.Test)), float64(len(fold.Train))
	clear(shift)
	for at, i := range fold.Test {
		linalg.Axpy(-1/left, linalg.Difference(rows.Row(at), x.Row(i), mean), shift)
	}
	moved = floats.AddTo(make([]float64, x.Cols), mean, shift)
	floats.Scale(math.Sqrt(left), shift)
	return rows, moved
}
