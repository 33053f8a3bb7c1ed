package classify

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/crossfit"
	"github.com/loeve-fda/loeve/internal/engine/curveset"
	"github.com/loeve-fda/loeve/internal/engine/folds"
	"github.com/loeve-fda/loeve/internal/engine/fpca"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// The greatest sizes that are tried when none is given.
const (
	mostComponents = 20
	mostNeighbors  = 25
)

// Choice is one way to classify. It has either Components or Neighbors.
type Choice struct {
	Method     string `json:"method"`
	Components *int   `json:"components"`
	Neighbors  *int   `json:"neighbors"`
	Derivative int    `json:"derivative"`
}

// Candidate is a choice with its cross-validated score.
type Candidate struct {
	Choice
	Score
}

// A family is one method on one derivative, fitted in every fold at all its sizes.
type family struct {
	method string
	sizes  []int
	// held returns a function from the j-th held-out row of fold f to its probabilities, one row a size.
	held func(f int) func(j int) array.Matrix
}

// A validation cross-validates classifiers of one sample.
type validation struct {
	Params
	classes curveset.Groups
	folds   []folds.Fold
}

// sizesUpTo lists the given size alone, or else 1, 1 + step, and so on, as far as they are possible.
func sizesUpTo(possible, given, step int) (sizes []int) {
	for size := max(1, given); size <= possible; size += step {
		sizes = append(sizes, size)
	}
	return sizes
}

// A room is the memory of one fold after another.
type room struct {
	moments         crossfit.Room
	scores, members array.Matrix
	classes         [][]int
}

// discriminants fits principal components, and both discriminants on them, in each fold.
func (v validation) discriminants(ctx context.Context, e *embedding, derivative int) ([]family, error) {
	rows, weights, err := e.weighted(ctx, derivative)
	if err != nil {
		return nil, err
	}
	sample, err := crossfit.Compact(ctx, rows, weights)
	if err != nil {
		return nil, err
	}
	products, err := crossfit.NewProducts(ctx, sample.Values, sample.Values)
	if err != nil {
		return nil, err
	}
	linear, quadratic := make([]Discriminant, len(v.folds)), make([]Discriminant, len(v.folds))
	held, step := make([]array.Matrix, len(v.folds)), engine.Steps(ctx, len(v.folds))
	newRoom := func() *room { return &room{classes: make([][]int, len(v.classes.Rows))} }
	err = parallel.ForWith(ctx, len(v.folds), newRoom, func(in *room, f int) error {
		defer step()
		train, err := products.TrainIn(ctx, v.folds[f], &in.moments)
		if err != nil {
			return err
		}
		model, err := fpca.FromCovariance(ctx, train.Covariance, train.XMean, sample.Weights, train.Count, fpca.Options{Components: cmp.Or(v.Components, mostComponents)})
		if err != nil {
			return err
		}
		scores, classes := in.scores.Resize(rows.Rows, model.Components()), in.classes
		if err := crossfit.ScoresIn(ctx, scores, sample.Values, model.Mean, model.Weights, model.Eigenfunctions); err != nil {
			return err
		}
		for g := range classes {
			classes[g] = classes[g][:0]
		}
		for _, row := range v.folds[f].Train {
			classes[v.classes.Of[row]] = append(classes[v.classes.Of[row]], row)
		}
		held[f] = scores.Pick(v.folds[f].Test)
		linear[f], quadratic[f], err = fitDiscriminants(ctx, scores, model.Eigenvalues, classes, &in.members)
		return err
	})
	return []family{v.discriminantFamily("lda", linear, held), v.discriminantFamily("qda", quadratic, held)}, err
}

func (v validation) discriminantFamily(method string, fits []Discriminant, held []array.Matrix) family {
	possible := fits[0].components()
	for _, fit := range fits {
		possible = min(possible, fit.components())
	}
	sizes := sizesUpTo(possible, v.Components, 1)
	return family{method, sizes, func(f int) func(int) array.Matrix {
		posteriors := fits[f].posteriors(possible)
		return func(j int) array.Matrix { return posteriors(held[f].Row(j)).Slice(sizes[0]-1, possible) }
	}}
}

// neighbours finds each curve's nearest in the other folds, in one pass over the distances.
func (v validation) neighbours(ctx context.Context, e *embedding, derivative int) (family, error) {
	if err := e.take(ctx, derivative); err != nil {
		return family{}, err
	}
	points := &e.points
	foldOf, possible := make([]int, points.Rows), cmp.Or(v.Neighbors, mostNeighbors)
	for f, fold := range v.folds {
		possible = min(possible, len(fold.Train))
		for _, row := range fold.Test {
			foldOf[row] = f
		}
	}
	sizes := sizesUpTo(possible, v.Neighbors, 2)
	nearest, err := points.NearestOutside(ctx, foldOf, possible)
	return family{"knn", sizes, func(f int) func(int) array.Matrix {
		shares := array.New(len(sizes), len(v.classes.Rows))
		return func(j int) array.Matrix {
			for s, size := range sizes {
				votes(shares.Row(s), nearest[v.folds[f].Test[j]*possible:][:size], v.classes.Of)
			}
			return shares
		}
	}}, err
}

// families returns those that the parameters allow and that every fold can fit, in order of preference.
func (v validation) families(ctx context.Context, e *embedding, derivative int) ([]family, error) {
	var all []family
	if v.allows("lda") || v.allows("qda") {
		both, err := v.discriminants(engine.Part(ctx, 0, 0.5), e, derivative)
		if err == nil {
			all = both
		} else if !errors.Is(err, fpca.ErrNoVariation) {
			return nil, err
		}
	}
	if v.allows("knn") {
		knn, err := v.neighbours(engine.Part(ctx, 0.5, 1), e, derivative)
		if err != nil {
			return nil, err
		}
		all = append(all, knn)
	}
	return slices.DeleteFunc(all, func(f family) bool { return f.sizes == nil || !v.allows(f.method) }), nil
}

// score returns a family's candidates.
func (v validation) score(ctx context.Context, fam family, derivative int) ([]Candidate, error) {
	sums, err := parallel.Sum(ctx, len(v.folds), 1, 2*len(fam.sizes), func(f, _ int, sums []float64) {
		probabilities, scores := fam.held(f), make([]Score, len(fam.sizes))
		for j, row := range v.folds[f].Test {
			bySize := probabilities(j)
			for s := range scores {
				scores[s].add(bySize.Row(s), v.classes.Of[row])
			}
		}
		for s, score := range scores {
			sums[2*s] += score.Accuracy
			sums[2*s+1] += score.Brier
		}
	})
	if err != nil {
		return nil, err
	}
	candidates := make([]Candidate, len(fam.sizes))
	for s, size := range fam.sizes {
		choice := Choice{Method: fam.method, Components: &size, Derivative: derivative}
		if fam.method == "knn" {
			choice.Components, choice.Neighbors = nil, &size
		}
		candidates[s] = Candidate{choice, Score{sums[2*s], sums[2*s+1]}.mean(len(v.classes.Of))}
	}
	return candidates, nil
}

// heldOut returns every curve's probabilities from the fold that left it out, at a family's s-th size.
func (v validation) heldOut(ctx context.Context, fam family, s int) (array.Matrix, error) {
	all := array.New(len(v.classes.Of), len(v.classes.Rows))
	return all, parallel.For(ctx, len(v.folds), func(f int) error {
		probabilities := fam.held(f)
		for j, row := range v.folds[f].Test {
			copy(all.Row(row), probabilities(j).Row(s))
		}
		return nil
	})
}
