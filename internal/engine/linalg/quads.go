package linalg

import (
	"context"

	"github.com/loeve-fda/loeve/internal/array"
)

// A tile of four-number vectors does too little arithmetic on what it reads to take both factors from
// the second-level cache. So large products pack them in quads of columns: three quads of b stay in
// the first-level cache, while those of a' pass by in one stream.
const (
	quad      = 4
	quadDepth = 192
)

// quads is a copy of a factor in which each four columns lie together, row after row.
type quads struct {
	rows, cols int
	apart      int // from the start of one quad to that of the next
	data       []float64
}

// suitsQuads reports whether each packed number serves enough tiles to repay its copy.
func (p *product) suitsQuads() bool {
	const least, leastDepth = 64, 16
	return lanes() == quad && min(p.c.rows, p.c.cols) >= least && (p.symmetric || p.tally == nil) && min(p.a.rows, p.a.cols) >= leastDepth
}

// quadNumbers is the memory that [View.inQuads] needs. It has room for one quad more, to work in.
func quadNumbers(rows, cols int) (apart, total int) {
	apart = paddedStride(rows * quad)
	return apart, apart * (roundUp(cols, quad)/quad + 1)
}

// inQuads returns a copy in the buffer of a view that is not empty.
func (v View) inQuads(buffer *[]float64) quads {
	rows, cols := v.Dims()
	apart, total := quadNumbers(rows, cols)
	q, done := quads{rows, cols, apart, resize(buffer, total)}, 0
	if !v.transposed {
		done = cols &^ (quad - 1)
		if whole := v.Cols(0, done); done > 0 {
			copyQuads(q.data, apart, &whole)
		}
	}
	for ; done < cols; done += quad {
		columns := v.block(0, rows, done, min(done+quad, cols))
		if v.transposed && !v.plain() {
			spare := q.data[total-apart:]
			copyBlock(spare, rows, &columns)
			columns = strided(spare, columns.rows, rows, rows).T()
		}
		columns.copyTo(q.data[done/quad*apart:], quad)
	}
	if v.gapsAsZero {
		zeroGaps(q.data)
	}
	return q
}

// from returns the rows from lo on, and no more than count.
func (q quads) from(lo, count int) quads {
	q.rows, q.data = min(count, q.rows-lo), q.data[lo*quad:]
	return q
}

// runQuads is [product.runBlock] for a product that suits quads.
func (p *product) runQuads(ctx context.Context, memory *packing) error {
	depth, cols := p.b.Dims()
	most := min(quadDepth, 2*blockValues/max(p.c.rows, cols))
	steps := roundUp(depth, most) / most
	for s := range steps {
		if err := ctx.Err(); err != nil {
			return err
		}
		lo, hi := s*depth/steps, (s+1)*depth/steps
		b := p.b.Rows(lo, hi).inQuads(&memory.b)
		a, rows := b, p.c.rows/2
		if !p.symmetric {
			a, rows = p.a.Cols(lo, hi).T().inQuads(&memory.a), p.c.rows
		}
		t, next := tile{depth: hi - lo, alpha: p.alpha, add: lo > 0 || p.beta != 0}, p.b.Rows(hi, min(2*hi-lo, depth))
		t.fetch(&next, rows, cols)
		p.addQuads(&t, a, b)
		if p.tally != nil {
			(&product{c: strided(p.tally, 1, cols, cols)}).addQuads(&tile{alpha: 1, add: true}, ones, b)
		}
	}
	return nil
}

// ones is a column of them.
var ones = quads{rows: quadDepth, cols: 1, data: array.Ones(quad * quadDepth)}

// runPacked is [product.runQuads] for a' and b that are in quads already.
func (p *product) runPacked(a, b quads) {
	if p.beta != 0 {
		p.applyBeta()
	}
	for lo := 0; lo < b.rows; lo += quadDepth {
		p.addQuads(&tile{alpha: p.alpha, add: lo > 0 || p.beta != 0}, a.from(lo, quadDepth), b.from(lo, quadDepth))
	}
}

// addQuads multiplies the transpose of a by b, into c.
func (p *product) addQuads(t *tile, a, b quads) {
	t.aRowStride, t.aColStride, t.bStride, t.bGap, t.cStride, t.depth = 1, quad, quad, b.apart-quad, p.c.stride, b.rows
	for j := 0; j < b.cols; j += 3 * quad {
		right, bottom := min(j+3*quad, b.cols), a.cols
		if p.symmetric {
			bottom = right
		}
		for i := 0; i < bottom; i += quad {
			left := j
			if p.symmetric {
				left = max(i, j)
			}
			t.a, t.rows = a.data[i/quad*a.apart:], min(quad, bottom-i)
			t.b, t.c, t.cols = b.data[left/quad*b.apart:], p.c.data[i*t.cStride+left:], right-left
			t.multiply()
		}
	}
}
