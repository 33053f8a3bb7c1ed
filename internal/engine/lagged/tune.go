package lagged

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/lagcov"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// Tuning sees x through its leading principal scores, so its cost does not grow with the grid.
const (
	searchDirections = 16  // scores of each curve, when comparing lags or bandwidths
	tuningSize       = 256 // scores of the whole stack, when choosing components
	fewestDirections = 4   // of each curve, however many lags share those
	timeFolds        = 5
	lagHandicap      = 2 // the error of this many rows, for each lag
)

// LongestSearch returns the last lag that an automatic choice tries on n curves.
func LongestSearch(n int) int { return min(10, n/10) }

// tuneTime returns the lags and the number of components, choosing what was left out.
func (p Problem) tuneTime(ctx context.Context) (lags []int, components int, err error) {
	if p.Lags != nil && p.Components > 0 {
		return p.Lags, p.Components, nil
	}
	scores, err := leadingScores(ctx, p.X, max(p.Components, tuningSize/max(1, len(p.Lags)), fewestDirections))
	if err != nil {
		return nil, 0, err
	}
	if lags = p.Lags; lags == nil {
		lags, components, err = p.searchLags(engine.Part(ctx, 0, 0.6), scores)
	}
	directions := max(tuningSize/max(1, len(lags)), fewestDirections)
	if err == nil && p.Components == 0 {
		_, components, err = p.crossValidate(engine.Quiet(ctx), firstColumns(scores, directions), lags, len(lags))
	}
	return lags, max(components, p.Components), err
}

func (p Problem) searchLags(ctx context.Context, scores array.Matrix) (lags []int, components int, err error) {
	longest := lagcov.Range(p.FirstLag, max(p.FirstLag, LongestSearch(p.X.N)))
	return p.crossValidate(ctx, firstColumns(scores, max(searchDirections, p.Components)), longest, 1)
}

func firstColumns(m array.Matrix, most int) linalg.View {
	return linalg.Of(m).Cols(0, min(most, m.Cols))
}

// leadingScores returns the first principal scores of a series, at most count of them.
func leadingScores(ctx context.Context, s *lagcov.Series, count int) (array.Matrix, error) {
	products, err := linalg.GramOf(ctx, s.View)
	if err != nil {
		return array.Matrix{}, err
	}
	top, err := linalg.TopEigen(ctx, products, min(count, s.Dim))
	if err != nil {
		return array.Matrix{}, err
	}
	return linalg.Product(ctx, s.View, linalg.Of(top.Vectors.Slice(0, lagcov.Rank(top.Values))).T())
}

// block holds the cross-products of some consecutive rows: of the stack with itself and with y.
type block struct{ products, cross array.Matrix }

// blockRange returns the rows of one of count consecutive blocks that share [lo, hi).
func blockRange(lo, hi, index, count int) (from, to int) {
	return lo + index*(hi-lo)/count, lo + (index+1)*(hi-lo)/count
}

// blocksOf cuts the usable rows into count blocks.
func blocksOf(ctx context.Context, x, y linalg.View, lags []int, count int) ([]block, error) {
	n, _ := x.Dims()
	lo, hi := usable(lags, n)
	blocks := make([]block, count)
	return blocks, parallel.For(ctx, count, func(f int) (err error) {
		from, to := blockRange(lo, hi, f, count)
		if blocks[f].products, err = lagcov.StackedProducts(ctx, x, lags, from, to); err == nil {
			blocks[f].cross, err = lagcov.StackedCross(ctx, x, lags, y.Rows(from, to), from)
		}
		return err
	})
}

func total(blocks []block) block {
	sum := block{blocks[0].products.Clone(), blocks[0].cross.Clone()}
	for _, b := range blocks[1:] {
		floats.Add(sum.products.Data, b.products.Data)
		floats.Add(sum.cross.Data, b.cross.Data)
	}
	return sum
}

// crossValidate returns the leading part of lags, fewest of them at least, and the number of
// components with the least error on held-out blocks. All candidates are judged on the same rows.
func (p Problem) crossValidate(ctx context.Context, x linalg.View, lags []int, fewest int) ([]int, int, error) {
	lo, hi := usable(lags, p.X.N)
	blocks, err := blocksOf(ctx, x, p.Y.View, lags, min(timeFolds, hi-lo))
	if err != nil {
		return nil, 0, err
	}
	baseline, err := linalg.SumSquares(ctx, p.Y.Rows(lo, hi))
	if err != nil {
		return nil, 0, err
	}
	_, dim := x.Dims()
	whole, most := total(blocks), max(1, (hi-lo)/3)
	if p.Components > 0 {
		most = p.Components
	}
	errors := make([][]float64, len(lags)-fewest+1) // from all the lags down, so the slowest starts first
	step := engine.Steps(ctx, len(errors))
	err = parallel.For(ctx, len(errors), func(i int) (err error) {
		defer step()
		errors[i], err = heldOutErrors(ctx, blocks, whole, (len(lags)-i)*dim, most)
		return err
	})
	count, components, least := len(lags), 1, math.Inf(1)
	for i, byComponents := range slices.Backward(errors) {
		// The best of many candidates looks good by chance, so each lag must earn its place.
		handicap := 1 + lagHandicap*float64(len(lags)-i)/float64(hi-lo)
		for k := max(1, p.Components); k < len(byComponents); k++ {
			if sum := handicap * max(0, baseline+byComponents[k]); improves(sum, least, p.Y) {
				count, components, least = len(lags)-i, k, sum
			}
		}
	}
	return lags[:count], components, err
}

