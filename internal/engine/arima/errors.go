package arima

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/optim"
)

// standardErrors inverts the observed information. With H the Hessian of the profile likelihood in
// the variables x, and J the derivative of every coefficient in x, the covariance is J H⁻¹ J' plus,
// for the regression, its covariance at a fixed x. That equals the inverse of the whole Hessian, and
// takes no difference in a coefficient that has units.
func (e *estimate) standardErrors(ctx context.Context) (*Coefficients, error) {
	o, x := e.sample.objective(ctx, e.form), slices.Clone(e.X)
	o.plainMA = true // the angles lose a dimension at the boundary
	for _, i := range []int{ma, seasonalMA} {
		copy(e.form.factors(x)[i], e.form.factors(e.coefficients)[i])
	}
	if o.stretched = e.settled; o.stretched {
		x = e.form.mapAR(x, stretch)
	}
	centre := o.profile(x)
	variances := append(make([]float64, len(x)), o.likelihood.Variances()...)
	floats.Scale(e.variance, variances)
	hessian, jacobian, err := o.curvature(x, centre, len(variances))
	if err != nil {
		return nil, err
	}
	floats.Scale(float64(e.count), hessian.Data)
	if information, err := linalg.CholeskyInPlace(ctx, hessian); err == nil {
		for i := range variances {
			information.Forward(jacobian.Row(i))
			variances[i] += floats.Dot(jacobian.Row(i), jacobian.Row(i))
		}
	} else {
		variances = array.Missing(len(variances))
		engine.Warn(ctx, "no_standard_errors", "#/params/order", "the likelihood is flat or not at a peak in some direction, so standard errors are null: "+
			"autoregressive and moving-average terms may cancel, and lower orders would then do as well")
	}
	roots := linalg.Sqrt(variances)
	errors := e.sample.arrange(e.form, roots[:len(x)], roots[len(x):])
	return &errors, ctx.Err()
}

const differenceStep = 2e-4

// curvature returns the derivatives along axes that suit them. Near a unit root or a cancellation, no one
// step serves both the steep directions and the flat.
func (o *objective) curvature(x []float64, centre float64, coefficients int) (hessian, jacobian array.Matrix, err error) {
	axes := linalg.Identity(len(x))
	if o.stretched {
		for i := 0; i < 4 && err == nil; i++ {
			axes, err = optim.Axes(o.ctx, o.total, x, axes)
		}
		floats.Scale(0.05/differenceStep, axes.Data) // a twentieth of a standard error
	}
	hessian, jacobian = o.derivatives(x, centre, axes, coefficients)
	if o.stretched || len(x) == 0 || floats.HasNaN(hessian.Data) {
		return hessian, jacobian, err
	}
	principal, err := linalg.EigenSym(o.ctx, hessian)
	if err == nil && principal.Values[0] > 50*min(1, principal.Values[len(x)-1]) {
		for i, curvature := range principal.Values {
			floats.Scale(1/math.Sqrt(max(0.25, curvature)), principal.Vectors.Row(i))
		}
		hessian, jacobian = o.derivatives(x, centre, principal.Vectors, coefficients)
	}
	return hessian, jacobian, err
}

// derivatives returns, by central differences at x, the Hessian of the profile and the Jacobian of all
// coefficients, along the rows of axes.
func (o *objective) derivatives(x []float64, centre float64, axes array.Matrix, coefficients int) (hessian, jacobian array.Matrix) {
	const h = differenceStep
	k := len(x)
	hessian, jacobian = array.New(k, k), array.New(coefficients, k)
	moved := make([]float64, k)
	at := func(step float64, along ...int) float64 {
		copy(moved, x)
		for _, i := range along {
			floats.AddScaled(moved, step, axes.Row(i))
		}
		return (o.profile(moved) - centre) / (h * h)
	}
	for i := range k {
		for _, step := range []float64{h, -h} {
			hessian.Data[i*k+i] += at(step, i)
			for c, value := range slices.Concat(o.process.coefficients, o.likelihood.Coefficients()) {
				jacobian.Data[c*k+i] += math.Copysign(1, step) * value
			}
		}
		for j := range i {
			hessian.Set(i, j, (at(h, i, j)+at(-h, i, j)-hessian.At(i, i)-hessian.At(j, j))/2)
			hessian.Set(j, i, hessian.At(i, j))
		}
	}
	floats.Scale(1/(2*h), jacobian.Data)
	return hessian, jacobian
}
