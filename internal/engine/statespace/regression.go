package statespace

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/stats"
)

// ErrExact says that a regression leaves no error whose variance could be estimated.
var ErrExact = errors.New("the regressors fit the series exactly")

// Regression is a series x = b'z + u, made ready for many evaluations of its likelihood under
// models of u that the same differences make stationary. It never changes once it is made.
//
// The regressors are made orthonormal and x is replaced by its least-squares residual over Scale,
// so that no evaluation depends on units or origins. Where it costs less than the general filter,
// the rows are differenced, and each gap is filled and given a regressor of its own whose
// coefficient is integrated out, which is exact (Gómez, Maravall and Peña 1999).
type Regression struct {
	Scale float64 // the unit of the models of u
	Count int     // the observed values, less those that start the differences

	rows        [][]float64 // the gaps' regressors, the others, and x
	gaps        int
	differenced bool
	states      int
	factor      linalg.Cholesky // leads back from the orthonormal regressors
	ordinary    []float64       // the least-squares coefficients

	levels      [][]float64 // the regressors and x, as given
	differences Polynomial
}

const mostGapNumbers = 2e6

// GapNumbers bounds the size of the regressors that stand for the gaps of a series.
func GapNumbers(length, gaps, states int) float64 {
	return min(float64(min(gaps, 2*states, length))*float64(length), mostGapNumbers)
}

// NewRegression prepares x, which must have a value, and the regressors, one a row. States is about
// the size of the models to come. The error may be a [*linalg.CollinearError] or [ErrExact].
func NewRegression(ctx context.Context, x []float64, regressors [][]float64, differences Polynomial, states int) (*Regression, error) {
	lo, hi := 0, len(x)
	for math.IsNaN(x[lo]) {
		lo++
	}
	for math.IsNaN(x[hi-1]) {
		hi--
	}
	var levels [][]float64
	for _, row := range append(slices.Clip(regressors), x) {
		levels = append(levels, row[lo:hi])
	}
	r := &Regression{Scale: 1, states: states, levels: levels, differences: differences}
	var white [][]float64
	var err error
	if gaps := array.CountMissing(x[lo:hi]); gaps == 0 || gaps <= 2*states && gaps*(hi-lo) <= mostGapNumbers && gaps+len(differences) < hi-lo {
		white, err = r.difference(ctx, levels, differences)
	}
	if err == nil && !r.differenced {
		white, err = r.keepLevels(ctx, levels, differences)
	}
	if err != nil {
		return nil, err
	}
	return r, r.standardise(ctx, white, levels)
}

// Undifferenced returns the same regression for the general filter. That is slower, but keeps its
// digits where the spectrum of the differenced errors nearly touches zero.
func (r *Regression) Undifferenced(ctx context.Context) (*Regression, error) {
	general := &Regression{Scale: 1, states: r.states, levels: r.levels, differences: r.differences}
	white, err := general.keepLevels(ctx, r.levels, r.differences)
	if err != nil {
		return nil, err
	}
	return general, general.standardise(ctx, white, r.levels)
}

// difference sets the rows to the differenced levels, less what the gaps' regressors explain. It
// gives up if those are collinear, as when a season is never observed.
func (r *Regression) difference(ctx context.Context, levels [][]float64, differences Polynomial) (white [][]float64, err error) {
	x := levels[len(levels)-1]
	var rows [][]float64
	for t, v := range x {
		if math.IsNaN(v) {
			spike := make([]float64, len(x))
			spike[t] = 1
			rows = append(rows, differences.Apply(spike))
		}
	}
	gaps := len(rows)
	span, err := linalg.NewQR(ctx, array.FromRows(rows).Transpose())
	if err != nil {
		return nil, ctx.Err()
	}
	for _, row := range append(slices.Clip(levels[:len(levels)-1]), Filled(x)) {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		row = differences.Apply(row)
		for g := range gaps {
			addScaled(row, -dot(row, span.Q.Row(g)), span.Q.Row(g))
		}
		rows = append(rows, row)
	}
	r.rows, r.gaps, r.differenced, r.Count = rows, gaps, true, len(rows[0])-gaps
	return rows[gaps:], nil
}

