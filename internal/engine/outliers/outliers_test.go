package outliers

import (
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

// Rounded values tie often, and one wild value crowds all others into one level of the sorter.
func TestDepthsMatchCounting(t *testing.T) {
	for _, n := range []int{9, 250} {
		x := curvetest.Walks(1, n, 19)
		for k, v := range x.Values.Data[:len(x.Values.Data)/2] {
			x.Values.Data[k] = math.Round(4*v) / 4
		}
		x.Values.Set(0, 3, 1e12)
		band, fraimanMuniz := make([]float64, n), make([]float64, n)
		for j, w := range linalg.Trapezoid(x.Grid) {
			column := x.Values.Col(j)
			for i, v := range column {
				above := float64(floats.Count(func(other float64) bool { return other > v }, column))
				below := float64(floats.Count(func(other float64) bool { return other < v }, column))
				band[i] += w * (1 - (pairs(above)+pairs(below))/pairs(float64(n)))
				fraimanMuniz[i] += w * (1 - math.Abs(0.5-(float64(n)-above)/float64(n)))
			}
		}
		r, _ := enginetest.Run[Result](t, job(x, `{"method": "fraiman_muniz"}`))
		enginetest.Close(t, "depth", r.Depth, fraimanMuniz, 1e-13)
		enginetest.Close(t, "band depth", r.Outliergram.BandDepth, band, 1e-13)
	}
}

// days returns loads whose levels differ a little and that never cross, 15% lower at weekends.
func days(n int, weekend float64) *dataset.Dataset {
	x := curvetest.Sample(n, 48, func(i int, t float64) float64 {
		load := 100 + 20*math.Sin(math.Pi*t) + 2*float64(i*17%n)/float64(n)
		if i%7 >= 5 {
			return weekend * load
		}
		return load
	})
	for i := range n {
		x.Labels = append(x.Labels, []string{"weekday", "weekend"}[i%7/5])
	}
	return x
}

func TestWeekendsAreNotFaults(t *testing.T) {
	x := days(42, 0.85)
	floats.Scale(0.85, x.Values.Row(16))
	if pooled, _ := enginetest.Run[Result](t, job(x, "")); len(pooled.Outliers) > 0 {
		t.Errorf("pooled outliers = %v, want row 16 to hide among the weekends", pooled.Outliers)
	}
	r, _ := enginetest.Run[Result](t, job(x, `{"by_label": true}`))
	if !slices.Equal(r.Outliers, []int{16}) || len(r.PerLabel) != 2 || !slices.Equal(r.PerLabel[1].Rows[:3], []int{5, 6, 12}) {
		t.Errorf("by label: outliers = %v and groups = %+v, want row 16 alone", r.Outliers, r.PerLabel)
	}
}

func TestNoDayIsFlaggedForItsGap(t *testing.T) {
	x := days(40, 1)
	for k := range 5 {
		x.Values.Set(3+7*k, 5+9*k, math.NaN())
	}
	r, done := enginetest.Run[Result](t, job(x, ""))
	if len(r.Outliers) > 0 || !done.Warned("gaps_filled") || array.CountMissing(r.Median) > 0 {
		t.Errorf("outliers = %v and warnings = %v, want none and a note of the filling", r.Outliers, done.Warnings)
	}
}

func TestRowsAreThoseOfTheRequest(t *testing.T) {
	x := days(12, 1)
	x.Values.Set(0, 1, math.NaN())
	floats.AddConst(50, x.Values.Row(9))
	r, _ := enginetest.Run[Result](t, job(x, `{"gaps": "drop"}`))
	if !slices.Equal(r.Outliers, []int{9}) || !slices.Equal(r.Median, x.Values.Row(r.MedianIndex)) {
		t.Errorf("outliers = %v and median = row %d, want row 9 and the median's own row", r.Outliers, r.MedianIndex)
	}
}

func TestUnitsChangeNothing(t *testing.T) {
	x := curvetest.Walks(2, 60, 40)
	want, _ := enginetest.Run[Result](t, job(x, `{"derivative": 1, "factor": 0.5}`))
	for _, units := range curvetest.Changes {
		got, _ := enginetest.Run[Result](t, job(units.Apply(x), `{"derivative": 1, "factor": 0.5}`))
		enginetest.Close(t, "depth", got.Depth, want.Depth, 1e-9)
		if !slices.Equal(got.Outliers, want.Outliers) || len(want.Outliers) == 0 {
			t.Errorf("%+v: outliers = %v, want %v", units, got.Outliers, want.Outliers)
		}
	}
	curvetest.SameOnAnyCores(t, job(x, ""))
}

func TestEqualCurvesAreAllDeepest(t *testing.T) {
	r, _ := enginetest.Run[Result](t, job(curvetest.Sample(4, 3, func(_ int, t float64) float64 { return t }), ""))
	if !slices.Equal(r.Depth, []float64{1, 1, 1, 1}) || len(r.Outliers) > 0 {
		t.Errorf("depth = %v and outliers = %v, want 1 throughout and none", r.Depth, r.Outliers)
	}
}

func TestRefusals(t *testing.T) {
	enginetest.Refused(t, job(curvetest.Walks(1, 3, 5), ""), "at least 4")
	enginetest.Refused(t, job(curvetest.Walks(1, 5, 2), ""), "x/grid", "at least 3")
	enginetest.Refused(t, job(curvetest.Walks(1, 9, 5), `{"by_label": true}`), "x/labels")
	enginetest.Refused(t, job(days(9, 1), `{"by_label": true}`), `"weekend"`, "at least 4")
}
