package change

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/lagcov"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// segmenter looks for shifts in the mean of the rows of values.
type segmenter struct {
	values  array.Matrix
	weights []float64
	Params
}

// stretch is the test of rows lo to hi − 1. Location counts from the first row of all.
type stretch struct {
	lo, hi, location int
	variance         float64
	Test
}

// segment returns the test of all the rows and, in time order, the stretches that binary
// segmentation splits.
func (s segmenter) segment(ctx context.Context, x *lagcov.Series) (whole *stretch, splits []*stretch, err error) {
	whole = &stretch{hi: x.N}
	if err := s.test(ctx, whole, x); err != nil {
		return nil, nil, err
	}
	var steady []*stretch
	for open := []*stretch{whole}; ; {
		for _, st := range open {
			if !s.significant(st) {
				steady = append(steady, st)
			}
		}
		open = slices.DeleteFunc(open, func(st *stretch) bool { return !s.significant(st) })
		if len(open) == 0 {
			break
		}
		slices.SortStableFunc(open, func(a, b *stretch) int { return cmp.Compare(b.Statistic, a.Statistic) })
		split := open[0]
		if splits = append(splits, split); len(splits) == s.MaxChanges {
			break
		}
		engine.Progress(ctx, float64(len(splits))/float64(s.MaxChanges))
		sides := []*stretch{{lo: split.lo, hi: split.location}, {lo: split.location, hi: split.hi}}
		if err := parallel.For(ctx, len(sides), func(i int) error { return s.testPart(ctx, sides[i]) }); err != nil {
			return nil, nil, err
		}
		open = append(open[1:], sides...)
	}
	if len(splits) < s.MaxChanges && s.Bandwidth == 0 {
		hidden, err := s.hidden(ctx, steady, s.MaxChanges-len(splits))
		if err != nil {
			return nil, nil, err
		}
		splits = append(splits, hidden...)
	}
	slices.SortFunc(splits, func(a, b *stretch) int { return a.location - b.location })
	return whole, splits, nil
}

func (s segmenter) significant(st *stretch) bool { return st.PValue < 1-s.Level }

// hidden returns the largest of the changes that the tests of these stretches took for dependence, as they do
// with many shifts up and down. Each has passed the test of the rows between its neighbours.
func (s segmenter) hidden(ctx context.Context, steady []*stretch, most int) (splits []*stretch, err error) {
	const persistent = 3 // times the variance, which the long-run variance must pass
	type step struct {
		stretch
		gain float64
	}
	var steps []step
	for _, st := range steady {
		if st.hi-st.lo < 3*s.MinSize || !(floats.Sum(st.Eigenvalues) > persistent*st.variance) {
			continue
		}
		x, err := s.scores(ctx, st)
		if err != nil {
			return nil, err
		}
		found := findSteps(ctx, x, s.MinSize)
		for i := 1; found != nil && i < len(found.bounds)-1; i++ {
			lo, t, hi := found.bounds[i-1], found.bounds[i], found.bounds[i+1]
			steps = append(steps, step{stretch{lo: st.lo + lo, hi: st.lo + hi, location: st.lo + t}, st.variance * found.gain(lo, t, hi)})
		}
	}
	slices.SortStableFunc(steps, func(a, b step) int { return cmp.Compare(b.gain, a.gain) })
	for _, step := range steps[:min(len(steps), 2*most)] {
		st := step.stretch
		if err := s.testPart(ctx, &st); err != nil {
			return nil, err
		}
		if st.location = step.location; s.significant(&st) {
			if splits = append(splits, &st); len(splits) == most {
				break
			}
		}
	}
	return splits, ctx.Err()
}

// scores returns the rows of a stretch along the direction of its likeliest change, with mean 0 and variance 1.
func (s segmenter) scores(ctx context.Context, st *stretch) ([]float64, error) {
	before, err := linalg.ColumnMeans(ctx, s.values.Slice(st.lo, st.location))
	if err != nil {
		return nil, err
	}
	direction, err := linalg.ColumnMeans(ctx, s.values.Slice(st.location, st.hi))
	if err != nil {
		return nil, err
	}
	floats.Sub(direction, before)
	floats.Scale(1/stats.MaxAbs(direction), direction)
	floats.Mul(direction, s.weights)
	x := linalg.MulVec(s.values.Slice(st.lo, st.hi), direction)
	floats.AddConst(-stats.Mean(x), x)
	floats.Scale(math.Sqrt(float64(len(x)))/floats.Norm(x, 2), x)
	return x, nil
}

// testPart tests a stretch if it is long enough and varies.
func (s segmenter) testPart(ctx context.Context, st *stretch) error {
	if st.PValue = 1; st.hi-st.lo < 2*s.MinSize {
		return nil
	}
	x, err := lagcov.New(ctx, s.values.Slice(st.lo, st.hi), s.weights)
	if err != nil || x.CheckVariation("x") != nil {
		return err
	}
	return s.test(ctx, st, x)
}

// test compares the largest ‖X₁ + … + Xₖ‖²/n of a stretch with the largest Σⱼ λⱼ Bⱼ(k/n)².
//
// Reference: Aue, Rice and Sönmez (2018), Journal of the Royal Statistical Society B 80, 509-529.
// Their long-run covariance comes from curves centred on each side of the change, which finds far
// too many changes in short series. Ours is that of the null hypothesis.
func (s segmenter) test(ctx context.Context, st *stretch, x *lagcov.Series) (err error) {
	rows := s.values.Slice(st.lo, st.hi)
	st.Cusum, st.variance = cusum(rows, x.Mean, s.weights), x.Trace
	before := s.peak(st.Cusum)
	st.location, st.Statistic = st.lo+before, st.Cusum[before-1]
	if st.Window, err = s.window(ctx, rows, before); err != nil {
		return err
	}
	if err := st.findEigenvalues(ctx, x); err != nil {
		return err
	}
	st.PValue, err = newBridgeMaximum(st.Eigenvalues, x.N, s.MinSize, mostTimes).tail(ctx, st.Statistic, s.Simulations, s.Seed)
	return err
}

// peak returns the number of rows before the likeliest change.
func (s segmenter) peak(cusum []float64) int {
	return s.MinSize + floats.MaxIdx(cusum[s.MinSize-1:len(cusum)-s.MinSize])
}

// window chooses the bandwidth, if none is given, from rows that are centred separately between
// the likeliest changes. A shift left in would pass for long memory, widen the window and hide itself.
func (s segmenter) window(ctx context.Context, rows array.Matrix, before int) (lagcov.Window, error) {
	if s.Bandwidth > 0 {
		return s.Window, nil
	}
	centred := rows.Clone()
	for _, side := range []array.Matrix{centred.Slice(0, before), centred.Slice(before, rows.Rows)} {
		if err := centre(ctx, side); err != nil {
			return s.Window, err
		}
		if side.Rows < 2*s.MinSize {
			continue
		}
		middle := s.peak(cusum(side, make([]float64, side.Cols), s.weights))
		if err := cmp.Or(centre(ctx, side.Slice(0, middle)), centre(ctx, side.Slice(middle, side.Rows))); err != nil {
			return s.Window, err
		}
	}
	x, err := lagcov.New(ctx, centred, s.weights)
	if err != nil {
		return s.Window, err
	}
	return s.ForLongRun(ctx, x)
}

func centre(ctx context.Context, rows array.Matrix) error {
	mean, err := linalg.ColumnMeans(ctx, rows)
	if err != nil {
		return err
	}
	for i := range rows.Rows {
		floats.Sub(rows.Row(i), mean)
	}
	return nil
}
