package smooth

import (
	"context"

	"github.com/loeve-fda/loeve/internal/engine/band"
)

// stenciled is a design that can tell, of one point, which functions are nonzero there and their values.
type stenciled interface {
	design
	stencil(point int, places []int, values []float64) ([]int, []float64)
}

// plane is the space of surfaces. Its bands are wide and its knots few, so it solves normal equations.
type plane struct {
	basis     stenciled
	cross     band.Symmetric // of a surface with no gaps
	roughness []band.Symmetric
}

func (p *plane) design(*workspace, *group) design { return p.basis }

func (p *plane) factor(ctx context.Context, w *workspace, g *group, _ design, penalties []float64) (scale float64, err error) {
	copy(w.cross.Upper.Data, p.cross.Upper.Data)
	var places []int
	var values []float64
	for _, point := range g.missing {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		places, values = p.basis.stencil(int(point), places[:0], values[:0])
		w.cross.AddOuter(-1, places, values)
	}
	scale = p.cross.Trace()
	for k, r := range p.roughness {
		scale += penalties[k] * r.Trace()
	}
	if err := w.factor.Decompose(ctx, w.cross, penalties, p.roughness); err != nil {
		return 0, err
	}
	return scale / float64(p.cross.Upper.Rows), w.factor.Inverse(ctx, w.inverse)
}
