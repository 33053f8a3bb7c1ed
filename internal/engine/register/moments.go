package register

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// The functions here take their curves one at a time, so that a sample made on the way is never stored.

// meanOf returns the mean of n vectors, each of which add adds to a sum.
func meanOf(ctx context.Context, n, width int, add func(i int, sum []float64)) ([]float64, error) {
	sum, err := parallel.Sum(ctx, n, 1, width, func(i, _ int, sum []float64) { add(i, sum) })
	floats.Scale(1/float64(n), sum)
	return sum, err
}

// nearestMean returns the one of n vectors that is nearest their mean. A constant one has no
// features to align others to, and is passed over.
func nearestMean(ctx context.Context, n int, vector func(i int) []float64) ([]float64, error) {
	mean, err := meanOf(ctx, n, len(vector(0)), func(i int, sum []float64) { floats.Add(sum, vector(i)) })
	if err != nil {
		return nil, err
	}
	distances := make([]float64, n)
	err = parallel.For(ctx, n, func(i int) error {
		v := vector(i)
		if distances[i] = floats.Distance(v, mean, 2); constant(v) {
			distances[i] = math.Inf(1)
		}
		return nil
	})
	// Two curves are always equally near their mean, and rounding must not choose between them.
	nearest, i := floats.Min(distances), 0
	for distances[i] > nearest*(1+1e-9) {
		i++
	}
	return vector(i), err
}

func constant(values []float64) bool { return floats.Min(values) == floats.Max(values) }

// Variance splits the variation of a sample (Tucker, Wu and Srivastava 2013).
type Variance struct {
	Total     float64 `json:"total"`
	Amplitude float64 `json:"amplitude"`
	Phase     float64 `json:"phase"`
}

func splitVariance(ctx context.Context, d domain, x array.Matrix, a alignment, mean []float64) (v Variance, err error) {
	if v.Total, err = d.variance(ctx, x.Rows, x.Row); err != nil {
		return v, err
	}
	if v.Amplitude, err = d.variance(ctx, x.Rows, a.aligned.Row); err != nil {
		return v, err
	}
	shape := *d.curve(mean)
	v.Phase, err = d.variance(ctx, x.Rows, func(i int) []float64 {
		inverse, shape := make([]float64, x.Cols), shape
		if a.shifts != nil {
			return shape.shifted(inverse, -a.shifts[i])
		}
		return shape.sample(inverse, polyline(inverse, a.warps.Row(i), d.times, d.times))
	})
	return v, err
}

// variance integrates the pointwise variance of n curves, from their distances to the first.
func (d domain) variance(ctx context.Context, n int, curve func(i int) []float64) (float64, error) {
	first, p := curve(0), len(d.times)
	moments, err := meanOf(ctx, n, 2*p, func(i int, sum []float64) {
		for j, v := range curve(i) {
			v -= first[j]
			sum[j] += v
			sum[p+j] += v * v
		}
	})
	if err != nil {
		return 0, err
	}
	total := 0.0
	for j, w := range linalg.Trapezoid(d.times) {
		total += w * max(0, moments[p+j]-moments[j]*moments[j])
	}
	return total * float64(n) / float64(n-1), nil
}
