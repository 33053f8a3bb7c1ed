package cluster

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/curveset"
	"github.com/loeve-fda/loeve/internal/engine/curveset/curvetest"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/random"
)

func job(x *dataset.Dataset, params string) enginetest.Job {
	return enginetest.Job{Analysis: Analysis, Inputs: engine.Inputs{"x": x, "new_x": x}, Params: params}
}

func squaredDistance(weights, a, b []float64) (sum float64) {
	for j, w := range weights {
		sum += w * (a[j] - b[j]) * (a[j] - b[j])
	}
	return sum
}

func TestPointsThatOnlyDifferOutsideTheSketchArePartitioned(t *testing.T) {
	points := &cloud{Points: curveset.NewPoints(array.FromRows([][]float64{{0}, {1}, {10}, {11}, {20}})), sketch: sketch{array.New(5, 1), make([]float64, 5)}}
	for i := range points.Rows {
		points.measureRest(i)
	}
	points.terms = termsOf(points)
	inertia := enginetest.Must(newAttempt(points, points.flattened(), 3).run(t.Context(), random.New(1, 0)))
	enginetest.Close(t, "inertia", []float64{inertia}, []float64{1}, 1e-12)
}

// The bounds that spare distances must never hide a move that helps.
func TestNoSingleMoveLowersTheInertia(t *testing.T) {
	for seed := range int64(12) {
		x := curvetest.Walks(seed, []int{200, 15}[seed%2], 40)
		r, _ := enginetest.Run[Result](t, job(x, fmt.Sprintf(`{"clusters": %d, "restarts": 1, "seed": %d}`, 2+seed, seed)))
		weights, inertia := linalg.Trapezoid(x.Grid), 0.0
		for i, own := range r.Assignments {
			here, size := squaredDistance(weights, x.Values.Row(i), r.Centers.Row(own)), float64(r.Sizes[own])
			inertia += here
			for c, other := range r.Sizes {
				cost := squaredDistance(weights, x.Values.Row(i), r.Centers.Row(c)) * float64(other) / float64(other+1)
				if c != own && size > 1 && cost < (1-1e-9)*here*size/(size-1) {
					t.Fatalf("seed %d: curve %d should move from cluster %d to %d", seed, i, own, c)
				}
			}
		}
		enginetest.Close(t, "inertia", []float64{r.Inertia}, []float64{inertia}, 1e-11)
		if !slices.Equal(r.Predictions, r.Assignments) {
			t.Errorf("seed %d: the curves are not nearest their own centres", seed)
		}
	}
}

// More curves than one tile of distances holds.
func TestSilhouettesMatchTheirDefinition(t *testing.T) {
	x := curvetest.Groups(1, 600, 8, 3, 8)
	r, done := enginetest.Run[Result](t, job(x, `{"seed": 1, "restarts": 2}`))
	if !slices.Equal(r.Sizes, []int{200, 200, 200}) || len(r.Candidates) != 9 || done.Warned("weak_clusters") {
		t.Fatalf("sizes = %v of %d candidates, want the three groups", r.Sizes, len(r.Candidates))
	}
	weights := linalg.Trapezoid(x.Grid)
	for _, i := range []int{0, 301, 599} {
		sums := make([]float64, 3)
		for j, c := range r.Assignments {
			sums[c] += math.Sqrt(squaredDistance(weights, x.Values.Row(i), x.Values.Row(j)))
		}
		within, beside := sums[i%3]/199, min(sums[(i+1)%3], sums[(i+2)%3])/200
		enginetest.Close(t, "silhouette", r.Silhouettes[i:i+1], []float64{1 - within/beside}, 1e-11)
	}
}

func TestNoiseBringsAWarning(t *testing.T) {
	rng := random.New(1, 0)
	noise := curvetest.Sample(40, 30, func(int, float64) float64 { return rng.NormFloat64() })
	if _, done := enginetest.Run[Result](t, job(noise, `{"seed": 1, "restarts": 3}`)); !done.Warned("weak_clusters") {
		t.Errorf("warnings = %v, want weak_clusters", done.Warnings)
	}
}

func TestUnitsModelsAndCores(t *testing.T) {
	x, params := curvetest.Groups(2, 50, 12, 3, 5), `{"seed": 5, "derivative": 1, "restarts": 8}`
	want, _ := enginetest.Run[Result](t, job(x, params))
	for _, units := range curvetest.Changes {
		got, _ := enginetest.Run[Result](t, job(units.Apply(x), params))
		enginetest.Close(t, "silhouettes", got.Silhouettes, want.Silhouettes, 1e-8)
		enginetest.Close(t, "centers", got.Centers.Data, enginetest.Scaled(units.Value/units.Time, want.Centers.Data), 1e-8)
	}
	curvetest.SameOnAnyCores(t, job(x, params))
	curvetest.SameFromModel(t, job(x, params), "predictions", "centers")
}

// The slopes of parallel lines differ by rounding alone, which is no reason to split them.
func TestRoundingMakesNoClusters(t *testing.T) {
	x := curvetest.Sample(40, 9, func(i int, t float64) float64 { return 0.1*float64(i) + 0.7*float64(i%2)*t })
	if r, _ := enginetest.Run[Result](t, job(x, `{"derivative": 1, "seed": 1, "restarts": 3}`)); !slices.Equal(r.Sizes, []int{20, 20}) {
		t.Errorf("sizes = %v, want the two slopes", r.Sizes)
	}
}

func TestRepeatedCurves(t *testing.T) {
	x := curvetest.Sample(6, 20, func(i int, t float64) float64 { return 0.1 * float64(i%2) * t })
	if r, _ := enginetest.Run[Result](t, job(x, "")); r.Clusters != 2 || r.Silhouette != 1 || r.Inertia > 1e-30 {
		t.Errorf("%d clusters with the silhouette %v and inertia %v, want 2, 1 and 0", r.Clusters, r.Silhouette, r.Inertia)
	}
	enginetest.Refused(t, job(x, `{"clusters": 3}`), "params/clusters", "2 distinct")
	enginetest.Refused(t, job(x, `{"clusters": 7}`), "params/clusters", "at most")
	enginetest.Refused(t, job(x.Pick([]int{0, 2, 4}), ""), "identical")
}
