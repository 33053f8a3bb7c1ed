package lagged

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/engine/lagcov"
	"github.com/loeve-fda/loeve/internal/engine/lagcov/lagtest"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/fault"
)

var (
	predictor = lagtest.Process{Points: 9, Rank: 4, Memory: 0.5}
	noise     = lagtest.Process{Points: 7, Rank: 5}
	methods   = []string{"time", "frequency"}
)

// filtered returns x and y = 3 + A₀ xₜ + A₂ x_{t−2} + noise, with the kernels at lags −1 to 2. Each
// sends one cosine to another, so a reversed lag or a transposed kernel shows.
func filtered(seed int64, n int, noiseSize float64) (x, y *dataset.Dataset, kernels array.Stack) {
	kernels = array.NewStack(4, noise.Points, predictor.Points)
	for i := range noise.Points {
		linalg.Axpy(noise.Cosine(1)[i], predictor.Cosine(0), kernels.Matrix(1).Row(i))
		linalg.Axpy(-2*noise.Cosine(0)[i], predictor.Cosine(2), kernels.Matrix(3).Row(i))
	}
	x, y = predictor.Draw(seed, n+2), noise.Draw(seed+1000, n)
	floats.Scale(noiseSize, y.Values.Data)
	floats.AddConst(3, y.Values.Data)
	for t := range n {
		for _, lag := range []int{0, 2} {
			weighted := floats.MulTo(make([]float64, predictor.Points), x.Values.Row(t+2-lag), linalg.Trapezoid(x.Grid))
			floats.Add(y.Values.Row(t), linalg.MulVec(kernels.Matrix(lag+1), weighted))
		}
	}
	return lagtest.Rows(x, 2, n+2), y, kernels
}

func job(x, y *dataset.Dataset, params string, args ...any) enginetest.Job {
	return enginetest.Job{Analysis: Analysis, Inputs: engine.Inputs{"x": x, "y": y}, Params: fmt.Sprintf(params, args...)}
}

func TestTimeMethodIsExactWithoutNoise(t *testing.T) {
	for _, n := range []int{25, 100} { // fewer and more rows than stacked points
		x, y, kernels := filtered(1, n, 0)
		r, _ := enginetest.Run[Result](t, job(x, y, `{"lags": [-1, 0, 1, 2], "components": 16}`))
		enginetest.Close(t, "kernels", r.Kernels.Data, kernels.Data, 1e-9)
		enginetest.Close(t, "norms", append(r.Norms, *r.RSquared), []float64{0, 1, 0, 2, 1}, 1e-9)
		enginetest.Close(t, "intercept", r.Intercept, slices.Repeat([]float64{3}, noise.Points), 1e-9)
		enginetest.Close(t, "fitted", r.Fitted.Slice(2, n-1).Data, y.Values.Slice(2, n-1).Data, 1e-9)
	}
}

// Sixteen times the curves should quarter the error; the bias of a lag window falls as fast.
func TestErrorsShrinkAsTheSeriesGrows(t *testing.T) {
	for _, method := range methods {
		var errors []float64
		for _, n := range []int{200, 3200} {
			x, y, kernels := filtered(2, n, 0.3)
			r, _ := enginetest.Run[Result](t, job(x, y, `{"method": %q, "lags": [-1, 0, 1, 2]}`, method))
			errors = append(errors, floats.Distance(r.Kernels.Data, kernels.Data, 2)/floats.Norm(kernels.Data, 2))
		}
		if errors[0] > 0.35 || errors[1] > errors[0]/2.5 {
			t.Errorf("%s: the relative errors at 200 and 3200 curves are %v", method, errors)
		}
	}
}

func TestAutomaticLagsReachTheLastKernelAndRarelyMore(t *testing.T) {
	var last []int
	for seed := range int64(10) {
		x, y, _ := filtered(seed, 400, 0.3)
		r, _ := enginetest.Run[Result](t, job(x, y, `{"method": %q}`, methods[seed%2]))
		last = append(last, slices.Max(r.Lags))
	}
	if slices.Sort(last); last[0] != 2 || last[7] != 2 {
		t.Errorf("the last kernel is at lag 2, but the last lags chosen are %v", last)
	}
}

