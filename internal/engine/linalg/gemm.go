package linalg

import (
	"context"
	"sync"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// Products are blocked after Goto and van de Geijn (2008): a block of b stays in the second-level
// cache while tiles of c are summed in registers. The blocks depend on the shapes alone, and so
// the order of every sum does.
const (
	blockSide   = 240             // the most rows and columns of c in one task
	blockValues = 192 * blockSide // the size of a packed block of either factor
	taskWork    = 1 << 22         // the multiplications that are worth another core
	mostSplits  = 16              // of the sums of a small product
	sharedDepth = 4 * 192         // the rows of a factor that are packed together for all cores
)

// Gemm sets c to alpha a b + beta c. With beta 0, c is not read.
func Gemm(ctx context.Context, alpha float64, a, b View, beta float64, c array.Matrix) error {
	p := product{alpha: alpha, beta: beta, a: a, b: b, c: Of(c)}
	return p.run(ctx)
}

// Syrk sets the symmetric matrix c to alpha a' a + beta c. With beta 0, c is not read.
func Syrk(ctx context.Context, alpha float64, a View, beta float64, c array.Matrix) error {
	p := product{alpha: alpha, beta: beta, a: a.T(), b: a, c: Of(c), symmetric: true}
	err := p.run(ctx)
	mirror(&p.c)
	return err
}

// BufferNumbers bounds the numbers that products of a matrix of this shape hold besides their
// results: the packed blocks of each core, and the shared panel or the parts of split sums.
func BufferNumbers(rows, cols float64) float64 {
	packed, side := min(blockValues, rows*cols), min(rows, cols)
	numbers := 3 * packed * parallel.Workers(rows*cols/blockValues)
	if side > 2*blockSide {
		numbers += min(sharedDepth, max(rows, cols)) * side
	} else if max(rows, cols) > 2*side {
		numbers += float64(splits(int(side*side), int(rows*cols*side))-1) * side * side
	}
	return numbers
}

// mirror copies the upper triangle to the lower.
func mirror(c *View) {
	const band = 8
	stride := c.stride
	for lo := 0; lo < c.rows; lo += band {
		hi := min(lo+band, c.rows)
		if lo > 0 {
			transpose(c.data[lo*stride:], stride, c.data[lo:], stride, lo, hi-lo)
		}
		for i := lo; i < hi; i++ {
			for j := lo; j < i; j++ {
				c.data[i*stride+j] = c.data[j*stride+i]
			}
		}
	}
}

// product is the task c = alpha a b + beta c, for a plain view c.
type product struct {
	alpha, beta float64
	a, b, c     View
	symmetric   bool      // a is b', and only the upper triangle of c is wanted
	tally       []float64 // unless nil, long sums add to it the sum of each column of b, and then of its squares
}

func (p *product) run(ctx context.Context) error {
	rows, depth := p.a.Dims()
	inner, cols := p.b.Dims()
	if inner != depth || rows != p.c.rows || cols != p.c.cols {
		panic("linalg: the shapes of a product do not match")
	}
	work := rows * cols * depth
	switch {
	case rows == 0 || cols == 0:
		return nil
	case rows <= blockSide && cols <= blockSide && work < 2*taskWork:
		return p.runBlock(ctx)
	case p.longSums(depth):
		return p.splitSums(ctx, depth, splits(rows*cols, work))
	case p.symmetric && cols > 2*blockSide && depth > 0:
		return p.sharePanels(ctx, depth)
	}
	return p.splitBlocks(ctx, work)
}

func (p *product) applyBeta() {
	for i := 0; i < p.c.rows && p.beta != 1; i++ {
		scaleOrClear(p.beta, p.c.row(i))
	}
}

// scaleOrClear multiplies x by beta, where 0 also wipes out a NaN.
func scaleOrClear(beta float64, x []float64) {
	if beta == 0 {
		clear(x)
	} else {
		scale(beta, x)
	}
}

// packing is the memory that one goroutine packs blocks into.
type packing struct{ a, b, c []float64 }

var packings = sync.Pool{New: func() any { return new(packing) }}

// runBlock computes a product with a small c on the calling goroutine.
func (p *product) runBlock(ctx context.Context) error {
	rows, depth := p.a.Dims()
	cols := p.c.cols
	if p.beta != 0 || depth == 0 {
		p.applyBeta()
	}
	memory := packings.Get().(*packing)
	defer packings.Put(memory)
	if p.suitsQuads() {
		return p.runQuads(ctx, memory)
	}
	if !p.symmetric && !p.b.transposed && suitsThin(rows+min(1, len(p.tally)), &p.b) {
		return p.runThin(ctx, memory)
	}
	step := blockValues / max(cols, 3*widestVector)
	if p.a.transposed { // its rows are read across, so pack all of them together
		step = min(step, blockValues/rows)
	}
	step = max(step&^(widestVector-1), widestVector)
	for lo := 0; lo < depth; lo += step {
		if err := ctx.Err(); err != nil {
			return err
		}
		hi := min(lo+step, depth)
		b := p.b.block(lo, hi, 0, cols)
		if !b.plain() || b.transposed || cols%lanes() != 0 || b.rows*b.stride > blockValues*9/8 {
			b = b.packed(&memory.b)
		}
		p.addToTally(&b)
		t := tile{bStride: b.stride, cStride: p.c.stride, depth: hi - lo, alpha: p.alpha, add: lo > 0 || p.beta != 0}
		if p.symmetric {
			a, next := b.T(), p.b.block(hi, min(hi+step, depth), 0, cols)
			t.fetch(&next, rows/2, cols)
			p.addTiles(&t, &a, &b, 0)
			continue
		}
		band := rows
		if !p.a.transposed && !p.a.plain() {
			band = roundUp(blockValues/8/t.depth, widestVector)
		}
		if p.a.transposed {
			next := p.b.block(hi, min(hi+step, depth), 0, cols)
			t.fetch(&next, rows, cols)
		}
		for top := 0; top < rows; top += band {
			if top+band < rows {
				next := p.a.block(top+band, min(top+2*band, rows), lo, hi)
				t.fetch(&next, band, cols)
			}
			a := p.a.block(top, min(top+band, rows), lo, hi)
			if !a.plain() || a.transposed && a.rows*a.stride > 2*blockValues {
				a = a.packedAsStored(&memory.a)
			}
			p.addTiles(&t, &a, &b, top)
		}
	}
	return nil
}

// fetch has the tiles of a block of c ask the cache for the next piece of a factor, if that lies
// together in memory.
func (t *tile) fetch(next *View, rows, cols int) {
	const line = 64
	if t.aheadStep = 0; next.rows > 0 && next.cols > 0 && next.stride < 2*next.cols {
		steps := max(1, roundUp(rows, lanes())/lanes()*(roundUp(cols, 3*lanes())/(3*lanes()))*t.depth)
		t.ahead, t.aheadStep = next.data, min(line, roundUp(8*next.rows*next.stride, steps)/steps)
	}
}

// addTiles multiplies two plain blocks into the rows of c from top on.
func (p *product) addTiles(t *tile, a, b *View, top int) {
	rows, height, width := a.rows, lanes(), 3*lanes()
	t.aRowStride, t.aColStride = a.stride, 1
	if a.transposed {
		rows, t.aRowStride, t.aColStride = a.cols, 1, a.stride
	}
	for i := 0; i < rows; i += height {
		t.a, t.rows = a.data[i*t.aRowStride:], min(height, rows-i)
		j := 0
		if p.symmetric {
			j = i
		}
		for ; j < b.cols; j += width {
			t.b, t.c, t.cols = b.data[j:], p.c.data[(top+i)*t.cStride+j:], min(width, b.cols-j)
			t.multiply()
		}
	}
}

// multiply computes the tile, and moves on in what it fetches.
func (t *tile) multiply() {
	if t.aheadStep == 0 {
		t.ahead = t.b
	}
	multiplyTile(t)
	t.ahead = t.ahead[min(len(t.ahead)-1, t.aheadStep*t.depth/8):]
}

// paddedStride sets rows an odd number of cache lines apart, so that a column is spread over the
// whole cache.
func paddedStride(cols int) int { return roundUp(cols, widestVector) | widestVector }

// packed returns a plain, untransposed copy in the buffer.
func (v *View) packed(buffer *[]float64) View {
	rows, cols := v.Dims()
	stride := paddedStride(cols)
	if cols <= 3*quad { // a tile reads all of each row
		stride = roundUp(cols, lanes())
	}
	v.copyTo(resize(buffer, rows*stride), stride)
	return View{rows: rows, cols: cols, stride: stride, data: *buffer}
}

// packedAsStored returns a plain copy in the buffer, without the cost of transposing it.
func (v *View) packedAsStored(buffer *[]float64) View {
	stored := *v
	stored.transposed = false
	copied := stored.packed(buffer)
	copied.transposed = v.transposed
	return copied
}
