package linalg

import "golang.org/x/sys/cpu"

// instructions is the best set that this processor has. GODEBUG=cpu.avx512f=off selects AVX2, and
// cpu.avx2=off the portable kernels. The choice is a switch, not a table of functions, because an
// indirect call would move every caller's vectors to the heap.
var instructions = func() instructionSet {
	switch {
	case !cpu.X86.HasAVX2 || !cpu.X86.HasFMA:
		return portable
	case cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ:
		return avx512
	}
	return avx2
}()

// laneMasks, read from count places before its middle, selects the first count lanes.
var laneMasks = [2 * widestVector]int64{-1, -1, -1, -1, -1, -1, -1, -1} //nolint:unused // the assembly reads it

func dot(x, y []float64) float64 {
	switch instructions {
	case avx512:
		return dotAVX512(&x[0], &y[0], len(x))
	case avx2:
		return dotAVX2(&x[0], &y[0], len(x))
	}
	return dotGo(x, y)
}

func axpy(alpha float64, x, y []float64) {
	switch instructions {
	case avx512:
		axpyAVX512(alpha, &x[0], &y[0], len(x))
	case avx2:
		axpyAVX2(alpha, &x[0], &y[0], len(x))
	default:
		axpyGo(alpha, x, y)
	}
}

func addDifference(sums, x, y []float64) {
	whole := len(sums) &^ (widestVector - 1)
	switch {
	case whole == 0 || instructions == portable:
		whole = 0
	case instructions == avx512:
		addDifferenceAVX512(&sums[0], &x[0], &y[0], whole)
	default:
		addDifferenceAVX2(&sums[0], &x[0], &y[0], whole)
	}
	addDifferenceGo(sums[whole:], x[whole:], y[whole:])
}

func copyBlock(dst []float64, stride int, v *View) {
	_ = dst[(v.rows-1)*stride+v.cols-1]
	ahead := v.stride * min(8, 1+512/v.cols, v.rows-1) // the hardware does not foresee the jump to a later row
	switch instructions {
	case avx512:
		copyBlockAVX512(&dst[0], stride, v, ahead)
	case avx2:
		copyBlockAVX2(&dst[0], stride, v, ahead)
	default:
		copyBlockGo(dst, stride, v)
	}
}

func copyQuads(dst []float64, apart int, v *View) {
	_ = dst[(v.cols/quad-1)*apart+v.rows*quad-1]
	if instructions == portable {
		copyQuadsGo(dst, apart, v)
	} else {
		copyQuadsAVX2(&dst[0], apart, v)
	}
}

func transpose(dst []float64, dstStride int, src []float64, srcStride, rows, cols int) {
	_, _ = dst[(cols-1)*dstStride+rows-1], src[(rows-1)*srcStride+cols-1]
	i, whole := 0, cols&^3
	for ; instructions != portable && whole > 0 && i+4 <= rows; i += 4 {
		transposeQuadsAVX2(&dst[i], dstStride, &src[i*srcStride], srcStride, whole/4)
	}
	if whole < cols {
		transposeGo(dst[whole*dstStride:], dstStride, src[whole:], srcStride, i, cols-whole)
	}
	if i < rows {
		transposeGo(dst[i:], dstStride, src[i*srcStride:], srcStride, rows-i, cols)
	}
}

func multiplyTile(t *tile) {
	switch instructions {
	case avx512:
		multiplyTileAVX512(t)
	case avx2:
		multiplyTileAVX2(t)
	default:
		multiplyTileGo(t)
	}
}

// inWholeQuads returns how many of n numbers are for the kernels that exist for AVX2 alone.
func inWholeQuads(n int) int {
	if instructions == portable {
		return 0
	}
	return n &^ (quad - 1)
}

func weighRows(w *weighing) {
	whole := inWholeQuads(w.b.cols)
	if whole > 0 {
		weighRowsAVX2(w, whole)
	}
	weighRowsGo(w, whole)
}

func zeroGaps(x []float64) {
	whole := inWholeQuads(len(x))
	if whole > 0 {
		zeroGapsAVX2(&x[0], whole)
	}
	zeroGapsGo(x[whole:])
}

func addPresent(p *Present, x *View, rows []uint16) {
	whole := inWholeQuads(x.cols)
	if whole > 0 {
		addPresentAVX2(p, x, &rows[0], len(rows), whole)
	}
	addPresentGo(p, x, rows, whole)
}

