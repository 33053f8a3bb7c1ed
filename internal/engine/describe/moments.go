package describe

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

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
func (m *Moments) setMeans(ctx context.Context, x array.Matrix, visit func(lo, hi int)) (err error) {
	m.Count = slices.Repeat([]int{x.Rows}, x.Cols)
	m.Mean, err = parallel.Sum(ctx, x.Rows, chunkRows(x), x.Cols, func(lo, hi int, sums []float64) {
		if own, err := linalg.ColumnMeans(ctx, x.Slice(lo, hi)); err == nil { // only ctx can fail it, and Sum reports that
			linalg.Axpy(float64(hi-lo)/float64(x.Rows), floats.SubTo(own, own, x.Row(0)), sums)
			visit(lo, hi)
		}
	})
	if err != nil {
		return err
	}
	if floats.Add(m.Mean, x.Row(0)); floats.HasNaN(m.Mean) {
		return m.setMeansOfPresent(ctx, x)
	}
	return nil
}

func (m *Moments) setVariances(ctx context.Context, x array.Matrix) (err error) {
	add := addSquares
	if slices.Min(m.Count) < x.Rows {
		add = addPresentSquares
	}
	m.Variance, err = parallel.Sum(ctx, x.Rows, chunkRows(x), x.Cols, func(lo, hi int, sums []float64) {
		add(sums, x.Slice(lo, hi), m.Mean)
	})
	for j, squares := range m.Variance {
		m.Variance[j] = squares / float64(max(0, m.Count[j]-1))
	}
	return err
}

func (m *Moments) setMeansOfPresent(ctx context.Context, x array.Matrix) error {
	m.Mean = firstValues(x)
	sums, err := parallel.Sum(ctx, x.Rows, chunkRows(x), 2*x.Cols, func(lo, hi int, sums []float64) {
		for i := lo; i < hi; i++ {
			addDistances(sums[:x.Cols], sums[x.Cols:], x.Row(i), m.Mean)
		}
	})
	if err != nil {
		return err
	}
	for j, missing := range sums[x.Cols:] {
		m.Count[j] -= int(missing)
		m.Mean[j] += sums[j] / float64(m.Count[j])
	}
	return nil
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

func addDistances(sums, missing, row, from []float64) {
	sums, from = sums[:len(row)], from[:len(row)]
	for j, v := range row {
		if math.IsNaN(v) {
			missing[j]++
		} else {
			sums[j] += v - from[j]
		}
	}
}

// addSquares is [addPresentSquares] for rows with no gaps, which it takes four at a time.
func addSquares(sums []float64, x array.Matrix, mean []float64) {
	n, i := len(mean), 0
	for sums = sums[:n]; i+4 <= x.Rows; i += 4 {
		first, second, third, fourth := x.Row(i)[:n], x.Row(i + 1)[:n], x.Row(i + 2)[:n], x.Row(i + 3)[:n]
		for j, m := range mean {
			a, b, c, d := first[j]-m, second[j]-m, third[j]-m, fourth[j]-m
			sums[j] += (a*a + b*b) + (c*c + d*d)
		}
	}
	addPresentSquares(sums, x.Slice(i, x.Rows), mean)
}

func addPresentSquares(sums []float64, x array.Matrix, mean []float64) {
	sums = sums[:len(mean)]
	for i := range x.Rows {
		for j, v := range x.Row(i)[:len(mean)] {
			if d := v - mean[j]; !math.IsNaN(d) {
				sums[j] += d * d
			}
		}
	}
}
