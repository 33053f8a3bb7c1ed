package fpca

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/curveset/curvetest"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
)

func job(x *dataset.Dataset, params string) enginetest.Job {
	return enginetest.Job{Analysis: Analysis, Inputs: engine.Inputs{"x": x}, Params: params}
}

func analyse(t *testing.T, x *dataset.Dataset, params string) Result {
	t.Helper()
	r, _ := enginetest.Run[Result](t, job(x, params))
	return r
}

// Flat curves at 1, 2 and 3 on a grid of length 24, where Simpson's weights would be negative.
func TestFlatCurvesOnAnUnevenGrid(t *testing.T) {
	root := math.Sqrt(24)
	for _, grid := range [][]float64{{0, 1, 3, 6, 12, 24}, {0, 1, 2, 3, 5, 6, 12, 20, 24}} {
		flat := func(level float64) []float64 { return slices.Repeat([]float64{level}, len(grid)) }
		x := enginetest.Curves(grid, flat(1), flat(2), flat(3))
		for _, params := range []string{`{}`, `{"method": "basis"}`, `{"penalty": 10}`, `{"method": "penalized"}`} {
			r := analyse(t, x, params)
			enginetest.Close(t, params+" eigenvalues", r.Eigenvalues, []float64{24}, 1e-12)
			enginetest.Close(t, params+" eigenfunction", r.Eigenfunctions.Data, flat(1/root), 1e-12)
			enginetest.Close(t, params+" scores", r.Scores.Data, []float64{-root, 0, root}, 1e-12)
			enginetest.Close(t, params+" standardized scores", r.StandardizedScores.Data, []float64{-1, 0, 1}, 1e-12)
			enginetest.Close(t, params+" fitted", r.Fitted.Data, x.Values.Data, 1e-12)
		}
	}
}

var everyDenseMethod = []string{
	`{"components": 3}`,
	`{"components": 3, "basis": {"size": 9}}`,
	`{"components": 3, "basis": {"type": "fourier", "size": 11}, "method": "penalized"}`,
	`{"components": 3, "basis": {"size": 14}, "method": "penalized"}`,
}

// The grid is in steps of 1/32, so the large origins are added exactly. A chosen penalty repeats
// only as far as its flat criterion allows, hence 1e-6.
func TestResultsFollowUnitsAndOrigins(t *testing.T) {
	x := walks(1, 30, 33, 1, 2)
	for _, params := range everyDenseMethod {
		want := analyse(t, x, params)
		for _, c := range [][4]float64{{1, 2460000, 1, 1e6}, {1, 1.7e9, 1e-8, 0}, {1e8, 0, 1e8, 0}, {1e-8, 0, 1, 0}} {
			got, what := analyse(t, curvetest.Units{Time: c[0], Origin: c[1], Value: c[2], Level: c[3]}.Apply(x), params), fmt.Sprint(params, c)
			enginetest.Close(t, what+" eigenvalues", got.Eigenvalues, enginetest.Scaled(c[0]*c[2]*c[2], want.Eigenvalues), 1e-6)
			enginetest.Close(t, what+" scores", got.StandardizedScores.Data, want.StandardizedScores.Data, 1e-6)
		}
	}
}

func TestRowOrderChangesNoSign(t *testing.T) {
	x, backwards := walks(2, 12, 40, 1, 1), make([]int, 12)
	for i := range backwards {
		backwards[i] = 11 - i
	}
	for _, params := range everyDenseMethod[:2] {
		want, got := analyse(t, x, params), analyse(t, x.Pick(backwards), params)
		enginetest.Close(t, "eigenfunctions", got.Eigenfunctions.Data, want.Eigenfunctions.Data, 1e-11)
		enginetest.Close(t, "scores", got.Scores.Data, want.Scores.Pick(backwards).Data, 1e-11)
	}
}

func TestAStoredModelScoresAsTheFitDid(t *testing.T) {
	x, other := walks(3, 40, 21, 1, 1), walks(4, 40, 9, 5, 1)
	check := func(fit enginetest.Job, newInputs engine.Inputs) {
		want, done := enginetest.Run[Result](t, fit)
		got, _ := enginetest.Run[Result](t, enginetest.Job{Analysis: Analysis, Inputs: newInputs, Model: done})
		enginetest.Close(t, fit.Params+" scores", got.NewScores.Data, want.Scores.Data, 0)
		enginetest.Close(t, fit.Params+" fitted", got.functions(0).NewFitted.Data, want.functions(0).Fitted.Data, 0)
		enginetest.Close(t, fit.Params+" bands", got.NewUpper.Data, want.Upper.Data, 0)
	}
	for _, params := range append(everyDenseMethod, `{"basis": {"size": 6}, "grid": 7}`, `{"method": "pace", "level": 0.8}`) {
		check(job(x, params), engine.Inputs{"new_x": x})
	}
	joint := enginetest.Job{Analysis: Analysis, Inputs: engine.Inputs{"x": x, "x2": other}}
	check(joint, engine.Inputs{"new_x": x, "new_x2": other})
	_, done := enginetest.Run[Result](t, joint)
	enginetest.Refused(t, enginetest.Job{Analysis: Analysis, Inputs: engine.Inputs{"new_x": x}, Model: done}, "new_x2", "required")
}

