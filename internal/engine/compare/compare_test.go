package compare

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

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
	return enginetest.Job{Analysis: Analysis, Inputs: engine.Inputs{"x": x}, Params: params}
}

func sampleOf(t *testing.T, x *dataset.Dataset, p Params) *sample {
	groups, err := curveset.GroupBy(x.Labels, 2, 2)
	if err != nil {
		t.Fatal(err)
	}
	s, err := newSample(t.Context(), x, groups, p)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// The matrix products must give what the definition gives on the relabelled curves, also across tiles.
func TestShuffledMeansMatchRelabelling(t *testing.T) {
	x := curvetest.Groups(1, tileWidth+9, 5, 3, 1)
	s := sampleOf(t, x, Params{Permutations: 3, Seed: 7})
	null := newShuffledMeans(s, x.Values.Clone(), make([]float64, 5))
	if err := null.run(t.Context()); err != nil {
		t.Fatal(err)
	}
	rng, labels := random.New(7, meanStream), slices.Clone(s.labels)
	for b := range 3 {
		s.shuffle(labels, rng)
		for i, g := range labels {
			x.Labels[i] = s.Labels[g]
		}
		between, within := sampleOf(t, x, Params{}).observedSpreads()
		overall := floats.Dot(s.weights, between) / floats.Dot(s.weights, within)
		enginetest.Close(t, "statistics", []float64{null.overall[b], null.greatest[b]}, []float64{overall, floats.Max(floats.DivTo(between, between, within))}, 1e-11)
	}
}

func TestShuffledCovariancesMatchTheDefinition(t *testing.T) {
	const n, k, groups = 20, 3, 3
	x := curvetest.Groups(2, n, 8, groups, 1)
	s, work := sampleOf(t, x, Params{Components: k}), x.Values.Clone()
	s.residuals(work)
	scores, err := s.whitenedScores(t.Context(), work)
	if err != nil {
		t.Fatal(err)
	}
	pooled, own := mat.NewDense(k, k, nil), make([]mat.SymDense, groups)
	for g, rows := range s.Rows {
		stat.CovarianceMatrix(&own[g], scores.Pick(rows).Dense(), nil)
		var share mat.Dense
		share.Scale((s.sizes[g]-1)/(n-groups), &own[g])
		pooled.Add(pooled, &share)
	}
	want := 0.0
	for g := range own {
		var ratio, square mat.Dense
		if err := ratio.Solve(pooled, &own[g]); err != nil {
			t.Fatal(err)
		}
		ratio.Sub(&ratio, linalg.Identity(k).Dense())
		square.Mul(&ratio, &ratio)
		want += (s.sizes[g] - 1) / 2 * square.Trace()
	}
	got, err := newScatters(s, scores).statistic(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	enginetest.Close(t, "statistic", []float64{got}, []float64{want}, 1e-11)
}

// Two groups of three can be dealt in 20 ways, of which 2 are the observed split. However far apart
// the groups are, rounding must not lose those.
func TestFarGroupsKeepTheirExactPValue(t *testing.T) {
	for _, gap := range []float64{30, 1e5, 1e9} {
		r, _ := enginetest.Run[Result](t, job(curvetest.Groups(3, 6, 5, 2, gap), `{"seed": 1, "permutations": 3999}`))
		got := []float64{r.MeanTest.PValue, r.PointwiseTest.PValue[2], r.PointwiseTest.AdjustedPValue[2]}
		enginetest.Close(t, fmt.Sprint("p-values at ", gap), got, []float64{0.1, 0.1, 0.1}, 0.2) // four standard errors
	}
}

func TestAPointOfAgreementHasNoTest(t *testing.T) {
	x := curvetest.Groups(4, 14, 6, 2, 1)
	for i := range x.Rows() {
		x.Values.Set(i, 0, 0.1+0.2*float64(i%2))
	}
	r, done := enginetest.Run[Result](t, job(x, `{"seed": 1, "permutations": 99}`))
	band := r.Differences[0].Simultaneous
	if array.CountMissing(r.PointwiseTest.AdjustedPValue) != 1 || band.Lower[0] != band.Upper[0] || math.IsNaN(r.CriticalValue) || !done.Warned("no_variation") {
		t.Errorf("test = %+v and band = %+v, want a null and no width at the first point alone", r.PointwiseTest, band)
	}
}

func TestTwoPairsBoundNoBand(t *testing.T) {
	r, done := enginetest.Run[Result](t, job(curvetest.Groups(5, 4, 5, 2, 1), `{"seed": 1, "permutations": 199}`))
	if !math.IsNaN(r.CriticalValue) || !done.Warned("band_unbounded") {
		t.Errorf("critical value = %v and warnings = %v, want null and why", r.CriticalValue, done.Warnings)
	}
}

func TestASmallWideGroupAmongSeveralBringsAWarning(t *testing.T) {
	x := curvetest.Walks(1, 20, 5)
	x.Labels = strings.Split("aaaaabbbbbbbbbbccccc", "")
	floats.Scale(5, x.Values.Slice(0, 5).Data)
	if _, done := enginetest.Run[Result](t, job(x, `{"permutations": 9}`)); !done.Warned("unbalanced_groups") {
		t.Errorf("warnings = %v, want unbalanced_groups", done.Warnings)
	}
}

func TestUnitsAndCores(t *testing.T) {
	x, params := curvetest.Groups(6, 31, 9, 3, 0.3), `{"seed": 2, "permutations": 499}`
	figures := func(r Result) []float64 {
		return append(r.PointwiseTest.AdjustedPValue, r.MeanTest.Statistic, r.MeanTest.PValue, r.CriticalValue, r.CovarianceTest.Statistic, r.CovarianceTest.PValue)
	}
	want, _ := enginetest.Run[Result](t, job(x, params))
	for _, units := range curvetest.Changes {
		got, _ := enginetest.Run[Result](t, job(units.Apply(x), params))
		enginetest.Close(t, "figures", figures(got), figures(want), 1e-8)
	}
	curvetest.SameOnAnyCores(t, job(x, params))
}

func TestRefusals(t *testing.T) {
	x := curvetest.Groups(1, 6, 9, 2, 1)
	enginetest.Refused(t, job(x, `{"components": 5}`), "params/components", "rank 4")
	enginetest.Refused(t, job(curvetest.Groups(1, 5, 9, 3, 1), ""), `"c"`, "at least 2")
	enginetest.Refused(t, job(curvetest.Groups(1, 42, 9, 21, 1), ""), "at most 20")
	same := curvetest.Sample(6, 4, func(i int, t float64) float64 { return 0.1 * float64(i%2) * t })
	same.Labels = x.Labels
	enginetest.Refused(t, job(same, ""), "no variation")
}

func TestAdjustedPValuesOfTwoGroupsFlagNoMoreThanTheBand(t *testing.T) {
	for seed := range int64(20) {
		x := curvetest.Walks(seed, 20, 10)
		x.Labels = strings.Split("aaaaabbbbbbbbbbbbbbb", "")
		floats.Scale(5, x.Values.Slice(0, 5).Data)
		r, err := Groups(t.Context(), x, Params{Level: 0.9, Permutations: 199, Seed: seed})
		if err != nil {
			t.Fatal(err)
		}
		for j, p := range r.PointwiseTest.AdjustedPValue {
			if square := r.PointwiseTest.Statistic[j]; p <= 0.1 && square < r.CriticalValue*r.CriticalValue {
				t.Errorf("seed %d, point %d: p = %v, but t² = %v is within the critical value %v", seed, j, p, square, r.CriticalValue)
			}
		}
	}
}
