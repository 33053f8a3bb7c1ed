package describe

import (
	"context"
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// sample is the values of curves, with their moments.
type sample struct {
	array.Matrix
	Moments
	norms      []float64    // √∫x² of each curve
	chosen     [][][]uint16 // see listChosen
	covariance array.Matrix // only if there are no gaps
}

// newSample takes the variances from the covariances, if those are wanted and there are no gaps.
func newSample(ctx context.Context, values array.Matrix, weights []float64, wantsCovariance bool) (s *sample, err error) {
	s = &sample{Matrix: values, norms: make([]float64, values.Rows)}
	if err := s.setMeans(ctx, values, func(lo, hi int) { s.setNorms(lo, hi, weights) }); err != nil {
		return nil, err
	}
	if !wantsCovariance || !s.complete() {
		return s, s.setVariances(ctx, values)
	}
	s.covariance, err = linalg.Covariance(ctx, values, s.Mean)
	for j := range s.Cols {
		s.Variance = append(s.Variance, s.covariance.At(j, j))
	}
	return s, err
}

func (s *sample) setNorms(lo, hi int, weights []float64) {
	var weighted array.Matrix
	for i := lo; i < hi; i++ {
		weighted = linalg.Of(s.Slice(i, i+1)).ScaleCols(weights).MatrixIn(weighted.Data)
		s.norms[i] = math.Sqrt(linalg.Dot(weighted.Data, s.Row(i)))
	}
}

func (s *sample) centred() linalg.View { return linalg.Of(s.Matrix).Centered(s.Mean) }

func (s *sample) complete() bool { return slices.Min(s.Count) == s.Rows }

// association holds a figure for each column of one sample (first index) with each of another.
type association struct{ covariance, correlation array.Matrix }

// covariances returns the association of x with y, which is symmetric if they are the same pointer.
func covariances(ctx context.Context, x, y *sample) (a association, err error) {
	a.correlation = array.New(x.Cols, y.Cols)
	if x.complete() && y.complete() {
		err = a.setComplete(ctx, x, y)
	} else {
		err = a.setPairwise(ctx, x, y)
	}
	for j := 0; err == nil && x == y && j < x.Cols; j++ { // rounding must not show where the answer is known
		a.covariance.Set(j, j, x.Variance[j])
		if x.Variance[j] > 0 {
			a.correlation.Set(j, j, 1)
		}
	}
	return a, err
}

func (a *association) setComplete(ctx context.Context, x, y *sample) (err error) {
	if x == y {
		a.covariance = x.covariance
	} else {
		a.covariance, err = linalg.CrossCovariance(ctx, x.Matrix, x.Mean, y.Matrix, y.Mean)
	}
	if err != nil {
		return err
	}
	xSD, ySD := linalg.Sqrt(x.Variance), linalg.Sqrt(y.Variance)
	return parallel.Chunks(ctx, x.Cols, chunkRows(a.covariance), func(lo, hi int) error {
		for i := lo; i < hi; i++ {
			out := a.correlation.Row(i)
			for j, c := range a.covariance.Row(i) {
				out[j] = correlation(c, xSD[i]*ySD[j])
			}
		}
		return nil
	})
}

// correlation returns a covariance over a product of standard deviations, or NaN if that is 0.
func correlation(covariance, spread float64) float64 {
	switch r := covariance / spread; {
	case spread == 0:
		return math.NaN()
	case math.Abs(r) > 1:
		return math.Copysign(1, r)
	default:
		return r
	}
}
