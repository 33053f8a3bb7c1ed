package classify

import (
	"cmp"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/curveset"
	"github.com/loeve-fda/loeve/internal/engine/curveset/curvetest"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/engine/folds"
)

func job(x, newX *dataset.Dataset, params string) enginetest.Job {
	return enginetest.Job{Analysis: Analysis, Inputs: engine.Inputs{"x": x, "new_x": newX}, Params: params}
}

// Flat curves have one score. With class means 1 and 5 and the pooled variance 10/6, the log odds at
// the level v are (5 − 1) (3 − v) over that variance.
func TestLinearDiscriminantInClosedForm(t *testing.T) {
	levels := []float64{0, 1, 2, 1, 3, 5, 7, 5, 2.5}
	all := curvetest.Sample(9, 3, func(i int, _ float64) float64 { return levels[i] })
	x := all.Pick([]int{0, 1, 2, 3, 4, 5, 6, 7})
	x.Labels = strings.Split("aaaabbbb", "")
	r, _ := enginetest.Run[Result](t, job(x, all.Pick([]int{8}), `{"method": "lda", "derivative": 0}`))
	odds := math.Exp(4 / (10.0 / 6) * (3 - 2.5))
	enginetest.Close(t, "probabilities", r.Probabilities.Data, []float64{odds / (1 + odds), 1 / (1 + odds)}, 1e-12)
}

// No fold may learn anything from its held-out curves, with fewer curves than points or with more.
func TestCrossValidationMatchesSeparateFits(t *testing.T) {
	for _, p := range []int{10, 60} {
		x := curvetest.Groups(1, 45, p, 3, 0.7)
		groups, _ := curveset.GroupBy(x.Labels, 2, 2)
		for _, choice := range []string{`"method": "lda", "components": 4`, `"method": "qda", "components": 3`, `"neighbors": 4`} {
			params := `{"derivative": 1, "folds": 4, ` + choice + `}`
			whole, _ := enginetest.Run[Result](t, job(x, x, params))
			for _, fold := range folds.Stratified(groups.Of, 4) {
				part, _ := enginetest.Run[Result](t, job(x.Pick(fold.Train), x.Pick(fold.Test), params))
				for g, class := range part.Classes {
					got := whole.CrossValidation.Probabilities.Pick(fold.Test).Col(slices.Index(whole.Classes, class))
					enginetest.Close(t, params, got, part.Probabilities.Col(g), 1e-9)
				}
			}
		}
	}
}

func TestAutoTakesTheLeastBrierScoreInAnyUnits(t *testing.T) {
	x, newX := curvetest.Groups(2, 40, 12, 2, 1.5), curvetest.Groups(3, 40, 12, 2, 1.5)
	want, _ := enginetest.Run[Result](t, job(x, newX, ""))
	best := slices.MinFunc(want.Candidates, func(a, b Candidate) int { return cmp.Compare(a.Brier, b.Brier) })
	if !reflect.DeepEqual(best.Choice, want.Choice) || math.Abs(best.Brier-want.CrossValidation.Brier) > 1e-14 || want.Holdout.Accuracy < 0.85 {
		t.Errorf("chose %+v with the holdout %+v, but the best is %+v", want.Choice, want.Holdout, best)
	}
	for _, units := range curvetest.Changes {
		got, _ := enginetest.Run[Result](t, job(units.Apply(x), units.Apply(newX), ""))
		enginetest.Close(t, "probabilities", got.Probabilities.Data, want.Probabilities.Data, 1e-7)
	}
	curvetest.SameOnAnyCores(t, job(x, newX, ""))
	for _, method := range []string{"lda", "qda", "knn"} {
		curvetest.SameFromModel(t, job(x, newX, `{"method": "`+method+`"}`), "probabilities", "predictions", "holdout")
	}
}

func TestIdenticalCurvesWithinClassesLeaveOnlyNeighbours(t *testing.T) {
	x := curvetest.Sample(8, 5, func(i int, t float64) float64 { return 0.1 + 0.3*float64(i%2)*t*t })
	x.Labels = strings.Split("abababab", "")
	if r, _ := enginetest.Run[Result](t, job(x, x, "")); r.Method != "knn" || r.CrossValidation.Brier != 0 {
		t.Errorf("method = %s with the Brier score %v, want knn and 0", r.Method, r.CrossValidation.Brier)
	}
	enginetest.Refused(t, job(x, x, `{"method": "lda"}`), "params/method", "singular", "knn")
}

func TestRefusals(t *testing.T) {
	x, lone := curvetest.Groups(1, 12, 9, 2, 1), curvetest.Groups(1, 12, 9, 2, 1)
	lone.Labels[5] = "rare"
	enginetest.Refused(t, job(lone, x, ""), "x/labels", `"rare"`, "at least 2")
	enginetest.Refused(t, job(x, lone, ""), "new_x/labels", `"rare"`)
	enginetest.Refused(t, job(curvetest.Groups(1, 12, 9, 1, 0), x.Pick([]int{0}), ""), "at least 2 different")
	enginetest.Refused(t, job(curvetest.Walks(1, 12, 9), x, ""), "x/labels")
	enginetest.Refused(t, job(x, x, `{"method": "qda", "components": 6}`), "params/components", "singular", "smallest has 6")
	enginetest.Refused(t, job(x, x, `{"neighbors": 11}`), "params/neighbors", "only 10")
	enginetest.Refused(t, job(x, x, `{"neighbors": 1, "components": 1}`), "params/components")
	enginetest.Refused(t, job(x, x, `{"neighbors": 1, "method": "lda"}`), "params/neighbors")
}
