package linalg

import "math"

// The inner loops, in portable Go. On amd64 each has a twin in assembly that is chosen at run time.

// instructionSet names a family of kernels.
type instructionSet int

const (
	portable instructionSet = iota
	avx2
	avx512
)

// lanes returns how many numbers the kernels treat as one vector. A tile of a product has that
// many rows, and three times as many columns.
func lanes() int {
	if instructions == avx512 {
		return 8
	}
	return 4
}

// widestVector is the most that lanes can be. Working rows are padded to a multiple of it.
const widestVector = 8

func dotGo(x, y []float64) float64 {
	var s0, s1, s2, s3 float64
	for ; len(x) >= 4 && len(y) >= 4; x, y = x[4:], y[4:] {
		s0 += x[0] * y[0]
		s1 += x[1] * y[1]
		s2 += x[2] * y[2]
		s3 += x[3] * y[3]
	}
	for i, v := range x {
		s0 += v * y[i]
	}
	return (s0 + s1) + (s2 + s3)
}

func axpyGo(alpha float64, x, y []float64) {
	y = y[:len(x)]
	for i, v := range x {
		y[i] += alpha * v
	}
}

func addDifferenceGo(sums, x, y []float64) {
	for j := range sums {
		sums[j] += x[j] - y[j]
	}
}

// copyBlockGo writes the centred and scaled values of v, as they are stored, to rows of dst.
func copyBlockGo(dst []float64, stride int, v *View) {
	for i := range v.rows {
		row := dst[i*stride:][:v.cols]
		copy(row, v.data[i*v.stride:])
		for j, center := range v.center {
			row[j] -= center
		}
		for j, scale := range v.colScale {
			row[j] *= scale
		}
		for j := 0; j < len(row) && v.rowScale != nil; j++ {
			row[j] *= v.rowScale[i]
		}
	}
}

// copyQuadsGo is [copyBlockGo] for whole quads of columns, whose copies begin so far apart.
func copyQuadsGo(dst []float64, apart int, v *View) {
	for j := 0; j < v.cols; j += quad {
		columns := v.block(0, v.rows, j, j+quad)
		copyBlockGo(dst[j/quad*apart:], quad, &columns)
	}
}

func zeroGapsGo(x []float64) {
	for i, v := range x {
		if math.IsNaN(v) {
			x[i] = 0
		}
	}
}

// addPresentGo is [Present.Add] for the columns from first on.
func addPresentGo(p *Present, x *View, rows []uint16, first int) {
	for j := first; j < x.cols; j++ {
		count, sum, squares := p.Count[j], p.Sum[j], p.Squares[j]
		for _, i := range rows {
			if v := x.data[int(i)*x.stride+j] - x.center[j]; !math.IsNaN(v) {
				count, sum, squares = count+1, sum+v, squares+v*v
			}
		}
		p.Count[j], p.Sum[j], p.Squares[j] = count, sum, squares
	}
}

// transposeGo writes the transpose of a rows × cols block.
func transposeGo(dst []float64, dstStride int, src []float64, srcStride, rows, cols int) {
	for i := range rows {
		for j, v := range src[i*srcStride:][:cols] {
			dst[j*dstStride+i] = v
		}
	}
}

// tile is a product small enough for the registers: c = alpha a b, or c += alpha a b.
// Rows of b are read in whole vectors, so they must be readable past cols.
type tile struct {
	a, b, c                []float64
	aRowStride, aColStride int
	bStride, cStride       int
	bGap                   int // between one quad in a row of b and the next; always 0 with AVX-512
	rows, cols, depth      int
	alpha                  float64
	add                    bool

	// Each of the depth steps asks the cache for memory that will be needed later: first at ahead,
	// and then aheadStep bytes further each time. The arithmetic hides the wait.
	ahead     []float64
	aheadStep int
}

func multiplyTileGo(t *tile) {
	for i := 0; i < t.rows; i += 2 {
		upper, lower := t.a[i*t.aRowStride:], t.a[min(i+1, t.rows-1)*t.aRowStride:]
		for j := 0; j < t.cols; j += 4 {
			quads := t.b[j+j/quad*t.bGap:]
			var c00, c01, c02, c03, c10, c11, c12, c13 float64
			for k := range t.depth {
				a0, a1, b := upper[k*t.aColStride], lower[k*t.aColStride], (*[4]float64)(quads[k*t.bStride:])
				c00, c01, c02, c03 = c00+a0*b[0], c01+a0*b[1], c02+a0*b[2], c03+a0*b[3]
				c10, c11, c12, c13 = c10+a1*b[0], c11+a1*b[1], c12+a1*b[2], c13+a1*b[3]
			}
			sums := [2][4]float64{{c00, c01, c02, c03}, {c10, c11, c12, c13}}
			for r := range min(2, t.rows-i) {
				c := t.c[(i+r)*t.cStride+j:][:min(4, t.cols-j)]
				if !t.add {
					clear(c)
				}
				axpyGo(t.alpha, sums[r][:len(c)], c)
			}
		}
	}
}

