package regression

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/curveset/curvetest"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/engine/folds"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/random"
	"github.com/loeve-fda/loeve/internal/tree"
)

func job(x, y, newX *dataset.Dataset, params string) enginetest.Job {
	in := engine.Inputs{"x": x, "y": y}
	if newX != nil {
		in["new_x"] = newX
	}
	return enginetest.Job{Analysis: Analysis, Inputs: in, Params: params}
}

func flat(field any) []float64 { return field.(tree.Array).Data }

// A setting is a model and a method with its tuning left out, and data to suit.
type setting struct {
	x, y   *dataset.Dataset
	params string // without braces
	family string
}

func settings(n, p int) []setting {
	x, noise, rng := curvetest.Walks(1, n, p), curvetest.Walks(2, n, p), random.New(3, 0)
	y := curvetest.Sample(n, p, func(i int, t float64) float64 { return math.Cos(3*t)*x.Values.At(i, p/2) + 0.3*rng.NormFloat64() })
	scalars := enginetest.Series(x.Values.Col(p/2), noise.Values.Col(p-1))
	level, binary, counts := make([]float64, n), make([]float64, n), make([]float64, n)
	for i := range n {
		level[i] = x.Values.At(i, p/2) - x.Values.At(i, p/4) + noise.Values.At(i, p/4)
		binary[i], counts[i] = max(0, math.Copysign(1, level[i])), math.Floor(2*math.Exp(level[i]))
	}
	smooth := `"method": "penalized", "basis": {"size": 7}`
	all := []setting{
		{x, y, `"method": "fpca"`, ""}, {x, y, `"method": "ridge"`, ""},
		{scalars, y, smooth, ""}, {x, y, `"model": "concurrent", ` + smooth, ""},
	}
	for _, method := range []string{`"method": "fpca"`, `"method": "ridge"`, smooth} {
		all = append(all, setting{x, enginetest.Series(level), method, ""},
			setting{x, enginetest.Series(binary), method + `, "family": "binomial"`, "binomial"},
			setting{x, enginetest.Series(counts), method + `, "family": "poisson"`, "poisson"})
	}
	return all
}

func pick(d *dataset.Dataset, rows []int) *dataset.Dataset {
	if d.Kind == dataset.Series {
		return &dataset.Dataset{Kind: d.Kind, Values: observations(d).Pick(rows).Transpose()}
	}
	return d.Pick(rows)
}

// heldOutLoss starts over in every fold, with a separate job.
func (s setting) heldOutLoss(t *testing.T, tuning string) (loss float64) {
	y, weights := observations(s.y), []float64{1}
	if s.y.Kind == dataset.Curves {
		weights = linalg.Trapezoid(s.y.Grid)
	}
	for _, fold := range folds.Modulo(y.Rows, 3) {
		r, _ := enginetest.Run[Result](t, job(pick(s.x, fold.Train), pick(s.y, fold.Train), pick(s.x, fold.Test), "{"+s.params+", "+tuning+"}"))
		for k, observed := range y.Pick(fold.Test).Data {
			predicted := flat(r.Predictions)[k]
			if f, generalized := families[s.family]; generalized {
				loss += f.deviance(observed, f.link(predicted))
			} else {
				loss += weights[k%len(weights)] * (observed - predicted) * (observed - predicted)
			}
		}
	}
	return loss / float64(y.Rows)
}

func TestCrossValidationMatchesStartingOver(t *testing.T) {
	for _, s := range append(settings(70, 12), settings(50, 56)...) {
		r, _ := enginetest.Run[Result](t, job(s.x, s.y, nil, `{"folds": 3, `+s.params+"}"))
		tunings := []string{fmt.Sprint(`"components": `, r.Components), fmt.Sprint(`"components": `, max(1, r.Components-1))}
		if r.Penalty != nil {
			tunings = []string{fmt.Sprint(`"penalty": `, *r.Penalty), fmt.Sprint(`"penalty": `, *r.Penalty/2)}
		}
		tolerance := 1e-9
		if s.family != "" {
			tolerance = foldTolerance / 10
		}
		enginetest.Close(t, r.Name+" "+s.params, []float64{*r.CVError}, []float64{s.heldOutLoss(t, tunings[0])}, tolerance)
		if other := s.heldOutLoss(t, tunings[1]); other < *r.CVError*(1-1e-6) {
			t.Errorf("%s %s: %s has the error %v, below the chosen %v", r.Name, s.params, tunings[1], other, *r.CVError)
		}
	}
}

