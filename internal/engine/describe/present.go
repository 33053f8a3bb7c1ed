package describe

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/parallel"
)

const (
	// The sums are gathered from a block of so many rows and columns, which stays in the cache.
	blockRows = 1024
	bandCols  = 32

	// leastKept is the share of a sum of squares that must outlive the subtractions. With less,
	// more than 4 digits are lost, and the pair is computed afresh.
	leastKept = 1e-4
)

// mostlyPresent reports whether it is quicker to take a column's missing rows from a total than to
// add up the others.
func (s *sample) mostlyPresent(j int) bool { return 2*s.Count[j] >= s.Rows }

// listChosen lists, unless that is done, the rows to add up for each block of rows and each column:
// those without a value if it is mostly present, and else those with one.
func (s *sample) listChosen(ctx context.Context) error {
	if s.chosen != nil {
		return nil
	}
	s.chosen = make([][][]uint16, (s.Rows+blockRows-1)/blockRows)
	return parallel.Ranges(ctx, s.Rows, blockRows, func(lo, hi int) {
		lists, byGaps := make([][]uint16, s.Cols), make([]bool, s.Cols)
		for j, count := range s.Count {
			expected := min(count, s.Rows-count) * (hi - lo) / s.Rows
			lists[j], byGaps[j] = make([]uint16, 0, expected+expected/4), s.mostlyPresent(j)
		}
		for i := lo; i < hi; i++ {
			for j, v := range s.Row(i)[:len(byGaps)] {
				if math.IsNaN(v) == byGaps[j] {
					lists[j] = append(lists[j], uint16(i-lo))
				}
			}
		}
		s.chosen[lo/blockRows] = lists
	})
}

// presentSums holds the [linalg.Present] sums of each centred column of x, over the rows that have a
// value in each column of y.
type presentSums struct {
	x, y  *sample
	bands []array.Matrix // for each band of x: a row for each column of y
}

// at returns the number, the sum and the centred sum of squares of the values in column i of x where
// y has column j, and whether they have kept their digits.
func (p presentSums) at(i, j int) (n, sum, squares float64, sure bool) {
	sums, k := linalg.PresentIn(p.bands[i/bandCols].Row(j)), i%bandCols
	n, sum, squares = sums.Count[k], sums.Sum[k], sums.Squares[k]
	largest := squares
	if p.y.mostlyPresent(j) {
		largest = p.x.Variance[i] * float64(p.x.Count[i]-1)
	}
	squares -= sum * sum / n
	return n, sum, squares, squares >= leastKept*largest
}

func sumsWherePresent(ctx context.Context, x, y *sample) (presentSums, error) {
	p := presentSums{x, y, make([]array.Matrix, (x.Cols+bandCols-1)/bandCols)}
	return p, parallel.ForWith(ctx, len(p.bands), func() *array.Matrix { return new(array.Matrix) }, func(block *array.Matrix, b int) error {
		lo, hi := b*bandCols, min((b+1)*bandCols, x.Cols)
		sums, total := array.New(y.Cols, 3*(hi-lo)), make([]float64, 3*(hi-lo))
		for top := 0; top < x.Rows && ctx.Err() == nil; top += blockRows {
			*block = linalg.Of(x.Matrix).Cols(lo, hi).Rows(top, min(top+blockRows, x.Rows)).MatrixIn(block.Data)
			centred := linalg.Of(*block).Centered(x.Mean[lo:hi])
			linalg.PresentIn(total).AddAll(centred)
			for j, rows := range y.chosen[top/blockRows] {
				linalg.PresentIn(sums.Row(j)).Add(&centred, rows)
			}
		}
		for j := range y.Cols {
			if y.mostlyPresent(j) {
				floats.SubTo(sums.Row(j), total, sums.Row(j))
			}
		}
		p.bands[b] = sums
		return ctx.Err()
	})
}
