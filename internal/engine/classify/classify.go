// Package classify predicts the label of a curve, by discriminant analysis of principal scores or
// by nearest neighbours, and chooses among them by cross-validation.
package classify

import (
	"context"
	"fmt"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/curveset"
	"github.com/loeve-fda/loeve/internal/engine/folds"
	"github.com/loeve-fda/loeve/internal/engine/fpca"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/parallel"
)

const mostClasses = 100

// CrossValidation describes the chosen classifier on curves that it was not fitted to.
type CrossValidation struct {
	Assessment
	Probabilities array.Matrix `json:"probabilities"`
	Predictions   []string     `json:"predictions"`
}

// Fit is the part of a result that concerns x.
type Fit struct {
	dataset.Names
	Folds           int             `json:"folds"`
	CrossValidation CrossValidation `json:"cross_validation"`
	Candidates      []Candidate     `json:"candidates"`
}

// Model is all that classifying a new curve needs.
type Model struct {
	Choice
	Classes []string       `json:"classes"`
	Space   curveset.Space `json:"space"`

	Projection   *fpca.Model   `json:"projection,omitzero"` // for lda and qda
	Discriminant *Discriminant `json:"discriminant,omitzero"`

	Points  array.Matrix `json:"points,omitzero"` // for knn: the training curves and their classes
	ClassOf []int        `json:"class_of,omitzero"`
}

// Train fits the candidate with the least cross-validated Brier score to complete, labelled curves.
func Train(ctx context.Context, x *dataset.Dataset, p Params) (*Fit, Model, error) {
	classes, err := curveset.GroupBy(x.Labels, 2, 2)
	if err != nil {
		return nil, Model{}, err
	}
	if len(classes.Labels) > mostClasses {
		return nil, Model{}, fault.Input("x/labels", "has %d classes, but at most %d are allowed: merge some", len(classes.Labels), mostClasses)
	}
	if curveset.Distinct(x.Values, 2) < 2 {
		return nil, Model{}, fault.Input("x", "has no variation: its curves are all identical, so nothing tells the classes apart")
	}
	v := validation{p, classes, folds.Stratified(classes.Of, p.Folds)}
	e := &embedding{x: x}
	fit, choice, err := v.choose(ctx, e)
	if err != nil {
		return nil, Model{}, err
	}
	m, err := fitModel(ctx, e, classes, choice)
	return fit, m, err
}

// An embedding holds the points of x for one derivative at a time.
type embedding struct {
	x      *dataset.Dataset
	space  curveset.Space
	points curveset.Points
}

func (e *embedding) take(ctx context.Context, derivative int) (err error) {
	if e.points.Rows == 0 {
		e.space, e.points, err = curveset.NewSpace(ctx, e.x.Grid, e.x.Values, derivative)
	} else if e.space.Derivative != derivative {
		e.space.Derivative = derivative
		err = e.space.EmbedIn(ctx, e.points, e.x.Values)
	}
	return err
}

// weighted returns a derivative of x as rows whose inner product is a weighted sum. The curves themselves need no copy.
func (e *embedding) weighted(ctx context.Context, derivative int) (rows array.Matrix, weights []float64, err error) {
	if derivative == 0 {
		return e.x.Values, linalg.Trapezoid(e.x.Grid), nil
	}
	err = e.take(ctx, derivative)
	return e.points.Matrix, array.Ones(e.points.Cols), err
}

func (v validation) choose(ctx context.Context, e *embedding) (*Fit, Choice, error) {
	derivatives := []int{0, 1, 2}
	if v.Derivative != nil {
		derivatives = []int{*v.Derivative}
	}
	fit := &Fit{Names: e.x.Names, Folds: len(v.folds)}
	var best struct {
		Candidate
		family family
		place  int
	}
	for d, derivative := range derivatives {
		share := 1 / float64(len(derivatives))
		families, err := v.families(engine.Part(ctx, share*float64(d), share*float64(d+1)), e, derivative)
		if err != nil {
			return nil, Choice{}, err
		}
		for _, fam := range families {
			candidates, err := v.score(ctx, fam, derivative)
			if err != nil {
				return nil, Choice{}, err
			}
			for s, c := range candidates {
				if best.Method == "" || c.Brier < best.Brier-1e-12 {
					best.Candidate, best.family, best.place = c, fam, s
				}
			}
			fit.Candidates = append(fit.Candidates, candidates...)
		}
	}
	if best.Method == "" {
		return nil, Choice{}, v.explainNoCandidate()
	}
	held, err := v.heldOut(ctx, best.family, best.place)
	fit.CrossValidation = CrossValidation{assess(held, v.classes.Of), held, mostProbable(held, v.classes.Labels)}
	return fit, best.Choice, err
}

