package regression

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// The four models.
const (
	functionOnFunction = "function_on_function"
	scalarOnFunction   = "scalar_on_function"
	functionOnScalar   = "function_on_scalar"
	concurrent         = "concurrent"
)

// Model is all that a prediction needs. Predictors are one row an observation, and a scalar
// response is a curve of one point. On the scale of the link a prediction is
//
//	Centre + (x − XMean) Projection′ Loadings,
//
// with no Projection if the predictors are scalars, and a pointwise product in the concurrent model.
type Model struct {
	Name       string       `json:"model"`
	Method     string       `json:"method"`
	Family     string       `json:"family"`
	Grid       []float64    `json:"grid"`
	XMean      []float64    `json:"x_mean"`
	Projection array.Matrix `json:"projection,omitzero"`
	Loadings   array.Matrix `json:"loadings"`
	Centre     []float64    `json:"centre"`
}

// features are what the loadings multiply: scores, or else the predictors less their mean.
type features struct {
	array.Matrix
	mean []float64
}

func (m *Model) features(ctx context.Context, x array.Matrix) (features, error) {
	if m.Projection.Rows == 0 {
		return features{x, m.XMean}, nil
	}
	scores, err := linalg.Product(ctx, linalg.Of(x).Centered(m.XMean), linalg.Of(m.Projection).T())
	return features{Matrix: scores}, err
}

// addEffects adds to out what the features of rows lo onwards contribute, times a sign.
func (m *Model) addEffects(ctx context.Context, out array.Matrix, sign float64, f features, lo int) error {
	if m.Name != concurrent {
		return linalg.Gemm(ctx, sign, linalg.Of(f.Slice(lo, lo+out.Rows)).Centered(f.mean), linalg.Of(m.Loadings), 1, out)
	}
	for i := range out.Rows {
		row := out.Row(i)
		for j, v := range f.Row(lo + i) {
			row[j] += sign * (v - f.mean[j]) * m.Loadings.Data[j]
		}
	}
	return nil
}

// linear returns the predictions on the scale of the link.
func (m *Model) linear(ctx context.Context, x array.Matrix) (array.Matrix, error) {
	f, err := m.features(ctx, x)
	if err != nil {
		return array.Matrix{}, err
	}
	out := array.Matrix{Rows: x.Rows, Cols: len(m.Centre), Data: slices.Repeat(m.Centre, x.Rows)}
	return out, m.addEffects(ctx, out, 1, f, 0)
}

// Predict returns the mean response for each row of predictors, or NaN where that overflows.
func (m *Model) Predict(ctx context.Context, x array.Matrix) (array.Matrix, error) {
	out, err := m.linear(ctx, x)
	if f, generalized := families[m.Family]; generalized {
		for i, eta := range out.Data {
			if out.Data[i] = f.mean(eta); math.IsInf(out.Data[i], 0) {
				out.Data[i] = math.NaN()
			}
		}
	}
	return out, err
}

// shaped returns responses as a result holds them: curves, or one number an observation.
func (m *Model) shaped(responses array.Matrix) any {
	if m.Name == scalarOnFunction {
		return responses.Data
	}
	return responses
}

// squares returns at each point the sums of the squared residuals of the model, and of its centre
// alone. It works through the rows in blocks, so that the fitted curves are never all held.
func (m *Model) squares(ctx context.Context, f features, y array.Matrix) (residual, total []float64, err error) {
	const lanes = 8
	block := max(16, 20_000/y.Cols)
	sums := array.New(min(lanes, (y.Rows+block-1)/block), 2*y.Cols)
	err = parallel.ForWith(ctx, sums.Rows, func() array.Matrix { return array.New(min(block, y.Rows), y.Cols) }, func(work array.Matrix, lane int) error {
		for lo := lane * block; lo < y.Rows; lo += sums.Rows * block {
			gaps := work.Slice(0, min(block, y.Rows-lo))
			for i := range gaps.Rows {
				floats.SubTo(gaps.Row(i), y.Row(lo+i), m.Centre)
			}
			addSquares(sums.Row(lane)[y.Cols:], gaps)
			if err := m.addEffects(ctx, gaps, -1, f, lo); err != nil {
				return err
			}
			addSquares(sums.Row(lane)[:y.Cols], gaps)
		}
		return nil
	})
	for lane := 1; lane < sums.Rows; lane++ {
		floats.Add(sums.Row(0), sums.Row(lane))
	}
	return sums.Row(0)[:y.Cols], sums.Row(0)[y.Cols:], err
}

// addSquares adds up the squares in each column, four rows at a time to spare stores.
func addSquares(sums []float64, m array.Matrix) {
	i := 0
	for ; i+4 <= m.Rows; i += 4 {
		a, b, c, d := m.Row(i)[:len(sums)], m.Row(i + 1)[:len(sums)], m.Row(i + 2)[:len(sums)], m.Row(i + 3)[:len(sums)]
		for j := range sums {
			sums[j] += (a[j]*a[j] + b[j]*b[j]) + (c[j]*c[j] + d[j]*d[j])
		}
	}
	for ; i < m.Rows; i++ {
		for j, v := range m.Row(i) {
			sums[j] += v * v
		}
	}
}