// improves reports whether a sum of squared errors beats the least so far by more than rounding.
func improves(sum, least float64, y *lagcov.Series) bool {
	return sum < least-1e-12*float64(y.N)*y.Trace
}

// heldOutErrors returns the squared error, less that of predicting zero, with 0, 1, ... most
// components of the first size stacked variables. The components come from all rows, and the
// regression on them from the totals less one block.
func heldOutErrors(ctx context.Context, blocks []block, whole block, size, most int) ([]float64, error) {
	mean, covariance := moments(whole.products, size)
	top, err := linalg.TopEigen(ctx, covariance, min(size, most))
	if err != nil {
		return nil, err
	}
	basis := array.New(1+lagcov.Rank(top.Values), 1+size) // the constant, then each standardised score
	basis.Set(0, 0, 1)
	for k := 1; k < basis.Rows; k++ {
		direction := floats.ScaleTo(basis.Row(k)[1:], 1/math.Sqrt(top.Values[k-1]), top.Vectors.Row(k-1))
		basis.Set(k, 0, -linalg.Dot(direction, mean))
	}
	rotated := make([]block, len(blocks))
	err = parallel.For(ctx, len(blocks), func(f int) (err error) {
		rotated[f], err = blocks[f].rotate(ctx, linalg.Of(basis))
		return err
	})
	if err != nil {
		return nil, err
	}
	all, changes := total(rotated), array.New(len(blocks), basis.Rows)
	err = parallel.For(ctx, len(blocks), func(f int) error { return errorChanges(ctx, changes.Row(f), all, rotated[f]) })
	errors := linalg.TMulVec(changes, array.Ones(len(blocks)))
	return floats.CumSum(errors, errors), err
}

// rotate returns the cross-products of the variables that the rows of basis combine.
func (b block) rotate(ctx context.Context, basis linalg.View) (rotated block, err error) {
	_, size := basis.Dims()
	half, err := linalg.Product(ctx, basis, linalg.Of(b.products).Rows(0, size).Cols(0, size))
	if err != nil {
		return block{}, err
	}
	if rotated.products, err = linalg.Product(ctx, linalg.Of(half), basis.T()); err == nil {
		rotated.cross, err = linalg.Product(ctx, basis, linalg.Of(b.cross).Rows(0, size))
	}
	return rotated, err
}

// errorChanges finds what each variable in turn adds to the squared error on the held-out block.
// Once the variables are orthonormal on the other rows, a new one leaves the earlier coefficients
// alone, so one factorisation serves every number of them.
func errorChanges(ctx context.Context, changes []float64, all, held block) error {
	train := total([]block{all})
	floats.Sub(train.products.Data, held.products.Data)
	floats.Sub(train.cross.Data, held.cross.Data)
	for k := range changes {
		// A direction may vary within the held-out block alone.
		train.products.Set(k, k, train.products.At(k, k)+1e-5*all.products.At(k, k))
	}
	factor, err := linalg.CholeskyInPlace(ctx, train.products)
	if errors.Is(err, linalg.ErrSingular) { // one wild value has left the other rows no digits, so nothing can be judged
		floats.AddConst(math.Inf(1), changes)
		return nil
	}
	if err != nil {
		return err
	}
	inverse := linalg.Identity(len(changes))
	if err := factor.BackwardRows(ctx, inverse); err != nil {
		return err
	}
	coefficients, err := linalg.Mul(ctx, inverse, train.cross)
	if err != nil {
		return err
	}
	overlaps, err := linalg.GramOf(ctx, linalg.Of(coefficients).T())
	if err != nil {
		return err
	}
	if held, err = held.rotate(ctx, linalg.Of(inverse)); err != nil {
		return err
	}
	for k := range changes {
		changes[k] = held.products.At(k, k)*overlaps.At(k, k) +
			2*(linalg.Dot(held.products.Row(k)[:k], overlaps.Row(k))-linalg.Dot(coefficients.Row(k), held.cross.Row(k)))
	}
	return nil
}
