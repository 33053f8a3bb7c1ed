package pace

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/parallel"
)

const (
	jackknifeGroups = 2 * folds // so that each refit has all the data of a fold that judged the bandwidths
	jackknifeNodes  = 51        // enough for a variance, and they bound the cost on any grid
	negligibleShare = 1e-5      // of the first eigenvalue
)

// jackknife holds the fits that each leave out one group of curves, at the model's bandwidths.
// If G of them predict a curve as c₁, c₂, ..., then estimating the mean and covariance adds the
// variance (G − 1)/G Σ (c − c̄)² to its prediction (Kott 2001, the delete-a-group jackknife).
type jackknife struct {
	Grid   []float64 `json:"grid"`
	Refits []process `json:"refits"` // of the residuals from the model's mean
}

// newJackknife takes a sample whose values are residuals.
func newJackknife(ctx context.Context, s *sample, bandwidth Bandwidth) (*jackknife, error) {
	l, groups := coarseLattice(s.span(), jackknifeNodes), min(jackknifeGroups, len(s.Ends))
	singles, err := l.singles(ctx, s, groups)
	if err != nil {
		return nil, err
	}
	pairs, err := l.pairs(ctx, s, groups)
	if err != nil {
		return nil, err
	}
	step := l.nodes[1]
	means, err := kernel{l.nodes, max(bandwidth.Mean, step)}.lines(ctx, newValidation(singles).training, l.nodes)
	if err != nil {
		return nil, err
	}
	j := &jackknife{floats.Span(make([]float64, jackknifeNodes), s.grid[0], s.grid[len(s.grid)-1]), make([]process, groups)}
	weights, training := kernel{l.nodes, max(bandwidth.Covariance, step)}.matrix(l.nodes), newValidation(pairs).training
	return j, parallel.For(ctx, groups, func(g int) error {
		surface := newPlanes(jackknifeNodes, jackknifeNodes)
		if err := surface.fit(ctx, weights, training[g]); err != nil {
			return err
		}
		eigen, err := linalg.OperatorEigen(ctx, square(surface.values, jackknifeNodes), linalg.Trapezoid(l.nodes), jackknifeNodes)
		if err != nil {
			return err
		}
		rank := 1
		eigen.Values[0] = max(eigen.Values[0], 0)
		for rank < jackknifeNodes && eigen.Values[rank] > negligibleShare*eigen.Values[0] {
			rank++
		}
		j.Refits[g] = newProcess(means[g].values, eigen.Values[:rank], eigen.Vectors.Slice(0, rank))
		return nil
	})
}

// refitter predicts one curve after another from each refit.
type refitter struct {
	laws   []*conditional
	places []place      // of the model's grid in the jackknife's
	curves array.Matrix // one row a refit

	mean, variance []float64 // of the curves
}

func (j *jackknife) newRefitter(grid []float64, noise float64) *refitter {
	p := len(j.Grid)
	r := &refitter{curves: array.New(len(j.Refits), p), mean: make([]float64, p), variance: make([]float64, p)}
	for _, refit := range j.Refits {
		r.laws = append(r.laws, refit.newConditional(j.Grid, noise))
	}
	for _, t := range grid {
		r.places = append(r.places, locate(j.Grid, t))
	}
	return r
}

// addError adds the squared error that comes from estimation to sum. Predicted is the model's own
// prediction from the residuals, less its mean. Both are on the model's grid.
//
// The jackknife variance counts twice, because a conditional variance under an estimated law is
// itself too low by about as much (Prasad and Rao 1990). The refits smooth the residuals again, so
// their average departs from the model by an estimate of the bias of smoothing the mean.
func (r *refitter) addError(ctx context.Context, sum, t, residuals, predicted []float64) error {
	for g, law := range r.laws {
		if err := law.condition(ctx, t, residuals); err != nil {
			return err
		}
		copy(r.curves.Row(g), law.Mean)
		law.addComponents(r.curves.Row(g), 0, len(law.scores))
	}
	groups := float64(len(r.laws))
	for j := range r.variance {
		var mean, squares float64
		for g := range r.laws {
			mean += r.curves.At(g, j) / groups
		}
		for g := range r.laws {
			deviation := r.curves.At(g, j) - mean
			squares += deviation * deviation
		}
		r.mean[j], r.variance[j] = mean, squares*(groups-1)/groups
	}
	for j, at := range r.places {
		bias := at.in(r.mean) - predicted[j]
		sum[j] += 2*at.in(r.variance) + bias*bias
	}
	return nil
}
