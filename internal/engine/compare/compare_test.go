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
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/curveset"
	"github.com/loeve-fda/loeve/internal/engine/curveset/curvetest"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/random"
	"github.com/loeve-fda/loeve/internal/engine/stats"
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

// The sums over subsets must give what the definition gives on the relabelled curves.
func TestShuffledMeansMatchRelabelling(t *testing.T) {
	const draws, points = 3, width + 3
	for _, sizes := range [][]int{{40, 40, 40}, {70, 9}, {30, 5, 30, 12, 5}} {
		var labels []string
		for g, size := range sizes {
			labels = append(labels, slices.Repeat([]string{fmt.Sprint(g)}, size)...)
		}
		x := curvetest.Walks(1, len(labels), points)
		x.Labels = labels
		s := sampleOf(t, x, Params{Permutations: draws, Seed: 7})
		null, reached := newShuffledMeans(s, slices.Repeat([]float64{1}, points)), make([]int, points)
		if err := null.run(t.Context()); err != nil {
			t.Fatal(err)
		}
		members := newSubsets(x.Rows(), draws*(len(sizes)-1))
		s.newDealer().deal(members, random.New(7, meanStream))
		for d := range draws {
			x.Labels = slices.Repeat([]string{"rest"}, x.Rows())
			for g := range len(sizes) - 1 {
				for _, i := range members.list(g*draws+d, nil) {
					x.Labels[i] = fmt.Sprint(g)
				}
			}
			between, within := sampleOf(t, x, Params{}).observedSpreads()
			overall := floats.Dot(s.weights, between) / floats.Dot(s.weights, within)
			enginetest.Close(t, "statistics", []float64{null.overall[d], null.greatest[d]}, []float64{overall, floats.Max(floats.DivTo(between, between, within))}, 1e-11)
			for j, statistic := range between {
				reached[j] += stats.Below(1, statistic)
			}
		}
		if !slices.Equal(null.reached, reached) {
			t.Errorf("sizes %v: reached = %v, want %v", sizes, null.reached, reached)
		}
	}
}

// Groups of 2, 2 and 3 can be dealt in 210 ways, and groups of 2 and 58 in 1,770.
func TestEveryDealIsEquallyLikely(t *testing.T) {
	for labels, ways := range map[string]int{"aabbccc": 210, "aa" + strings.Repeat("b", 58): 1770} {
		x := curvetest.Walks(1, len(labels), 3)
		x.Labels = strings.Split(labels, "")
		dealer, draws, counts := sampleOf(t, x, Params{}).newDealer(), 40*ways, map[string]float64{}
		members := newSubsets(len(labels), draws*len(dealer.sizes))
		dealer.deal(members, random.New(1, 0))
		for d := range draws {
			counts[fmt.Sprint(members.list(d, nil), members.list(members.count-draws+d, nil))]++
		}
		chi := 0.0
		for _, count := range counts {
			chi += (count - 40) * (count - 40) / 40
		}
		if len(counts) != ways || math.Abs(chi-float64(ways-1)) > 4*math.Sqrt(2*float64(ways)) {
			t.Errorf("%s: %d deals with χ² = %v, want %d and about as much", labels, len(counts), chi, ways)
		}
	}
}

func TestFlippedSignsMatchTheDefinition(t *testing.T) {
	const draws = 3
	x := curvetest.Groups(1, 3*perWord+8, width+3, 3, 1)
	s := sampleOf(t, x, Params{Permutations: draws, Seed: 7})
	got, rng, plus := enginetest.Must(s.flipSigns(t.Context())), random.New(7, signStream), []subsets{}
	for g, rows := range s.Rows {
		plus = append(plus, newSubsets(len(rows), draws))
		rng.FillUint64(plus[g].bits)
	}
	want := make([]float64, draws)
	for d := range want {
		x := *x
		x.Values = s.residuals()
		for g, rows := range s.Rows {
			for k, i := range rows {
				floats.Scale(float64(plus[g].word(k / perWord)[d]>>(k%perWord)&1)*2-1, x.Values.Row(i))
			}
		}
		for _, gap := range enginetest.Must(sampleOf(t, &x, Params{Level: 0.9}).differences(t.Context(), 1)) {
			want[d] = max(want[d], stats.MaxAbs(floats.DivTo(gap.Estimate, gap.Estimate, gap.StandardError)))
		}
	}
	enginetest.Close(t, "greatest t", got, want, 1e-11)
}

