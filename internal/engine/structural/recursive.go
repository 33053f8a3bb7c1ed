package structural

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
)

// recursive is least squares with one observation added at a time, by Givens rotations. Run on the
// innovations of the covariates and of x, it does what making the coefficients diffuse states would
// (de Jong 1991), and loses no digits to a start at which they are barely determined.
type recursive struct {
	upper     array.Matrix // R, and the rotated response in the last column; a row of zeros is a direction not yet seen
	rounding  []float64    // the size below which each covariate's innovation counts as zero
	squares   float64
	remainder []float64
}

func newRecursive(rounding []float64) *recursive {
	m := len(rounding)
	return &recursive{upper: array.New(m, m+1), rounding: rounding, remainder: make([]float64, m+1)}
}

// predict returns the estimate of b'z and its variance, which may be +Inf.
func (r *recursive) predict(z []float64) (mean, variance float64) {
	m := len(z)
	r.remainder[m] = 0
	copy(r.remainder, z)
	for j := range z {
		row := r.upper.Row(j)
		if row[j] != 0 {
			u := r.remainder[j] / row[j]
			floats.AddScaled(r.remainder[j:], -u, row[j:])
			variance += u * u
		} else if math.Abs(r.remainder[j]) > r.rounding[j] {
			return math.NaN(), math.Inf(1)
		}
	}
	return -r.remainder[m], variance
}

// add observes y = b'z + noise of this variance.
func (r *recursive) add(z []float64, y, variance float64) {
	m, weight := len(z), 1/math.Sqrt(variance)
	floats.ScaleTo(r.remainder[:m], weight, z)
	r.remainder[m] = weight * y
	for j := range z {
		row := r.upper.Row(j)
		if row[j] == 0 && math.Abs(r.remainder[j]) <= weight*r.rounding[j] {
			continue
		}
		length := math.Hypot(row[j], r.remainder[j])
		c, s := row[j]/length, r.remainder[j]/length
		for i := j; i <= m; i++ {
			row[i], r.remainder[i] = c*row[i]+s*r.remainder[i], c*r.remainder[i]-s*row[i]
		}
	}
	r.squares += r.remainder[m] * r.remainder[m]
}

// logDet returns the logarithm of the determinant of the information in b.
func (r *recursive) logDet() (sum float64) {
	for j := range r.upper.Rows {
		sum += 2 * math.Log(r.upper.At(j, j))
	}
	return sum
}

// coefficients returns b and its standard errors.
func (r *recursive) coefficients() (b, standardErrors []float64) {
	for j := range r.upper.Rows {
		unit := make([]float64, r.upper.Rows)
		unit[j] = 1
		mean, variance := r.predict(unit)
		b, standardErrors = append(b, mean), append(standardErrors, variance)
	}
	return b, linalg.Sqrt(standardErrors)
}
