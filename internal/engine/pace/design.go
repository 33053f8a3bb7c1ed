package pace

import (
	"context"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// eachCurve runs body on each of n curves, in batches that share working memory.
func eachCurve[S any](ctx context.Context, n int, scratch func() S, body func(s S, i int) error) error {
	const batch = 16
	return parallel.ForWith(ctx, (n+batch-1)/batch, scratch, func(s S, b int) (err error) {
		for i := b * batch; i < min(n, (b+1)*batch) && err == nil; i++ {
			err = body(s, i)
		}
		return err
	})
}

// design interpolates the loadings at the times of one curve after another, which gives its
// matrix F. What a method returns is valid until it is called again.
type design struct {
	grid     []float64
	loadings array.Matrix
	places   []place

	values, transposed, gram array.Matrix
}

// at returns F', one row a component.
func (d *design) at(t []float64) array.Matrix {
	d.places = d.places[:0]
	for _, time := range t {
		d.places = append(d.places, locate(d.grid, time))
	}
	f := d.values.Resize(d.loadings.Rows, len(t))
	for k := range f.Rows {
		loading, row := d.loadings.Row(k), f.Row(k)
		for j, p := range d.places {
			row[j] = p.in(loading)
		}
	}
	return f
}

// long reports whether a curve has more points than there are components.
func long(f array.Matrix) bool { return f.Cols > f.Rows }

// products returns F'F for a long curve, and F F' for any other.
func (d *design) products(f array.Matrix) array.Matrix {
	rows := f
	if !long(f) {
		rows = d.transposed.Resize(f.Cols, f.Rows)
		for k := range f.Rows {
			for j, v := range f.Row(k) {
				rows.Set(j, k, v)
			}
		}
	}
	g := d.gram.Resize(rows.Rows, rows.Rows)
	for i := range rows.Rows {
		for j := range i + 1 {
			product := linalg.Dot(rows.Row(i), rows.Row(j))
			g.Set(i, j, product)
			g.Set(j, i, product)
		}
	}
	return g
}
