package lagcov

import (
	"context"
	"iter"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/parallel"
)

const (
	longestRun   = 64      // lags computed together
	spareNumbers = 3 << 17 // the size of a buffer, however small the data
	fewLags      = 12      // below this, a product for each lag beats transforming
	smallProduct = 16      // up to this many entries, inner products beat a matrix product
)

// correlator computes covariances of y on x, and keeps its working memory from one run to the next.
type correlator struct {
	y, x             *Series
	ys, xs, products []float64
}

// budget returns how many numbers one buffer may hold.
func (c *correlator) budget() int { return max(spareNumbers, c.x.N*max(c.x.Dim, c.y.Dim)/8) }

// mostLags returns the length of the longest run.
func (c *correlator) mostLags() int { return min(longestRun, max(1, c.budget()/(c.y.Dim*c.x.Dim))) }

// runs yields the ranges of places in lags that are consecutive, and few enough to compute together.
func (c *correlator) runs(lags []int) iter.Seq2[int, int] {
	most := c.mostLags()
	pieces := (len(lags) + most - 1) / most
	return func(yield func(lo, hi int) bool) {
		for lo, hi := 0, 1; hi <= len(lags); hi++ {
			if hi == len(lags) || lags[hi] != lags[hi-1]+1 || (hi-lo)*pieces >= len(lags) {
				if !yield(lo, hi) {
					return
				}
				lo = hi
			}
		}
	}
}

// Each calls visit with C_h of y on x for h = lags[0], lags[1], and so on. The matrix is valid
// until visit returns, and must not be changed. Runs of consecutive lags cost much less than the same number of lone ones.
func Each(ctx context.Context, y, x *Series, lags []int, visit func(i int, c array.Matrix) error) error {
	c := &correlator{y: y, x: x}
	var buffer []float64
	for lo, hi := range c.runs(lags) {
		run, known := x.recall(y, lags[lo], lags[hi-1])
		if !known {
			run = stackIn(&buffer, hi-lo, y.Dim, x.Dim)
			clear(run.Data)
			if err := c.fill(ctx, run, lags[lo]); err != nil {
				return err
			}
		}
		for j := range run.Count {
			if err := visit(lo+j, run.Matrix(j)); err != nil {
				return err
			}
		}
	}
	return nil
}

// Remember computes the series' own covariances at the lags from 0 to last, if one buffer holds
// them. [Each] and [LongRun] then take what they can from those.
func (s *Series) Remember(ctx context.Context, last int) (err error) {
	if last < (&correlator{y: s, x: s}).mostLags() {
		s.known, err = Covariances(ctx, s, s, Range(0, last))
	}
	return err
}

// recall returns the covariances of y on s at the lags from first to last, if it remembers them.
func (s *Series) recall(y *Series, first, last int) (run array.Stack, known bool) {
	if y != s || first < 0 || last >= s.known.Count {
		return run, false
	}
	return part(s.known, first, last+1), true
}

// Covariances returns C_h of y on x at each of the lags.
func Covariances(ctx context.Context, y, x *Series, lags []int) (array.Stack, error) {
	c, all := &correlator{y: y, x: x}, array.NewStack(len(lags), y.Dim, x.Dim)
	for lo, hi := range c.runs(lags) {
		if err := c.fill(ctx, part(all, lo, hi), lags[lo]); err != nil {
			return all, err
		}
	}
	return all, nil
}

// WorkingNumbers bounds the numbers that [New] and [Each] hold for n curves of p and q points.
func WorkingNumbers(n, p, q float64) float64 {
	points, entries, dims := max(p, q), min(n, p)*min(n, q), min(n, p)+min(n, q)
	budget := max(spareNumbers, n*points/8)
	run := min(longestRun, 2*n, max(1, budget/entries))
	numbers := SeriesNumbers(n, points) + (2+run)*entries
	if entries <= smallProduct {
		numbers += n * dims
	} else if run >= fewLags {
		waves := 2*run + 2
		numbers += waves*(entries+waves) + min(max(budget, 32*waves*dims), 2*(n+waves)*dims)
	}
	return numbers
}

// stackIn returns a stack of any numbers in a buffer, which it enlarges if it must.
func stackIn(buffer *[]float64, count, rows, cols int) array.Stack {
	size := count * rows * cols
	*buffer = slices.Grow((*buffer)[:0], size)[:size]
	return array.Stack{Count: count, Rows: rows, Cols: cols, Data: *buffer}
}

// part returns matrices lo to hi − 1 of a stack, sharing their numbers.
func part(s array.Stack, lo, hi int) array.Stack {
	s.Count, s.Data = hi-lo, flat(s).Slice(lo, hi).Data
	return s
}

// flat returns a stack as a matrix with one row for each of its own.
func flat(s array.Stack) array.Matrix {
	return array.Matrix{Rows: s.Count, Cols: s.Rows * s.Cols, Data: s.Data}
}

// fill sets run, which holds zeros, to the covariances at consecutive lags from first.
func (c *correlator) fill(ctx context.Context, run array.Stack, first int) error {
	y, x := c.y, c.x
	switch {
	case y.Dim*x.Dim <= smallProduct:
		return byInnerProducts(ctx, run, y, x, first)
	case run.Count >= fewLags:
		return c.byTransforms(ctx, run, first)
	}
	return parallel.For(ctx, run.Count, func(j int) error {
		h := first + j
		lo, hi := overlap(x.N, h)
		if lo >= hi {
			return nil
		}
		if h == 0 && y == x {
			return linalg.Syrk(ctx, 1/float64(x.N), x.View, 0, run.Matrix(j))
		}
		return linalg.Gemm(ctx, 1/float64(x.N), y.Rows(lo+h, hi+h).T(), x.Rows(lo, hi), 0, run.Matrix(j))
	})
}

// overlap returns the range of u for which both u and u + h are among n rows.
func overlap(n, h int) (lo, hi int) { return max(0, -h), min(n, n-h) }

func byInnerProducts(ctx context.Context, run array.Stack, y, x *Series, first int) error {
	ys, xs := y.T().Matrix(), x.T().Matrix()
	return parallel.Chunks(ctx, run.Count, 1+(1<<16)/x.N, func(from, to int) error {
		for j := from; j < to; j++ {
			h := first + j
			lo, hi := overlap(x.N, h)
			for a := 0; a < y.Dim && lo < hi; a++ {
				for b := range x.Dim {
					run.Matrix(j).Set(a, b, linalg.Dot(xs.Row(b)[lo:hi], ys.Row(a)[lo+h:])/float64(x.N))
				}
			}
		}
		return nil
	})
}
