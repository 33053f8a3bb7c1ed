package dataset

import (
	"fmt"
	"math"
	"time"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/tree"
)

// Timeline is the time axis of a series: numbers, or ISO 8601 dates or times, or neither.
type Timeline struct {
	Numbers []float64
	Stamps  []string
}

// IsZero reports whether the series has no time axis.
func (l Timeline) IsZero() bool { return l.Numbers == nil && l.Stamps == nil }

// Len returns the number of times.
func (l Timeline) Len() int { return len(l.Numbers) + len(l.Stamps) }

// Slice returns times lo to hi-1, or nothing if there is no time axis.
func (l Timeline) Slice(lo, hi int) Timeline {
	switch {
	case l.Stamps != nil:
		return Timeline{Stamps: l.Stamps[lo:hi]}
	case l.Numbers != nil:
		return Timeline{Numbers: l.Numbers[lo:hi]}
	}
	return l
}

// EncodeTree makes a timeline a plain list.
func (l Timeline) EncodeTree() any {
	if l.Stamps != nil {
		return l.Stamps
	}
	return l.Numbers
}

// DecodeTree undoes EncodeTree.
func (l *Timeline) DecodeTree(node any) error {
	if _, numeric := node.(tree.Array); numeric {
		return tree.Into(node, &l.Numbers)
	}
	return tree.Into(node, &l.Stamps)
}

var stampLayouts = []string{
	time.DateOnly, time.RFC3339Nano, "2006-01-02T15:04:05.999999999", time.DateTime, "2006-01-02T15:04", "2006-01", "2006",
}

// ParseStamps reads ISO 8601 dates or times that are all written alike, and returns their layout.
// On failure, the times returned are those before the stamp at fault.
func ParseStamps(stamps []string) (times []time.Time, layout string, ok bool) {
	for _, candidate := range stampLayouts {
		for _, stamp := range stamps {
			t, err := time.Parse(candidate, stamp)
			if err != nil {
				break
			}
			times = append(times, t)
		}
		if len(times) > 0 {
			return times, candidate, len(times) == len(stamps)
		}
	}
	return nil, "", false
}

func (l Timeline) validate(pointer string) error {
	if l.Stamps == nil {
		return checkIncreasing(pointer, l.Numbers)
	}
	times, _, ok := ParseStamps(l.Stamps)
	if !ok {
		return fault.At(fmt.Sprintf("%s/%d", pointer, len(times)),
			"is %s, but times must be numbers, or all be written as 2025-03-30, 2025-03-30T03:00:00 or 2025-03-30T03:00:00+02:00",
			fault.Quote(l.Stamps[len(times)]))
	}
	for j := 1; j < len(times); j++ {
		if !times[j].After(times[j-1]) {
			return fault.At(fmt.Sprintf("%s/%d", pointer, j), "is %s after %s, but the times must increase: sort them, and the values with them",
				l.Stamps[j], l.Stamps[j-1])
		}
	}
	return nil
}

// Next returns the count times that follow, at the commonest step: in months where the dates keep
// a day of the month, and on working days where daily dates have no weekend. It returns nothing if
// there are not two times to take a step from.
func (l Timeline) Next(count int) Timeline {
	if l.Len() < 2 || count == 0 {
		return Timeline{}
	}
	if l.Stamps == nil {
		return Timeline{Numbers: nextNumbers(l.Numbers, count)}
	}
	times, layout, ok := ParseStamps(l.Stamps)
	if !ok {
		return Timeline{}
	}
	t, step := times[len(times)-1], stepOf(times)
	next := make([]string, count)
	for h := range next {
		t = step(t)
		next[h] = t.Format(layout)
	}
	return Timeline{Stamps: next}
}

func nextNumbers(times []float64, count int) []float64 {
	last := len(times) - 1
	step := commonestStep(times, func(a, b float64) float64 { return b - a })
	// Times such as 1949.083, 1949.167 are rounded, and then their mean step is the truer one.
	if mean := (times[last] - times[0]) / float64(last); math.Abs(mean-step) < 0.05*step && step != math.Trunc(step) {
		step = mean
	}
	next := make([]float64, count)
	for h := range next {
		next[h] = times[last] + float64(h+1)*step
	}
	return next
}

// stepOf returns the function that leads from one of the times to the next.
func stepOf(times []time.Time) func(time.Time) time.Time {
	sameDay, monthEnds, weekdays := true, true, len(times) > 10
	for _, t := range times {
		sameClock := t.Hour() == times[0].Hour() && t.Minute() == times[0].Minute() && t.Second() == times[0].Second()
		sameDay = sameDay && sameClock && t.Day() == times[0].Day()
		monthEnds = monthEnds && sameClock && t.AddDate(0, 0, 1).Day() == 1
		weekdays = weekdays && !isWeekend(t)
	}
	months := commonestStep(times, func(a, b time.Time) int { return 12*(b.Year()-a.Year()) + int(b.Month()-a.Month()) })
	step := commonestStep(times, func(a, b time.Time) time.Duration { return b.Sub(a) })
	switch {
	case monthEnds && months > 0:
		return func(t time.Time) time.Time { return t.AddDate(0, 0, 1).AddDate(0, months, -1) }
	case sameDay && months > 0:
		return func(t time.Time) time.Time { return t.AddDate(0, months, 0) }
	}
	return func(t time.Time) time.Time {
		for t = t.Add(step); weekdays && step == 24*time.Hour && isWeekend(t); {
			t = t.Add(step)
		}
		return t
	}
}

func isWeekend(t time.Time) bool { return t.Weekday() == time.Saturday || t.Weekday() == time.Sunday }

// commonestStep returns the commonest difference between neighbours, the least of a tie.
func commonestStep[T any, D ~int | ~int64 | ~float64](times []T, between func(a, b T) D) D {
	counts := map[D]int{}
	var best D
	for j := 1; j < len(times); j++ {
		step := between(times[j-1], times[j])
		counts[step]++
		if counts[step] > counts[best] || counts[step] == counts[best] && step < best {
			best = step
		}
	}
	return best
}
