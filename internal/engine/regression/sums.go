package regression

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/folds"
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

// sumsOver returns the sums of the given rows, about the XMean and Centre of a model.
func (f *fitter) sumsOver(ctx context.Context, rows []int, m *Model) (sums, error) {
	width := (f.slopes()+1)*(f.x.Cols+f.y.Cols) + f.y.Cols
	all, err := parallel.Sum(ctx, len(rows), 256, width, func(lo, hi int, all []float64) {
		s, x, y := f.sumsIn(all, 0), make([]float64, f.x.Cols), make([]float64, f.y.Cols)
		for _, i := range rows[lo:hi] {
			floats.Add(s.x, floats.SubTo(x, f.x.Row(i), m.XMean))
			floats.Add(s.y, floats.SubTo(y, f.y.Row(i), m.Centre))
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

// A foldSums holds the sums of a fold's training rows and of its held-out rows, both with their
// products about the training rows' means.
type foldSums struct {
	folds.Fold
	train, held sums
	means       Model // of the training rows
}

// split takes the held-out rows from the sums of all, unless that would leave mostly rounding.
func (f *fitter) split(ctx context.Context, whole sums, fold folds.Fold) (s foldSums, err error) {
	s = foldSums{Fold: fold, means: f.model}
	if s.held, err = f.sumsOver(ctx, fold.Test, &s.means); err != nil {
		return s, err
	}
	s.train = f.sumsIn(floats.SubTo(slices.Clone(whole.all), whole.all, s.held.all), whole.count-s.held.count)
	if s.train.lostIn(whole) {
		if err := f.sumAfresh(ctx, &s); err != nil {
			return s, err
		}
	}
	train, held := s.train, s.held
	train.addProducts(-1/train.count, train.x, train.y, train.x, train.y)
	held.addProducts(-1/train.count, train.x, train.y, held.x, held.y)
	held.addProducts(-1/train.count, held.x, held.y, train.x, train.y)
	held.addProducts(held.count/(train.count*train.count), train.x, train.y, train.x, train.y)
	s.means.XMean = floats.AddScaledTo(make([]float64, f.x.Cols), s.means.XMean, 1/train.count, train.x)
	s.means.Centre = floats.AddScaledTo(make([]float64, f.y.Cols), s.means.Centre, 1/train.count, train.y)
	return s, nil
}

// lostIn reports whether some predictor varies far less in these rows than in all.
func (s sums) lostIn(whole sums) bool {
	const least = 1e-4
	for j, sum := range s.x {
		if row := min(j, s.xx.Rows-1); s.xx.At(row, j)-sum*sum/s.count < least*whole.xx.At(row, j) {
			return true
		}
	}
	return false
}

// sumAfresh takes both sums of a fold about one of its training rows.
func (f *fitter) sumAfresh(ctx context.Context, s *foldSums) (err error) {
	s.means.XMean, s.means.Centre = f.x.Row(s.Train[0]), f.y.Row(s.Train[0])
	if s.train, err = f.sumsOver(ctx, s.Train, &s.means); err == nil {
		s.held, err = f.sumsOver(ctx, s.Test, &s.means)
	}
	return err
}

// heldOutLoss returns the loss of coefficient functions: from the sums, or for a close fit from the rows.
func (f *fitter) heldOutLoss(ctx context.Context, s foldSums, b array.Matrix) (float64, error) {
	if loss := s.held.loss(b, f.yWeights); loss >= closeFit*linalg.Dot(f.yWeights, s.held.yy) {
		return loss, nil
	}
	m := s.means
	m.Loadings = b
	residual, _, err := m.squares(ctx, features{f.x.Pick(s.Test), m.XMean}, f.y.Pick(s.Test))
	return linalg.Dot(f.yWeights, residual), err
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
	return sum
}
