package smooth

import (
	"context"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine/band"
	"github.com/loeve-fda/loeve/internal/engine/basis"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// Curves smooths the input x: curves, whose nulls are skipped, or sparse curves with sorted times
// and no nulls. The roughness is that of the derivative of the given order. Penalty holds one
// number, or is nil to have it chosen.
func Curves(ctx context.Context, x *dataset.Dataset, b basis.Basis, order int, penalty []float64) (*Fit, error) {
	root, err := b.TriangularRoot(ctx, order)
	if err != nil {
		return nil, err
	}
	l := &line{designer: b.Designer(0), points: x.Points, root: root, shared: b.Design(x.Grid, 0), stiff: order > 2 && b.Width() < b.Size}
	p := &problem{space: l, x: x, groups: groupRows(x, nil), size: b.Size, width: b.Width()}
	if order > 0 {
		p.constant = b.Constant()
	}
	points := float64(len(x.Values.Data)+len(x.Points.T)) / float64(x.Rows())
	span := b.Domain[1] - b.Domain[0]
	p.ranges = [][2]float64{penaltyRange(points, span, span, order, points/span*sumOfSquares(b.Root(0)), sumOfSquares(root))}
	if penalty == nil {
		if err := l.reduce(ctx, p.groups, reducedBudget+len(x.Values.Data)/2); err != nil {
			return nil, err
		}
	}
	return p.fit(ctx, penalty)
}

// reducedBudget is how many numbers the reduced designs may take, beyond half the size of the data.
const reducedBudget = 1 << 21

func sumOfSquares(a band.Rows) float64 { return linalg.Dot(a.Runs.Data, a.Runs.Data) }

// line is the space of curves. Its systems are factorised by rotations, because close knots or a
// high order make the normal equations lose every digit.
type line struct {
	designer func(*band.Rows, []float64)
	root     band.Rows
	shared   band.Rows      // the design on the grid
	points   dataset.Points // of sparse curves
	stiff    bool           // splines with a penalty of high order
}

func (l *line) design(w *workspace, g *group) design {
	if l.points.Ends == nil {
		return &l.shared
	}
	times, _ := l.points.Curve(g.rows[0])
	l.designer(&w.own, times)
	return &w.own
}

// observed returns the rows of a design at the points where the group has values.
func observed(w *workspace, g *group, d design) *band.Rows {
	all := d.(*band.Rows)
	if len(g.missing) == 0 {
		return all
	}
	rows := &w.observed
	rows.Resize(g.observed(), all.Cols, all.Runs.Cols)
	from := 0
	for k := range len(g.missing) + 1 {
		to := g.points
		if k < len(g.missing) {
			to = int(g.missing[k])
		}
		copy(rows.First[from-k:], all.First[from:to])
		copy(rows.Runs.Data[(from-k)*all.Runs.Cols:], all.Runs.Slice(from, to).Data)
		from = to + 1
	}
	return rows
}

// reduce spares the trials of a search the rotations of every point, for as many groups as the budget holds.
func (l *line) reduce(ctx context.Context, groups []group, budget int) error {
	var long []*group
	each := l.root.Cols * (l.root.Runs.Cols + 1)
	for i := range groups {
		if groups[i].observed() > l.root.Cols && (len(long)+1)*each <= budget {
			long = append(long, &groups[i])
		}
	}
	return parallel.ForWith(ctx, len(long), func() *workspace { return new(workspace) }, func(w *workspace, i int) error {
		reduced, err := observed(w, long[i], l.design(w, long[i])).Reduce(ctx)
		long[i].reduced = &reduced
		return err
	})
}

func (l *line) factor(ctx context.Context, w *workspace, g *group, d design, penalties []float64) (scale float64, err error) {
	data := g.reduced
	if data == nil {
		data = observed(w, g, d)
	}
	if err := w.factor.Merge(ctx, *data, penalties[0], l.root); err != nil {
		return 0, err
	}
	if err := w.cross.SetCross(ctx, *data); err != nil {
		return 0, err
	}
	if l.stiff {
		w.factor.InverseByRoots(w.inverse)
	} else {
		err = w.factor.Inverse(ctx, w.inverse)
	}
	return w.cross.Trace() / float64(l.root.Cols), err
}
