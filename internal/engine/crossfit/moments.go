// Package crossfit serves estimators that are refitted in every fold of a cross-validation. The
// cross-products of the whole sample are formed once, and each fold takes its own rows out of them.
package crossfit

import (
	"context"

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
	return &Products{m, x, y, squares(x, m.XMean), squares(y, m.YMean)}, nil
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

func squares(x array.Matrix, mean []float64) (sum float64) {
	gaps := make([]float64, x.Cols)
	for i := range x.Rows {
		sum += linalg.Dot(floats.SubTo(gaps, x.Row(i), mean), gaps)
	}
	return sum
}

func (p *Products) pick(rows []int) (x, y array.Matrix) {
	if x = p.x.Pick(rows); same(p.x, p.y) {
		return x, x
	}
	return x, p.y.Pick(rows)
}

// Train returns the moments of a fold's training rows, of which there must be two or more.
func (p *Products) Train(ctx context.Context, fold folds.Fold) (Moments, error) {
	x, y := p.pick(fold.Test)
	held, left := float64(len(fold.Test)), float64(len(fold.Train))
	xMean, xShift := meanWithout(x, p.XMean, left)
	yMean, yShift := meanWithout(y, p.YMean, left)
	// Taking away rows that hold nearly all the variation would leave only rounding error.
	const most = 0.99
	if squares(x, p.XMean)+left*linalg.Dot(xShift, xShift) > most*p.xSquares || squares(y, p.YMean)+left*linalg.Dot(yShift, yShift) > most*p.ySquares {
		x, y = p.pick(fold.Train)
		return momentsOf(ctx, x, y)
	}
	m := Moments{len(fold.Train), xMean, yMean, p.Covariance.Clone()}
	var err error
	if heldX, scale := linalg.Of(x).Centered(p.XMean), (held+left-1)/(left-1); same(x, y) {
		err = linalg.Syrk(ctx, -1/(left-1), heldX, scale, m.Covariance)
	} else {
		err = linalg.Gemm(ctx, -1/(left-1), heldX.T(), linalg.Of(y).Centered(p.YMean), scale, m.Covariance)
	}
	for j, shift := range xShift {
		linalg.Axpy(-shift*left/(left-1), yShift, m.Covariance.Row(j))
	}
	return m, err
}

// meanWithout returns the mean of the rows that are left without the held ones, and how far it moved.
func meanWithout(held array.Matrix, mean []float64, left float64) (moved, shift []float64) {
	moved, shift = make([]float64, held.Cols), make([]float64, held.Cols)
	for i := range held.Rows {
		linalg.Axpy(-1/left, floats.SubTo(moved, held.Row(i), mean), shift)
	}
	return floats.AddTo(moved, mean, shift), shift
}
