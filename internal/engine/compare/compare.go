// Package compare tests whether groups of curves have the same mean and the same covariance, by
// shuffling their labels, and gives bands for the differences of their means.
package compare

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/curveset"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// Params are the parameters of the analysis. Components is 0 if left out.
type Params struct {
	Level        float64 `json:"level"`
	Permutations int     `json:"permutations"`
	Components   int     `json:"components"`
	Seed         int64   `json:"seed"`
}

// Result has its groups in order of first appearance.
type Result struct {
	Grid           []float64      `json:"grid"`
	Groups         []string       `json:"groups"`
	Sizes          []int          `json:"sizes"`
	Means          array.Matrix   `json:"means"`
	MeanTest       Test           `json:"mean_test"`
	PointwiseTest  PointwiseTest  `json:"pointwise_test"`
	CovarianceTest CovarianceTest `json:"covariance_test"`
	Differences    []Difference   `json:"differences"`
	CriticalValue  float64        `json:"critical_value"`
	Level          float64        `json:"level"`
	Permutations   int            `json:"permutations"`
	Seed           int64          `json:"seed"`
}

// Analysis is the catalogue's entry.
var Analysis = engine.Define(engine.Definition[Params, *Result]{
	Name:  "compare",
	Roles: []engine.Role{curveset.X},
	Check: func(in engine.Shapes, _ Params) error {
		if err := curveset.CheckLabelled(in.Of("x")); err != nil {
			return err
		}
		return curveset.CheckSize(in.Of("x"), 4)
	},
	Memory: memory,
	Run:    func(ctx context.Context, in engine.Inputs, p Params) (*Result, error) { return Groups(ctx, in["x"], p) },
})

func memory(in engine.Shapes, p Params) float64 {
	n, points := in.Size("x")
	groups, side, draws := min(n/2, mostGroups), min(n, points), float64(p.Permutations)
	k := side
	if p.Components > 0 {
		k = min(k, float64(p.Components))
	}
	sets := min(float64(mostSets(int(n), int(points))), 2*groups*draws)
	covariances := min(momentsInBatch, sets*float64(width+momentsOf(int(k)))) + n*k/2 + groups*k*k
	perCore := tableEntries*width + sets*(n/perWord+3*width) + n + covariances
	axes := n*points + 3*side*side + linalg.BufferNumbers(n, points)
	return 8 * (max(axes, parallel.Workers(min(draws, float64(mostTasks(int(n), int(points)))))*perCore) + 3*k*n + 4*groups*(groups+1)*points + 4*draws)
}

// Groups compares the groups of complete, labelled curves.
func Groups(ctx context.Context, x *dataset.Dataset, p Params) (*Result, error) {
	groups, err := curveset.GroupBy(x.Labels, 2, 2)
	if err != nil {
		return nil, err
	}
	if len(groups.Labels) > mostGroups {
		return nil, fault.Input("x/labels", "has %d groups, but at most %d can be compared: merge some", len(groups.Labels), mostGroups)
	}
	s, err := newSample(ctx, x, groups, p)
	if err != nil {
		return nil, err
	}
	if floats.Max(s.variances.Data) == 0 {
		return nil, fault.Input("x", "has no variation within its groups: the curves of each are identical, so there is no spread to judge differences by")
	}
	r := &Result{Grid: x.Grid, Groups: groups.Labels, Sizes: groups.Sizes(), Means: s.means, Level: p.Level, Permutations: p.Permutations, Seed: p.Seed}
	if err := s.test(ctx, r); err != nil {
		return nil, err
	}
	if missing := array.CountMissing(r.PointwiseTest.Statistic); missing > 0 {
		engine.Warn(ctx, "no_variation", "#/inputs/x", "pointwise_test is null at %s where the curves of each group agree exactly", fault.Count(missing, "point"))
	}
	if math.IsNaN(r.CriticalValue) {
		engine.Warn(ctx, "band_unbounded", "#/inputs/x/labels", "critical_value and the simultaneous bands are null: groups this small bound no band at the level %v", p.Level)
	}
	return r, nil
}

// warnOfImbalance tells of the one design in which shuffling makes the greatest statistic too small.
func (s *sample) warnOfImbalance(ctx context.Context) {
	spreads, largest := linalg.MulVec(s.variances, s.weights), floats.MaxIdx(s.sizes)
	for g, size := range s.sizes {
		if 1.5*size <= s.sizes[largest] && spreads[g] > 2*spreads[largest] {
			engine.Warn(ctx, "unbalanced_groups", "#/inputs/x/labels",
				"the group %s is smaller than %s and varies more, which makes adjusted_p_value too small: use the simultaneous bands to say where the means differ",
				fault.Quote(s.Labels[g]), fault.Quote(s.Labels[largest]))
		}
	}
}

func (s *sample) test(ctx context.Context, r *Result) error {
	scores, err := s.whitenedScores(ctx)
	if err != nil {
		return err
	}
	if r.CovarianceTest, err = s.testCovariances(engine.Part(ctx, 0, 0.2), scores); err != nil {
		return err
	}
	flipped, err := s.flipSigns(engine.Part(ctx, 0.2, 0.4))
	if err != nil {
		return err
	}
	r.CriticalValue = s.criticalValue(flipped)
	if r.Differences, err = s.differences(ctx, r.CriticalValue); err != nil {
		return err
	}
	if r.MeanTest, r.PointwiseTest, err = s.testMeans(engine.Part(ctx, 0.4, 1)); err != nil {
		return err
	}
	if len(s.sizes) == 2 {
		s.allowForSpreads(r.PointwiseTest, flipped)
	} else {
		s.warnOfImbalance(ctx)
	}
	return nil
}
