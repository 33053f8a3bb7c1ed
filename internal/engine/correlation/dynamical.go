package correlation

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// Dynamical returns the mean cosine of the L² angle between paired curves, once each has lost its
// own average over time and, if center is set, the mean curve (Dubin and Müller 2005).
func Dynamical(ctx context.Context, x, y *dataset.Dataset, center bool) (r *Result, err error) {
	if !engine.SameGrid(x.Grid, y.Grid) {
		return nil, fault.Input("y", `is not on the grid of x, as the method "dynamical" needs: smooth one onto the grid of the other`)
	}
	shares := linalg.Trapezoid(x.Grid)
	floats.Scale(1/floats.Sum(shares), shares)
	roots := linalg.Sqrt(shares)
	samples := [2]shapes{{"x", x, make([]float64, len(shares)), shares, roots}, {"y", y, make([]float64, len(shares)), shares, roots}}
	for i := 0; center && i < len(samples); i++ {
		if samples[i].mean, err = linalg.ColumnMeans(ctx, samples[i].curves.Values); err != nil {
			return nil, err
		}
	}
	cosines := make([]float64, x.Rows())
	err = parallel.Chunks(ctx, len(cosines), 256, func(lo, hi int) error {
		a, b := make([]float64, len(shares)), make([]float64, len(shares))
		for i := lo; i < hi; i++ {
			if err := errors.Join(samples[0].unit(a, i), samples[1].unit(b, i)); err != nil {
				return err
			}
			cosines[i] = max(-1, min(1, linalg.Dot(a, b)))
		}
		return nil
	})
	spread := math.Sqrt(stats.Variance(cosines) / float64(len(cosines)))
	return &Result{Correlations: []float64{stats.Mean(cosines)}, CurveCorrelations: cosines, StandardError: &spread}, err
}

// shapes are curves without their levels.
type shapes struct {
	role          string
	curves        *dataset.Dataset
	mean          []float64
	shares, roots []float64 // of the domain, at each point
}

// unit stores the shape of curve i as a unit vector.
func (s shapes) unit(out []float64, i int) error {
	curve := s.curves.Values.Row(i)
	floats.SubTo(out, curve, s.mean)
	floats.AddConst(-linalg.Dot(s.shares, out), out)
	floats.Mul(out, s.roots)
	norm := math.Sqrt(linalg.Dot(out, out))
	if norm <= stats.Rounding*max(stats.MaxAbs(curve), math.Abs(s.mean[0])) {
		return fault.Input(s.role, "has a curve, %s, that is flat once its own level (and with center the mean curve) is taken away, so it has no direction: leave it out", s.curves.Name(i))
	}
	floats.Scale(1/norm, out)
	return nil
}
