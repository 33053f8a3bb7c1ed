package lagcov

import (
	"context"
	"math"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// An Imager multiplies vectors by an operator that depends on the frequency.
type Imager interface {
	// Images returns, for each frequency, the image of each row of its vectors.
	Images(ctx context.Context, frequencies []float64, vectors []linalg.Complex) ([]linalg.Complex, error)
}

// DensityImager returns the spectral density of y on x, for about so many vectors a frequency. It
// forms the covariances, which can far outweigh the data, only if that halves the work.
func DensityImager(ctx context.Context, y, x *Series, w Window, vectors int) (Imager, error) {
	if lags := 2*w.Reach(x.N) + 1; vectors*x.N*(x.Dim+y.Dim+lags) < 2*lags*x.Dim*y.Dim {
		return unformedDensity{y, x, w}, nil
	}
	return Density(ctx, y, x, w)
}

// Images makes a transform an [Imager].
func (t Transform) Images(ctx context.Context, frequencies []float64, vectors []linalg.Complex) ([]linalg.Complex, error) {
	images := make([]linalg.Complex, len(frequencies))
	return images, Sweep(ctx, frequencies, func(_ *linalg.Solver, f int, at []linalg.Complex) error {
		v := vectors[f]
		image := linalg.Complex{Re: array.New(v.Re.Rows, t.Terms.Rows), Im: array.New(v.Re.Rows, t.Terms.Rows)}
		for i := range t.Terms.Rows {
			re, im := at[0].Re.Row(i), at[0].Im.Row(i)
			for j := range v.Re.Rows {
				image.Re.Set(j, i, linalg.Dot(re, v.Re.Row(j))-linalg.Dot(im, v.Im.Row(j)))
				image.Im.Set(j, i, linalg.Dot(re, v.Im.Row(j))+linalg.Dot(im, v.Re.Row(j)))
			}
		}
		images[f] = image
		return nil
	}, t)
}

// unformedDensity uses that F(θ) v = (1/2πn) Σₜ Yₜ exp(−itθ) Σᵤ W((t − u)/b) exp(iuθ) Xᵤ'v.
type unformedDensity struct {
	y, x   *Series
	window Window
}

func (d unformedDensity) Images(ctx context.Context, frequencies []float64, vectors []linalg.Complex) ([]linalg.Complex, error) {
	reach := d.window.Reach(d.x.N)
	moving := newMovingSum(-reach, reach, func(h int) float64 { return d.window.Weight(h) / (2 * math.Pi * float64(d.x.N)) })
	images := make([]linalg.Complex, len(frequencies))
	return images, parallel.For(ctx, len(frequencies), func(f int) error {
		v, k := vectors[f], vectors[f].Re.Rows
		if k == 0 {
			return nil
		}
		both := array.New(2*k, d.x.Dim)
		copy(both.Data[copy(both.Data, v.Re.Data):], v.Im.Data)
		scores, err := linalg.Product(ctx, d.x.View, linalg.Of(both).T())
		if err != nil {
			return err
		}
		modulate(scores, frequencies[f])
		moved := array.New(scores.Rows, scores.Cols)
		if err := moving.fill(ctx, moved, FromCoordinates(linalg.Of(scores)), 0); err != nil {
			return err
		}
		modulate(moved, -frequencies[f])
		both, err = linalg.Product(ctx, linalg.Of(moved).T(), d.y.View)
		images[f] = linalg.Complex{Re: both.Slice(0, k), Im: both.Slice(k, 2*k)}
		return err
	})
}

// modulate multiplies row t, which holds real parts and then imaginary ones, by exp(itθ).
func modulate(m array.Matrix, theta float64) {
	for t := range m.Rows {
		sin, cos := math.Sincos(float64(t) * theta)
		re, im := m.Row(t)[:m.Cols/2], m.Row(t)[m.Cols/2:]
		for j := range re {
			re[j], im[j] = cos*re[j]-sin*im[j], sin*re[j]+cos*im[j]
		}
	}
}
