package correlation

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/curveset/curvetest"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/engine/fpca"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/random"
	"github.com/loeve-fda/loeve/internal/engine/stats"
)

func job(x, y *dataset.Dataset, params string) enginetest.Job {
	return enginetest.Job{Analysis: Analysis, Inputs: engine.Inputs{"x": x, "y": y}, Params: params}
}

func coupled(n int) (x, y *dataset.Dataset) {
	x, y = curvetest.Walks(1, n, 14), curvetest.Walks(2, n, 9)
	for i := range n {
		floats.AddScaled(y.Values.Row(i), 2*x.Values.At(i, 7), y.Grid)
	}
	return x, y
}

// With more curves than points and no penalty, the method is Hotelling's, which gonum has.
func TestNoPenaltyGivesClassicalCorrelations(t *testing.T) {
	x, y := coupled(60)
	var classical stat.CC
	if err := classical.CanonicalCorrelations(x.Values.Dense(), y.Values.Dense(), nil); err != nil {
		t.Fatal(err)
	}
	r, _ := enginetest.Run[Result](t, job(x, y, `{"penalty": 0, "components": 4}`))
	enginetest.Close(t, "correlations", r.Correlations, classical.CorrsTo(nil)[:4], 1e-10)
}

// canonicalWeight finds the first weight function of x from the singular vectors of the curves, which lose no digits to squaring.
func canonicalWeight(x, y *dataset.Dataset, penalty []float64) []float64 {
	var whitened, toWeights [2]mat.Dense
	for i, d := range []*dataset.Dataset{x, y} {
		roots := linalg.Sqrt(linalg.Trapezoid(d.Grid))
		var svd mat.SVD
		svd.Factorize(linalg.Of(d.Values).Centered(enginetest.Must(linalg.ColumnMeans(context.Background(), d.Values))).ScaleCols(roots).Matrix().Dense(), mat.SVDThin)
		svd.UTo(&whitened[i])
		svd.VTo(&toWeights[i])
		values := svd.Values(nil)
		spread := func(k int) float64 { return math.Sqrt(values[k]*values[k] + float64(d.Rows()-1)*penalty[i]) }
		whitened[i].Apply(func(_, k int, v float64) float64 { return v * values[k] / spread(k) }, &whitened[i])
		toWeights[i].Apply(func(j, k int, v float64) float64 { return v / roots[j] / spread(k) }, &toWeights[i])
	}
	var cross, left, weights mat.Dense
	var svd mat.SVD
	cross.Mul(whitened[0].T(), &whitened[1])
	svd.Factorize(&cross, mat.SVDThin)
	svd.UTo(&left)
	weights.Mul(&toWeights[0], &left)
	return mat.Col(nil, 0, &weights)
}

func TestWeightsUnderAFaintPenalty(t *testing.T) {
	for _, n := range []int{20, 80} {
		rough, y := curvetest.Walks(1, n, 30), curvetest.Walks(2, n, 9)
		x := curvetest.Sample(n, 30, func(i int, t float64) (sum float64) {
			for j, s := range rough.Grid {
				sum += rough.Values.At(i, j) * math.Exp(-20*(s-t)*(s-t))
			}
			return sum
		})
		variance := enginetest.Must(fpca.Fit(t.Context(), x.Values, linalg.Trapezoid(x.Grid), fpca.Options{})).TotalVariance
		for _, share := range []float64{1e-9, 2e-13} {
			r, _ := enginetest.Run[Result](t, job(x, y, fmt.Sprintf(`{"penalty": [%g, 0.001]}`, share*variance)))
			got, want := r.XWeights.Row(0), canonicalWeight(x, y, r.Penalty)
			floats.Scale(floats.Dot(got, want)/floats.Dot(want, want), want)
			enginetest.Close(t, fmt.Sprintf("%d curves, %g of the variance", n, share), got, want, 1e-6)
		}
		enginetest.Refused(t, job(x, y, fmt.Sprintf(`{"penalty": [%g, 0.001]}`, 1e-14*variance)), "params/penalty", "singular")
	}
}

// Each case starts from the answer to the last. The blocks of cross do not mix, so that answer is
// a singular vector of the next case too, but no longer the first.
func TestFirstTripletOfALargeMatrix(t *testing.T) {
	const size = 90
	cross, last := array.New(size, size), new(trail)
	if none := enginetest.Must(last.firstTriplet(t.Context(), cross, array.Ones(size), array.Ones(size))); len(none.Values) > 0 {
		t.Errorf("zero has the singular values %v", none.Values)
	}
	for i := range size {
		floats.AddTo(cross.Row(i)[i/45*45:][:45], array.Ones(45), enginetest.Noise(1, i, 45))
	}
	for _, scales := range [][2]float64{{1, 0.5}, {1, 1.5}, {1e-12, 0}, {1e12, 1e12}} {
		left, right := slices.Concat(slices.Repeat(scales[:1], 45), slices.Repeat(scales[1:], 45)), floats.Span(make([]float64, size), 1, 1.1)
		got := enginetest.Must(last.firstTriplet(t.Context(), cross, left, right))
		want := enginetest.Must(linalg.TopSVD(t.Context(), linalg.Of(cross).ScaleRows(left).ScaleCols(right).Matrix(), 1))
		sign := math.Copysign(1, floats.Dot(got.Left.Data, want.Left.Data))
		enginetest.Close(t, "value", got.Values, want.Values, 1e-13)
		enginetest.Close(t, "vectors", enginetest.Scaled(sign, slices.Concat(got.Left.Data, got.Right.Data)), slices.Concat(want.Left.Data, want.Right.Data), 1e-11)
	}
}

