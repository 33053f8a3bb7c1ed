package classify

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
)

// Discriminant takes each class to be Gaussian in the principal scores (Hall, Poskitt and Presnell
// 2001). The Cholesky factor of a covariance holds those of its leading blocks, so one fit serves
// every number of components.
type Discriminant struct {
	LogPriors []float64      `json:"log_priors"`
	Means     array.Matrix   `json:"means"`
	Factors   []array.Matrix `json:"factors"` // one a class, each as large as its covariance is regular
}

// fitDiscriminants returns the linear and the quadratic discriminant of the scores of each class's rows.
func fitDiscriminants(ctx context.Context, scores array.Matrix, variances []float64, classes [][]int, memory *array.Matrix) (linear, quadratic Discriminant, err error) {
	k, n := scores.Cols, 0
	for _, rows := range classes {
		n += len(rows)
	}
	d, pooled := Discriminant{Means: array.New(len(classes), k)}, array.New(k, k)
	var own []array.Matrix
	for g, rows := range classes {
		members := scores.PickInto(memory.Resize(len(rows), k), rows)
		mean, err := linalg.ColumnMeans(ctx, members)
		if err != nil {
			return d, d, err
		}
		scatter, err := linalg.GramOf(ctx, linalg.Of(members).Centered(mean))
		if err != nil {
			return d, d, err
		}
		factor, err := regularFactor(ctx, scatter, len(rows)-1, variances)
		if err != nil {
			return d, d, err
		}
		copy(d.Means.Row(g), mean)
		floats.Add(pooled.Data, scatter.Data)
		d.LogPriors, own = append(d.LogPriors, math.Log(float64(len(rows))/float64(n))), append(own, factor)
	}
	shared, err := regularFactor(ctx, pooled, n-len(classes), variances)
	linear, quadratic = d, d
	linear.Factors, quadratic.Factors = slices.Repeat([]array.Matrix{shared}, len(classes)), own
	return linear, quadratic, err
}

// regularFactor returns the Cholesky factor of the largest leading block of scatter / freedom that
// is regular: where no pivot is lost in the rounding of that score's variance over all classes.
func regularFactor(ctx context.Context, scatter array.Matrix, freedom int, variances []float64) (array.Matrix, error) {
	for k := min(scatter.Rows, freedom); k > 0; k-- {
		block := linalg.Of(scatter).Rows(0, k).Cols(0, k).Matrix()
		floats.Scale(1/float64(freedom), block.Data)
		c, err := linalg.CholeskyInPlace(ctx, block)
		if errors.Is(err, linalg.ErrSingular) {
			continue
		}
		regular := 0
		for err == nil && regular < k && c.L.At(regular, regular) > 1e-7*math.Sqrt(variances[regular]) {
			regular++
		}
		if err != nil || regular == k {
			return c.L, err
		}
	}
	return array.Matrix{}, nil
}

// components returns the most that the discriminant can use.
func (d Discriminant) components() int {
	most := d.Means.Cols
	for _, factor := range d.Factors {
		most = min(most, factor.Rows)
	}
	return most
}

// posteriors returns a function that gives a curve's class probabilities from its scores: row k
// for the first k+1 components. Each call overwrites the last one's answer.
func (d Discriminant) posteriors(components int) func(scores []float64) array.Matrix {
	out, whitened := array.New(components, len(d.Factors)), make([]float64, components)
	logPivots := array.New(len(d.Factors), components)
	for g, factor := range d.Factors {
		for k := range components {
			logPivots.Set(g, k, math.Log(factor.At(k, k)))
		}
	}
	return func(scores []float64) array.Matrix {
		for g, factor := range d.Factors {
			density := d.LogPriors[g]
			for k := range components {
				whitened[k] = (scores[k] - d.Means.At(g, k) - linalg.Dot(whitened[:k], factor.Row(k))) / factor.At(k, k)
				density -= whitened[k]*whitened[k]/2 + logPivots.At(g, k)
				out.Set(k, g, density)
			}
		}
		for k := range components {
			row := out.Row(k)
			greatest := floats.Max(row)
			for g, density := range row {
				row[g] = math.Exp(density - greatest)
			}
			floats.Scale(1/floats.Sum(row), row)
		}
		return out
	}
}

// votes stores the share of each class among the neighbours.
func votes(shares []float64, neighbours []int32, classOf []int) {
	clear(shares)
	for _, row := range neighbours {
		shares[classOf[row]]++
	}
	for g := range shares {
		shares[g] /= float64(len(neighbours))
	}
}