// These errors are too small beside the sums of squares to be had from them: the noise is faint, or one pair is huge.
func TestCrossValidationOfCloseFits(t *testing.T) {
	const n, p = 60, 12
	terms, rng := curvetest.Walks(1, n, 3).Values, random.New(3, 0)
	sample := func(outlier, noise float64) (x, y *dataset.Dataset) {
		x = curvetest.Sample(n, p, func(i int, t float64) float64 { return terms.At(i, 1) + terms.At(i, 2)*t })
		floats.Scale(outlier, x.Values.Row(7))
		y = curvetest.Sample(n, p, func(int, float64) float64 { return noise * rng.NormFloat64() })
		linalg.Axpy(2, x.Values.Data, y.Values.Data)
		return x, y
	}
	x, y := sample(1, 1e-7)
	wildX, wildY := sample(1e6, 1e-2)
	smooth := `"model": "concurrent", "basis": {"size": 7}`
	for _, s := range []setting{{x, y, `"method": "fpca"`, ""}, {x, y, `"method": "ridge"`, ""}, {x, y, smooth, ""}, {wildX, wildY, smooth, ""}} {
		r, _ := enginetest.Run[Result](t, job(s.x, s.y, nil, `{"folds": 3, `+s.params+"}"))
		tuning := fmt.Sprint(`"components": `, r.Components)
		if r.Penalty != nil {
			tuning = fmt.Sprint(`"penalty": `, *r.Penalty)
		}
		enginetest.Close(t, s.params, []float64{*r.CVError / s.heldOutLoss(t, tuning)}, []float64{1}, 1e-6)
	}
}

// With this many columns the folds also keep old information, which must not show.
func TestFoldsFittedTogetherMatchEachAlone(t *testing.T) {
	for _, s := range settings(300, 50)[5:7] {
		f, design, y := families[s.family], withIntercept(s.x.Values), s.y.Values.Data
		var fits []*glm
		for _, fold := range folds.Modulo(len(y), 5) {
			fits = append(fits, newGLM(f, design, y, fold))
		}
		for _, penalty := range []float64{100, 1, 0.01} {
			stiffness := append([]float64{0}, enginetest.Scaled(penalty, array.Ones(s.x.Values.Cols))...)
			for _, g := range fits {
				g.stiffness = stiffness
			}
			if err := fitTogether(t.Context(), fits, finalTolerance); err != nil {
				t.Fatal(err)
			}
			for _, g := range fits {
				alone := newGLM(f, design, y, g.Fold)
				if err := alone.fit(t.Context(), stiffness, finalTolerance); err != nil {
					t.Fatal(err)
				}
				enginetest.Close(t, s.family+" predictors", g.eta, alone.eta, 1e-8)
				slope := make([]float64, design.Cols)
				for _, i := range g.Train {
					linalg.Axpy(y[i]-f.mean(linalg.Dot(g.theta, design.Row(i))), design.Row(i), slope)
				}
				enginetest.Close(t, s.family+" slope", slope, floats.MulTo(make([]float64, design.Cols), stiffness, g.theta), 1e-6)
			}
		}
	}
}

func TestAHugeCurveIsNotTakenForSeparation(t *testing.T) {
	for row := range 10 {
		s := settings(80, 30)[5]
		floats.Scale(1e6, s.x.Values.Row(row))
		r, _ := enginetest.Run[Result](t, job(s.x, s.y, nil, `{"family": "binomial", "components": 4}`))
		enginetest.Close(t, "expected ones", []float64{floats.Sum(flat(r.Fitted))}, []float64{floats.Sum(s.y.Values.Data)}, 1e-7)
	}
}

// The fold that leaves out the huge curve needs shapes that are lost in the rounding of the whole sample's covariance.
func TestCrossValidationOfWideCurvesWithAHugeOne(t *testing.T) {
	for row, size := range []float64{1e6, 1e7, 1e6, 1e7} {
		for _, s := range []setting{settings(30, 56)[4], settings(30, 56)[7]} {
			floats.Scale(size, s.x.Values.Row(row))
			if row >= 2 {
				s.y.Values.Data[row] *= size
			}
			r, _ := enginetest.Run[Result](t, job(s.x, s.y, nil, `{"folds": 3, `+s.params+"}"))
			tuning := fmt.Sprint(`"components": `, r.Components)
			if r.Penalty != nil {
				tuning = fmt.Sprint(`"penalty": `, *r.Penalty)
			}
			enginetest.Close(t, s.params, []float64{*r.CVError}, []float64{s.heldOutLoss(t, tuning)}, 1e-7)
		}
	}
}

