package statespace

import (
	"context"
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
)

// Process is a model of a regression's errors, in the two forms that its likelihood may need.
type Process interface {
	// Moments returns those of the differenced errors, valid until the next call, or false if they
	// are not stationary.
	Moments() (Moments, bool)
	// Model returns the model of the errors themselves, or nil if they are not stationary once differenced.
	Model() *Model
}

// Likelihood evaluates a [Regression] in memory of its own, for one goroutine at a time. Densities
// are those of x / Scale. They are NaN for a process that is not allowed, and once ctx has ended.
type Likelihood struct {
	*Regression
	fast        chandrasekhar
	white       array.Matrix
	gram        []float64
	information array.Matrix // the Cholesky factor of the whitened regressors' cross-products
	shift       []float64    // from the ordinary coefficients, in the orthonormal regressors
	held        [][]float64
}

// NewLikelihood returns an evaluator of r.
func NewLikelihood(r *Regression) *Likelihood {
	m := r.Regressors()
	return &Likelihood{Regression: r, gram: make([]float64, len(r.rows)*len(r.rows)), information: array.New(m, m), shift: make([]float64, m)}
}

// Profile returns the density at the generalised least-squares estimate of b, which it keeps.
func (l *Likelihood) Profile(ctx context.Context, p Process) Density {
	d, factor := l.evaluate(ctx, p, l.rows)
	if math.IsNaN(d.LogDet) {
		return d
	}
	for j := range l.shift {
		copy(l.information.Row(j)[:j+1], factor.Row(l.gaps + j)[l.gaps:])
	}
	copy(l.shift, factor.Row(factor.Rows - 1)[l.gaps:])
	linalg.Cholesky{L: l.information}.Backward(l.shift)
	return d
}

// Marginal is [Likelihood.Profile] with b integrated out against a flat density, up to a constant.
func (l *Likelihood) Marginal(ctx context.Context, p Process) Density {
	d := l.Profile(ctx, p)
	d.Count -= len(l.shift)
	d.LogDet += linalg.Cholesky{L: l.information}.LogDet()
	return d
}

// Hold fixes b at the last estimate, for [Likelihood.Held].
func (l *Likelihood) Hold() {
	if len(l.shift) == 0 {
		l.held = l.rows
		return
	}
	x := l.rows[len(l.rows)-1]
	if l.held == nil {
		l.held = append(slices.Clone(l.rows[:l.gaps]), make([]float64, len(x)))
	}
	copy(l.held[l.gaps], x)
	for j, b := range l.shift {
		addScaled(l.held[l.gaps], -b, l.rows[l.gaps+j])
	}
}

// Held returns the density at the b that is held. Where b was estimated it has the same gradient as
// the profile, and it whitens one row in place of all.
func (l *Likelihood) Held(ctx context.Context, p Process) Density {
	d, _ := l.evaluate(ctx, p, l.held)
	return d
}

// Coefficients returns the last estimate of b, in the units of the data.
func (l *Likelihood) Coefficients() []float64 {
	b := slices.Clone(l.shift)
	l.factor.Backward(b)
	for j := range b {
		b[j] = l.ordinary[j] + l.Scale*b[j]
	}
	return b
}

// Variances returns those of the last estimate of b, were the last process that of the errors in the
// units of the data.
func (l *Likelihood) Variances() []float64 {
	variances, column := make([]float64, len(l.shift)), make([]float64, len(l.shift))
	for j := range variances {
		clear(column)
		column[j] = 1
		l.factor.Forward(column)
		linalg.Cholesky{L: l.information}.Forward(column)
		variances[j] = dot(column, column)
	}
	return variances
}

// evaluate whitens the rows, and factorises their cross-products. The last pivot is the root of the
// residual sum of squares, and the first integrate out the gaps.
func (l *Likelihood) evaluate(ctx context.Context, p Process, rows [][]float64) (Density, array.Matrix) {
	invalid := Density{LogDet: math.NaN()}
	d, white := l.whiten(ctx, p, rows)
	gram := array.Matrix{Rows: len(rows), Cols: len(rows), Data: l.gram[:len(rows)*len(rows)]}
	if math.IsNaN(d.LogDet) || crossProducts(ctx, white, gram) != nil {
		return invalid, gram
	}
	if _, err := linalg.CholeskyInPlace(ctx, gram); err != nil {
		return invalid, gram
	}
	for g := range l.gaps {
		d.LogDet += 2 * math.Log(gram.At(g, g))
	}
	root := gram.Data[len(gram.Data)-1]
	d.Squares = root * root
	return d, gram
}

func (l *Likelihood) whiten(ctx context.Context, p Process, rows [][]float64) (Density, array.Matrix) {
	n := len(rows[0])
	if l.differenced {
		if moments, ok := p.Moments(); ok && ctx.Err() == nil {
			white := l.white.Resize(len(rows), n+len(moments.Autocovariance))
			return Density{Count: n - l.gaps, LogDet: l.fast.whiten(ctx, moments, rows, white)}, white
		}
	} else if model := p.Model(); model != nil {
		white := l.white.Resize(len(rows), n)
		return whitenLevels(ctx, model, rows, white), white
	}
	return Density{LogDet: math.NaN()}, array.Matrix{}
}

// whitenLevels sets the start of each row of out to a series' standardised innovations, and the rest to zero.
func whitenLevels(ctx context.Context, model *Model, series [][]float64, out array.Matrix) (d Density) {
	data := make([]array.Matrix, len(series))
	for i, x := range series {
		data[i] = Of(x)
	}
	clear(out.Data)
	f, valid := NewFilter(model, data...), true
	err := f.Run(ctx, out.Cols, func(int) {
		count := d.Count
		if f.AddTo(&d); d.Count > count {
			root := math.Sqrt(f.Variance(0))
			for i, v := range f.innovations.Data {
				out.Set(i, count, v/root)
			}
		} else if len(f.riccati.sensors.present) > 0 && !f.riccati.updates[0].diffuse {
			valid = false
		}
	})
	if err != nil || !valid {
		d.LogDet = math.NaN()
	}
	return d
}

// crossProducts fills at least the lower triangle of gram.
func crossProducts(ctx context.Context, rows, gram array.Matrix) error {
	if rows.Rows > 12 {
		return linalg.Syrk(ctx, 1, linalg.Of(rows).T(), 0, gram)
	}
	for i := range rows.Rows {
		for j := range i + 1 {
			gram.Set(i, j, dot(rows.Row(i), rows.Row(j)))
		}
	}
	return nil
}
