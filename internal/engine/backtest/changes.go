package backtest

import (
	"math"
	"slices"
)

// changes gives, in constant time, the mean size and the mean square of the changes over one period
// that an origin has seen.
//
// The changes are cut into blocks as long as a window, so a window is the tail of one block and the
// head of the next. Nothing is subtracted, and so a huge value leaves no trace outside its windows.
type changes struct {
	period, block int
	heads, tails  []changeSums // from the start of the block to each change, and from there to its end
}

type changeSums struct{ sizes, squares, count float64 }

func (a changeSums) plus(b changeSums) changeSums {
	return changeSums{a.sizes + b.sizes, a.squares + b.squares, a.count + b.count}
}

// The means are NaN if there is no change.
func (a changeSums) meanSize() float64   { return a.sizes / a.count }
func (a changeSums) meanSquare() float64 { return a.squares / a.count }

// set sums the changes, where steps[t] is the distance, of either sign, between positions t and
// t + period, or NaN if that is unknown. It reuses the memory of earlier sums.
func (c *changes) set(steps []float64, period, window int) {
	n := len(steps)
	c.period, c.block, c.heads, c.tails = period, max(1, n), resized(c.heads, n), c.tails[:0]
	if window > period {
		c.block, c.tails = window-period, resized(c.tails, n)
	}
	heads, tails := c.heads, c.tails
	for lo := 0; lo < n; lo += c.block {
		hi := min(lo+c.block, n)
		var head, tail changeSums
		for t := lo; t < hi; t++ {
			var own changeSums
			if d := steps[t]; !math.IsNaN(d) {
				own = changeSums{math.Abs(d), d * d, 1}
			}
			head = head.plus(own)
			if heads[t] = head; t < len(tails) {
				tails[t] = own
			}
		}
		for t := min(hi, len(tails)) - 1; t >= lo; t-- {
			tail = tail.plus(tails[t])
			tails[t] = tail
		}
	}
}

// resized returns n values, in the memory of old if that is large enough. They are not cleared.
func resized[T any](old []T, n int) []T { return slices.Grow(old[:0], n)[:n] }

// within returns the sums over the window from start to origin − 1.
func (c *changes) within(start, origin int) (sums changeSums) {
	if end := origin - c.period; end > start {
		if sums = c.heads[end-1]; start > 0 && start%c.block > 0 {
			sums = sums.plus(c.tails[start])
		}
	}
	return sums
}
