// Package correlation measures how two paired samples of curves vary together: by canonical or
// singular pairs of weight functions, or by the dynamical correlation.
package correlation

import (
	"context"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/crossfit"
	"github.com/loeve-fda/loeve/internal/engine/folds"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/fault"
)

// Result has the fields of its method.
type Result struct {
	Method string `json:"method"`
	dataset.Names
	Correlations   []float64    `json:"correlations"`
	CVCorrelations []float64    `json:"cv_correlations,omitzero"`
	Penalty        []float64    `json:"penalty,omitzero"`
	SingularValues []float64    `json:"singular_values,omitzero"`
	XGrid          []float64    `json:"x_grid,omitzero"`
	YGrid          []float64    `json:"y_grid,omitzero"`
	XWeights       array.Matrix `json:"x_weights,omitzero"`
	YWeights       array.Matrix `json:"y_weights,omitzero"`
	XScores        array.Matrix `json:"x_scores,omitzero"`
	YScores        array.Matrix `json:"y_scores,omitzero"`
	NewIDs         []string     `json:"new_ids,omitzero"`
	NewScores      array.Matrix `json:"new_scores,omitzero"`

	CurveCorrelations []float64 `json:"curve_correlations,omitzero"`
	StandardError     *float64  `json:"standard_error,omitzero"`
}

// Pairs finds the canonical or the singular pairs of complete, paired curves. NewX may be nil.
func Pairs(ctx context.Context, x, y, newX *dataset.Dataset, p Params) (*Result, error) {
	s, err := newStudy(engine.Quiet(ctx), x, y, p)
	if err != nil {
		return nil, err
	}
	whole, err := s.problem(ctx, nil, newRoom())
	if err != nil {
		return nil, err
	}
	v := &validation{study: s, folds: folds.Modulo(x.Rows(), p.Folds)}
	var penalty [2]float64
	if p.Penalty != nil {
		penalty = p.Penalty.Pair()
	} else if p.Method == "canonical" {
		if penalty, err = v.choosePenalty(ctx, whole); err != nil {
			return nil, err
		}
		if ctx = engine.Part(ctx, 1, 1); s.sides[0].isLight(penalty[0]) { // the axes of the search lack the faintest shapes
			p.Penalty = penalty[:]
			return Pairs(ctx, x, y, newX, p)
		}
	}
	found, err := s.solve(ctx, whole, penalty, p.Components)
	if err != nil {
		return nil, err
	}
	r, err := s.describe(ctx, found, newX)
	if err != nil {
		return nil, err
	}
	if r.SingularValues = found.values; p.Method == "canonical" {
		r.SingularValues, r.Penalty = nil, penalty[:]
	}
	return r, v.report(ctx, r, found, penalty)
}

func newStudy(ctx context.Context, x, y *dataset.Dataset, p Params) (s *study, err error) {
	s = &study{Params: p}
	if s.sides[0], err = newSide(ctx, "x", x, p); err != nil {
		return nil, err
	}
	if s.sides[1], err = newSide(ctx, "y", y, p); err != nil {
		return nil, err
	}
	for i, side := range s.sides {
		if p.Penalty != nil && side.isLight(p.Penalty.Pair()[i]) {
			if err := side.usePrincipalScores(ctx); err != nil {
				return nil, err
			}
		}
	}
	s.cross, err = crossfit.NewProducts(ctx, s.sides[0].Values, s.sides[1].Values)
	return s, err
}

// describe fixes the signs of the pairs, and returns their weights and scores.
func (s *study) describe(ctx context.Context, found pairs, newX *dataset.Dataset) (*Result, error) {
	unsigned, err := s.sides[0].OnGrid(ctx, found.functions[0])
	if err != nil {
		return nil, err
	}
	for k := range unsigned.Rows {
		if linalg.Sign(unsigned.Row(k)) < 0 {
			found.flip(k)
		}
	}
	var weights, scores [2]array.Matrix
	for i, side := range s.sides {
		if weights[i], err = side.OnGrid(ctx, found.functions[i]); err != nil {
			return nil, err
		}
		if scores[i], err = side.scores(ctx, side.curves.Values, found.functions[i]); err != nil {
			return nil, err
		}
	}
	r := &Result{
		XGrid: s.sides[0].curves.Grid, YGrid: s.sides[1].curves.Grid, XWeights: weights[0], YWeights: weights[1],
		XScores: scores[0], YScores: scores[1], Correlations: pearson(scores[0].Transpose(), scores[1].Transpose()),
	}
	if newX != nil {
		r.NewIDs = newX.IDs
		r.NewScores, err = s.sides[0].scores(ctx, newX.Values, found.functions[0])
	}
	return r, err
}

// report adds the held-out correlations, and warns if the sample's own are far above them.
func (v *validation) report(ctx context.Context, r *Result, found pairs, penalty [2]float64) (err error) {
	r.CVCorrelations, err = v.correlations(ctx, found, penalty)
	if fault.Is(err, fault.Invalid) || err == nil && array.CountMissing(r.CVCorrelations) > 0 {
		r.CVCorrelations, err = array.Missing(v.Components), nil
		engine.Warn(ctx, "not_cross_validated", "#/params/components", "cv_correlations are null: the curves of some fold vary too little for these components and this penalty")
	}
	if err == nil && r.Correlations[0]-r.CVCorrelations[0] > 0.2 {
		engine.Warn(ctx, "overfitted", "#/inputs/x", "the first correlation is %.2f in the sample, but %.2f on held-out curves: quote the second", r.Correlations[0], r.CVCorrelations[0])
	}
	return err
}
