package forecast

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine/lagcov"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// together is how many curves lose their effects at once, while they are in the cache.
const together = 256

// sample is the transformed curves, with what is known ahead of each.
type sample struct {
	values     array.Matrix
	regressors array.Matrix
	weights    []float64
	period     int
}

// training returns the sample less its last quarter, on which choices are judged.
func (s sample) training() sample {
	rows := s.values.Rows - s.values.Rows/4
	s.values, s.regressors = s.values.Slice(0, rows), s.regressors.Slice(0, rows)
	return s
}

// effects is the part of the curves that is known ahead.
type effects struct {
	Design design `json:"design"`
	Coefficients
}

// Coefficients holds the curves that make up the effects.
type Coefficients struct {
	Slopes array.Matrix `json:"slopes"` // one for each regressor
	Phases array.Matrix `json:"phases"` // the mean of each phase, less the regressors' effects
}

// add adds sign times the effects to curves, whose first is row first of the series.
func (c Coefficients) add(ctx context.Context, sign float64, curves, regressors array.Matrix, first int) error {
	for t := range curves.Rows {
		linalg.Axpy(sign, c.Phases.Row((first+t)%c.Phases.Rows), curves.Row(t))
	}
	if c.Slopes.Rows == 0 {
		return nil
	}
	return linalg.Gemm(ctx, sign, linalg.Of(regressors).Rows(first, first+curves.Rows), linalg.Of(c.Slopes), 1, curves)
}

// removed returns the curves from the first row of the series less their effects.
func (c Coefficients) removed(ctx context.Context, curves, regressors array.Matrix) (array.Matrix, error) {
	remainder := array.New(curves.Rows, curves.Cols)
	return remainder, parallel.Chunks(ctx, curves.Rows, together, func(lo, hi int) error {
		copy(remainder.Slice(lo, hi).Data, curves.Slice(lo, hi).Data)
		return c.add(ctx, -1, remainder.Slice(lo, hi), regressors, lo)
	})
}

// fitEffects finds the slopes and then each phase's mean. A regressor that the others explain gets
// no slope, unless it is one of the named covariates, which are the first: then it is refused.
func (s sample) fitEffects(ctx context.Context, named *dataset.Dataset) (c Coefficients, err error) {
	n, p := s.values.Rows, s.values.Cols
	c = Coefficients{Slopes: array.New(s.regressors.Cols, p), Phases: lagcov.Repeat(s.values.Row(0), s.period)}
	if s.regressors.Cols > 0 {
		if err := s.fitSlopes(ctx, c.Slopes, named); err != nil {
			return c, err
		}
	}
	// Measuring from the first curve keeps the digits under a large offset.
	shifts, rest := array.New(s.period, p), array.Matrix{}
	for lo := 0; lo < n; lo += together {
		copy(rest.Resize(min(together, n-lo), p).Data, s.values.Slice(lo, n).Data)
		if err := c.add(ctx, -1, rest, s.regressors, lo); err != nil {
			return c, err
		}
		for i := range rest.Rows {
			phase := (lo + i) % s.period
			linalg.Axpy(1/float64((n-phase+s.period-1)/s.period), rest.Row(i), shifts.Row(phase))
		}
	}
	floats.Add(c.Phases.Data, shifts.Data)
	return c, nil
}

// fitSlopes regresses the changes of the curves on those of the regressors and of the phases'
// indicators. In levels, any regressor with a trend or a season would be credited with the curves'.
func (s sample) fitSlopes(ctx context.Context, slopes array.Matrix, named *dataset.Dataset) error {
	indicators := s.period - 1
	columns := array.New(indicators+s.regressors.Cols, s.values.Rows)
	for t := range s.values.Rows {
		if phase := t % s.period; phase > 0 {
			columns.Set(phase-1, t, 1)
		}
		for k, v := range s.regressors.Row(t) {
			columns.Set(indicators+k, t, v)
		}
	}
	kept := lagcov.Range(0, columns.Rows-1)
	qr, err := linalg.NewQR(ctx, changes(columns.Transpose()))
	if collinear, ok := errors.AsType[*linalg.CollinearError](err); ok {
		if first := collinear.Columns[0] - indicators; named != nil && first < named.Rows() {
			return fault.Input("covariates", "has %s, which over the rows of x is constant, or collinear with the period and the covariates before it: leave it out", named.Name(first))
		}
		if kept = slices.DeleteFunc(kept, func(k int) bool { return slices.Contains(collinear.Columns, k) }); len(kept) == 0 {
			return nil
		}
		qr, err = linalg.NewQR(ctx, changes(columns.Pick(kept).Transpose()))
	}
	if err != nil {
		return err
	}
	coefficients, err := qr.Coefficients(ctx, linalg.Of(changes(s.values)))
	if err != nil {
		return err
	}
	for i, k := range kept[indicators:] {
		copy(slopes.Row(k-indicators), coefficients.Row(indicators+i))
	}
	return nil
}

// changes returns each row less the one before.
func changes(m array.Matrix) array.Matrix {
	d := array.New(m.Rows-1, m.Cols)
	floats.SubTo(d.Data, m.Data[m.Cols:], m.Data[:len(d.Data)])
	return d
}

// heldOutRemainder fits the effects to the training rows, and returns all the rows less those effects.
func (s sample) heldOutRemainder(ctx context.Context) (array.Matrix, error) {
	c, err := s.training().fitEffects(ctx, nil)
	if err != nil {
		return array.Matrix{}, err
	}
	return c.removed(ctx, s.values, s.regressors)
}

// squaredNorms returns the sum of the squared norms of the curves.
func squaredNorms(curves array.Matrix, weights []float64) (sum float64) {
	zero := make([]float64, curves.Cols)
	for t := range curves.Rows {
		sum += lagcov.SquaredDistance(curves.Row(t), zero, weights)
	}
	if math.IsNaN(sum) {
		return math.Inf(1)
	}
	return sum
}
