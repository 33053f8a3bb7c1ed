package regression

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/folds"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// A family is a law of a scalar response, with its canonical link. Eta is the linear predictor.
type family struct {
	needs       string
	allows      func(y float64) bool
	link, mean  func(float64) float64
	deviance    func(y, eta float64) float64
	variance    func(eta float64) float64
	toResiduals func(eta, y []float64)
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
		variance: func(eta float64) float64 {
			rarer := logistic(-math.Abs(eta))
			return rarer * (1 - rarer)
		},
		// Taken from the wrong class's probability, a residual never rounds to 0 and feigns a maximum.
		toResiduals: func(eta, y []float64) {
			for i, v := range y {
				eta[i] *= 2*v - 1
			}
			stats.Exponentials(eta, eta, 1, 0)
			for i, v := range y {
				eta[i] = (2*v - 1) / (1 + eta[i])
			}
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
		variance: math.Exp,
		toResiduals: func(eta, y []float64) {
			stats.Exponentials(eta, eta, 1, 0)
			floats.SubTo(eta, y, eta)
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
	folds.Fold

	theta, eta  []float64 // eta is kept for all rows
	slope       []float64 // of the log-likelihood at theta, or empty if it is not known
	information array.Matrix
	formedAt    []float64    // eta, when information was formed
	drift       float64      // how far eta is from that
	factor      array.Matrix // the memory of the last Cholesky factor

	stiffness    []float64
	step, change []float64    // of theta, and of eta
	descent      float64      // at the start of the step
	band         array.Matrix // the memory of some residuals
	length, rate float64      // of the last step in eta, and that over the one before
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
func newGLM(f family, design array.Matrix, y []float64, fold folds.Fold) *glm {
	sum := 0.0
	for _, i := range fold.Train {
		sum += y[i]
	}
	intercept := f.link(sum / float64(len(fold.Train)))
	return &glm{
		family: f, design: design, y: y, Fold: fold,
		theta: []float64{intercept}, eta: slices.Repeat([]float64{intercept}, len(y)),
		change: make([]float64, len(y)),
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
func (g *glm) fit(ctx context.Context, stiffness []float64, tolerance float64) error {
	g.stiffness = stiffness
	return fitTogether(ctx, []*glm{g}, tolerance)
}

// fitTogether is [glm.fit] for several sets of rows of one design, whose stiffness is set. They
// step together, so that one pass over the design serves them all.
func fitTogether(ctx context.Context, fits []*glm, tolerance float64) error {
	const mostSteps = 80
	for _, g := range fits {
		if math.IsInf(g.theta[0], 0) {
			return errNoMaximum
		}
		g.theta = append(g.theta, make([]float64, len(g.stiffness)-len(g.theta))...)
		g.length, g.rate = math.Inf(1), 0
	}
	fits = slices.Clone(fits)
	for steps := range mostSteps {
		err := findSlopes(ctx, fits)
		if err == nil {
			err = parallel.For(ctx, len(fits), func(i int) error { return fits[i].propose(ctx, steps == 0) })
		}
		if err == nil {
			err = look(ctx, fits)
		}
		if err == nil {
			err = parallel.Ranges(ctx, len(fits), 1, func(i, _ int) { fits[i].descend() })
		}
		if errors.Is(err, linalg.ErrSingular) {
			return errNoMaximum
		}
		fits = slices.DeleteFunc(fits, func(g *glm) bool { return g.converged(tolerance) })
		if err != nil || len(fits) == 0 {
			return err
		}
	}
	return errNoMaximum
}

// smallDrift keeps the variances within a factor of 2 of those in the information, so that it still converges.
const smallDrift = 0.6

// stale reports whether to form the information again. With many columns that costs far more than
// a step, so an old one is kept for as long as the steps shrink fast.
func (g *glm) stale() bool {
	k := len(g.theta)
	return g.information.Rows != k || k <= 2*mostComponents && g.drift > 0.02 || g.drift > smallDrift && g.rate > 0.25 || g.drift > 3
}

// converged allows for the most by which old information can shorten a step.
func (g *glm) converged(tolerance float64) bool {
	return g.length*math.Exp(max(0, min(g.drift, 3)-smallDrift)) <= tolerance
}

// hessian factorises the penalised information, which it first forms afresh if asked to.
func (g *glm) hessian(ctx context.Context, stiffness []float64, afresh bool) (c linalg.Cholesky, err error) {
	if afresh {
		roots := g.change
		clear(roots)
		for _, i := range g.Train {
			roots[i] = math.Sqrt(g.variance(g.eta[i]))
		}
		k := len(g.theta)
		if err := linalg.Syrk(ctx, 1, linalg.Of(g.design).ScaleRows(roots).Cols(0, k), 0, g.information.Resize(k, k)); err != nil {
			return c, err
		}
		g.formedAt, g.drift = append(g.formedAt[:0], g.eta...), 0
	}
	penalised := g.factor.Resize(g.information.Rows, g.information.Cols)
	copy(penalised.Data, g.information.Data)
	for k, s := range stiffness {
		penalised.Row(k)[k] += s
	}
	return linalg.CholeskyInPlace(ctx, penalised)
}

// propose sets the Newton step of the penalised log-likelihood.
func (g *glm) propose(ctx context.Context, newStiffness bool) error {
	if stale := g.stale(); stale || newStiffness {
		if _, err := g.hessian(ctx, g.stiffness, stale); err != nil {
			return err
		}
	}
	floats.SubTo(g.step, g.slope, floats.MulTo(g.step, g.stiffness, g.theta))
	linalg.Cholesky{L: g.factor}.Solve(g.step)
	g.descent = g.descentAt(0)
	return nil
}

// descentAt returns half the rate at which the objective falls along the step, at the share of it where the slope was found.
func (g *glm) descentAt(share float64) (sum float64) {
	for k, step := range g.step {
		sum += step * (g.slope[k] - g.stiffness[k]*(g.theta[k]+share*step))
	}
	return sum
}

// findSlopes finds those that are not known.
func findSlopes(ctx context.Context, fits []*glm) error {
	var unknown []*glm
	for _, g := range fits {
		if len(g.slope) != len(g.theta) {
			g.step, g.slope, unknown = make([]float64, len(g.theta)), make([]float64, len(g.theta)), append(unknown, g)
		}
	}
	if unknown == nil {
		return nil
	}
	return look(ctx, unknown)
}

// lookBand is how many rows serve both products of a look while they are in the cache.
const lookBand = 128

// look finds what each fit's step would add to eta, and the slope where it ends.
func look(ctx context.Context, fits []*glm) error {
	if len(fits) == 1 {
		fits[0].lookAlone()
		return nil
	}
	const tasks = 4
	design, k := fits[0].design, len(fits[0].step)
	steps := array.New(k, len(fits))
	for f, g := range fits {
		for j, v := range g.step {
			steps.Set(j, f, v)
		}
	}
	slopes, err := parallel.Sum(ctx, design.Rows, (design.Rows/tasks/lookBand+1)*lookBand, len(steps.Data), func(lo, end int, sums []float64) {
		var memory array.Matrix
		residuals := make([]float64, lookBand)
		for ; lo < end && ctx.Err() == nil; lo += lookBand {
			hi := min(lo+lookBand, end)
			rows, values := linalg.Of(design).Rows(lo, hi).Cols(0, k), memory.Resize(hi-lo, len(fits))
			_ = linalg.Gemm(ctx, 1, rows, linalg.Of(steps), 0, values) // the sum reports an ended context
			for f, g := range fits {
				for i := lo; i < hi; i++ {
					g.change[i] = values.At(i-lo, f)
				}
				for i, residual := range g.residualsAfterStep(residuals, lo, hi) {
					values.Set(i, f, residual)
				}
			}
			_ = linalg.Gemm(ctx, 1, rows.T(), linalg.Of(values), 1, array.Matrix{Rows: k, Cols: len(fits), Data: sums})
		}
	})
	for at, slope := range slopes {
		fits[at%len(fits)].slope[at/len(fits)] = slope
	}
	return err
}

func (g *glm) lookAlone() {
	clear(g.slope)
	residuals := g.band.Resize(1, lookBand).Data
	for lo := 0; lo < len(g.y); lo += lookBand {
		hi := min(lo+lookBand, len(g.y))
		for i := lo; i < hi; i++ {
			g.change[i] = linalg.Dot(g.step, g.design.Row(i))
		}
		for i, residual := range g.residualsAfterStep(residuals, lo, hi) {
			if residual != 0 {
				linalg.Axpy(residual, g.design.Row(lo + i)[:len(g.step)], g.slope)
			}
		}
	}
}

// residualsAfterStep returns those of rows lo to hi − 1, with 0 for the rows that are held out.
func (g *glm) residualsAfterStep(memory []float64, lo, hi int) []float64 {
	residuals := floats.AddTo(memory[:hi-lo], g.eta[lo:hi], g.change[lo:hi])
	g.toResiduals(residuals, g.y[lo:hi])
	first, _ := slices.BinarySearch(g.Test, lo)
	end, _ := slices.BinarySearch(g.Test, hi)
	for _, i := range g.Test[first:end] {
		residuals[i-lo] = 0
	}
	return residuals
}

// stepLength returns the most that the step moves a training row, and the same for judging
// convergence. There a row whose mean is at its limit counts in proportion: the predictor of a huge
// curve is huge too, and rounding alone keeps it moving.
func (g *glm) stepLength() (length, judged float64) {
	const saturated = 40
	for _, i := range g.Train {
		moved := math.Abs(g.change[i])
		if math.IsNaN(moved) {
			return moved, moved
		}
		if moved > length {
			length = moved
		}
		if size := math.Abs(g.eta[i]); size > saturated {
			moved /= size
		}
		if moved > judged {
			judged = moved
		}
	}
	return length, judged
}

// descend takes the step, halved until it lowers the objective.
func (g *glm) descend() {
	objective := func(share float64) (sum float64) {
		for _, i := range g.Train {
			sum += g.deviance(g.y[i], g.eta[i]+share*g.change[i])
		}
		for k, theta := range g.theta {
			sum += g.stiffness[k] * (theta + share*g.step[k]) * (theta + share*g.step[k])
		}
		return sum
	}
	const safe = 0.1 // so short a step cannot overshoot
	share := 1.0
	length, judged := g.stepLength()
	// The curvature along the step varies by a factor of at most exp(length), so a gentle rise at its end cannot undo the fall.
	if length > safe && !(-g.descentAt(1)*math.Exp(length/2) < g.descent) {
		for before := objective(0); share*length > safe && !(objective(share) <= before); {
			share, g.slope = share/2, nil
		}
	}
	linalg.Axpy(share, g.step, g.theta)
	linalg.Axpy(share, g.change, g.eta)
	g.length, g.rate, g.drift = judged, judged/g.length, 0
	for _, i := range g.Train {
		if away := math.Abs(g.eta[i] - g.formedAt[i]); away > g.drift {
			g.drift = away
		}
	}
}
