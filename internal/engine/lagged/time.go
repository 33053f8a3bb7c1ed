// Package lagged regresses one series of curves on the past, present and future of another:
//
//	yₜ = intercept + Σₖ Aₖ x_{t−k} + eₜ.
package lagged

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/lagcov"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// Problem is what both methods start from. X and Y may be the same series.
type Problem struct {
	X, Y *lagcov.Series

	Lags       []int // if nil, FirstLag to a last lag that cross-validation chooses
	FirstLag   int
	Components int // if 0, chosen by cross-validation
}

// Factors is a fit of rank K: Aₖ(s, t) = Σⱼ Loadings[j](s) Directions[k][j](t).
type Factors struct {
	Lags       []int        `json:"lags"`
	Directions array.Stack  `json:"directions"` // lags × K × p
	Loadings   array.Matrix `json:"loadings"`   // K × q
	Level      []float64    `json:"level"`      // the response when every curve of x is the mean
	Regressors int          `json:"regressors"` // the slopes that were estimated for each value

	scores array.Matrix // of the stack at every time of x, which the loadings multiply
}

// FitTime stacks the lagged curves of each usable row, and regresses the response on the leading
// principal scores of the stack.
//
// References: Bosq (2000), Linear Processes in Function Spaces, chapter 8; Hörmann and Kidziński
// (2015), Scandinavian Journal of Statistics 42, 43-62.
func FitTime(ctx context.Context, p Problem) (Factors, error) {
	lags, components, err := p.tuneTime(ctx)
	if err != nil {
		return Factors{}, err
	}
	stack, err := stackedAxes(ctx, p.X, lags, components)
	if err != nil {
		return Factors{}, err
	}
	rank := lagcov.Rank(stack.Values)
	if rank == 0 {
		return Factors{}, fault.Param("lags", "leaves only curves of x that are all the same: use shorter lags")
	}
	if err := lagcov.CheckRank(p.Components, rank); err != nil {
		return Factors{}, err
	}
	directions := array.NewStack(len(lags), rank, p.X.Dim)
	for k := range lags {
		for j := range rank {
			copy(directions.Matrix(k).Row(j), stack.Vectors.Row(j)[k*p.X.Dim:])
		}
	}
	scores := array.New(p.X.N, rank)
	if err := lagcov.Convolve(ctx, scores, 0, p.X.View, lags, directions); err != nil {
		return Factors{}, err
	}
	lo, hi := usable(lags, p.X.N)
	coefficients, err := regressOnScores(ctx, scores.Slice(lo, hi), stack.Values[:rank], p.Y.Rows(lo, hi))
	if err != nil {
		return Factors{}, err
	}
	f, err := p.onGrids(ctx, lags, directions, coefficients)
	f.scores = scores
	return f, err
}

// usable returns the range of rows that have all their lags among n.
func usable(lags []int, n int) (lo, hi int) {
	back, ahead := lagcov.Extent(lags)
	return back, n - ahead
}

// stackedAxes returns the leading eigenpairs of the stacked curves' cross-products about their mean.
func stackedAxes(ctx context.Context, x *lagcov.Series, lags []int, components int) (linalg.Eigen, error) {
	lo, hi := usable(lags, x.N)
	size := len(lags) * x.Dim
	keep := linalg.Keep{Most: min(components, size, hi-lo-1)}
	if size > hi-lo {
		coordinates, stack := x.Matrix(), array.New(hi-lo, size)
		for t := lo; t < hi; t++ {
			for k, lag := range lags {
				copy(stack.Row(t - lo)[k*x.Dim:], coordinates.Row(t-lag))
			}
		}
		mean, err := linalg.ColumnMeans(ctx, stack)
		if err != nil {
			return linalg.Eigen{}, err
		}
		axes, _, err := linalg.PrincipalAxes(ctx, linalg.Of(stack).Centered(mean), keep)
		return axes, err
	}
	products, err := lagcov.StackedProducts(ctx, x.View, lags, lo, hi)
	if err != nil {
		return linalg.Eigen{}, err
	}
	sums := products.Row(0)
	for i := 1; i <= size; i++ {
		linalg.Axpy(-sums[i]/sums[0], sums, products.Row(i))
	}
	axes, _, err := linalg.LeadingEigen(ctx, linalg.Of(products).Rows(1, 1+size).Cols(1, 1+size), keep)
	return axes, err
}