// Filled returns x with its gaps interpolated linearly. It is x itself if there are none.
func Filled(x []float64) []float64 {
	if array.CountMissing(x) == 0 {
		return x
	}
	filled := slices.Clone(x)
	engine.Interpolate(nil, filled)
	return filled
}

// keepLevels sets the rows for the general filter, and returns their innovations under the plainest model.
func (r *Regression) keepLevels(ctx context.Context, levels [][]float64, differences Polynomial) ([][]float64, error) {
	for _, row := range levels {
		row = slices.Clone(row)
		if differences.Degree() > 0 {
			floats.AddConst(-row[0], row)
		}
		r.rows = append(r.rows, row)
	}
	out := array.New(len(levels), len(levels[0]))
	r.Count = whitenLevels(ctx, Integrated(Moments{Autocovariance: []float64{1, 0}}, []float64{1}, differences), r.rows, out).Count
	white := make([][]float64, len(levels))
	for i := range white {
		white[i] = out.Row(i)[:r.Count]
	}
	return white, ctx.Err()
}

func (r *Regression) standardise(ctx context.Context, white, levels [][]float64) error {
	m, rows := len(white)-1, r.rows[r.gaps:]
	design, origins := array.New(len(white[m]), m), r.centre(white, levels)
	for j := 0; j < m && ctx.Err() == nil; j++ {
		row := white[j]
		if stats.MaxAbs(row) > 1e-14*stats.MaxAbs(levels[j]) { // else it is what rounding left of zero
			for t, v := range row {
				design.Set(t, j, v)
			}
		}
	}
	qr, err := linalg.NewQR(ctx, design)
	if err != nil {
		return err
	}
	residual := slices.Clone(white[m])
	r.factor, r.ordinary = qr.Cholesky, make([]float64, m)
	for j := range m {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		r.ordinary[j] = dot(residual, qr.Q.Row(j))
		addScaled(residual, -r.ordinary[j], qr.Q.Row(j))
		for i := range j {
			addScaled(rows[j], -qr.L.At(j, i), rows[i])
		}
		floats.Scale(1/qr.L.At(j, j), rows[j])
		addScaled(rows[m], -r.ordinary[j], rows[j])
	}
	for j, origin := range origins {
		r.factor.L.Row(j)[0] += origin * r.factor.L.At(0, 0)
	}
	r.factor.Backward(r.ordinary)
	r.Scale = floats.Norm(residual, 2) / math.Sqrt(float64(r.Count))
	if !(r.Scale > 1e-14*stats.MaxAbs(levels[m])) {
		return ErrExact
	}
	floats.Scale(1/r.Scale, rows[m])
	return nil
}

// centre takes their first values out of the regressors that follow a constant, and returns what it took.
// One that lies far from zero would otherwise pass for collinear with the constant.
func (r *Regression) centre(white, levels [][]float64) (origins []float64) {
	m, rows := len(white)-1, r.rows[r.gaps:]
	if m < 2 || r.differences.Degree() > 0 || slices.ContainsFunc(levels[0], func(v float64) bool { return v != 1 }) {
		return nil
	}
	origins = make([]float64, m)
	for j := 1; j < m; j++ {
		origins[j] = levels[j][0]
		if addScaled(rows[j], -origins[j], rows[0]); !r.differenced { // or else they are the same rows
			addScaled(white[j], -origins[j], white[0])
		}
	}
	return origins
}

// Regressors returns the length of b.
func (r *Regression) Regressors() int { return len(r.ordinary) }

// Head returns the residuals of the first n times as a regression on nothing, for finding a start.
func (r *Regression) Head(n int) *Regression {
	x := r.rows[len(r.rows)-1]
	return &Regression{Scale: r.Scale, Count: n, rows: [][]float64{x[:min(n, len(x))]}, differenced: r.differenced}
}

// GapsAreCostly reports whether gaps add millions of operations to each evaluation.
func (r *Regression) GapsAreCostly() bool {
	perTime := r.states * r.gaps
	if !r.differenced {
		perTime = 3 * r.states * r.states
	}
	return float64(perTime)*float64(len(r.rows[0])) > 2e6
}
