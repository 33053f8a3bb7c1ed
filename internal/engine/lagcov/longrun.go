package lagcov

import (
	"context"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// LongRun returns the long-run covariance of y on x, Σₕ W(h/b) C_h.
func LongRun(ctx context.Context, y, x *Series, w Window) (array.Matrix, error) {
	return weightedSum(ctx, y, x, w.Reach(x.N), w.Weight)
}

// weightedSum returns Σₕ weight(h) C_h over |h| ≤ reach, for an even weight. That is the covariance
// of a moving sum of y with x, so it takes one product however many lags there are.
func weightedSum(ctx context.Context, y, x *Series, reach int, weight func(h int) float64) (array.Matrix, error) {
	sum := array.New(y.Dim, x.Dim)
	if run, known := x.recall(y, 0, reach); known {
		linalg.Axpy(weight(0)/2, run.Matrix(0).Data, sum.Data)
		for h := 1; h <= reach; h++ {
			linalg.Axpy(weight(h), run.Matrix(h).Data, sum.Data)
		}
		addTranspose(sum)
		return sum, nil
	}
	moving := newMovingSum(-reach, reach, weight)
	if y == x { // the negative lags give the transpose
		moving = newMovingSum(0, reach, weight)
		for i := range moving.band.Rows {
			moving.band.Row(i)[i] /= 2
		}
	}
	moved := array.New(min(x.N, max(256, spareNumbers/4/y.Dim)), y.Dim)
	for lo := 0; lo < x.N; lo += moved.Rows {
		some := moved.Slice(0, min(moved.Rows, x.N-lo))
		if err := moving.fill(ctx, some, y, lo); err != nil {
			return sum, err
		}
		if err := linalg.Gemm(ctx, 1/float64(x.N), linalg.Of(some).T(), x.Rows(lo, lo+some.Rows), 1, sum); err != nil {
			return sum, err
		}
	}
	if y == x {
		addTranspose(sum)
	}
	return sum, nil
}

// movingSum is Σₕ weight(h) y_{u+h} over consecutive lags from first, as a few rows of its band matrix.
type movingSum struct {
	first int
	band  array.Matrix
}

func newMovingSum(first, last int, weight func(h int) float64) movingSum {
	const rows = 16
	weights := make([]float64, last-first+1)
	for i := range weights {
		weights[i] = weight(first + i)
	}
	band := array.New(rows, rows+last-first)
	for i := range rows {
		copy(band.Row(i)[i:], weights)
	}
	return movingSum{first, band}
}

// fill sets the rows of out to the sums at the times from start on. Outside the sample y is zero.
func (m movingSum) fill(ctx context.Context, out array.Matrix, y *Series, start int) error {
	return parallel.Chunks(ctx, out.Rows, m.band.Rows, func(from, to int) error {
		origin := start + from + m.first
		lo, hi := max(0, origin), min(y.N, origin+m.band.Cols)
		return linalg.Gemm(ctx, 1, linalg.Of(m.band).Rows(0, to-from).Cols(lo-origin, hi-origin), y.Rows(lo, hi), 0, out.Slice(from, to))
	})
}

func addTranspose(m array.Matrix) {
	for i := range m.Rows {
		for j := i; j < m.Cols; j++ {
			sum := m.At(i, j) + m.At(j, i)
			m.Set(i, j, sum)
			m.Set(j, i, sum)
		}
	}
}
