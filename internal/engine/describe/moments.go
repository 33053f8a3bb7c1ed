package describe

import (
	"context"
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// Moments describes each column by the values that are present in it. The mean of none is NaN, and
// so is the variance of fewer than two.
type Moments struct {
	Count    []int     `json:"count"`
	Mean     []float64 `json:"mean"`
	Variance []float64 `json:"variance"` // with the divisor count - 1
}

// chunkRows returns the rows of one task: enough that its accumulators are small beside them.
func chunkRows(x array.Matrix) int { return max(64, 1<<16/x.Cols) }

// ColumnMoments returns the moments of the columns of x, in two passes. The first sums distances
// from each column's first value, so an offset costs no digits and a constant has a variance of 0.
func ColumnMoments(ctx context.Context, x array.Matrix) (m Moments, err error) {
	if err = m.setMeans(ctx, x, func(_, _ int) {}); err == nil {
		err = m.setVariances(ctx, x)
	}
	return m, err
}

// setMeans also lets visit see each range of rows, while that is in the cache.
func (m *Moments) setMeans(ctx context.Context, x array.Matrix, visit func(lo, hi int)) error {
	m.Count, m.Mean = make([]int, x.Cols), firstValues(x)
	sums, err := sumsAbout(ctx, x, m.Mean, visit)
	for j, count := range sums.Count {
		m.Count[j] = int(count)
		m.Mean[j] += sums.Sum[j] / count
	}
	return err
}

func (m *Moments) setVariances(ctx context.Context, x array.Matrix) error {
	sums, err := sumsAbout(ctx, x, m.Mean, func(_, _ int) {})
	for j, squares := range sums.Squares {
		m.Variance = append(m.Variance, squares/float64(max(0, m.Count[j]-1)))
	}
	return err
}

func sumsAbout(ctx context.Context, x array.Matrix, centre []float64, visit func(lo, hi int)) (linalg.Present, error) {
	sums, err := parallel.Sum(ctx, x.Rows, chunkRows(x), 3*x.Cols, func(lo, hi int, sums []float64) {
		linalg.PresentIn(sums).AddAll(linalg.Of(x.Slice(lo, hi)).Centered(centre))
		visit(lo, hi)
	})
	return linalg.PresentIn(sums), err
}

// firstValues returns the first value that is present in each column.
func firstValues(x array.Matrix) []float64 {
	first := slices.Clone(x.Row(0))
	for j := range first {
		for i := 1; i < x.Rows && math.IsNaN(first[j]); i++ {
			first[j] = x.At(i, j)
		}
	}
	return first
}