// As one curve grows, the coefficient tends to a limit, though the other curves fall below the rank.
func TestRidgeSeesTheCurvesBesideAHugeOne(t *testing.T) {
	for _, points := range []int{12, 56} {
		var coefficients [][]float64
		for _, size := range []float64{3e4, 1e8} {
			s := settings(30, points)[4]
			floats.Scale(size, s.x.Values.Row(0))
			r, _ := enginetest.Run[Result](t, job(s.x, s.y, nil, `{"method": "ridge", "penalty": 0.01}`))
			coefficients = append(coefficients, r.Coefficients.Data)
		}
		enginetest.Close(t, "coefficient", coefficients[1], coefficients[0], 1e-3)
	}
}

// A long sample takes the mean of y in the same pass as its products with the scores, whose own mean is not quite 0.
func TestALevelOfXChangesNoKernel(t *testing.T) {
	x, y := curvetest.Walks(1, 3001, 30), curvetest.Walks(2, 3001, 100)
	floats.AddConst(1<<36, x.Values.Data)
	got, _ := enginetest.Run[Result](t, job(x, y, nil, `{"components": 29}`))
	floats.AddConst(-1<<36, x.Values.Data)
	want, _ := enginetest.Run[Result](t, job(x, y, nil, `{"components": 29}`))
	enginetest.Close(t, "kernel", got.Kernel.Data, want.Kernel.Data, 1e-7)
}

func TestUnitsModelsAndCores(t *testing.T) {
	for _, s := range settings(40, 10) {
		params := `{"folds": 4, ` + s.params + "}"
		want, _ := enginetest.Run[Result](t, job(s.x, s.y, nil, params))
		for _, units := range curvetest.Changes {
			y := s.y
			if y.Kind == dataset.Curves {
				y = curvetest.Units{Time: units.Time, Origin: units.Origin, Value: 1}.Apply(y)
			}
			got, _ := enginetest.Run[Result](t, job(units.Apply(s.x), y, nil, params))
			enginetest.Close(t, want.Name+" "+params, flat(got.Fitted), flat(want.Fitted), 1e-5)
		}
		curvetest.SameOnAnyCores(t, job(s.x, s.y, nil, params))
		curvetest.SameFromModel(t, job(s.x, s.y, s.x, params), "predictions")
	}
}

// Without noise, y(s) = 2 + ∫ (s − 2t) x(t) dt gives back its kernel, and needs no more components than its rank.
func TestAnAsymmetricKernelIsRecovered(t *testing.T) {
	terms := curvetest.Walks(1, 30, 2).Values
	x := curvetest.Sample(30, 9, func(i int, t float64) float64 { return terms.At(i, 0) + terms.At(i, 1)*t })
	y := curvetest.Sample(30, 5, func(i int, s float64) (sum float64) {
		for j, w := range linalg.Trapezoid(x.Grid) {
			sum += w * (s - 2*x.Grid[j]) * x.Values.At(i, j)
		}
		return 2 + sum
	})
	r, _ := enginetest.Run[Result](t, job(x, y, nil, ""))
	enginetest.Close(t, "kernel", r.Kernel.Data, curvetest.Sample(5, 9, func(i int, t float64) float64 { return y.Grid[i] - 2*t }).Values.Data, 1e-10)
	enginetest.Close(t, "intercept", flat(r.Intercept), []float64{2, 2, 2, 2, 2}, 1e-10)
	enginetest.Refused(t, job(x, y, nil, `{"components": 3}`), "params/components", "rank 2")
}

// At the minimum the residuals' covariance with each predictor, in the basis, balances the penalty's gradient.
func TestSmoothCoefficientsOfScalarsSolveTheirNormalEquations(t *testing.T) {
	const n, p, penalty = 25, 15, 1e-3
	s := settings(n, p)[2]
	r, _ := enginetest.Run[Result](t, job(s.x, s.y, nil, fmt.Sprintf(`{%s, "penalty": %v}`, s.params, penalty)))
	functions, residuals := r.Basis.Functions(r.Grid), s.y.Values.Clone()
	floats.Sub(residuals.Data, flat(r.Fitted))
	for k := range 2 {
		var theta mat.VecDense
		if err := theta.SolveVec(functions.Dense().T(), mat.NewVecDense(p, r.Coefficients.Row(k))); err != nil {
			t.Fatal(err)
		}
		pull := linalg.TMulVec(residuals, s.x.Values.Row(k))
		floats.Mul(pull, linalg.Trapezoid(r.Grid))
		enginetest.Close(t, "gradient", linalg.MulVec(functions, pull), enginetest.Scaled((n-1)*penalty, linalg.MulVec(r.Basis.Roughness(2), theta.RawVector().Data)), 1e-8)
	}
}

