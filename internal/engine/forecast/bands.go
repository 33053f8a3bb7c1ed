package forecast

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/lagcov"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/random"
	"github.com/loeve-fda/loeve/internal/engine/stats"
)

const (
	simultaneous = "simultaneous"

	mostOrigins     = 1000 // the latest ones, whose errors set the bands
	enoughOutside   = 5    // independent errors expected outside a band, for trusting their own quantile
	simulatedCurves = 2000 // otherwise: Gaussian curves drawn for a simultaneous band,
	mostMixed       = 200  // each a random mixture of this many errors
)

// bandWidths returns half the width of the band at each step: the root mean square of the method's
// errors at that step, times a critical value, times an allowance for errors being smaller in the
// sample than after it.
func (a application) bandWidths(ctx context.Context, errors, first array.Matrix, p Params) (array.Matrix, error) {
	widths := array.New(p.Horizon, errors.Cols)
	measured := max(1, min(p.Horizon, errors.Rows/3))
	rows := float64(a.Remainder.Rows - a.method.warmup())
	spent := func(overlap float64) float64 {
		return min(rows-1, a.method.spent(overlap, rows)+float64(a.Period-1+a.regressors.Cols))
	}
	c := critical{level: p.Level, wholeCurve: p.Band == simultaneous, seed: p.Seed}
	err := a.method.propagate(ctx, errors, first, measured, func(step int, errors array.Matrix) error {
		standard := standardise(errors, widths.Row(step-1))
		overlap := persistence(standard, step)
		value, err := c.value(ctx, standard, float64(errors.Rows)/overlap*(1-spent(1)/rows))
		floats.Scale(value*math.Sqrt((rows+spent(overlap))/(rows-spent(overlap))), widths.Row(step-1))
		return err
	})
	if measured < p.Horizon {
		engine.Warn(ctx, "band_extrapolated", "#/params/horizon", "x is too short to measure errors past step %d, so the later bands only continue the growth of the earlier ones", measured)
		extrapolate(widths, measured)
	}
	return widths, err
}

// standardise sets scales to the root mean square of each column, and returns the errors over it.
func standardise(errors array.Matrix, scales []float64) array.Matrix {
	for t := range errors.Rows {
		for j, e := range errors.Row(t) {
			scales[j] += e * e
		}
	}
	floats.Scale(1/float64(errors.Rows), scales)
	inverse, negligible := make([]float64, len(scales)), 1e-20*slices.Max(scales)
	for j, square := range scales {
		if scales[j] = math.Sqrt(square); square > negligible {
			inverse[j] = 1 / scales[j]
		}
	}
	standard := array.New(errors.Rows, errors.Cols)
	for t := range errors.Rows {
		floats.MulTo(standard.Row(t), errors.Row(t), inverse)
	}
	return standard
}

// persistence returns how many consecutive errors are worth one independent one: the variance of
// their moving sums over what independent errors would give.
func persistence(errors array.Matrix, step int) float64 {
	window := min(max(2*step, int(math.Cbrt(float64(errors.Rows)))), errors.Rows/2)
	sum, total := make([]float64, errors.Cols), 0.0
	for t := range errors.Rows {
		floats.Add(sum, errors.Row(t))
		if t >= window {
			floats.Sub(sum, errors.Row(t-window))
		}
		total += linalg.Dot(sum, sum)
	}
	if ratio := total / (float64(window) * lagcov.SquaredNorm(errors)); ratio > 1 {
		return min(ratio, float64(window))
	}
	return 1
}

// critical finds the multiple of the scale within which a value, or a whole curve, stays.
type critical struct {
	level      float64
	wholeCurve bool
	seed       int64
	normals    array.Matrix // drawn when first needed
}

// value takes the quantile of the standardised errors themselves, which it overwrites, if they are
// worth enough independent ones. Otherwise it takes them to be Gaussian, with an estimated variance.
func (c *critical) value(ctx context.Context, standard array.Matrix, independent float64) (float64, error) {
	if independent*(1-c.level) >= enoughOutside {
		z := c.quantile(standard)
		// Each error helped to set its own scale, which the next one will not.
		return z * math.Sqrt((independent-1)/max(independent-z*z, independent/2)), nil
	}
	z := stats.Z(c.level)
	if c.wholeCurve {
		curves, err := c.simulate(ctx, standard)
		if err != nil {
			return 0, err
		}
		z = max(z, c.quantile(curves))
	}
	return -distuv.StudentsT{Sigma: 1, Nu: max(2, independent)}.Quantile(distuv.UnitNormal.CDF(-z)), nil
}

// quantile returns that of the magnitudes of the values, or of each curve's largest. Points with no
// error, such as those seen already, do not count. It overwrites curves.
func (c *critical) quantile(curves array.Matrix) float64 {
	sizes := curves.Data[:0]
	if c.wholeCurve {
		for t := range curves.Rows {
			sizes = append(sizes, stats.MaxAbs(curves.Row(t)))
		}
	} else {
		for _, v := range curves.Data {
			if v != 0 {
				sizes = append(sizes, math.Abs(v))
			}
		}
	}
	if len(sizes) == 0 {
		return 0
	}
	return stats.Select(sizes, min(len(sizes), int(math.Ceil(c.level*float64(len(sizes)+1))))-1)
}

// simulate draws Gaussian curves of unit variance with the correlations of the standardised errors.
func (c *critical) simulate(ctx context.Context, standard array.Matrix) (array.Matrix, error) {
	picked := make([]int, min(standard.Rows, mostMixed))
	for i := range picked {
		picked[i] = i * standard.Rows / len(picked)
	}
	if c.normals.Data == nil {
		c.normals = array.New(simulatedCurves, len(picked))
		random.New(c.seed, 0).FillNormal(c.normals.Data)
	}
	mixed := standardise(standard.Pick(picked), make([]float64, standard.Cols))
	floats.Scale(1/math.Sqrt(float64(mixed.Rows)), mixed.Data)
	return linalg.Product(ctx, linalg.Of(c.normals).Cols(0, mixed.Rows), linalg.Of(mixed))
}

// extrapolate continues the widths past the measured steps as a power of the step, between none and
// the first. With one step to go on, it takes a random walk's.
func extrapolate(widths array.Matrix, measured int) {
	power, last, half := 0.5, widths.Row(measured-1), (measured+1)/2
	if earlier := floats.Sum(widths.Row(half - 1)); half < measured && earlier > 0 {
		power = max(0, min(1, math.Log(floats.Sum(last)/earlier)/math.Log(float64(measured)/float64(half))))
	}
	for step := measured + 1; step <= widths.Rows; step++ {
		floats.ScaleTo(widths.Row(step-1), math.Pow(float64(step)/float64(measured), power), last)
	}
}
