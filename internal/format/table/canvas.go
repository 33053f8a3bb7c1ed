package table

import (
	"bytes"
	"fmt"
	"math"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/table/option"
)

// canvas is a matrix that rows fill in any order. A cell may be given the same value twice. It may
// be given two values only on two clocks, as in the hour that is repeated, and then takes their mean.
type canvas struct {
	array.Matrix
	clocks      []uint8         // 0 for a cell that no row has filled, and otherwise 1 + the clock of the first
	second      map[int]float64 // the values given on another clock
	repeats     int
	firstRepeat int // a row
}

func newCanvas(rows, cols int) *canvas {
	return &canvas{Matrix: array.New(rows, cols), clocks: make([]uint8, rows*cols), second: map[int]float64{}}
}

// put gives a cell the value of a row, and reports whether that agrees with earlier rows.
func (c *canvas) put(at int, clock uint8, v float64, row int) bool {
	if c.clocks[at] == 0 {
		c.Data[at], c.clocks[at] = v, 1+clock
		return true
	}
	before := c.Data[at]
	if c.clocks[at] != 1+clock {
		second, repeated := c.second[at]
		if !repeated {
			c.second[at] = v
			return true
		}
		before = second
	}
	if before != v && (isValue(before) || isValue(v)) {
		return false
	}
	if c.repeats++; c.repeats == 1 {
		c.firstRepeat = row
	}
	return true
}

func (c *canvas) filled(at int) bool { return c.clocks[at] != 0 }

// finishCanvas makes the unfilled cells missing, takes the means, and warns of the rows that only repeated others.
func (r *reader) finishCanvas(c *canvas, describe func(row int) string) {
	if first := bytes.IndexByte(c.clocks, 0); first >= 0 {
		for at := first; at < len(c.clocks); at++ {
			if !c.filled(at) {
				c.Data[at] = math.NaN()
			}
		}
	}
	for at, v := range c.second {
		if math.IsNaN(c.Data[at]) {
			c.Data[at] = v
		} else if isValue(v) {
			c.Data[at] = c.Data[at]/2 + v/2
		}
	}
	if c.repeats > 0 {
		r.warn("repeated_rows", "", "counted once %s that the file repeats, first in %s", fault.Count(c.repeats, "value"), describe(c.firstRepeat))
	}
}

// conflict refuses a row that gives an earlier row's time another value.
func conflict(row string, ids names) error {
	cause := fmt.Sprintf("%s repeats a time with another value", row)
	if ids.list == nil {
		return option.Refuse("id", "%s: give id, if a column tells the rows apart, or zone, such as zone=Europe/Paris, if the clocks went back", cause)
	}
	return option.Refuse("zone", "%s, for one id: remove a row, or give zone, such as zone=Europe/Paris, if the clocks went back", cause)
}

// describeRow names a row with its time, and its id if it has one.
func describeRow(place string, at any, ids names, row int) string {
	if ids.list == nil {
		return fmt.Sprintf("%s (%v)", place, at)
	}
	return fmt.Sprintf("%s (%s at %v)", place, fault.Quote(ids.list[ids.group(row)]), at)
}

func missingMatrix(rows, cols int) array.Matrix {
	return array.Matrix{Rows: rows, Cols: cols, Data: array.Missing(rows * cols)}
}