func TestSeparation(t *testing.T) {
	levels := []float64{-3, -2, -1, 0, 0, 1, 2, 3}
	x := curvetest.Sample(8, 3, func(i int, _ float64) float64 { return levels[i] })
	touching := enginetest.Series([]float64{0, 0, 0, 0, 1, 1, 1, 1})
	enginetest.Refused(t, job(x, touching, nil, `{"family": "binomial", "components": 1}`), "params/components", "separates", "ridge")
	enginetest.Refused(t, job(x, touching, nil, `{"family": "binomial"}`), "params/components", "separates")
	enginetest.Refused(t, job(x, enginetest.Series([]float64{0, 0, 0, 0, 0, 0, 0, 4}), nil, `{"family": "poisson", "components": 1}`), "no maximum")
	r, _ := enginetest.Run[Result](t, job(x, touching, nil, `{"family": "binomial", "method": "ridge"}`))
	enginetest.Close(t, "the tied pair", flat(r.Fitted)[3:5], []float64{0.5, 0.5}, 1e-8)
}

func TestAnExactFitHasNoStandardErrors(t *testing.T) {
	r, done := enginetest.Run[Result](t, job(enginetest.Series([]float64{1, 3}), curvetest.Walks(1, 2, 4), nil, ""))
	if array.CountMissing(r.StandardErrors.Data) != 4 || !done.Warned("exact_fit") {
		t.Errorf("standard errors = %v and warnings = %v, want nulls and why", r.StandardErrors.Data, done.Warnings)
	}
}

func TestACountTooLargeToHoldIsNull(t *testing.T) {
	x := curvetest.Sample(4, 3, func(i int, _ float64) float64 { return float64(i) })
	r, done := enginetest.Run[Result](t, job(x, enginetest.Series([]float64{1, 2, 4, 8}), curvetest.Units{Time: 1, Value: 500}.Apply(x), `{"family": "poisson"}`))
	if got := flat(r.Predictions); math.Abs(got[0]-1) > 1e-9 || !math.IsNaN(got[3]) || !done.Warned("prediction_overflow") {
		t.Errorf("predictions = %v and warnings = %v, want 1 first, and null for 2^1500", got, done.Warnings)
	}
}

func TestRefusals(t *testing.T) {
	x, y := curvetest.Walks(1, 6, 8), curvetest.Walks(2, 6, 8)
	scalar := enginetest.Series([]float64{1, 2, 0, 4, -1, 3})
	same, pinned := curvetest.Sample(6, 8, func(_ int, t float64) float64 { return t }), curvetest.Sample(6, 8, func(i int, t float64) float64 { return float64(i) * t })
	named := func(second ...float64) *dataset.Dataset {
		d := enginetest.Series(scalar.Values.Data, second)
		d.IDs = []string{"dose", "strike"}
		return d
	}
	for _, c := range []struct {
		x, y          *dataset.Dataset
		params, words string
	}{
		{x, curvetest.Walks(2, 5, 8), "", "same number"},
		{same, y, "", "no variation"},
		{same, scalar, `{"method": "penalized"}`, "no variation"},
		{x, same, "", "inputs/y"},
		{scalar, scalar, "", "must be curves"},
		{x, named(1, 1, 2, 2, 3, 3), "", "one row"},
		{named(0, 0, 0, 0, 0, 0), y, "", `constant variable, "strike"`},
		{named(3, 5, 1, 9, -1, 7), y, "", `leave out "strike"`},
		{pinned, y, `{"model": "concurrent"}`, "1 grid point (0)"},
		{x, curvetest.Walks(2, 6, 7), `{"model": "concurrent"}`, "grid of x"},
		{x, scalar, `{"family": "poisson"}`, "not negative"},
		{x, scalar, `{"family": "binomial"}`, "0 or 1"},
		{x, scalar, `{"basis": {"size": 15}, "penalty": 0}`, "params/penalty"},
		{scalar, y, `{"basis": {"size": 15}, "penalty": 0}`, "params/penalty"},
		{x, y, `{"components": 6}`, "at most 5"},
		{x, y, `{"family": "poisson"}`, "params/family"},
		{x, y, `{"basis": {}}`, "params/basis"},
		{x, y, `{"components": 2, "penalty": 1}`, "params/components"},
		{x, y, `{"components": 2, "folds": 3}`, "params/folds"},
		{x, y, `{"method": "pointwise"}`, "params/method"},
		{x, scalar, `{"model": "concurrent"}`, "params/model"},
		{x.Pick([]int{0, 1}), y.Pick([]int{0, 1}), "", "too few"},
	} {
		enginetest.Refused(t, job(c.x, c.y, nil, c.params), c.words)
	}
}
