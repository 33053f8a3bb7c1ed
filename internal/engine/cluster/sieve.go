package cluster

import (
	"math"

	"github.com/loeve-fda/loeve/internal/array"
)

// A sieve passes over the points whose sketches show that no move can help them, which after the first
// sweeps is nearly all. The squared bounds of [cloud.bracket] are linear in a point's terms, so
// vector instructions can take four centres at once.
type sieve struct {
	joining [][terms][4]float64 // for each four centres, the factors of the least that joining them can cost
	leaving [][4]float64        // the most that leaving a centre can save: the factors of that cost, the rest, the square and 1
	costs   [][4]float64        // room for those of one point
}

// The terms of a point are its sketch, and then these.
const (
	restTerm = sketchAxes + iota
	squareTerm
	unitTerm
	terms
)

// termsOf returns those of every point.
func termsOf(c *cloud) array.Matrix {
	all := array.New(c.Rows, terms)
	for i := range c.Rows {
		row := all.Row(i)
		copy(row, c.sketch.Row(i))
		row[restTerm], row[squareTerm], row[unitTerm] = c.sketch.rest[i], c.Squares[i], 1
	}
	return all
}

func newSieve(k int) sieve {
	s := sieve{make([][terms][4]float64, (k+3)/4), make([][4]float64, k), make([][4]float64, (k+3)/4)}
	for c := k; c%4 > 0; c++ {
		s.joining[c/4][unitTerm][c%4] = math.Inf(1)
	}
	return s
}

// set takes in a centre that has moved.
func (s *sieve) set(centres *cloud, c int, size float64) {
	const doubt = 2 * slack
	join, leave := size/(size+1), size/max(1, size-1)
	factors, rest, square := &s.joining[c/4], centres.sketch.rest[c], centres.Squares[c]
	for axis, v := range centres.sketch.Row(c) {
		factors[axis][c%4] = -2 * join * v
	}
	factors[restTerm][c%4], factors[squareTerm][c%4], factors[unitTerm][c%4] = -2*join*rest, join*(1-doubt), join*(1-doubt)*square
	s.leaving[c] = [4]float64{leave / join, 4 * leave * rest, 2 * doubt * leave, 2 * doubt * leave * square}
}