func TestKernelsMatchPortableGo(t *testing.T) {
	const draws = 5
	rng := random.New(1, 0)
	noise := func(n int) []strip {
		strips := make([]strip, n)
		for i := range strips {
			rng.FillNormal(strips[i][:width-1])
		}
		return strips
	}
	sums, words, adder, v := noise(3*draws), make([]uint64, draws), newAdder(), noise(6)
	rng.FillUint64(words)
	copy(adder.terms[:], noise(perWord))
	run := func(addChosen func([]strip, []uint64), addMeans func(*meanTally, int), addSigns func(*signTally, int)) []any {
		added := slices.Clone(sums[:draws])
		addChosen(added, words)
		means := meanTally{
			sums: sums, squares: sums[draws:], groups: []groupFactors{{1, 0.1}, {2, 0.2}, {3, 0.3}}, excesses: []float64{0.5, 0.25}, draws: make([]meanDraw, draws),
			total: v[0], weights: v[1], within: strip{9, 9, 0, 9, 9, 9, 9}, threshold: strip{1, 2, math.NaN(), 1, 2, 1, 2},
		}
		signs := signTally{sums, []signedGroup{{offset: v[2], spread: v[3], scale: 1, shrink: 0.1}, {offset: v[4], spread: strip{9, 9, 9, 9, 9, 9, 9}, scale: 2, shrink: 0.2}, {spread: strip{7, 7, 7, 7, 7, 7, 7}}}, make([]byLane, draws)}
		for _, first := range []int{0, lanes} {
			addMeans(&means, first)
			addSigns(&signs, first)
		}
		return []any{added, means.draws, means.reached, signs.greatest}
	}
	got, want := run(adder.addChosen, (*meanTally).add, (*signTally).add), run(adder.addChosenGo, (*meanTally).addGo, (*signTally).addGo)
	if got, want := fmt.Sprintf("%.10g", got), fmt.Sprintf("%.10g", want); got != want {
		t.Errorf("the kernels give %s, want %s", got, want)
	}
}

func TestMomentsSummedTogetherMatchThoseTakenAlone(t *testing.T) {
	s := sampleOf(t, curvetest.Groups(2, perWord+5, 8, 3, 1), Params{Components: 4, Permutations: 9})
	scores := enginetest.Must(s.whitenedScores(t.Context()))
	together, alone := enginetest.Must(s.shuffledCovariances(t.Context(), scores, true)), enginetest.Must(s.shuffledCovariances(t.Context(), scores, false))
	enginetest.Close(t, "statistics", together, alone, 1e-12)
}

func TestShuffledCovariancesMatchTheDefinition(t *testing.T) {
	const n, k, groups = 20, 3, 3
	x := curvetest.Groups(2, n, 8, groups, 1)
	s := sampleOf(t, x, Params{Components: k, Permutations: 1})
	scores, err := s.whitenedScores(t.Context())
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
	got, err := s.testCovariances(t.Context(), scores)
	if err != nil {
		t.Fatal(err)
	}
	enginetest.Close(t, "statistic", []float64{got.Statistic}, []float64{want}, 1e-11)
}

func TestStudentQuantileFromAnyGuess(t *testing.T) {
	for _, freedom := range []float64{1, 2.5, 30, 1e4} {
		for _, tail := range []float64{0.49, 0.25, 0.025, 1e-9} {
			student := distuv.StudentsT{Sigma: 1, Nu: freedom}
			for _, share := range []float64{0, 0.5, 0.9, 0.999, 1, 1.05, 30} {
				got := student.CDF(-studentQuantile(freedom, tail, -share*student.Quantile(tail)))
				enginetest.Close(t, fmt.Sprint(freedom, tail, share), []float64{got}, []float64{tail}, 1e-10)
			}
		}
	}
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
	high := curvetest.Groups(1, 6, 9, 2, 1)
	for i := range high.Values.Data {
		high.Values.Data[i] += 1e12
	}
	enginetest.Refused(t, job(high, `{"components": 5}`), "params/components", "rank 4")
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