// A variable beside three times itself, each at unit total variance, has twice its shares as eigenvalues.
func TestJointVariablesWeighEqually(t *testing.T) {
	x := walks(5, 15, 20, 1, 1)
	alone := analyse(t, x, `{"components": 3}`)
	both := engine.Inputs{"x": x, "x2": curvetest.Units{Time: 1, Origin: 0, Value: 3, Level: 100}.Apply(x)}
	r, _ := enginetest.Run[Result](t, enginetest.Job{Analysis: Analysis, Inputs: both, Params: `{"components": 3}`})
	enginetest.Close(t, "weights", r.Weights, []float64{1 / alone.TotalVariance, 1 / (9 * alone.TotalVariance)}, 1e-12)
	enginetest.Close(t, "eigenvalues", r.Eigenvalues, enginetest.Scaled(2, alone.VarianceExplained), 1e-12)
	enginetest.Close(t, "scores", r.StandardizedScores.Data, alone.StandardizedScores.Data, 1e-11)
	enginetest.Close(t, "fitted", r.Variables[0].Fitted.Data, alone.Fitted.Data, 1e-11)

	r, _ = enginetest.Run[Result](t, enginetest.Job{Analysis: Analysis, Inputs: both, Params: `{"components": 3, "weights": [1, 2]}`})
	enginetest.Close(t, "eigenvalues under given weights", r.Eigenvalues, enginetest.Scaled(19, alone.Eigenvalues), 1e-12)
}

// Surfaces that are constant along an axis of length 4 are curves with four times the variance.
func TestSurfacesIntegrateOverBothAxes(t *testing.T) {
	x := walks(6, 10, 12, 1, 1)
	surfaces := &dataset.Dataset{Kind: dataset.Surfaces, Axes: [][]float64{{0, 1, 4}, x.Grid}, Values: array.New(10, 36)}
	for i := range 10 {
		copy(surfaces.Values.Row(i), slices.Repeat(x.Values.Row(i), 3))
	}
	want, got := analyse(t, x, `{}`), analyse(t, surfaces, `{}`)
	enginetest.Close(t, "eigenvalues", got.Eigenvalues, enginetest.Scaled(4, want.Eigenvalues), 1e-12)
	enginetest.Close(t, "scores", got.Scores.Data, enginetest.Scaled(2, want.Scores.Data), 1e-11)
}

func TestPenaltyRunsFromTheBasisFitToStraightLines(t *testing.T) {
	x := walks(7, 25, 41, 1, 3)
	plain, unpenalised := analyse(t, x, `{"basis": {"size": 12}}`), analyse(t, x, `{"basis": {"size": 12}, "penalty": 0}`)
	enginetest.Close(t, "eigenfunctions", unpenalised.Eigenfunctions.Data, plain.Eigenfunctions.Data, 1e-10)
	enginetest.Close(t, "shares", unpenalised.VarianceExplained, plain.VarianceExplained, 1e-12)

	heavy, done := enginetest.Run[Result](t, job(x, `{"basis": {"size": 12}, "penalty": 1e30}`))
	if heavy.Components != 2 || !done.Warned("variance_not_reached") {
		t.Fatalf("got %d components and the warnings %v", heavy.Components, done.Warnings)
	}
	for k := range 2 {
		f := heavy.Eigenfunctions.Row(k)
		enginetest.Close(t, "eigenfunction", f, floats.Span(make([]float64, 41), f[0], f[40]), 1e-11)
	}
}

// On a fine grid, the fitted curves must hold the share of variance that the components claim.
func TestPenalizedSharesAreThoseOfTheProjection(t *testing.T) {
	r := analyse(t, walks(8, 25, 41, 1, 3), `{"basis": {"size": 12}, "penalty": 0.001, "components": 3, "grid": 2001}`)
	squares, err := linalg.SumSquares(t.Context(), linalg.Of(r.Fitted).Centered(r.Mean).ScaleCols(linalg.Sqrt(linalg.Trapezoid(r.Grid))))
	if err != nil {
		t.Fatal(err)
	}
	enginetest.Close(t, "share", r.CumulativeVarianceExplained[2:], []float64{squares / 24 / r.TotalVariance}, 1e-5)
}