func TestUnrelatedNoiseIsRegularisedByDefault(t *testing.T) {
	held := make([]float64, 20)
	for seed := range held {
		rng := random.New(int64(seed), 0)
		noise := func(int, float64) float64 { return rng.NormFloat64() }
		x, y := curvetest.Sample(20, 50, noise), curvetest.Sample(20, 50, noise)
		r, done := enginetest.Run[Result](t, job(x, y, ""))
		if held[seed] = r.CVCorrelations[0]; r.Penalty[0] <= 0 || r.Correlations[0] > 0.999 || !done.Warned("overfitted") {
			t.Errorf("seed %d: penalty = %v, correlation = %v and warnings = %v", seed, r.Penalty, r.Correlations, done.Warnings)
		}
		enginetest.Refused(t, job(x, y, `{"penalty": 0}`), "params/penalty", "singular")
	}
	if mean := stats.Mean(held); math.Abs(mean) > 0.2 {
		t.Errorf("the mean held-out correlation is %v, want about 0", mean)
	}
}

func TestTheChosenPenaltyCanBeGivenAgain(t *testing.T) {
	x, y := coupled(40)
	for _, more := range []string{"", `"basis": {"size": 6}, `} {
		withNew := job(x, y, `{`+more+`"components": 2}`)
		withNew.Inputs["new_x"] = x
		chosen, _ := enginetest.Run[Result](t, withNew)
		again := func(factor float64) Result {
			r, _ := enginetest.Run[Result](t, job(x, y, fmt.Sprintf(`{%s"components": 2, "penalty": [%v, %v]}`, more, factor*chosen.Penalty[0], factor*chosen.Penalty[1])))
			return r
		}
		enginetest.Close(t, "held-out correlations", again(1).CVCorrelations, chosen.CVCorrelations, 1e-12)
		enginetest.Close(t, "new scores", chosen.NewScores.Data, chosen.XScores.Data, 1e-12)
		if other := max(again(0.5).CVCorrelations[0], again(2).CVCorrelations[0]); other > chosen.CVCorrelations[0]+1e-6 {
			t.Errorf("%s a nearby penalty reaches %v, above the chosen %v", more, other, chosen.CVCorrelations[0])
		}
	}
}

func TestSingularValuesAreTheScoresCovariances(t *testing.T) {
	for _, n := range []int{8, 40} {
		x, y := coupled(n)
		r, _ := enginetest.Run[Result](t, job(x, y, `{"method": "singular", "components": 2}`))
		covariance := func(j, k int) float64 { return stat.Covariance(r.XScores.Col(j), r.YScores.Col(k), nil) }
		enginetest.Close(t, "covariances", []float64{covariance(0, 0), covariance(1, 1), covariance(0, 1)}, append(r.SingularValues, 0), 1e-11)
	}
}

func TestDynamicalIgnoresLevelsAndSizes(t *testing.T) {
	x := curvetest.Walks(1, 5, 9)
	opposite := curvetest.Units{Time: 1, Value: -3}.Apply(x)
	floats.AddConst(7, opposite.Values.Row(2))
	r, _ := enginetest.Run[Result](t, job(x, opposite, `{"method": "dynamical"}`))
	enginetest.Close(t, "cosines", r.CurveCorrelations, []float64{-1, -1, -1, -1, -1}, 1e-13)
}

func TestUnitsAndCores(t *testing.T) {
	x, y := coupled(30)
	for _, params := range []string{"", `{"basis": {"size": 6}}`, `{"method": "singular"}`} {
		want, _ := enginetest.Run[Result](t, job(x, y, params))
		got, _ := enginetest.Run[Result](t, job(curvetest.Changes[0].Apply(x), curvetest.Changes[1].Apply(y), params))
		enginetest.Close(t, params+" held-out", got.CVCorrelations, want.CVCorrelations, 1e-7)
		enginetest.Close(t, params+" weights", got.XWeights.Data, enginetest.Scaled(1/math.Sqrt(curvetest.Changes[0].Time), want.XWeights.Data), 1e-5)
		curvetest.SameOnAnyCores(t, job(x, y, params))
	}
}

func TestComponentsThatNoFoldCarriesAreNotCrossValidated(t *testing.T) {
	x, y := coupled(5)
	r, done := enginetest.Run[Result](t, job(x, y, `{"method": "singular", "components": 4}`))
	if array.CountMissing(r.CVCorrelations) != 4 || !done.Warned("not_cross_validated") {
		t.Errorf("cv_correlations = %v and warnings = %v, want nulls and why", r.CVCorrelations, done.Warnings)
	}
}

func TestRefusals(t *testing.T) {
	x, y := coupled(8)
	levels := curvetest.Sample(8, 14, func(i int, t float64) float64 { return float64(i) + t })
	enginetest.Refused(t, job(x, curvetest.Sample(8, 5, func(_ int, t float64) float64 { return t }), ""), "inputs/y", "no variation")
	enginetest.Refused(t, job(levels, y, `{"components": 2}`), "params/components", "rank 1")
	enginetest.Refused(t, job(levels, y, `{"basis": {"size": 6}}`), "inputs/x", "penalty_order")
	enginetest.Refused(t, job(x, levels, `{"method": "dynamical"}`), "inputs/y", "row 0")
	enginetest.Refused(t, job(x, y, `{"method": "dynamical"}`), "grid of x")
	enginetest.Refused(t, job(x, y, `{"method": "singular", "penalty": 1}`), "params/penalty")
	enginetest.Refused(t, job(x, y, `{"center": false}`), "params/center")
	enginetest.Refused(t, job(x, y, `{"components": 8}`), "at most 7")
	enginetest.Refused(t, job(x.Pick([]int{0, 1, 2}), y.Pick([]int{0, 1, 2}), ""), "at least 4")
}