// moments returns the mean and covariance of the first size variables in stacked products.
func moments(products array.Matrix, size int) (mean []float64, covariance array.Matrix) {
	rows, sums := products.At(0, 0), products.Row(0)[1:1+size]
	mean, covariance = floats.ScaleTo(make([]float64, size), 1/rows, sums), array.New(size, size)
	for i := range size {
		row := floats.AddScaledTo(covariance.Row(i), products.Row(1 + i)[1:1+size], -mean[i], sums)
		floats.Scale(1/(rows-1), row)
	}
	return mean, covariance
}

// regressOnScores returns a row for the constant, then one for each component. The scores are
// uncorrelated, so each has its own simple regression; squares are theirs about their means.
func regressOnScores(ctx context.Context, scores array.Matrix, squares []float64, y linalg.View) (array.Matrix, error) {
	mean, err := linalg.ColumnMeans(ctx, scores)
	if err != nil {
		return array.Matrix{}, err
	}
	_, cols := y.Dims()
	coefficients, inverses := array.New(1+scores.Cols, cols), array.Ones(scores.Cols)
	level, slopes := coefficients.Slice(0, 1), coefficients.Slice(1, coefficients.Rows)
	floats.Div(inverses, squares)
	if err := linalg.Gemm(ctx, 1, linalg.Of(scores).Centered(mean).ScaleCols(inverses).T(), y, 0, slopes); err != nil {
		return coefficients, err
	}
	copy(level.Data, linalg.TMulVec(slopes, mean))
	return coefficients, linalg.Gemm(ctx, 1/float64(scores.Rows), linalg.Of(lagcov.Repeat([]float64{1}, scores.Rows)).T(), y, -1, level)
}

func (p Problem) onGrids(ctx context.Context, lags []int, directions array.Stack, coefficients array.Matrix) (Factors, error) {
	responses, err := p.Y.Functions(ctx, coefficients)
	if err != nil {
		return Factors{}, err
	}
	f := Factors{
		Lags: lags, Regressors: directions.Rows, Level: responses.Row(0), Loadings: responses.Slice(1, responses.Rows),
		Directions: array.NewStack(len(lags), directions.Rows, len(p.X.Mean)),
	}
	floats.Add(f.Level, p.Y.Mean)
	for k := range lags {
		functions, err := p.X.Functions(ctx, directions.Matrix(k))
		if err != nil {
			return Factors{}, err
		}
		copy(f.Directions.Matrix(k).Data, functions.Data)
	}
	return f, nil
}

// Kernels returns Aₖ at each lag.
func (f Factors) Kernels(ctx context.Context) (array.Stack, error) {
	kernels := array.NewStack(len(f.Lags), f.Loadings.Cols, f.Directions.Cols)
	for k := range f.Lags {
		if err := linalg.Gemm(ctx, 1, linalg.Of(f.Loadings).T(), linalg.Of(f.Directions.Matrix(k)), 0, kernels.Matrix(k)); err != nil {
			return kernels, err
		}
	}
	return kernels, nil
}

// TimeNumbers bounds the numbers that [FitTime] holds, for n curves of p points and a response of q.
func TimeNumbers(n, p, q, lags, components float64) float64 {
	stacked := lags * min(n, p)
	tuning := max(tuningSize, lags*max(fewestDirections, components))
	tuning, q = min(tuning, stacked), min(n, q)
	if components == 0 {
		components = min(tuning, n/3)
	}
	side := min(stacked, n)
	validating := (timeFolds+2)*tuning*(tuning+q) + parallel.Workers(lags)*(3*tuning*tuning+12*components*(components+q))
	return max(validating, (2*stacked+3*side)*side) + n*min(p, tuning) + stacked*q + components*(lags*p+stacked)
}