// weighing is some rows of a [thinProduct]. The sums of each quad of columns lie together.
type weighing struct {
	sums, weights []float64
	b, centred    View
}

// weighRowsGo takes the columns of b from first on.
func weighRowsGo(w *weighing, first int) {
	for j := first; j < w.b.cols; j++ {
		var sums [thinSquares + 1]float64
		for i := range w.b.rows {
			v := w.b.row(i)[j] - w.b.center[j]
			w.centred.row(i)[j] = v
			for k, weight := range (*[thinRows]float64)(w.weights[i*thinRows:]) {
				sums[k] += weight * v
			}
			sums[thinSquares] += v * v
		}
		for k, sum := range &sums {
			w.sums[j/quad*thinQuad+k*quad+j%quad] += sum
		}
	}
}

// pass is one step of the reduction to tridiagonal form, fused so that the matrix is read once:
// a -= v w* + w v*, and then y + dots = a u. A complex row or vector is stride real parts followed
// by stride imaginary parts. Without v nothing is subtracted, and u is a pair of real vectors.
type pass struct {
	a, v, w, u, dots []float64
	stride           int
}

func symmetricPassGo(p *pass, y []float64, lo, hi int) {
	n := p.stride
	for i := lo; i < hi; i++ {
		row := p.a[i*n:][i:n]
		v, w, u, y := p.v[i:][:len(row)], p.w[i:][:len(row)], p.u[i:][:len(row)], y[i:][:len(row)]
		vi, wi, ui := v[0], w[0], u[0]
		row[0] -= 2 * vi * wi
		dot := row[0] * ui
		for j := 1; j < len(row); j++ {
			a := row[j] - vi*w[j] - wi*v[j]
			row[j] = a
			dot += a * u[j]
			y[j] += a * ui
		}
		p.dots[i] = dot
	}
}

func pairPassGo(p *pass, y []float64, lo, hi int) {
	n := p.stride
	for i := lo; i < hi; i++ {
		row := p.a[i*n:][i:n]
		for at := i; at < 2*n; at += n {
			p.dots[at] = dotGo(row, p.u[at:])
			axpyGo(p.u[at], row[1:], y[at+1:])
		}
	}
}

func hermitianPassGo(p *pass, y []float64, lo, hi int) {
	n := p.stride
	at := func(x []float64, j int) complex128 { return complex(x[j], x[n+j]) }
	conjugateAt := func(x []float64, j int) complex128 { return complex(x[j], -x[n+j]) }
	for i := lo; i < hi; i++ {
		row, vi, wi, ui := p.a[2*i*n:], at(p.v, i), at(p.w, i), at(p.u, i)
		var dot complex128
		for j := i; j < n; j++ {
			a := at(row, j) - vi*conjugateAt(p.w, j) - wi*conjugateAt(p.v, j)
			row[j], row[n+j] = real(a), imag(a)
			dot += a * at(p.u, j)
			if j > i {
				mirrored := conjugateAt(row, j) * ui
				y[j] += real(mirrored)
				y[n+j] += imag(mirrored)
			}
		}
		p.dots[i], p.dots[n+i] = real(dot), imag(dot)
	}
}

// shiftsAtOnce is how many Sturm sequences run together, which hides the latency of division.
const shiftsAtOnce = 32

// countBelowGo counts the eigenvalues of a tridiagonal matrix below each shift, as the negative
// pivots of its factorisation. squares[i] is the square of the entry that joins rows i-1 and i. It
// must be positive: then a zero pivot passes through infinity and is counted rightly (Demmel,
// Dhillon and Ren 1995).
func countBelowGo(diagonal, squares []float64, shifts *[shiftsAtOnce]float64, counts *[shiftsAtOnce]int) {
	var pivots [shiftsAtOnce]float64
	for s := range pivots {
		pivots[s], counts[s] = 1, 0
	}
	for i, d := range diagonal {
		for s, pivot := range &pivots {
			pivots[s] = (d - shifts[s]) - squares[i]/pivot
			counts[s] += int(math.Float64bits(pivots[s]) >> 63)
		}
	}
}

// panelWidth is how many columns are rotated together.
const panelWidth = 32

// rotation turns two neighbouring rows x, y into cos x + sin y and cos y − sin x.
type rotation struct{ cos, sin float64 }

// rotateGo applies turns[i] to rows i and i+1 of a panel, in order.
func rotateGo(panel []float64, turns []rotation) {
	for i, t := range turns {
		x, y := (*[panelWidth]float64)(panel[i*panelWidth:]), (*[panelWidth]float64)(panel[(i+1)*panelWidth:])
		for j := range x {
			x[j], y[j] = t.cos*x[j]+t.sin*y[j], t.cos*y[j]-t.sin*x[j]
		}
	}
}
