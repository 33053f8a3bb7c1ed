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

// newChanges sums size(t), the distance between positions t and t + period, which is NaN if unknown.
func newChanges(length, period, window int, size func(t int) float64) changes {
	n := max(0, length-period)
	c := changes{period: period, block: max(1, n), heads: make([]changeSums, n)}
	for t := range c.heads {
		if d := size(t); !math.IsNaN(d) {
			c.heads[t] = changeSums{d, d * d, 1}
		}
	}
	if window > period {
		c.block, c.tails = window-period, slices.Clone(c.heads)
	}
	for lo := 0; lo < n; lo += c.block {
		hi := min(lo+c.block, n)
		var head, tail changeSums
		for t := lo; t < hi; t++ {
			head = head.plus(c.heads[t])
			c.heads[t] = head
		}
		for t := min(hi, len(c.tails)) - 1; t >= lo; t-- {
			tail = tail.plus(c.tails[t])
			c.tails[t] = tail
		}
	}
	return c
}

// within returns the means over the window from start to origin − 1, or NaN if it holds no change.
func (c *changes) within(start, origin int) (size, square float64) {
	var sums changeSums
	if end := origin - c.period; end > start {
		if sums = c.heads[end-1]; start > 0 && start%c.block > 0 {
			sums = sums.plus(c.tails[start])
		}
	}
	return sums.sizes / sums.count, sums.squares / sums.count
}
