package random

import "math"

// The ziggurat (Marsaglia and Tsang 2000) covers the normal density with strips of equal area.
const (
	strips    = 1024
	tailStart = 4.038849846109505 // where the lowest strip gives way to the tail
)

// edges holds the half-width of each strip, from the lowest up, and heights the density there.
var edges, heights = ziggurat()

func bell(x float64) float64 { return math.Exp(-x * x / 2) }

func ziggurat() (edges, heights [strips + 1]float64) {
	area := tailStart*bell(tailStart) + math.Sqrt(math.Pi/2)*math.Erfc(tailStart/math.Sqrt2)
	edges[0], edges[1] = area/bell(tailStart), tailStart
	for i := 2; i < strips; i++ {
		edges[i] = math.Sqrt(-2 * math.Log(bell(edges[i-1])+area/edges[i-1]))
	}
	for i, x := range edges {
		heights[i] = bell(x)
	}
	return edges, heights
}

// FillNormal fills dst with standard normal draws, several times faster than NormFloat64.
func (s *Stream) FillNormal(dst []float64) {
	for len(dst) > 0 {
		filled, strip := s.source.fillInside(dst)
		if dst = dst[filled:]; len(dst) > 0 && s.settle(&dst[0], strip) {
			dst = dst[1:]
		}
	}
}

// fillInside draws until dst is full, or until a draw, left at dst[filled], falls in the part of its
// strip that the density crosses. It calls nothing, so that the state stays in registers.
func (x *xoshiro) fillInside(dst []float64) (filled, strip int) {
	state := *x
	for ; filled < len(dst); filled++ {
		var word uint64
		word, state = state.next()
		strip = int(word % strips)
		draw := float64(int64(word)>>11) * 0x1p-52 * edges[strip]
		dst[filled] = draw
		if inner := edges[strip+1]; draw*draw >= inner*inner {
			break
		}
	}
	*x = state
	return filled, strip
}

// settle reports whether a draw at the edge of its strip stands. In the lowest strip it is replaced
// by one from the tail (Marsaglia 1964).
func (s *Stream) settle(draw *float64, strip int) bool {
	if strip > 0 {
		return heights[strip]+s.Float64()*(heights[strip+1]-heights[strip]) < bell(*draw)
	}
	for {
		if excess := s.ExpFloat64() / tailStart; 2*s.ExpFloat64() > excess*excess {
			*draw = math.Copysign(tailStart+excess, *draw)
			return true
		}
	}
}
