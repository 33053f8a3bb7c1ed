package smooth

import (
	"context"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine/band"
	"github.com/loeve-fda/loeve/internal/engine/basis"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
)

// OnTensor smooths the surfaces of the input x in the products of a basis for each axis, with a
// penalty on the derivative along each. Every matrix of the problem is a Kronecker product of
// the axes' own. Penalties holds two numbers, or is nil to have them chosen.
func OnTensor(ctx context.Context, x *dataset.Dataset, bases [2]basis.Basis, orders [2]int, penalties []float64) (*Fit, error) {
	t := newTensor(bases, x.Axes, [2]int{})
	p := &problem{x: x, groups: groupRows(x, nil), size: bases[0].Size * bases[1].Size}
	p.width = tensorWidth(bases[0].Width(), bases[1].Width(), bases[1].Size)
	var m [2]marginal
	for axis, design := range []band.Rows{t.first, t.last} {
		m[axis] = marginal{design.Cross(), bases[axis].Root(orders[axis]).Cross(), bases[axis].Root(0).Cross()}
	}
	surface := &plane{basis: t, cross: m[0].cross.Kronecker(m[1].cross, p.width), roughness: []band.Symmetric{
		m[0].roughness.Kronecker(m[1].gram, p.width),
		m[0].gram.Kronecker(m[1].roughness, p.width),
	}}
	p.approximate = func(ctx context.Context, g *group) (*spectrum, error) { return p.kroneckerSpectrum(ctx, g, m) }
	p.space = surface
	spans := [2]float64{bases[0].Domain[1] - bases[0].Domain[0], bases[1].Domain[1] - bases[1].Domain[0]}
	for axis, r := range surface.roughness {
		p.ranges = append(p.ranges, penaltyRange(float64(x.Values.Cols), spans[0]*spans[1], spans[axis], orders[axis], surface.cross.Trace(), r.Trace()))
	}
	if min(orders[0], orders[1]) > 0 {
		p.constant = make([]float64, p.size)
		for i, c := range bases[0].Constant() {
			linalg.Axpy(c, bases[1].Constant(), p.constant[i*bases[1].Size:])
		}
	}
	return p.fit(ctx, penalties)
}

func tensorWidth(firstWidth, lastWidth, lastSize int) int { return (firstWidth-1)*lastSize + lastWidth }

// tensor is the design first ⊗ last, which acts on one axis after the other.
type tensor struct{ first, last band.Rows }

func newTensor(bases [2]basis.Basis, axes [][]float64, derivatives [2]int) tensor {
	return tensor{bases[0].Design(axes[0], derivatives[0]), bases[1].Design(axes[1], derivatives[1])}
}

// fold returns a row of a matrix as a table with the given number of rows.
func fold(m array.Matrix, row, rows int) array.Matrix {
	return array.Matrix{Rows: rows, Cols: m.Cols / rows, Data: m.Row(row)}
}

func (t tensor) Apply(ctx context.Context, values, coefficients array.Matrix) error {
	half := array.New(len(t.first.First), t.last.Cols)
	for row := range values.Rows {
		clear(half.Data)
		table := fold(coefficients, row, t.first.Cols)
		for i, first := range t.first.First {
			for k, v := range t.first.Runs.Row(i) {
				linalg.Axpy(v, table.Row(first+k), half.Row(i))
			}
		}
		if err := t.last.Apply(ctx, fold(values, row, half.Rows), half); err != nil {
			return err
		}
	}
	return nil
}

func (t tensor) ApplyT(ctx context.Context, products, values array.Matrix) error {
	half := array.New(len(t.first.First), t.last.Cols)
	clear(products.Data)
	for row := range values.Rows {
		if err := t.last.ApplyT(ctx, half, fold(values, row, half.Rows)); err != nil {
			return err
		}
		table := fold(products, row, t.first.Cols)
		for i, first := range t.first.First {
			for k, v := range t.first.Runs.Row(i) {
				linalg.Axpy(v, half.Row(i), table.Row(first+k))
			}
		}
	}
	return nil
}

func (t tensor) stencil(point int, places []int, values []float64) ([]int, []float64) {
	i, j := point/len(t.last.First), point%len(t.last.First)
	for a, u := range t.first.Runs.Row(i) {
		for b, v := range t.last.Runs.Row(j) {
			places, values = append(places, (t.first.First[i]+a)*t.last.Cols+t.last.First[j]+b), append(values, u*v)
		}
	}
	return places, values
}