func (v validation) explainNoCandidate() error {
	if v.allows("knn") {
		return fault.Param("neighbors", "is %d, but a fold trains on only %d curves: ask for at most that many", v.Neighbors, len(v.folds[0].Train))
	}
	need := "the curves must vary in that many directions within the classes"
	if !v.allows("lda") {
		need = fmt.Sprintf("qda needs more training curves than components in every class, and the smallest has %d before any is held out", slices.Min(v.classes.Sizes()))
	}
	if v.Components > 1 {
		return fault.Param("components", "is %d, which makes a covariance singular in some fold: %s. Ask for fewer, or leave components out", v.Components, need)
	}
	return fault.Param("method", `meets a singular covariance in some fold, even with 1 component: %s. Use "knn" or "auto", without components`, need)
}

func fitModel(ctx context.Context, e *embedding, classes curveset.Groups, choice Choice) (Model, error) {
	m := Model{Choice: choice, Classes: classes.Labels}
	if choice.Method == "knn" {
		err := e.take(ctx, choice.Derivative)
		m.Space, m.Points, m.ClassOf = e.space, e.points.Matrix, classes.Of
		return m, err
	}
	rows, weights, err := e.weighted(ctx, choice.Derivative)
	if err != nil {
		return m, err
	}
	if m.Projection, err = fpca.Fit(ctx, rows, weights, fpca.Options{Components: *choice.Components}); err != nil {
		return m, err
	}
	scores, err := m.Projection.Scores(ctx, rows)
	if err != nil {
		return m, err
	}
	if m.Space = e.space; choice.Derivative == 0 { // the projection is for points, which are centred and hold one root of the weights
		m.Space = curveset.Space{Grid: e.x.Grid, Origin: m.Projection.Mean}
		m.Projection.Mean, m.Projection.Weights = make([]float64, rows.Cols), linalg.Sqrt(weights)
	}
	linear, quadratic, err := fitDiscriminants(ctx, scores, m.Projection.Eigenvalues, classes.Rows, new(array.Matrix))
	if m.Discriminant = &linear; choice.Method == "qda" {
		m.Discriminant = &quadratic
	}
	if err == nil && m.Discriminant.components() < *choice.Components {
		return m, fault.Param("components", "cannot be %d: a covariance of the whole sample is then singular. Ask for fewer", *choice.Components)
	}
	return m, err
}

// Predict returns each curve's class probabilities.
func (m Model) Predict(ctx context.Context, curves array.Matrix) (array.Matrix, error) {
	probabilities := array.New(curves.Rows, len(m.Classes))
	points, err := m.Space.Embed(ctx, curves)
	if err != nil {
		return probabilities, err
	}
	if m.Method == "knn" {
		training, k := curveset.NewPoints(m.Points), *m.Neighbors
		nearest, err := points.Nearest(ctx, &training, k)
		for i := 0; err == nil && i < curves.Rows; i++ {
			votes(probabilities.Row(i), nearest[i*k:][:k], m.ClassOf)
		}
		return probabilities, err
	}
	scores, err := m.Projection.Scores(ctx, points.Matrix)
	if err != nil {
		return probabilities, err
	}
	return probabilities, parallel.Chunks(ctx, curves.Rows, 256, func(lo, hi int) error {
		posteriors := m.Discriminant.posteriors(scores.Cols)
		for i := lo; i < hi; i++ {
			copy(probabilities.Row(i), posteriors(scores.Row(i)).Row(scores.Cols-1))
		}
		return nil
	})
}
