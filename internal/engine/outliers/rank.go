package outliers

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A sorter orders the values at one grid point. Each entry holds a row in its low half and, in its
// high half, the row's value rounded to one of 2²² levels. Two counting passes sort the levels, and
// only the few rows that share one are compared, which is several times faster than comparing all.
type sorter struct{ entries, spare []uint64 }

const (
	digitBits = 11
	levelAt   = 32
)

func newSorter(n int) sorter { return sorter{make([]uint64, n), make([]uint64, n)} }

func rowOf(entry uint64) int { return int(uint32(entry)) }

// ascending returns entries whose rows list the values from the least to the greatest.
func (s sorter) ascending(values []float64) []uint64 {
	least := floats.Min(values)
	scale := min((1<<(2*digitBits)-1)/(floats.Max(values)-least), math.MaxFloat64)
	for row, v := range values {
		s.entries[row] = uint64(int64((v-least)*scale))<<levelAt | uint64(row)
	}
	if len(values) < 200 { // too few to repay the counters
		slices.Sort(s.entries)
	} else {
		countingSort(s.spare, s.entries, levelAt)
		countingSort(s.entries, s.spare, levelAt+digitBits)
	}
	for lo, hi := 0, 1; lo < len(values); lo, hi = hi, hi+1 {
		for hi < len(values) && s.entries[hi]>>levelAt == s.entries[lo]>>levelAt {
			hi++
		}
		if hi-lo > 1 {
			slices.SortFunc(s.entries[lo:hi], func(a, b uint64) int { return cmp.Compare(values[rowOf(a)], values[rowOf(b)]) })
		}
	}
	return s.entries
}

// countingSort orders the entries, stably, by the digit that starts at the given bit.
func countingSort(sorted, entries []uint64, bit uint) {
	const digits = 1 << digitBits
	var next [digits]uint32
	bit %= 64
	for _, e := range entries {
		next[e>>bit%digits]++
	}
	var total uint32
	for d, count := range next {
		next[d], total = total, total+count
	}
	for _, e := range entries {
		d := e >> bit % digits
		sorted[next[d]] = e
		next[d]++
	}
}
