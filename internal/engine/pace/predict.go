package pace

import (
	"context"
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
// trajectories with bands at the given level. Role is x or new_x. A curve's answer does not depend
// on the others.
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
	law := m.process()
	return out, eachCurve(ctx, n, func() *predictor { return m.newPredictor(law, level) }, func(p *predictor, i int) error {
		t, y := x.Points.Curve(i)
		if err := p.condition(ctx, t, y); err != nil {
			return err
		}
		return p.report(ctx, out, i, t)
	})
}

// predictor turns the conditional law of one curve after another into rows of a prediction.
type predictor struct {
	*conditional
	model  *Model
	refits *refitter // nil if the band is for the kept components alone
	z      float64
	kept   array.Matrix // the lower triangle of the covariance of their standardised scores

	fitted, spread []float64
}

func (m *Model) newPredictor(law process, level float64) *predictor {
	p := &predictor{
		conditional: law.newConditional(m.Grid, m.NoiseVariance), model: m, z: stats.Z(level), kept: array.New(m.Components, m.Components),
		fitted: make([]float64, len(m.Grid)), spread: make([]float64, len(m.Grid)),
	}
	if m.Jackknife != nil {
		p.refits = m.Jackknife.newRefitter(m.Grid, p.noise)
	}
	return p
}

func (p *predictor) report(ctx context.Context, out *Prediction, i int, t []float64) error {
	p.covariance(p.kept)
	for k, value := range p.model.Eigenvalues[:p.kept.Rows] {
		out.Scores.Set(i, k, math.Sqrt(value)*p.scores[k])
		out.ScoreVariances.Set(i, k, value*p.kept.At(k, k))
	}
	if out.Fitted.Rows+out.Lower.Rows+out.Upper.Rows == 0 {
		return nil
	}
	copy(p.fitted, p.Mean)
	p.addComponents(p.fitted, 0, p.kept.Rows)
	if out.Fitted.Rows > 0 {
		copy(out.Fitted.Row(i), p.fitted)
	}
	if out.Lower.Rows+out.Upper.Rows == 0 {
		return nil
	}
	clear(p.spread)
	if p.refits == nil {
		p.addKeptVariance()
	} else if err := p.addWholeError(ctx, t); err != nil {
		return err
	}
	for j, square := range p.spread {
		p.spread[j] = p.z * math.Sqrt(max(square, 0))
	}
	if out.Lower.Rows > 0 {
		floats.SubTo(out.Lower.Row(i), p.fitted, p.spread)
	}
	if out.Upper.Rows > 0 {
		floats.AddTo(out.Upper.Row(i), p.fitted, p.spread)
	}
	return nil
}

// addKeptVariance adds the variance of the part of the curve that the kept components span to spread.
func (p *predictor) addKeptVariance() {
	for k := range p.kept.Rows {
		floats.ScaleTo(p.term, p.kept.At(k, k), p.Loadings.Row(k))
		for l := range k {
			linalg.Axpy(2*p.kept.At(k, l), p.Loadings.Row(l), p.term)
		}
		for j, loading := range p.Loadings.Row(k) {
			p.spread[j] += loading * p.term[j]
		}
	}
}

// addWholeError adds the mean squared error of fitted against the whole curve to spread: the curve's
// variance, the square of what the dropped components would add, and the error from estimation.
func (p *predictor) addWholeError(ctx context.Context, t []float64) error {
	p.addVariance(p.spread)
	clear(p.term)
	p.addComponents(p.term, p.kept.Rows, len(p.scores))
	addSquares(p.spread, 1, p.term)
	p.addComponents(p.term, 0, p.kept.Rows)
	return p.refits.addError(ctx, p.spread, t, p.residuals, p.term)
}
