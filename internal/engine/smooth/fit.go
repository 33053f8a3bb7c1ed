// Package smooth fits curves and surfaces by penalised least squares. Each minimises
//
//	Σⱼ (yⱼ − f(tⱼ))² + λ R(f)
//
// over its own observed points (Ramsay and Silverman 2005, chapter 5), and by default λ minimises
// the generalised cross-validation criterion of the whole sample (Craven and Wahba 1979).
package smooth

import (
	"context"
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/band"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// Fit is the smoothed sample.
type Fit struct {
	Coefficients array.Matrix
	Penalties    []float64 // one, or one for each axis of a tensor basis
	DF           []float64 // the trace of each row's hat matrix
	Count        float64   // of observed values

	GCV, NoiseVariance float64 // NaN if the fits interpolate
}

// design is a basis at some points. Both products take and give one row a function.
type design interface {
	Apply(ctx context.Context, values, coefficients array.Matrix) error
	ApplyT(ctx context.Context, products, values array.Matrix) error
}

// space is a basis with its penalties, at the points of a sample.
type space interface {
	// design returns the basis B at all the points of a group's rows, missing or not.
	design(w *workspace, g *group) design
	// factor sets w.cross to B'B over the observed points, and w.factor and w.inverse to those of
	// that plus the penalties. It returns the size of the rounding errors, as
	// [band.Symmetric.Determined] takes it.
	factor(ctx context.Context, w *workspace, g *group, d design, penalties []float64) (scale float64, err error)
}

// problem is a sample to smooth.
type problem struct {
	space
	x           *dataset.Dataset
	groups      []group
	size, width int
	ranges      [][2]float64 // for each penalty, from one that does nothing to one that leaves no roughness
	constant    []float64    // the coefficients of the function 1, or nil if it is penalised

	// approximate, if set, returns the spectrum of a nearby problem for a group with no gaps, or nil.
	approximate func(ctx context.Context, g *group) (*spectrum, error)

	levels   []float64    // taken from each row before fitting, so that a large one costs no digits
	squares  []float64    // each row's sum of squares: of its values at first, then of its residuals
	products array.Matrix // B'y of each row
	count    float64      // of observed values

	workspaces sync.Pool
}

// workspace is one goroutine's memory for the systems of one group after another.
type workspace struct {
	factor         *band.Factor
	cross, inverse band.Symmetric
	own, observed  band.Rows // the design of a sparse curve, and a design less its gaps
	block
}

// eachGroup runs body for each group, in workspaces that last from one trial to the next.
func (p *problem) eachGroup(ctx context.Context, groups []group, body func(w *workspace, i int) error) error {
	return parallel.For(ctx, len(groups), func(i int) error {
		w, ok := p.workspaces.Get().(*workspace)
		if !ok {
			w = &workspace{factor: band.NewFactor(p.size, p.width), cross: band.NewSymmetric(p.size, p.width), inverse: band.NewSymmetric(p.size, p.width)}
		}
		defer p.workspaces.Put(w)
		return body(w, i)
	})
}

// fit smooths with the given penalties, or with those that GCV chooses if they are nil.
func (p *problem) fit(ctx context.Context, penalties []float64) (*Fit, error) {
	if err := p.project(ctx); err != nil {
		return nil, err
	}
	chosen := penalties == nil
	if chosen {
		var err error
		if penalties, err = p.choose(engine.Part(ctx, 0, 0.8)); err != nil {
			return nil, err
		}
	}
	if err := p.solveAll(ctx, p.groups, penalties, true); err != nil {
		return nil, err
	}
	f := &Fit{Coefficients: p.products, Penalties: penalties, Count: p.count, DF: make([]float64, p.x.Rows())}
	var undetermined []int
	for _, g := range p.groups {
		for _, row := range g.rows {
			f.DF[row] = g.df
		}
	}
	for row, df := range f.DF {
		if math.IsNaN(df) {
			undetermined = append(undetermined, row)
		}
	}
	if undetermined != nil {
		return nil, p.refuse(undetermined, chosen)
	}
	f.GCV, f.NoiseVariance = p.criterion(floats.Sum(p.squares), floats.Sum(f.DF))
	return f, nil
}

// criterion returns GCV and the noise variance, which do not exist if the fits interpolate.
func (p *problem) criterion(sse, df float64) (gcv, noise float64) {
	left := p.count - df
	if left < 1e-6*p.count {
		return math.NaN(), math.NaN()
	}
	return p.count * sse / (left * left), sse / left
}

func (p *problem) refuse(rows []int, chosen bool) error {
	if chosen {
		return fault.Input("x", "has too few distinct points to determine a fit at any penalty in %s: leave those out, lower penalty_order, or use fpca, which pools sparse curves",
			p.x.NameAll(rows))
	}
	return fault.Param("penalty", "and the observed points do not determine the %d coefficients of %s: leave penalty out, or lower basis.size or penalty_order",
		p.size, p.x.NameAll(rows))
}

// project fills levels, squares and products.
func (p *problem) project(ctx context.Context) error {
	n := p.x.Rows()
	p.levels, p.squares, p.products = make([]float64, n), make([]float64, n), array.New(n, p.size)
	for _, g := range p.groups {
		p.count += float64(len(g.rows) * g.observed())
	}
	return p.eachGroup(ctx, p.groups, func(w *workspace, i int) error {
		g := &p.groups[i]
		d := p.design(w, g)
		return p.eachBlock(ctx, &w.block, g, func(b *block, rows []int) error {
			for k, row := range rows {
				if p.constant != nil && g.observed() > 0 {
					p.levels[row] = p.valuesOf(row)[g.firstObserved()]
				}
				clear(b.values.Row(k))
				p.squares[row] = p.subtractFromData(b.values.Row(k), g, row)
			}
			err := d.ApplyT(ctx, b.coefficients, b.values)
			for k, row := range rows {
				copy(p.products.Row(row), b.coefficients.Row(k))
			}
			return err
		})
	})
}

// subtractFromData replaces a row's fitted values by its residuals, which are 0 where it has no
// value, and returns their sum of squares.
func (p *problem) subtractFromData(fitted []float64, g *group, row int) float64 {
	level := p.levels[row]
	for j, y := range p.valuesOf(row)[:len(fitted)] {
		fitted[j] = y - level - fitted[j]
	}
	for _, j := range g.missing {
		fitted[j] = 0
	}
	return linalg.Dot(fitted, fitted)
}

// solveAll sets each group's df, which is NaN if its fit is not determined, and the squares of its
// rows. If keep is set, the coefficients take the place of the products.
func (p *problem) solveAll(ctx context.Context, groups []group, penalties []float64, keep bool) error {
	return p.eachGroup(ctx, groups, func(w *workspace, i int) (err error) {
		g := &groups[i]
		d := p.design(w, g)
		if g.df, err = p.prepare(ctx, w, g, d, penalties); err != nil || math.IsNaN(g.df) {
			return err
		}
		return p.eachBlock(ctx, &w.block, g, func(b *block, rows []int) error {
			for k, row := range rows {
				copy(b.coefficients.Row(k), p.products.Row(row))
				w.factor.Solve(b.coefficients.Row(k))
				if keep {
					copy(p.products.Row(row), b.coefficients.Row(k))
					linalg.Axpy(p.levels[row], p.constant, p.products.Row(row))
				}
			}
			err := d.Apply(ctx, b.values, b.coefficients)
			for k, row := range rows {
				p.squares[row] = p.subtractFromData(b.values.Row(k), g, row)
			}
			return err
		})
	})
}

// prepare factorises a group's system. It returns the trace of its hat matrix, or NaN if it is singular.
func (p *problem) prepare(ctx context.Context, w *workspace, g *group, d design, penalties []float64) (df float64, err error) {
	scale, err := p.factor(ctx, w, g, d, penalties)
	if err != nil || g.observed() == 0 || !w.inverse.Determined(scale) {
		return math.NaN(), err
	}
	return w.inverse.TraceOfProduct(w.cross), nil
}
