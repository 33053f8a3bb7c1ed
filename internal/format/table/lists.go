package table

import (
	"cmp"
	"slices"
)

// modeCounter finds the commonest of some numbers, which mostly come in runs.
type modeCounter struct {
	counts map[int64]int
	last   int64
	run    int
}

func (m *modeCounter) add(n int64) {
	if n != m.last {
		m.flush()
	}
	m.last, m.run = n, m.run+1
}

func (m *modeCounter) flush() {
	if m.counts == nil {
		m.counts = map[int64]int{}
	}
	m.counts[m.last] += m.run
	m.run = 0
}

// mode returns the least of the commonest numbers, or 0 if there are none.
func (m *modeCounter) mode() (best int64) {
	m.flush()
	for n, count := range m.counts {
		if count > m.counts[best] || count == m.counts[best] && n < best {
			best = n
		}
	}
	return best
}

// distinct returns the different values, sorted. It is quick when they come in sorted runs, one for
// each id, and shares the memory of values that are sorted and distinct already.
func distinct[T cmp.Ordered](values []T) []T {
	n := 1
	for n < len(values) && values[n] > values[n-1] {
		n++
	}
	known := index[T]{sorted: values[:n:n]}
	var late []T
	for _, v := range values[n:] {
		if known.follows(v) {
			continue
		}
		if _, found := known.find(v); found {
			continue
		}
		if late = append(late, v); len(late) > len(known.sorted) {
			known.sorted, late = merged(known.sorted, late), late[:0]
		}
	}
	return merged(known.sorted, late)
}

func merged[T cmp.Ordered](sorted, more []T) []T {
	if len(more) == 0 {
		return sorted
	}
	all := slices.Concat(sorted, more)
	slices.Sort(all)
	return slices.Compact(all)
}

// index finds values in a sorted list, at once if each is the last one found or its successor.
type index[T cmp.Ordered] struct {
	sorted []T
	last   int
}

// follows reports whether v is the last value found or its successor, and then has found it.
func (x *index[T]) follows(v T) bool {
	if x.last+1 < len(x.sorted) && x.sorted[x.last+1] == v {
		x.last++
		return true
	}
	return x.last < len(x.sorted) && x.sorted[x.last] == v
}

func (x *index[T]) find(v T) (at int, found bool) {
	if x.follows(v) {
		return x.last, true
	}
	if v > x.sorted[len(x.sorted)-1] {
		return len(x.sorted), false
	}
	x.last, found = slices.BinarySearch(x.sorted, v)
	return x.last, found
}

// upTo returns 0 to n-1.
func upTo(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

// sortedOrder returns 0 to n-1, stably sorted.
func sortedOrder(n int, compare func(a, b int) int) []int {
	order := upTo(n)
	slices.SortStableFunc(order, compare)
	return order
}

// pick returns the items at the given places, or nil if there are no items.
func pick[T any, I int | int32](items []T, places []I) []T {
	if items == nil {
		return nil
	}
	picked := make([]T, len(places))
	for i, place := range places {
		picked[i] = items[place]
	}
	return picked
}
