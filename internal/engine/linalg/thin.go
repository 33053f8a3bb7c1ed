package linalg

import "context"

// A product with few rows does little arithmetic on each number of b, so that packing b would take
// most of its time. Its kernel centres b as it comes from memory, and the arithmetic hides the wait.
const (
	thinRows    = 12
	thinSquares = thinRows // the row after those of the product, which sums the squares in each column of b
	thinQuad    = (thinSquares + 1) * quad
)

// streams is how many rows a kernel reads side by side: as many as the hardware fetches ahead in.
const streams = 16

// suitsThin reports whether a product of so many rows and b repays the kernel's fixed costs.
func suitsThin(rows int, b *View) bool {
	const leastRows, leastCols = 256, 160
	onlyCentred := b.center != nil && b.rowScale == nil && !b.gapsAsZero
	return instructions == avx2 && onlyCentred && quad < rows && rows <= thinRows && b.rows >= leastRows && b.cols >= leastCols
}

// thinProduct returns weights' b and the row of squares, where b is taken as it is stored and without
// its scales. Weights has thinRows columns. Unless centred is empty, it receives that b.
func thinProduct(weights, b, centred View, buffer *[]float64) View {
	size := roundUp(b.cols, quad) / quad * thinQuad
	memory := resize(buffer, 2*size)
	inQuads, sums := memory[:size], strided(memory[size:], thinSquares+1, b.cols, size/(thinSquares+1))
	if b.transposed = false; centred.rows == 0 {
		centred = strided(sums.data, b.rows, b.cols, 0) // every row lands on one that is yet to be filled
	}
	clear(inQuads)
	for lo := 0; lo < b.rows; lo += streams {
		hi := min(lo+streams, b.rows)
		weighRows(&weighing{inQuads, weights.data[lo*thinRows : hi*thinRows], b.Rows(lo, hi), centred.Rows(lo, hi)})
	}
	for j := 0; j < b.cols; j += quad {
		for k := range sums.rows {
			*(*[quad]float64)(sums.data[k*sums.stride+j:]) = [quad]float64(inQuads[j/quad*thinQuad+k*quad:])
		}
	}
	return sums
}

// asWeights returns a copy of a view of few columns, with zeros to make them thinRows.
func (v View) asWeights(buffer *[]float64) View {
	rows, _ := v.Dims()
	clear(resize(buffer, rows*thinRows))
	v.copyTo(*buffer, thinRows)
	return strided(*buffer, rows, thinRows, thinRows)
}

// runThin is [product.runBlock] for a product that suits [thinProduct]. With a tally, b has column scales.
func (p *product) runThin(ctx context.Context, memory *packing) error {
	const step = 1024
	if p.beta == 0 {
		p.applyBeta()
	}
	for lo := 0; lo < p.b.rows; lo += step {
		if err := ctx.Err(); err != nil {
			return err
		}
		hi := min(lo+step, p.b.rows)
		weights := p.a.Cols(lo, hi).T().asWeights(&memory.a)
		for i := 0; p.tally != nil && i < weights.rows; i++ { // a spare row of the product sums the columns
			weights.row(i)[p.c.rows] = 1
		}
		sums := thinProduct(weights, p.b.Rows(lo, hi), View{}, &memory.b)
		sums.scaleInPlace(p.b.colScale)
		for i := range p.c.rows {
			axpy(p.alpha, sums.row(i), p.c.row(i))
		}
		if p.tally != nil {
			axpy(1, sums.row(p.c.rows), p.tally)
			p.tally[p.b.cols] += dot(sums.row(thinSquares), p.b.colScale)
		}
	}
	return nil
}
