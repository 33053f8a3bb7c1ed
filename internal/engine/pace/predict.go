package pace

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/fault"
)

// Prediction is what a model says of curves, one row each. Fitted and its pointwise band are
// bulky, and each is empty unless the job wants it.
type Prediction struct {
	Scores, ScoreVariances array.Matrix
	Fitted, Lower, Upper   array.Matrix
}

// fieldPrefixes gives, for each role, what comes before the names of its fields in a result.
var fieldPrefixes = map[string]string{"x": "", "new_x": "new_"}

// Predict returns the conditional means and variances of the scores of sparse curves, and their
// trajectories with bands at the given level. Role is x or new_x. A curve's residuals are
// r = F z + noise, with F the loadings at its times and z its standardised scores, all Gaussian.
// A curve's answer does not depend on the others.
func (m *Model) Predict(ctx context.Context, role string, x *dataset.Dataset, level float64) (*Prediction, error) {
	lo, hi := m.Grid[0], m.Grid[len(m.Grid)-1]
	for i := range x.Rows() {
		t, _ := x.Points.Curve(i)
		if j := slices.IndexFunc(t, func(t float64) bool { return t < lo || t > hi }); j >= 0 {
			return nil, fault.Input(role, "has the time %v in the curve %s, outside the range of the fit, %v to %v: leave it out, or fit again with a wider grid",
				t[j], x.Name(i), lo, hi)
		}
	}
	n, k := x.Rows(), m.Components
	bulky := func(field string) array.Matrix {
		if !engine.Wants(ctx, fieldPrefixes[role]+field, n*len(m.Grid)) {
			return array.Matrix{}
		}
		return array.New(n, len(m.Grid))
	}
	out := &Prediction{array.New(n, k), array.New(n, k), bulky("fitted"), bulky("lower"), bulky("upper")}
	loadings := m.loadings()
	return out, eachCurve(ctx, n, func() *predictor { return m.newPredictor(loadings, level) }, func(p *predictor, i int) error {
		t, y := x.Points.Curve(i)
		if err := p.condition(ctx, t, y); err != nil {
			return err
		}
		p.report(out, i)
		return nil
	})
}

// predictor holds the conditional law of one curve's leading standardised scores.
type predictor struct {
	design
	model      *Model
	noise, z   float64
	mean       []float64
	covariance array.Matrix // the lower triangle

	residuals, fitted, spread, term []float64
}

func (m *Model) newPredictor(loadings array.Matrix, level float64) *predictor {
	p := len(m.Grid)
	return &predictor{
		design: design{grid: m.Grid, loadings: loadings}, model: m, z: stats.Z(level),
		// Without some noise, a curve with tied times has a singular covariance.
		noise: max(m.NoiseVariance, 1e-9*m.TotalVariance/(m.Grid[p-1]-m.Grid[0])),
		mean:  make([]float64, m.Components), covariance: array.New(m.Components, m.Components),
		fitted: make([]float64, p), spread: make([]float64, p), term: make([]float64, p),
	}
}

// condition works from the smaller of F F' and F'F.
func (p *predictor) condition(ctx context.Context, t, y []float64) error {
	f := p.at(t)
	p.residuals = p.residuals[:0]
	for j, at := range p.places {
		p.residuals = append(p.residuals, y[j]-at.in(p.model.Mean))
	}
	products := p.products(f)
	for k := range products.Rows {
		products.Set(k, k, products.At(k, k)+p.noise)
	}
	factor, err := linalg.CholeskyInPlace(ctx, products)
	switch {
	case errors.Is(err, linalg.ErrSingular):
		return fault.Param("noise_variance", "is too small for a curve of %d points: raise it, or leave it out", len(t))
	case err != nil:
		return err
	case long(f):
		p.fromComponents(f, factor)
	default:
		p.fromPoints(f, factor)
	}
	return nil
}

// fromPoints takes the factor of S = F F' + σ² I. The mean is F' S⁻¹ r and the covariance I - F' S⁻¹ F.
func (p *predictor) fromPoints(f array.Matrix, factor linalg.Cholesky) {
	factor.Forward(p.residuals)
	for k := range p.mean {
		factor.Forward(f.Row(k))
		p.mean[k] = linalg.Dot(f.Row(k), p.residuals)
		for l := range k {
			p.covariance.Set(k, l, -linalg.Dot(f.Row(k), f.Row(l)))
		}
		p.covariance.Set(k, k, max(0, 1-linalg.Dot(f.Row(k), f.Row(k))))
	}
}

// fromComponents takes the factor of M = F'F + σ² I. The mean is M⁻¹ F'r and the covariance σ² M⁻¹.
func (p *predictor) fromComponents(f array.Matrix, factor linalg.Cholesky) {
	column := linalg.MulVec(f, p.residuals)
	factor.Solve(column)
	copy(p.mean, column)
	for k := range p.mean {
		clear(column)
		column[k] = p.noise
		factor.Solve(column)
		copy(p.covariance.Row(k), column)
	}
}

func (p *predictor) report(out *Prediction, i int) {
	for k, value := range p.model.Eigenvalues[:len(p.mean)] {
		out.Scores.Set(i, k, math.Sqrt(value)*p.mean[k])
		out.ScoreVariances.Set(i, k, value*p.covariance.At(k, k))
	}
	if out.Fitted.Rows+out.Lower.Rows+out.Upper.Rows == 0 {
		return
	}
	p.trajectory()
	if out.Fitted.Rows > 0 {
		copy(out.Fitted.Row(i), p.fitted)
	}
	if out.Lower.Rows > 0 {
		floats.SubTo(out.Lower.Row(i), p.fitted, p.spread)
	}
	if out.Upper.Rows > 0 {
		floats.AddTo(out.Upper.Row(i), p.fitted, p.spread)
	}
}

// trajectory sets the fitted curve, and the half-width of its band.
func (p *predictor) trajectory() {
	copy(p.fitted, p.model.Mean)
	clear(p.spread)
	for k := range p.mean {
		linalg.Axpy(p.mean[k], p.loadings.Row(k), p.fitted)
		floats.ScaleTo(p.term, p.covariance.At(k, k), p.loadings.Row(k))
		for l := range k {
			linalg.Axpy(2*p.covariance.At(k, l), p.loadings.Row(l), p.term)
		}
		for j, loading := range p.loadings.Row(k) {
			p.spread[j] += loading * p.term[j]
		}
	}
	for j, variance := range p.spread {
		p.spread[j] = p.z * math.Sqrt(max(variance, 0))
	}
}
