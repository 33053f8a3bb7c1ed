package describe

import (
	"context"
	"math"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/parallel"
)

const (
	blockRows = 1024 // rows that are copied at a time, with their gaps set to 0
	bandCols  = 32   // columns whose sums are gathered together

	// leastKept is the share of a sum of squares that must outlive the subtractions. With less,
	// more than 4 digits are lost, and the pair is computed afresh.
	leastKept = 1e-4
)

// setPairwise gives each pair of columns the moments of the n rows that have both. With u and v the
// values less their columns' means, and sums over those rows,
//
//	(n − 1) cov = Σuv − Σu Σv / n,   (n − 1) var u = Σu² − (Σu)² / n.
//
// Σuv is one matrix product with 0 for each null. The other sums cost in proportion to the nulls.
func (a *association) setPairwise(ctx context.Context, x, y *sample) error {
	if err := addProducts(ctx, x, y, a.covariance); err != nil {
		return err
	}
	u, err := sumsWherePresent(ctx, x, y)
	v := u
	if err == nil && x != y {
		v, err = sumsWherePresent(ctx, y, x)
	}
	if err != nil {
		return err
	}
	return parallel.For(ctx, x.Cols, func(i int) error {
		for j := range y.Cols {
			if x == y && j < i {
				continue
			}
			n, uSum, uSquares, uSure := u.at(i, j)
			_, vSum, vSquares, vSure := v.at(j, i)
			products := a.covariance.At(i, j) - uSum*vSum/n
			if n < 2 {
				products = math.NaN()
			} else if !uSure || !vSure {
				if err := ctx.Err(); err != nil {
					return err
				}
				products, uSquares, vSquares = afresh(x.Col(i), y.Col(j))
			}
			a.set(i, j, x == y, products/(n-1), correlation(products, math.Sqrt(uSquares)*math.Sqrt(vSquares)))
		}
		return nil
	})
}

func (a *association) set(i, j int, mirrored bool, covariance, correlation float64) {
	a.covariance.Set(i, j, covariance)
	a.correlation.Set(i, j, correlation)
	if mirrored {
		a.set(j, i, false, covariance, correlation)
	}
}

// afresh returns the centred sums of uv, u² and v² over the places that have both. It changes u and v.
func afresh(u, v []float64) (products, uSquares, vSquares float64) {
	n := 0
	for r := range u {
		if !math.IsNaN(u[r] + v[r]) {
			u[n], v[n], n = u[r], v[r], n+1
		}
	}
	uMean, vMean := stats.Mean(u[:n]), stats.Mean(v[:n])
	for r := range n {
		du, dv := u[r]-uMean, v[r]-vMean
		products, uSquares, vSquares = products+du*dv, uSquares+du*du, vSquares+dv*dv
	}
	return products, uSquares, vSquares
}

// addProducts adds Σuv to each element of sums.
func addProducts(ctx context.Context, x, y *sample, sums array.Matrix) (err error) {
	var u, v array.Matrix
	for lo := 0; lo < x.Rows && err == nil; lo += blockRows {
		if u = x.centredBlock(lo, u.Data); x == y {
			err = linalg.Syrk(ctx, 1, linalg.Of(u), 1, sums)
		} else {
			v = y.centredBlock(lo, v.Data)
			err = linalg.Gemm(ctx, 1, linalg.Of(u).T(), linalg.Of(v), 1, sums)
		}
	}
	return err
}

// centredBlock returns a block of rows less the mean, with 0 for null. It reuses the block before.
func (s *sample) centredBlock(lo int, reused []float64) array.Matrix {
	block := s.Slice(lo, min(lo+blockRows, s.Rows))
	block.Data = append(reused[:0], block.Data...)
	for i := range block.Rows {
		row := block.Row(i)
		for j, mean := range s.Mean {
			if row[j] -= mean; math.IsNaN(row[j]) {
				row[j] = 0
			}
		}
	}
	return block
}

// presentSums holds the count, the sum and the sum of squares of each centred column of x, over the
// rows that have a value in each column of y.
type presentSums struct {
	x, y  *sample
	bands []array.Matrix // for each band of x: a row for each column of y, of three sums a column of x
}

// mostlyPresent reports whether it is quicker to take a column's missing rows from a total than to
// add up the others.
func (s *sample) mostlyPresent(j int) bool { return 2*s.Count[j] >= s.Rows }

// at returns the count, the sum and the centred sum of squares of column i of x where y has column
// j, and whether they have kept their digits.
func (p presentSums) at(i, j int) (n, sum, squares float64, sure bool) {
	sums := p.bands[i/bandCols].Row(j)[3*(i%bandCols):]
	n, sum, squares = sums[0], sums[1], sums[2]
	largest := squares
	if p.y.mostlyPresent(j) {
		largest = p.x.Variance[i] * float64(p.x.Count[i]-1)
	}
	squares -= sum * sum / n
	return n, sum, squares, squares >= leastKept*largest
}

// exceptions lists, row by row, the cells that are missing in a column that is mostly present, or
// present in one that is not.
func (s *sample) exceptions() (columns []int32, ends []int) {
	count := 0
	for _, present := range s.Count {
		count += min(present, s.Rows-present)
	}
	columns, ends = make([]int32, 0, count), make([]int, s.Rows+1)
	for i := range s.Rows {
		for j, v := range s.Row(i) {
			if math.IsNaN(v) == s.mostlyPresent(j) {
				columns = append(columns, int32(j))
			}
		}
		ends[i+1] = len(columns)
	}
	return columns, ends
}

func sumsWherePresent(ctx context.Context, x, y *sample) (presentSums, error) {
	p := presentSums{x, y, make([]array.Matrix, (x.Cols+bandCols-1)/bandCols)}
	columns, ends := y.exceptions()
	return p, parallel.Chunks(ctx, x.Cols, bandCols, func(lo, hi int) error {
		sums := array.New(y.Cols, 3*(hi-lo))
		terms, total := make([]float64, sums.Cols), make([]float64, sums.Cols)
		for r := range x.Rows {
			if r%blockRows == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
			setTerms(terms, x.Row(r)[lo:hi], x.Mean[lo:hi])
			linalg.Axpy(1, terms, total)
			for _, j := range columns[ends[r]:ends[r+1]] {
				linalg.Axpy(1, terms, sums.Row(int(j)))
			}
		}
		for j := range y.Cols {
			for k, row := 0, sums.Row(j); y.mostlyPresent(j) && k < len(row); k++ {
				row[k] = total[k] - row[k]
			}
		}
		p.bands[lo/bandCols] = sums
		return nil
	})
}

// setTerms sets 1, u and u² for each centred value u, or zeros for a null.
func setTerms(terms, values, means []float64) {
	for k, v := range values {
		term := (*[3]float64)(terms[3*k:])
		if u := v - means[k]; math.IsNaN(u) {
			*term = [3]float64{}
		} else {
			term[0], term[1], term[2] = 1, u, u*u
		}
	}
}
