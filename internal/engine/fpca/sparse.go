package fpca

import (
	"context"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/pace"
)

// sparseFields are the fields of a result that only the method pace gives.
type sparseFields struct {
	Covariance        array.Matrix   `json:"covariance,omitzero"`
	Bandwidth         pace.Bandwidth `json:"bandwidth,omitzero"`
	NoiseVariance     *float64       `json:"noise_variance,omitzero"`
	ScoreVariances    array.Matrix   `json:"score_variances,omitzero"`
	Lower             array.Matrix   `json:"lower,omitzero"`
	Upper             array.Matrix   `json:"upper,omitzero"`
	NewScoreVariances array.Matrix   `json:"new_score_variances,omitzero"`
	NewLower          array.Matrix   `json:"new_lower,omitzero"`
	NewUpper          array.Matrix   `json:"new_upper,omitzero"`
}

func asSparse(shapes engine.Shapes, in engine.Inputs, p Params) bool {
	x := shapes.Of("x")
	return p.method(x.Kind) == byPACE || x.Missing > 0 && p.gapsDecide(x.Kind, shapes.Has("x2")) && engine.MostlyMissing(in["x"])
}

func fitSparse(ctx context.Context, x *dataset.Dataset, p Params) (*fitted, error) {
	m, err := pace.Fit(ctx, x, p.paceOptions())
	if err != nil {
		return nil, err
	}
	return &fitted{Method: byPACE, spectrum: spectrumOf(m.Eigenvalues[:m.Components], m.TotalVariance), Sparse: m}, nil
}

// addSparseModel adds what the model says of itself and, unless x is nil, of new curves.
func (r *Result) addSparseModel(ctx context.Context, m *pace.Model, x *dataset.Dataset, level float64) error {
	r.components = components{Grid: m.Grid, Mean: m.Mean, Eigenfunctions: m.Eigenfunctions.Slice(0, m.Components)}
	r.Bandwidth, r.NoiseVariance = m.Bandwidth, &m.NoiseVariance
	if x == nil {
		return nil
	}
	curves, err := m.Predict(ctx, "new_x", x, level)
	if err != nil {
		return err
	}
	r.NewIDs, r.NewScores, r.NewScoreVariances = x.IDs, curves.Scores, curves.ScoreVariances
	r.NewFitted, r.NewLower, r.NewUpper = curves.Fitted, curves.Lower, curves.Upper
	return nil
}

func (r *Result) addSparseSample(ctx context.Context, m *pace.Model, x *dataset.Dataset, level float64) error {
	curves, err := m.Predict(ctx, "x", x, level)
	if err != nil {
		return err
	}
	r.Scores, r.ScoreVariances = curves.Scores, curves.ScoreVariances
	r.Fitted, r.Lower, r.Upper = curves.Fitted, curves.Lower, curves.Upper
	if engine.Wants(ctx, "covariance", len(m.Covariance.Data)) {
		r.Covariance = m.Covariance
	}
	return nil
}
