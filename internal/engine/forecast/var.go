package forecast

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/fpca"
	"github.com/loeve-fda/loeve/internal/engine/lagcov"
	"github.com/loeve-fda/loeve/internal/engine/lagged"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/parallel"
)

const mostVarComponents = 10

// varFit is a vector autoregression of the first few principal scores.
type varFit struct {
	lags         []int
	coefficients array.Matrix // one row a score: the constant, then the scores at each lag
	ffpe         float64
}

// fitVar fits a vector autoregression to d principal scores. With k = d times the number of lags,
// what is left out minimises the functional final prediction error
//
//	(n + k)/(n − k) RSS/rows + Σ_{j>d} λⱼ.
//
// Reference: Aue, Norinho and Hörmann (2015), Journal of the American Statistical Association 110.
func fitVar(ctx context.Context, s *Summary, remainder array.Matrix, weights []float64, p Params) (*lagged.Factors, error) {
	basis, scores, err := principalScores(ctx, remainder, weights, p.Components, mostVarComponents)
	if err != nil {
		return nil, err
	}
	choices := [][]int{p.lags()}
	if !p.Lags.Given() {
		choices = nil
		for last := range lagged.LongestSearch(remainder.Rows) + 1 {
			choices = append(choices, lagcov.Range(1, last))
		}
	}
	fits := make([][]varFit, len(choices))
	err = parallel.For(ctx, len(choices), func(i int) (err error) {
		fits[i], err = varFits(ctx, basis, scores, choices[i], p)
		return err
	})
	if err != nil {
		return nil, err
	}
	best := varFit{ffpe: math.Inf(1)}
	for _, fit := range slices.Concat(fits...) {
		if fit.ffpe < best.ffpe-1e-12*basis.TotalVariance {
			best = fit
		}
	}
	if best.coefficients.Rows == 0 {
		return nil, fault.Param("lags", "asks for more lagged scores than %d curves can tell apart: use fewer lags or fewer components", remainder.Rows)
	}
	s.Lags, s.Components, s.FFPE = best.lags, best.coefficients.Rows, &best.ffpe
	return best.factors(ctx, basis.Truncate(s.Components))
}

// principalScores is [leadingComponents] with the scores. It refuses more components than the rank.
func principalScores(ctx context.Context, curves array.Matrix, weights []float64, wanted, usual int) (*fpca.Model, array.Matrix, error) {
	basis, err := leadingComponents(ctx, curves, weights, wanted, usual)
	if err == nil {
		err = lagcov.CheckRank(wanted, basis.Components())
	}
	if err != nil {
		return nil, array.Matrix{}, err
	}
	scores, err := basis.Scores(ctx, curves)
	return basis, scores, err
}

// varFits returns the fit on the given lags for each number of components that is allowed.
func varFits(ctx context.Context, basis *fpca.Model, scores array.Matrix, lags []int, p Params) (fits []varFit, err error) {
	n, rows := scores.Rows, scores.Rows-lagcov.Reach(lags)
	products, err := lagcov.StackedProducts(ctx, linalg.Of(scores), append([]int{0}, lags...), n-rows, n)
	if err != nil {
		return nil, err
	}
	fewest := max(1, p.Components)
	for d := fewest; d <= scores.Cols; d++ {
		k := d * len(lags)
		if asked := p.Lags.Given() && d == fewest; k+1 >= rows || 4*k > n && !asked {
			break
		}
		coefficients, rss, err := solveVar(ctx, products, scores.Cols, d, len(lags))
		if errors.Is(err, linalg.ErrSingular) {
			break
		}
		if err != nil {
			return nil, err
		}
		unmodelled := max(0, basis.TotalVariance-floats.Sum(basis.Eigenvalues[:d])) * float64(n-1) / float64(n)
		fits = append(fits, varFit{lags, coefficients, float64(n+k)/float64(n-k)*rss/float64(rows) + unmodelled})
	}
	return fits, nil
}

// solveVar regresses d scores on their lags, given the stacked products of width scores at lag 0
// and at the lags.
func solveVar(ctx context.Context, products array.Matrix, width, d, lags int) (coefficients array.Matrix, rss float64, err error) {
	regressors := []int{0}
	for k := 1; k <= lags; k++ {
		regressors = append(regressors, lagcov.Range(1+k*width, k*width+d)...)
	}
	columns := products.Pick(regressors).Transpose()
	factor, err := linalg.CholeskyInPlace(ctx, columns.Pick(regressors))
	if err != nil {
		return coefficients, 0, err
	}
	coefficients = columns.Slice(1, 1+d).Clone()
	for j := range d {
		row := coefficients.Row(j)
		factor.Forward(row)
		rss += max(0, products.At(1+j, 1+j)-linalg.Dot(row, row))
		factor.Backward(row)
	}
	return coefficients, rss, nil
}

// factors writes the fit as operators on curves.
func (v varFit) factors(ctx context.Context, basis *fpca.Model) (*lagged.Factors, error) {
	d, functions := basis.Components(), basis.Eigenfunctions
	f := &lagged.Factors{
		Lags: v.lags, Regressors: d * len(v.lags), Loadings: functions,
		Directions: array.NewStack(len(v.lags), d, functions.Cols), Level: linalg.TMulVec(functions, v.coefficients.Col(0)),
	}
	for k := range v.lags {
		if err := linalg.Gemm(ctx, 1, linalg.Of(v.coefficients).Cols(1+k*d, 1+(k+1)*d), linalg.Of(functions), 0, f.Directions.Matrix(k)); err != nil {
			return nil, err
		}
	}
	return f, nil
}
