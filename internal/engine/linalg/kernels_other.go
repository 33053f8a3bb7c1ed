//go:build !amd64

package linalg

var instructions = portable

func dot(x, y []float64) float64                     { return dotGo(x, y) }
func axpy(alpha float64, x, y []float64)             { axpyGo(alpha, x, y) }
func addDifference(sums, x, y []float64)             { addDifferenceGo(sums, x, y) }
func copyBlock(dst []float64, stride int, v *View)   { copyBlockGo(dst, stride, v) }
func copyQuads(dst []float64, apart int, v *View)    { copyQuadsGo(dst, apart, v) }
func weighRows(w *weighing)                          { weighRowsGo(w, 0) }
func zeroGaps(x []float64)                           { zeroGapsGo(x) }
func addPresent(p *Present, x *View, rows []uint16)  { addPresentGo(p, x, rows, 0) }
func multiplyTile(t *tile)                           { multiplyTileGo(t) }
func symmetricPass(p *pass, y []float64, lo, hi int) { symmetricPassGo(p, y, lo, hi) }
func pairPass(p *pass, y []float64, lo, hi int)      { pairPassGo(p, y, lo, hi) }
func hermitianPass(p *pass, y []float64, lo, hi int) { hermitianPassGo(p, y, lo, hi) }
func rotate(panel []float64, turns []rotation)       { rotateGo(panel, turns) }

func transpose(dst []float64, dstStride int, src []float64, srcStride, rows, cols int) {
	transposeGo(dst, dstStride, src, srcStride, rows, cols)
}

func countBelow(diagonal, squares []float64, shifts *[shiftsAtOnce]float64, counts *[shiftsAtOnce]int) {
	countBelowGo(diagonal, squares, shifts, counts)
}
