package regression

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
)

// A family is a law of a scalar response, with its canonical link. Eta is the linear predictor.
type family struct {
	needs      string
	allows     func(y float64) bool
	link, mean func(float64) float64
	deviance   func(y, eta float64) float64
	score      func(y, eta float64) (residual, variance float64)
}

func logistic(eta float64) float64 { return 1 / (1 + math.Exp(-eta)) }

// families lacks the Gaussian, which least squares fits in one step.
var families = map[string]family{
	"binomial": {
		needs:  "0 or 1",
		allows: func(y float64) bool { return y == 0 || y == 1 },
		link:   func(mean float64) float64 { return math.Log(mean / (1 - mean)) },
		mean:   logistic,
		deviance: func(y, eta float64) float64 {
			wrong := (1 - 2*y) * eta
			return 2 * (max(wrong, 0) + math.Log1p(math.Exp(-math.Abs(wrong))))
		},
		// Taken from the wrong class's probability, a residual never rounds to 0 and feigns a maximum.
		score: func(y, eta float64) (float64, float64) {
			wrong := logistic((1 - 2*y) * eta)
			return (2*y - 1) * wrong, wrong * (1 - wrong)
		},
	},
	"poisson": {
		needs:  "counts, which are not negative",
		allows: func(y float64) bool { return y >= 0 },
		link:   math.Log,
		mean:   math.Exp,
		deviance: func(y, eta float64) float64 {
			if y == 0 {
				return 2 * math.Exp(eta)
			}
			excess := eta - math.Log(y)
			return 2 * y * (math.Expm1(excess) - excess)
		},
		score: func(y, eta float64) (float64, float64) {
			mean := math.Exp(eta)
			return y - mean, mean
		},
	},
}

var errNoMaximum = errors.New("regression: the likelihood has no maximum")

// A glm maximises a penalised likelihood on some rows by Newton's method. It can be fitted again
// with more columns or another penalty, and then starts from its last answer.
type glm struct {
	family
	design array.Matrix // the first column is 1
	y      []float64
	train  []int // ascending

	theta, eta  []float64 // eta is kept for all rows
	work        []float64 // one number a row
	slope       []float64 // of the log-likelihood at theta, or empty if it is not known
	information array.Matrix
	factor      array.Matrix // the memory of the last Cholesky factor
	drift       float64      // how far eta has moved since information was formed
}

func withIntercept(scores array.Matrix) array.Matrix {
	design := array.New(scores.Rows, 1+scores.Cols)
	for i := range design.Rows {
		design.Set(i, 0, 1)
		copy(design.Row(i)[1:], scores.Row(i))
	}
	return design
}

// newGLM starts from the fit of the intercept alone.
func newGLM(f family, design array.Matrix, y []float64, train []int) *glm {
	sum := 0.0
	for _, i := range train {
		sum += y[i]
	}
	intercept := f.link(sum / float64(len(train)))
	return &glm{
		family: f, design: design, y: y, train: train,
		theta: []float64{intercept}, eta: slices.Repeat([]float64{intercept}, len(y)), work: make([]float64, len(y)),
	}
}

func (g *glm) loss(rows []int) (sum float64) {
	for _, i := range rows {
		sum += g.deviance(g.y[i], g.eta[i])
	}
	return sum
}

// fit minimises deviance + Σ stiffness[k] θₖ² over as many columns as stiffness has entries, until
// no linear predictor moves by more than tolerance. Under separation they never stop moving.
func (g *glm) fit(ctx context.Context, stiffness []float64, tolerance float64) (err error) {
	const mostSteps = 80
	if math.IsInf(g.theta[0], 0) {
		return errNoMaximum
	}
	g.theta = append(g.theta, make([]float64, len(stiffness)-len(g.theta))...)
	var hessian linalg.Cholesky
	for steps := range mostSteps {
		if stale := g.stale(); stale || steps == 0 {
			if hessian, err = g.hessian(ctx, stiffness, stale); errors.Is(err, linalg.ErrSingular) {
				return errNoMaximum
			}
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		step := g.gradient(stiffness)
		hessian.Solve(step)
		if g.descend(step, stiffness) <= tolerance {
			return nil
		}
	}
	return errNoMaximum
}

// stale reports whether to form the information again. With many columns that costs far more than
// a step, and an old one still converges while the variances are within a factor of 2 of its own.
func (g *glm) stale() bool {
	k := len(g.theta)
	return g.information.Rows != k || g.drift > 0.6 || k <= 2*mostComponents && g.drift > 0.02
}

// hessian factorises the penalised information, which it first forms afresh if asked to.
func (g *glm) hessian(ctx context.Context, stiffness []float64, afresh bool) (c linalg.Cholesky, err error) {
	if afresh {
		roots := g.work
		clear(roots)
		for _, i := range g.train {
			_, variance := g.score(g.y[i], g.eta[i])
			roots[i] = math.Sqrt(variance)
		}
		k := len(g.theta)
		if err := linalg.Syrk(ctx, 1, linalg.Of(g.design).ScaleRows(roots).Cols(0, k), 0, g.information.Resize(k, k)); err != nil {
			return c, err
		}
		g.drift = 0
	}
	penalised := g.factor.Resize(g.information.Rows, g.information.Cols)
	copy(penalised.Data, g.information.Data)
	for k, s := range stiffness {
		penalised.Row(k)[k] += s
	}
	return linalg.CholeskyInPlace(ctx, penalised)
}

// gradient returns that of the penalised log-likelihood.
func (g *glm) gradient(stiffness []float64) []float64 {
	if len(g.slope) != len(g.theta) {
		g.look(make([]float64, len(g.theta)))
	}
	pull := floats.MulTo(make([]float64, len(g.theta)), stiffness, g.theta)
	return floats.SubTo(pull, g.slope, pull)
}

// look returns what a step would add to eta, and the most that it adds in a training row. In the
// same pass over the design it finds the slope where the step ends.
func (g *glm) look(step []float64) (change []float64, length float64) {
	change, g.slope = g.work, make([]float64, len(step))
	// A few rows go through each stage together, so that one exponential need not wait for the last.
	var residuals [16]float64
	for lo, train := 0, g.train; lo < len(change); lo += len(residuals) {
		hi, count := min(lo+len(residuals), len(change)), 0
		for i := lo; i < hi; i++ {
			change[i] = linalg.Dot(step, g.design.Row(i))
		}
		for ; count < len(train) && train[count] < hi; count++ {
			i := train[count]
			residuals[count], _ = g.score(g.y[i], g.eta[i]+change[i])
			length = max(length, math.Abs(change[i]))
		}
		for at, i := range train[:count] {
			linalg.Axpy(residuals[at], g.design.Row(i)[:len(step)], g.slope)
		}
		train = train[count:]
	}
	return change, length
}

// descend takes the step, halved until it lowers the objective, and returns its whole length in eta.
func (g *glm) descend(step, stiffness []float64) float64 {
	change, length := g.look(step)
	objective := func(share float64) (sum float64) {
		for _, i := range g.train {
			sum += g.deviance(g.y[i], g.eta[i]+share*change[i])
		}
		for k, theta := range g.theta {
			sum += stiffness[k] * (theta + share*step[k]) * (theta + share*step[k])
		}
		return sum
	}
	const safe = 0.1 // so short a step cannot overshoot
	share := 1.0
	if length > safe {
		for before := objective(0); share*length > safe && !(objective(share) <= before); {
			share, g.slope = share/2, nil
		}
	}
	linalg.Axpy(share, step, g.theta)
	linalg.Axpy(share, change, g.eta)
	g.drift += share * length
	return length
}