// With every component kept, the shared cross-products must give what refitting each fold gives.
func TestHeldOutErrorMatchesRefitting(t *testing.T) {
	const n = 100
	x, y := lagtest.Process{Points: 3, Rank: 3}.Draw(4, n).Values, noise.Draw(5, n).Values
	blocks, _ := blocksOf(t.Context(), linalg.Of(x), linalg.Of(y), []int{0}, timeFolds)
	got, err := heldOutErrors(t.Context(), blocks, total(blocks), 3, 3)
	if err != nil {
		t.Fatal(err)
	}
	design, want := array.New(n, 4), -floats.Dot(y.Data, y.Data)
	for i := range n {
		copy(design.Row(i), append([]float64{1}, x.Row(i)...))
	}
	for f := range timeFolds {
		from, to := f*n/timeFolds, (f+1)*n/timeFolds
		train := append(lagcov.Range(0, from-1), lagcov.Range(to, n-1)...)
		qr, _ := linalg.NewQR(t.Context(), design.Pick(train))
		coefficients, _ := qr.Coefficients(t.Context(), linalg.Of(y.Pick(train)))
		predictions, _ := linalg.Mul(t.Context(), design.Slice(from, to), coefficients)
		want += math.Pow(floats.Distance(predictions.Data, y.Slice(from, to).Data, 2), 2)
	}
	enginetest.Close(t, "the error", got[3:], []float64{want}, 1e-4) // the guard against singular folds is 1e-5
}

func TestFitFollowsUnitsAndOrigins(t *testing.T) {
	x, y, _ := filtered(6, 150, 0.3)
	for _, method := range methods {
		want, _ := enginetest.Run[Result](t, job(x, y, `{"method": %q}`, method))
		got, _ := enginetest.Run[Result](t, job(lagtest.Rescaled(x, 1e-8, 16), lagtest.Rescaled(y, 1e8, 6), `{"method": %q}`, method))
		enginetest.Close(t, "kernels", got.Kernels.Data, lagtest.Times(1e16/16, want.Kernels.Data), 1e-8)
		enginetest.Close(t, "tuning", []float64{got.Bandwidth, float64(got.Components), *got.RSquared}, []float64{want.Bandwidth, float64(want.Components), *want.RSquared}, 1e-10)
	}
}

func TestModelPredictsLikeTheFittingJob(t *testing.T) {
	x, y, _ := filtered(7, 110, 0)
	for _, params := range []string{`{"lags": 2, "components": 12}`, `{"lags": 0}`, `{"method": "frequency", "lags": [-1, 2]}`} {
		j := job(lagtest.Rows(x, 0, 100), lagtest.Rows(y, 0, 100), "%s", params)
		j.Inputs["new_x"] = lagtest.Rows(x, 100, 110)
		want, fitted := enginetest.Run[Result](t, j)
		got, _ := enginetest.Run[Result](t, enginetest.Job{Analysis: Analysis, Model: fitted, Inputs: engine.Inputs{"new_x": j.Inputs["new_x"]}})
		enginetest.Close(t, "predictions", got.Predictions.Data, want.Predictions.Data, 0)
		if want.Components == 12 {
			enginetest.Close(t, "predictions", got.Predictions.Data, y.Values.Slice(100, 110).Data, 1e-9)
		}
		enginetest.Refused(t, enginetest.Job{Analysis: Analysis, Model: fitted}, "new_x")
	}
}

func TestShortestSeriesAreFitted(t *testing.T) {
	x, y, _ := filtered(8, 8, 1)
	for _, method := range methods {
		for _, lags := range []string{"", `, "lags": 6`, `, "lags": [-3, 3]`} {
			if r, _ := enginetest.Run[Result](t, job(x, y, `{"method": %q%s}`, method, lags)); array.CountMissing(r.Fitted.Data) > 0 {
				t.Errorf("%s%s leaves nulls", method, lags)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	x, y, _ := filtered(9, 30, 1)
	for words, params := range map[string]string{
		"at most 28":           `{"lags": 29}`,
		"under 2":              `{"lags": [-15, 14]}`,
		"at most 8 directions": `{"lags": 1, "components": 9}`,
		"at most 4 directions": `{"method": "frequency", "components": 5}`,
		"bandwidth":            `{"bandwidth": 5}`,
		"lag_window":           `{"lag_window": "parzen"}`,
	} {
		enginetest.Refused(t, job(x, y, "%s", params), words)
	}
}

func BenchmarkAutomatic(b *testing.B) {
	x, y := lagtest.Process{Points: 48, Rank: 48, Memory: 0.6}.Draw(1, 3652), lagtest.Process{Points: 48, Rank: 48}.Draw(2, 3650)
	floats.Add(y.Values.Data, x.Values.Slice(0, 3650).Data)
	for _, method := range methods {
		b.Run(method, func(b *testing.B) {
			for b.Loop() {
				enginetest.Run[struct{}](b, job(lagtest.Rows(x, 2, 3652), y, `{"method": %q}`, method))
			}
		})
	}
}

// Centring on a mean of 1e14 leaves the other rows no digits, and some folds' products singular.
func TestTuningSurvivesOneWildValue(t *testing.T) {
	for seed := range int64(40) {
		x := lagtest.Process{Points: 30, Rank: 8}.Draw(seed, 13)
		x.Values.Set(0, 6, 1e15)
		if _, err := job(x, noise.Draw(seed, 13), `{"components": 2}`).Try(t); err != nil && fault.Explain(err) == nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}