func TestNullsChooseTheMethod(t *testing.T) {
	x := walks(9, 40, 48, 1, 0.1)
	for i := range 5 {
		x.Values.Set(3*i, 7*i, math.NaN())
	}
	r, done := enginetest.Run[Result](t, job(x, `{}`))
	if r.Method != onTheGrid || !done.Warned("gaps_filled") || floats.HasNaN(r.Mean) {
		t.Errorf("five nulls: got the method %s and the warnings %v", r.Method, done.Warnings)
	}
	enginetest.Refused(t, job(x, `{"noise_variance": 1}`), "noise_variance", "not used")
	for i := range x.Values.Data {
		if i%7 > 1 {
			x.Values.Data[i] = math.NaN()
		}
	}
	if r := analyse(t, x, `{"noise_variance": 1}`); r.Method != byPACE || r.Lower.Rows != 40 || r.Covariance.Rows != len(r.Grid) {
		t.Errorf("mostly nulls: got the method %s, with %d bands", r.Method, r.Lower.Rows)
	}
	enginetest.Refused(t, job(x, `{"gaps": "interpolate"}`), "too many gaps")
}

func TestRefusals(t *testing.T) {
	x, grid := walks(10, 6, 8, 1, 1), []float64{0, 1, 2}
	same := enginetest.Curves(grid, slices.Repeat([][]float64{{2.1, 4.7, 3.3}}, 6)...)
	sparse := &dataset.Dataset{Kind: dataset.SparseCurves}
	sparse.Points.Append([]float64{0, 1}, []float64{1, 2})
	sparse.Points.Append([]float64{0, 2}, []float64{3, 5})
	surfaces := &dataset.Dataset{Kind: dataset.Surfaces, Axes: [][]float64{{0, 1}, {0, 1, 2, 3}}, Values: x.Values}
	for _, c := range []struct {
		inputs engine.Inputs
		params string
		words  []string
	}{
		{engine.Inputs{"x": same}, `{}`, []string{"no variation"}},
		{engine.Inputs{"x": same}, `{"basis": {"type": "polynomial", "size": 2}}`, []string{"no variation"}},
		{engine.Inputs{"x": same}, `{"basis": {"type": "polynomial", "size": 3}, "method": "penalized"}`, []string{"no variation"}},
		{engine.Inputs{"x": x, "x2": same}, `{}`, []string{"x2", "no variation"}},
		{engine.Inputs{"x": enginetest.Curves(grid, grid)}, `{}`, []string{"at least 2"}},
		{engine.Inputs{"x": x}, `{"components": 6}`, []string{"components", "5 at most"}},
		{engine.Inputs{"x": enginetest.Curves(grid, grid, enginetest.Scaled(2, grid), enginetest.Scaled(5, grid))}, `{"components": 2}`, []string{"components", "rank of the sample is 1"}},
		{engine.Inputs{"x": x}, `{"components": 2, "variance_explained": 0.5}`, []string{"variance_explained"}},
		{engine.Inputs{"x": x}, `{"basis": {"size": 15}}`, []string{"basis/size"}},
		{engine.Inputs{"x": x}, `{"grid": 20}`, []string{"grid", "not used"}},
		{engine.Inputs{"x": x}, `{"method": "basis", "penalty": 1}`, []string{"penalty", "not used"}},
		{engine.Inputs{"x": x}, `{"penalty": 1, "folds": 3}`, []string{"folds"}},
		{engine.Inputs{"x": walks(1, 3, 8, 1, 1)}, `{"method": "penalized", "folds": 2}`, []string{"folds", "1 curve"}},
		{engine.Inputs{"x": x}, `{"weights": [1, 2]}`, []string{"weights", "1 variable"}},
		{engine.Inputs{"x": x, "x3": x}, `{}`, []string{"x3", "without x2"}},
		{engine.Inputs{"x": x, "x2": x, "new_x": x}, `{}`, []string{"new_x2"}},
		{engine.Inputs{"x": x, "x2": x}, `{"method": "basis"}`, []string{"several variables"}},
		{engine.Inputs{"x": x, "new_x": same}, `{}`, []string{"new_x", "grid of x"}},
		{engine.Inputs{"x": sparse}, `{"method": "grid"}`, []string{"method", "pace"}},
		{engine.Inputs{"x": surfaces}, `{"penalty": 1}`, []string{"surfaces"}},
	} {
		enginetest.Refused(t, enginetest.Job{Analysis: Analysis, Inputs: c.inputs, Params: c.params}, c.words...)
	}
}
