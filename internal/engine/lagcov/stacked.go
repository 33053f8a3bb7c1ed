package lagcov

import (
	"context"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// StackedProducts returns Σₜ Zₜ Zₜ' over t in [lo, hi), where Zₜ stacks a 1 and then x_{t−k} for
// each lag k. All those rows must be in the sample.
//
// Blocks whose lags differ by the same amount sum over nearly the same rows, so only the first of
// them is computed whole and the others are updated at their ends.
func StackedProducts(ctx context.Context, x linalg.View, lags []int, lo, hi int) (array.Matrix, error) {
	_, dim := x.Dims()
	products := array.New(1+len(lags)*dim, 1+len(lags)*dim)
	diagonals := blockDiagonals(lags)
	err := parallel.ForWith(ctx, len(diagonals), func() array.Matrix { return array.New(dim, dim) }, func(value array.Matrix, d int) error {
		first := diagonals[d][0]
		sum := slidingProduct{x: x, lag: lags[first[1]] - lags[first[0]], length: hi - lo, start: lo - hi, value: value} // far from any start, so the first sum is made whole
		for _, block := range diagonals[d] {
			if err := sum.moveTo(ctx, lo-lags[block[0]]); err != nil {
				return err
			}
			setSymmetric(products, 1+block[0]*dim, 1+block[1]*dim, sum.value)
		}
		return nil
	})
	if err != nil {
		return products, err
	}
	ones := Repeat([]float64{1}, hi-lo)
	sums, err := StackedCross(ctx, x, lags, linalg.Of(ones), lo)
	setSymmetric(products, 0, 0, sums)
	return products, err
}

// StackedCross returns Σₜ Zₜ yₜ' over the rows of y, the first of which is time lo.
func StackedCross(ctx context.Context, x linalg.View, lags []int, y linalg.View, lo int) (array.Matrix, error) {
	_, dim := x.Dims()
	rows, cols := y.Dims()
	cross := array.New(1+len(lags)*dim, cols)
	return cross, parallel.For(ctx, 1+len(lags), func(k int) error {
		if k == len(lags) {
			return linalg.Gemm(ctx, 1, linalg.Of(Repeat([]float64{1}, rows)).T(), y, 0, cross.Slice(0, 1))
		}
		return linalg.Gemm(ctx, 1, x.Rows(lo-lags[k], lo-lags[k]+rows).T(), y, 0, cross.Slice(1+k*dim, 1+(k+1)*dim))
	})
}

// blockDiagonals groups the pairs of places in lags by the difference of their lags, from 0 up.
func blockDiagonals(lags []int) (diagonals [][][2]int) {
	place := map[int]int{}
	for i := range lags {
		for j := range lags {
			difference := lags[j] - lags[i]
			if difference < 0 {
				continue
			}
			if _, seen := place[difference]; !seen {
				place[difference], diagonals = len(diagonals), append(diagonals, nil)
			}
			diagonals[place[difference]] = append(diagonals[place[difference]], [2]int{i, j})
		}
	}
	return diagonals
}

// slidingProduct is Σᵤ xᵤ x_{u−lag}' over length rows from start.
type slidingProduct struct {
	x                  linalg.View
	lag, length, start int
	value              array.Matrix
}

func (s *slidingProduct) moveTo(ctx context.Context, start int) error {
	from := s.start
	s.start = start
	if 2*max(start-from, from-start) >= s.length {
		clear(s.value.Data)
		return s.add(ctx, start, start+s.length)
	}
	if err := s.add(ctx, start, from); err != nil {
		return err
	}
	return s.add(ctx, from+s.length, start+s.length)
}

// add adds the terms from one row to another, which takes them away if that is backwards.
func (s *slidingProduct) add(ctx context.Context, from, to int) error {
	sign := 1.0
	if to < from {
		sign, from, to = -1, to, from
	}
	if s.lag == 0 {
		return linalg.Syrk(ctx, sign, s.x.Rows(from, to), 1, s.value)
	}
	return linalg.Gemm(ctx, sign, s.x.Rows(from, to).T(), s.x.Rows(from-s.lag, to-s.lag), 1, s.value)
}

func setSymmetric(m array.Matrix, row, col int, block array.Matrix) {
	linalg.Of(block).T().CopyInto(m, col, row)
	linalg.Of(block).CopyInto(m, row, col)
}
