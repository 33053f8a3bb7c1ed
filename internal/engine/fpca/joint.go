package fpca

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
)

// fitJoint finds the components of several variables under the inner product Σⱼ wⱼ ⟨fⱼ, gⱼ⟩
// (Happ and Greven 2018). That is grid FPCA of the variables laid end to end, each times √wⱼ.
func fitJoint(ctx context.Context, xs []*dataset.Dataset, p Params) (*fitted, error) {
	f := &fitted{Method: onTheGrid, Weights: p.Weights}
	var quadrature []float64
	for j, x := range xs {
		mean, err := linalg.ColumnMeans(ctx, x.Values)
		if err != nil {
			return nil, err
		}
		v := onGrid(x, &Model{Weights: Quadrature(x), Mean: mean})
		if p.Weights == nil {
			squares, err := linalg.SumSquares(ctx, linalg.Of(x.Values).Centered(mean).ScaleCols(linalg.Sqrt(v.Quadrature)))
			if err != nil {
				return nil, err
			}
			weight := float64(x.Rows()-1) / squares
			if math.IsInf(weight, 0) {
				return nil, noVariation(variableRoles[j])
			}
			f.Weights = append(f.Weights, weight)
		}
		f.Variables, quadrature = append(f.Variables, v), append(quadrature, v.Quadrature...)
	}
	roots := linalg.Sqrt(f.Weights)
	joined := array.New(xs[0].Rows(), len(quadrature))
	for i := range joined.Rows {
		row := joined.Row(i)
		for j, x := range xs {
			floats.Scale(roots[j], floats.SubTo(row[:x.Values.Cols], x.Values.Row(i), f.Variables[j].Mean))
			row = row[x.Values.Cols:]
		}
	}
	m, err := Fit(ctx, joined, quadrature, p.options())
	if err != nil {
		return nil, err
	}
	f.spectrum = spectrumOf(m.Eigenvalues, m.TotalVariance)
	start := 0
	for j := range f.Variables {
		v := &f.Variables[j]
		v.Eigenfunctions = linalg.Of(m.Eigenfunctions).Cols(start, start+len(v.Mean)).Matrix()
		floats.Scale(1/roots[j], v.Eigenfunctions.Data)
		floats.Scale(f.Weights[j], v.Quadrature)
		start += len(v.Mean)
	}
	return f, nil
}
