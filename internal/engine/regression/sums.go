package regression

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// sums are those of some rows of x and y and of their products, about some centre. For scalar
// predictors xx and xy are matrix products; in the concurrent model they are one row, of pointwise ones.
type sums struct {
	count     float64
	x, y      []float64
	xx, xy    array.Matrix
	yy        []float64
	pointwise bool
	all       []float64 // the storage of the above
}

func (f *fitter) sumsIn(all []float64, count float64) sums {
	s, rows, rest := sums{count: count, pointwise: f.p.Model == concurrent, all: all}, f.slopes(), all
	take := func(n int) []float64 {
		part := rest[:n:n]
		rest = rest[n:]
		return part
	}
	s.x, s.y, s.yy = take(f.x.Cols), take(f.y.Cols), take(f.y.Cols)
	s.xx = array.Matrix{Rows: rows, Cols: f.x.Cols, Data: take(rows * f.x.Cols)}
	s.xy = array.Matrix{Rows: rows, Cols: f.y.Cols, Data: take(rows * f.y.Cols)}
	return s
}

// slopes returns the number of coefficient functions.
func (f *fitter) slopes() int {
	if f.p.Model == concurrent {
		return 1
	}
	return f.x.Cols
}

// sumsOver returns the sums of the given rows, about the means of all rows.
func (f *fitter) sumsOver(ctx context.Context, rows []int) (sums, error) {
	width := (f.slopes()+1)*(f.x.Cols+f.y.Cols) + f.y.Cols
	all, err := parallel.Sum(ctx, len(rows), 256, width, func(lo, hi int, all []float64) {
		s, x, y := f.sumsIn(all, 0), make([]float64, f.x.Cols), make([]float64, f.y.Cols)
		for _, i := range rows[lo:hi] {
			floats.Add(s.x, floats.SubTo(x, f.x.Row(i), f.model.XMean))
			floats.Add(s.y, floats.SubTo(y, f.y.Row(i), f.model.Centre))
			s.addProducts(1, x, y, x, y)
		}
	})
	if err != nil {
		return sums{}, err
	}
	return f.sumsIn(all, float64(len(rows))), nil
}

// addProducts adds a multiple of x₁x₂, x₁y₂ and y₁y₂.
func (s sums) addProducts(factor float64, x1, y1, x2, y2 []float64) {
	for j, v := range y1 {
		s.yy[j] += factor * v * y2[j]
	}
	for j, v := range x1 {
		if v *= factor; s.pointwise {
			s.xx.Data[j] += v * x2[j]
			s.xy.Data[j] += v * y2[j]
		} else {
			linalg.Axpy(v, x2, s.xx.Row(j))
			linalg.Axpy(v, y2, s.xy.Row(j))
		}
	}
}

// split returns the sums of a fold's training rows and of its held-out rows, both with their
// products about the training rows' means.
func (f *fitter) split(whole, held sums) (train, test sums) {
	train = f.sumsIn(floats.SubTo(slices.Clone(whole.all), whole.all, held.all), whole.count-held.count)
	train.addProducts(-1/train.count, train.x, train.y, train.x, train.y)
	held.addProducts(-1/train.count, train.x, train.y, held.x, held.y)
	held.addProducts(-1/train.count, held.x, held.y, train.x, train.y)
	held.addProducts(held.count/(train.count*train.count), train.x, train.y, train.x, train.y)
	return train, held
}

// loss returns the integrated squared residuals of coefficient functions.
func (s sums) loss(b array.Matrix, weights []float64) float64 {
	sum, terms := linalg.Dot(weights, s.yy), make([]float64, b.Cols)
	for k := range b.Rows {
		if s.pointwise {
			floats.MulTo(terms, s.xx.Data, b.Data)
		} else {
			terms = linalg.TMulVec(b, s.xx.Row(k))
		}
		linalg.Axpy(-2, s.xy.Row(k), terms)
		sum += linalg.Dot(weights, floats.MulTo(terms, terms, b.Row(k)))
	}
	return max(0, sum)
}
