package linalg

import (
	"context"

	"github.com/loeve-fda/loeve/internal/array"
)

// CenteredAxes is [PrincipalAxes] for the rows of x less their mean, with each column scaled. It
// also returns that mean.
func CenteredAxes(ctx context.Context, x array.Matrix, scale []float64, keep Keep) (axes Axes, mean []float64, err error) {
	a := Of(x).ScaleCols(scale)
	if op := gramOperator(a); x.Rows < x.Cols || op.passes(keep) > 0 {
		if mean, err = ColumnMeans(ctx, x); err == nil {
			axes, err = onShorterSide(ctx, a.Centered(mean), keep, sharpAxes)
		}
		return axes, mean, err
	}
	if axes.Eigen, mean, axes.Trace, err = axesInOnePass(ctx, x, a, keep); err == nil {
		axes.Eigen, err = sharpen(ctx, a.Centered(mean), axes.Eigen)
	}
	return axes, mean, err
}

func axesInOnePass(ctx context.Context, x array.Matrix, scaled View, keep Keep) (e Eigen, mean []float64, trace float64, err error) {
	s := borrowSolver()
	defer s.release()
	p := product{alpha: 1, b: scaled, c: s.square(x.Cols), symmetric: true}
	if mean, _, err = p.runCentered(ctx, x); err == nil {
		e, trace, err = s.solveSquare(ctx, p.c, keep)
	}
	return e, mean, trace, err
}

// CenteredProduct returns a z and the sum of the squares of z, where z is x less its mean, with each
// column scaled. Each row of a must add up to zero.
func CenteredProduct(ctx context.Context, a View, x array.Matrix, scale []float64) (c array.Matrix, mean []float64, squares float64, err error) {
	rows, _ := a.Dims()
	c = array.New(rows, x.Cols)
	p := product{alpha: 1, a: a, b: Of(x).ScaleCols(scale), c: Of(c)}
	mean, squares, err = p.runCentered(ctx, x)
	return c, mean, squares, err
}

// runCentered centres b, which is x with scaled columns, and runs the product. Long sums are taken
// about the mean of a few rows, which is near enough to cost no digits, and then moved to the true
// one. That saves reading x twice. Squares are those of b, unless the product is symmetric.
func (p *product) runCentered(ctx context.Context, x array.Matrix) (mean []float64, squares float64, err error) {
	const sampleRows = 64
	sample := x
	if x.Rows > 8*sampleRows && p.longSums(x.Rows) {
		rows := make([]int, sampleRows)
		for i := range rows {
			rows[i] = i * x.Rows / sampleRows
		}
		sample, p.tally = x.Pick(rows), make([]float64, x.Cols+1)
	}
	if mean, err = ColumnMeans(ctx, sample); err != nil {
		return nil, 0, err
	}
	if p.b = p.b.Centered(mean); p.symmetric {
		p.a = p.b.T()
	}
	if err = p.run(ctx); p.tally == nil {
		if err == nil && !p.symmetric {
			squares, err = SumSquares(ctx, p.b)
		}
		return mean, squares, err
	}
	n, sums := float64(x.Rows), p.tally[:x.Cols]
	for j, sum := range sums {
		if mean[j] += sum / n / p.b.colScale[j]; p.symmetric {
			Axpy(-sum/n, sums[j:], p.c.row(j)[j:])
		}
	}
	return mean, p.tally[x.Cols] - Dot(sums, sums)/n, err
}

// addToTally counts a plain block of b.
func (p *product) addToTally(b *View) {
	for i := 0; p.tally != nil && i < b.rows; i++ {
		if axpy(1, b.row(i), p.tally); !p.symmetric {
			p.tally[b.cols] += dot(b.row(i), b.row(i))
		}
	}
}