func symmetricPass(p *pass, y []float64, lo, hi int) {
	switch instructions {
	case avx512:
		symmetricPassAVX512(p, &y[0], lo&^1, hi)
	case avx2:
		symmetricPassAVX2(p, &y[0], lo&^1, hi)
	default:
		symmetricPassGo(p, y, lo, hi)
	}
}

func pairPass(p *pass, y []float64, lo, hi int) {
	switch instructions {
	case avx512:
		pairPassAVX512(p, &y[0], lo, hi)
	case avx2:
		pairPassAVX2(p, &y[0], lo, hi)
	default:
		pairPassGo(p, y, lo, hi)
	}
}

func hermitianPass(p *pass, y []float64, lo, hi int) {
	switch instructions {
	case avx512:
		hermitianPassAVX512(p, &y[0], lo, hi)
	case avx2:
		hermitianPassAVX2(p, &y[0], lo, hi)
	default:
		hermitianPassGo(p, y, lo, hi)
	}
}

func countBelow(diagonal, squares []float64, shifts *[shiftsAtOnce]float64, counts *[shiftsAtOnce]int) {
	switch instructions {
	case avx512:
		countBelowAVX512(&diagonal[0], &squares[0], len(diagonal), &shifts[0], &counts[0])
	case avx2:
		countBelowAVX2(&diagonal[0], &squares[0], len(diagonal), &shifts[0], &counts[0])
		countBelowAVX2(&diagonal[0], &squares[0], len(diagonal), &shifts[shiftsAtOnce/2], &counts[shiftsAtOnce/2])
	default:
		countBelowGo(diagonal, squares, shifts, counts)
	}
}

func rotate(panel []float64, turns []rotation) {
	_ = panel[(len(turns)+1)*panelWidth-1]
	switch instructions {
	case avx512:
		rotateAVX512(&panel[0], &turns[0], len(turns))
	case avx2:
		rotateAVX2(&panel[0], &turns[0], len(turns))
		rotateAVX2(&panel[panelWidth/2], &turns[0], len(turns))
	default:
		rotateGo(panel, turns)
	}
}

//go:noescape
func dotAVX512(x, y *float64, n int) float64

//go:noescape
func dotAVX2(x, y *float64, n int) float64

//go:noescape
func axpyAVX512(alpha float64, x, y *float64, n int)

//go:noescape
func axpyAVX2(alpha float64, x, y *float64, n int)

//go:noescape
func addDifferenceAVX512(sums, x, y *float64, n int)

//go:noescape
func addDifferenceAVX2(sums, x, y *float64, n int)

//go:noescape
func copyBlockAVX512(dst *float64, stride int, v *View, ahead int)

//go:noescape
func copyBlockAVX2(dst *float64, stride int, v *View, ahead int)

//go:noescape
func multiplyTileAVX512(t *tile)

//go:noescape
func multiplyTileAVX2(t *tile)

//go:noescape
func symmetricPassAVX512(p *pass, y *float64, lo, hi int)

//go:noescape
func symmetricPassAVX2(p *pass, y *float64, lo, hi int)

//go:noescape
func pairPassAVX512(p *pass, y *float64, lo, hi int)

//go:noescape
func pairPassAVX2(p *pass, y *float64, lo, hi int)

//go:noescape
func hermitianPassAVX512(p *pass, y *float64, lo, hi int)

//go:noescape
func hermitianPassAVX2(p *pass, y *float64, lo, hi int)

//go:noescape
func countBelowAVX512(diagonal, squares *float64, n int, shifts *float64, counts *int)

//go:noescape
func countBelowAVX2(diagonal, squares *float64, n int, shifts *float64, counts *int)

//go:noescape
func rotateAVX512(panel *float64, turns *rotation, n int)

//go:noescape
func rotateAVX2(panel *float64, turns *rotation, n int)

//go:noescape
func transposeQuadsAVX2(dst *float64, dstStride int, src *float64, srcStride, quads int)

//go:noescape
func copyQuadsAVX2(dst *float64, apart int, v *View)

//go:noescape
func weighRowsAVX2(w *weighing, cols int)

//go:noescape
func zeroGapsAVX2(x *float64, n int)

//go:noescape
func addPresentAVX2(p *Present, x *View, rows *uint16, count, cols int)
