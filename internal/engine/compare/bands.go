package compare

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/loeve-fda/loeve/internal/engine/random"
	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// Band is an interval at each point.
type Band struct {
	Lower []float64 `json:"lower"`
	Upper []float64 `json:"upper"`
}

// Difference is the mean curve of one group less that of a later one.
type Difference struct {
	Groups        []string  `json:"groups"`
	Estimate      []float64 `json:"estimate"`
	StandardError []float64 `json:"standard_error"`
	Pointwise     Band      `json:"pointwise"`
	Simultaneous  Band      `json:"simultaneous"`
}

// flipSigns returns draws of the greatest |t| over all points and pairs, when each residual curve
// has a random sign (Telschow and Schwartzman 2022).
func (s *sample) flipSigns(ctx context.Context) ([]float64, error) {
	greatest, size := make([]float64, s.Permutations), s.batchSize(len(s.sizes))
	return greatest, s.drawAll(ctx, signStream, size, func() batch {
		adder, plus := newAdder(), make([]subsets, len(s.sizes))
		for g, rows := range s.Rows {
			plus[g] = newSubsets(len(rows), size)
		}
		t := &signTally{make([]strip, len(plus)*size), make([]signedGroup, len(plus)), make([]byLane, size)}
		return func(rng *random.Stream, lo, hi int) error {
			for g := range plus {
				rng.FillUint64(plus[g].resized(hi - lo).bits)
			}
			t.greatest = t.greatest[:hi-lo]
			clear(t.greatest)
			for first := 0; first < s.x.Cols && ctx.Err() == nil; first += width {
				for g, rows := range s.Rows {
					adder.sum(t.sums[g*(hi-lo):], plus[g].resized(hi-lo), centred(s.x, rows, s.means.Row(g), first))
					t.groups[g] = s.signedGroup(g, first)
				}
				t.add(0)
				t.add(lanes)
			}
			for d := range t.greatest {
				greatest[lo+d] = math.Sqrt(floats.Max(t.greatest[d][:]))
			}
			return ctx.Err()
		}
	})
}

func (s *sample) signedGroup(g, first int) signedGroup {
	size := s.sizes[g]
	group := signedGroup{offset: stripOf(s.offsets.Row(g), first), spread: stripOf(s.variances.Row(g), first), scale: 2 / size, shrink: 1 / (size - 1)}
	floats.Scale((1-1e-13)/size, group.spread[:]) // a variance within rounding of 0 comes out below it
	return group
}

// criticalValue returns the quantile of those draws, or NaN if it is unbounded.
func (s *sample) criticalValue(flipped []float64) float64 {
	if critical := stats.Quantile(slices.Clone(flipped), s.Level); !math.IsInf(critical, 0) {
		return critical
	}
	return math.NaN()
}

func (s *sample) differences(ctx context.Context, critical float64) ([]Difference, error) {
	var pairs [][2]int
	for g := range s.sizes {
		for h := g + 1; h < len(s.sizes); h++ {
			pairs = append(pairs, [2]int{g, h})
		}
	}
	differences := make([]Difference, len(pairs))
	return differences, parallel.For(ctx, len(pairs), func(k int) error {
		differences[k] = s.difference(pairs[k][0], pairs[k][1], critical)
		return nil
	})
}

// difference gives Welch's intervals, with Satterthwaite's degrees of freedom.
func (s *sample) difference(g, h int, critical float64) Difference {
	p, t := s.x.Cols, 0.0
	estimate := floats.SubTo(make([]float64, p), s.gaps.Row(g), s.gaps.Row(h))
	spread, pointwise, simultaneous := make([]float64, p), make([]float64, p), make([]float64, p)
	for j := range p {
		a, b := s.variances.At(g, j)/s.sizes[g], s.variances.At(h, j)/s.sizes[h]
		if a+b == 0 {
			continue
		}
		share := a / (a + b)
		freedom := 1 / (share*share/(s.sizes[g]-1) + (1-share)*(1-share)/(s.sizes[h]-1))
		t = studentQuantile(freedom, (1-s.Level)/2, t)
		spread[j] = math.Sqrt(a + b)
		pointwise[j], simultaneous[j] = t*spread[j], max(t, critical)*spread[j]
	}
	band := func(halfWidth []float64) Band {
		return Band{floats.SubTo(make([]float64, p), estimate, halfWidth), floats.AddTo(make([]float64, p), estimate, halfWidth)}
	}
	return Difference{[]string{s.Labels[g], s.Labels[h]}, estimate, spread, band(pointwise), band(simultaneous)}
}

// studentQuantile returns the t that is exceeded with the given chance. From a near guess, Halley's
// method takes a tenth of the time of a fresh search.
func studentQuantile(freedom, tail, t float64) float64 {
	student := distuv.StudentsT{Sigma: 1, Nu: freedom}
	refine := func() (settled bool) {
		for try := 0; try < 3 && t > 0.1 && !settled; try++ {
			step := (student.CDF(-t) - tail) / student.Prob(t)
			if !(math.Abs(step) < t/4) {
				break
			}
			t, settled = t+step/(1-step*(freedom+1)*t/(2*(freedom+t*t))), math.Abs(step) < 1e-6*t
		}
		return settled
	}
	if !refine() {
		t = -student.Quantile(tail)
		refine()
	}
	return t
}
