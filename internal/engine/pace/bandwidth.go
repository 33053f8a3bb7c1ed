package pace

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/engine/search"
	"github.com/loeve-fda/loeve/internal/parallel"
)

const (
	folds     = 5
	narrowest = 0.8 // of the bandwidths tried, in steps of the coarse lattice
)

// validation is a cross-validation over whole curves, on a coarse lattice.
type validation struct {
	heldOut, training []table
}

func newValidation(heldOut []table) validation {
	v := validation{heldOut: heldOut}
	for f, own := range heldOut {
		rest := table{make([]float64, len(own.counts)), make([]float64, len(own.sums))}
		for g, other := range heldOut {
			if g != f {
				floats.Add(rest.counts, other.counts)
				floats.Add(rest.sums, other.sums)
			}
		}
		v.training = append(v.training, rest)
	}
	return v
}

// loss returns the held-out squared error, less a constant. Held-out data cannot judge a fit where
// there are none, so a bandwidth is ruled out if anywhere its fit is less certain than one observation.
func (v validation) loss(fits []smoothed) float64 {
	loss := 0.0
	for f, fit := range fits {
		if slices.Max(fit.leverages) > 1 {
			return math.Inf(1)
		}
		for i, value := range fit.values {
			loss += value * (value*v.heldOut[f].counts[i] - 2*v.heldOut[f].sums[i])
		}
	}
	return loss
}

// choose returns the best bandwidth between about one step of the lattice and the span.
// If the data are too few to judge any, it is the widest.
func (l lattice) choose(ctx context.Context, loss search.Objective) (float64, error) {
	span := l.nodes[len(l.nodes)-1]
	best, err := search.LogGrid(ctx, loss, narrowest*l.nodes[1], span, 10, 0.05)
	if math.IsInf(best.Value, 1) {
		return span, err
	}
	return best.X, err
}

func chooseMeanBandwidth(ctx context.Context, s *sample) (float64, error) {
	l := coarseLattice(s.span(), min(max(int(math.Sqrt(float64(len(s.T)))), 100), 500))
	tables, err := l.singles(ctx, s, folds)
	if err != nil {
		return 0, err
	}
	v := newValidation(tables)
	return l.choose(ctx, func(bandwidth float64) (float64, error) {
		fits, err := kernel{l.nodes, bandwidth}.lines(ctx, v.training, l.nodes)
		return v.loss(fits), err
	})
}

// coarseNodes returns the side of the lattice on which bandwidths for so many pairs are compared.
func coarseNodes(pairs float64) int { return min(max(int(2.5*math.Pow(pairs, 0.25)), 32), 128) }

func chooseCovarianceBandwidth(ctx context.Context, s *sample) (float64, error) {
	pairs := 0.0
	for i := range s.Ends {
		t, _ := s.Curve(i)
		pairs += float64(len(t) * (len(t) - 1))
	}
	l := coarseLattice(s.span(), coarseNodes(pairs))
	tables, err := l.pairs(ctx, s, folds)
	if err != nil {
		return 0, err
	}
	v, surfaces, fits := newValidation(tables), make([]*planes, folds), make([]smoothed, folds)
	for f := range surfaces {
		surfaces[f] = newPlanes(len(l.nodes), len(l.nodes))
		fits[f] = surfaces[f].smoothed
	}
	return l.choose(ctx, func(bandwidth float64) (float64, error) {
		weights := kernel{l.nodes, bandwidth}.matrix(l.nodes)
		err := parallel.For(ctx, folds, func(f int) error { return surfaces[f].fit(ctx, weights, v.training[f]) })
		return v.loss(fits), err
	})
}
