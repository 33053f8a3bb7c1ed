// Package pace finds principal components of curves that are each seen at a few irregular times,
// by conditional expectation (Yao, Müller and Wang 2005). Its cost is linear in the number of
// observations. Start with [Fit], and score curves with [Model.Predict].
package pace

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/basis"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/fault"
)

// Options tunes [Fit]. The zero value asks for the defaults.
type Options struct {
	Components    int       // how many to keep; 0 lets Explained decide
	Explained     float64   // share of the variance to reach; 0 means 0.95
	Bandwidth     Bandwidth // each is chosen by cross-validation if 0
	NoiseVariance *float64  // chosen by likelihood if nil
	Grid          basis.Grid
}

// Bandwidth holds the standard deviations of the Gaussian kernels.
type Bandwidth struct {
	Mean       float64 `json:"mean"`
	Covariance float64 `json:"covariance"`
}

// Model is a fit, in a form that can be stored.
type Model struct {
	Grid          []float64    `json:"grid"`
	Mean          []float64    `json:"mean"`
	Covariance    array.Matrix `json:"covariance"` // as smoothed, so perhaps not positive definite
	Bandwidth     Bandwidth    `json:"bandwidth"`
	NoiseVariance float64      `json:"noise_variance"`
	TotalVariance float64      `json:"total_variance"`

	// Components says how many eigenpairs are reported. The rest of the positive ones are here
	// too, because every score depends on them.
	Components     int          `json:"components"`
	Eigenvalues    []float64    `json:"eigenvalues"`
	Eigenfunctions array.Matrix `json:"eigenfunctions"`

	// Jackknife is there unless the options gave Components. With it, bands are for a subject's
	// whole curve. Without it, they are for the part that the kept components span.
	Jackknife *jackknife `json:"jackknife,omitzero"`
}

func (m *Model) process() process { return newProcess(m.Mean, m.Eigenvalues, m.Eigenfunctions) }

const (
	mostGridPoints = 2000
	longGridPoints = 501 // stand in for an input's grid that is longer than mostGridPoints
)

// Fit estimates the mean by a local line through all observations, and the covariance by a local
// plane through the products of residuals of two different observations of one curve. It then
// solves the eigenproblem with trapezoid weights. The curves are the input x, sparse, with sorted
// times, no nulls and none empty. Their order changes no bit of the model.
func Fit(ctx context.Context, x *dataset.Dataset, opt Options) (*Model, error) {
	s, err := newSample(x, opt.Grid)
	if err != nil {
		return nil, err
	}
	m := &Model{Grid: s.grid, Bandwidth: opt.Bandwidth}
	if err := m.fitMean(ctx, s); err != nil {
		return nil, err
	}
	engine.Progress(ctx, 0.2)
	if err := m.fitCovariance(ctx, s); err != nil {
		return nil, err
	}
	s.distinct = nil // as long as the data, and no longer needed
	engine.Progress(ctx, 0.6)
	variance := linalg.Dot(s.Y, s.Y) / float64(len(s.Y))
	if err := m.decompose(ctx, variance*s.span(), opt); err != nil {
		return nil, err
	}
	if opt.Components == 0 {
		if m.Jackknife, err = newJackknife(ctx, s, m.Bandwidth); err != nil {
			return nil, err
		}
	}
	if opt.NoiseVariance != nil {
		m.NoiseVariance = *opt.NoiseVariance
		return m, nil
	}
	m.NoiseVariance, err = m.likeliestNoise(ctx, s, variance)
	return m, err
}

// fitMean also replaces the sample's values by their residuals.
func (m *Model) fitMean(ctx context.Context, s *sample) (err error) {
	if m.Bandwidth.Mean == 0 {
		if m.Bandwidth.Mean, err = chooseMeanBandwidth(ctx, s); err != nil {
			return err
		}
	}
	if m.Mean, err = smoothMean(ctx, s, m.Bandwidth.Mean); err != nil {
		return err
	}
	before := floats.Norm(s.Y, math.Inf(1))
	for j, t := range s.T {
		s.Y[j] -= locate(s.points, t).in(m.Mean)
	}
	if floats.Norm(s.Y, math.Inf(1)) <= 1e-7*before {
		return errNoVariation
	}
	floats.AddConst(s.level, m.Mean)
	return nil
}

func (m *Model) fitCovariance(ctx context.Context, s *sample) (err error) {
	if m.Bandwidth.Covariance == 0 {
		if m.Bandwidth.Covariance, err = chooseCovarianceBandwidth(ctx, s); err != nil {
			return err
		}
	}
	m.Covariance, err = smoothCovariance(ctx, s, m.Bandwidth.Covariance)
	return err
}

// decompose finds the positive eigenpairs. Scale is the size of the data, in units of an eigenvalue.
func (m *Model) decompose(ctx context.Context, scale float64, opt Options) error {
	eigen, err := linalg.OperatorEigen(ctx, m.Covariance, linalg.Trapezoid(m.Grid), len(m.Grid))
	if err != nil {
		return err
	}
	if eigen.Values[0] <= max(1e-9*scale, -1e-4*eigen.Values[len(m.Grid)-1]) {
		return fault.Input("x", "has no variation between curves: values of one curve are not positively correlated, so there are no components to find")
	}
	rank := linalg.Rank(eigen.Values)
	m.Eigenvalues, m.Eigenfunctions = eigen.Values[:rank], eigen.Vectors.Slice(0, rank).Clone()
	m.TotalVariance = floats.Sum(m.Eigenvalues)
	if opt.Components > rank {
		return fault.Param("components", "is %d, but the rank of the smoothed covariance is %d: ask for that many at most", opt.Components, rank)
	}
	if m.Components = opt.Components; m.Components == 0 {
		share := opt.Explained
		if share == 0 {
			share = 0.95
		}
		for sum := 0.0; m.Components < rank && sum < share*m.TotalVariance; m.Components++ {
			sum += m.Eigenvalues[m.Components]
		}
	}
	return nil
}

// Memory estimates the most bytes that [Fit] on the input x, and [Model.Predict] on x and new_x, hold at once.
func Memory(in engine.Shapes, opt Options) float64 {
	x := in.Of("x")
	p := basis.GridCount(opt.Grid, max(basis.DefaultGridCount, x.Columns))
	points := float64(min(p, mostGridPoints))
	count, coarse := float64(x.Count), float64(coarseNodes(float64(x.Count)*float64(x.Columns)))
	nodes := min(count, mostNodes)
	if x.Kind == dataset.Curves {
		nodes = min(nodes, float64(x.Columns))
	}
	if opt.Bandwidth.Covariance == 0 {
		nodes = min(nodes, cellNodes*coarse/narrowest)
	}
	tables := min(tableBudget, count/2000*2*max(nodes*nodes, folds*coarse*coarse))
	surfaces := max(16*folds*coarse*coarse, 2*nodes*nodes+6*nodes*points)
	components := float64(opt.Components)
	if components == 0 {
		components = min(points, 50)
	}
	numbers := 5*count + tables + surfaces + linalg.BufferNumbers(nodes, points) + 11*points*points + 2*float64(x.Columns)*points
	for role, prefix := range fieldPrefixes {
		rows, _ := in.Size(role)
		numbers += 3 * rows * components
		for _, field := range []string{"fitted", "lower", "upper"} {
			numbers += in.Bulky(prefix+field, rows*points)
		}
	}
	return 8 * numbers
}
