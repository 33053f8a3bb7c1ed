package fpca

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/basis"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/pace"
	"github.com/loeve-fda/loeve/internal/fault"
)

// Result is the answer of the analysis.
type Result struct {
	Method     string `json:"method"`
	Components int    `json:"components"`
	spectrum
	CumulativeVarianceExplained []float64 `json:"cumulative_variance_explained"`
	Functions
	dataset.Names
	Scores             array.Matrix `json:"scores,omitzero"`
	StandardizedScores array.Matrix `json:"standardized_scores,omitzero"`
	NewIDs             []string     `json:"new_ids,omitzero"`
	NewScores          array.Matrix `json:"new_scores,omitzero"`
	Variables          []Functions  `json:"variables,omitzero"`
	settings
	sparseFields

	fit *fitted
}

// Functions is the part of a result that belongs to one variable.
type Functions struct {
	components
	Fitted    array.Matrix `json:"fitted,omitzero"`
	NewFitted array.Matrix `json:"new_fitted,omitzero"`
}

type spectrum struct {
	Eigenvalues       []float64 `json:"eigenvalues"`
	VarianceExplained []float64 `json:"variance_explained"`
	TotalVariance     float64   `json:"total_variance"`
}

func spectrumOf(eigenvalues []float64, total float64) spectrum {
	shares := make([]float64, len(eigenvalues))
	for k, v := range eigenvalues {
		shares[k] = v / total
	}
	return spectrum{Eigenvalues: eigenvalues, VarianceExplained: shares, TotalVariance: total}
}

// settings are the parameters that the data can settle.
type settings struct {
	Basis   *basis.Spec `json:"basis,omitzero"`
	Penalty *float64    `json:"penalty,omitzero"`
	Weights []float64   `json:"weights,omitzero"`
}

type components struct {
	Grid           []float64    `json:"grid,omitzero"`
	Axes           [][]float64  `json:"axes,omitzero"`
	Mean           []float64    `json:"mean,omitzero"`
	Eigenfunctions array.Matrix `json:"eigenfunctions,omitzero"`
}

// fitted is the stored model.
type fitted struct {
	Method string `json:"method"`
	spectrum
	settings
	Variables []variable  `json:"variables,omitzero"`
	Sparse    *pace.Model `json:"sparse,omitzero"`

	scores array.Matrix // of the sample, if the fit came by them
}

// variable holds one variable's functions, and what it takes to score new observations of it.
type variable struct {
	components
	Quadrature []float64 `json:"quadrature,omitzero"` // on a grid; times the variable's weight

	// In a basis, the scores are (x − Center) Scorer', and the fit is Mean + scores Rebuilder.
	Center    []float64    `json:"center,omitzero"`
	Scorer    array.Matrix `json:"scorer,omitzero"`
	Rebuilder array.Matrix `json:"rebuilder,omitzero"`
}

// Quadrature returns the trapezoid weights of curves or surfaces.
func Quadrature(x *dataset.Dataset) []float64 {
	if x.Kind == dataset.Surfaces {
		return linalg.TrapezoidProduct(x.Axes[0], x.Axes[1])
	}
	return linalg.Trapezoid(x.Grid)
}

func onGrid(x *dataset.Dataset, m *Model) variable {
	return variable{components: components{x.Grid, x.Axes, m.Mean, m.Eigenfunctions}, Quadrature: m.Weights}
}

// models returns what takes observations to scores, and what takes scores to fitted functions.
func (v *variable) models() (in, out Model) {
	if v.Center != nil {
		return Model{Mean: v.Center, Eigenfunctions: v.Scorer}, Model{Mean: v.Mean, Eigenfunctions: v.Rebuilder}
	}
	in = Model{Weights: v.Quadrature, Mean: v.Mean, Eigenfunctions: v.Eigenfunctions}
	return in, in
}

// apply returns what a fit says of itself and of the new observations, if there are any.
func apply(ctx context.Context, f *fitted, in engine.Inputs, p Params) (*Result, error) {
	k := len(f.Eigenvalues)
	r := &Result{Method: f.Method, Components: k, spectrum: f.spectrum, settings: f.settings, fit: f}
	r.CumulativeVarianceExplained = floats.CumSum(make([]float64, k), f.VarianceExplained)
	if f.Sparse != nil {
		return r, r.addSparseModel(ctx, f.Sparse, in["new_x"], p.Level)
	}
	if len(f.Variables) > 1 {
		r.Variables = make([]Functions, len(f.Variables))
	}
	for j, v := range f.Variables {
		r.functions(j).components = v.components
	}
	xs := given(in, newRoles)
	if len(xs) == 0 && in["x"] != nil {
		return r, nil
	}
	if len(xs) < len(f.Variables) {
		return nil, fault.Input(newRoles[len(xs)], "is required: scores need new observations of each variable of the fit")
	}
	var err error
	r.NewIDs = xs[0].IDs
	r.NewScores, err = f.project(ctx, xs, array.Matrix{}, "new_fitted", func(j int, curves array.Matrix) { r.functions(j).NewFitted = curves })
	return r, err
}

func (r *Result) functions(j int) *Functions {
	if r.Variables == nil {
		return &r.Functions
	}
	return &r.Variables[j]
}

// addSample adds the fields of the observations that were fitted.
func (r *Result) addSample(ctx context.Context, xs []*dataset.Dataset, p Params) (err error) {
	r.Names = xs[0].Names
	if r.fit.Sparse != nil {
		err = r.addSparseSample(ctx, r.fit.Sparse, xs[0], p.Level)
	} else {
		r.Scores, err = r.fit.project(ctx, xs, r.fit.scores, "fitted", func(j int, curves array.Matrix) { r.functions(j).Fitted = curves })
	}
	if err != nil {
		return err
	}
	scale := make([]float64, r.Components)
	for k, v := range r.Eigenvalues {
		scale[k] = 1 / math.Sqrt(v)
	}
	r.StandardizedScores = linalg.Of(r.Scores).ScaleCols(scale).Matrix()
	return nil
}

// scoresOf sums the scores of each variable's observations.
func (f *fitted) scoresOf(ctx context.Context, xs []*dataset.Dataset) (scores array.Matrix, err error) {
	for j, v := range f.Variables {
		in, _ := v.models()
		part, err := in.Scores(ctx, xs[j].Values)
		if err != nil {
			return scores, err
		}
		if j > 0 {
			floats.Add(part.Data, scores.Data)
		}
		scores = part
	}
	return scores, nil
}

// project returns the scores of observations, which it computes unless they are given. If the job wants
// the named bulky field, it also hands each variable's rebuilt observations to keep.
func (f *fitted) project(ctx context.Context, xs []*dataset.Dataset, scores array.Matrix, field string, keep func(j int, curves array.Matrix)) (_ array.Matrix, err error) {
	if scores.Rows == 0 {
		if scores, err = f.scoresOf(ctx, xs); err != nil {
			return scores, err
		}
	}
	points := 0
	for _, v := range f.Variables {
		points += len(v.Mean)
	}
	if !engine.Wants(ctx, field, scores.Rows*points) {
		return scores, nil
	}
	for j, v := range f.Variables {
		_, out := v.models()
		curves, err := out.Reconstruct(ctx, scores)
		if err != nil {
			return scores, err
		}
		keep(j, curves)
	}
	return scores, nil
}
