package dataset

import (
	"fmt"
	"math"
	"slices"
	"time"
)

// calendar is the rule that leads from one time of a series to the next.
type calendar struct {
	months, day int // a step in months, and the day to land on; past a month's end it is the last
	step        time.Duration
	weekdays    bool // no time falls on a weekend
}

const shortestMonth = 25 * 24 * time.Hour // between last working days

// calendarOf finds the commonest step of two or more increasing times.
func calendarOf(times []time.Time) calendar {
	const telling = 10 // enough dates to meet a weekend
	c := calendar{step: commonestStep(times, func(a, b time.Time) time.Duration { return b.Sub(a) })}
	if c.weekdays = len(times) > telling && !slices.ContainsFunc(times, isWeekend); c.step < shortestMonth {
		return c
	}
	first, last, ends := 31, 1, true
	for _, t := range times {
		first, last, ends = min(first, t.Day()), max(last, t.Day()), ends && t.AddDate(0, 0, 1).Day() == 1
	}
	// Dates that keep to one part of the month step by months. Those four weeks apart drift through it.
	fourWeekly := c.step%(7*24*time.Hour) == 0 && times[len(times)-1].Sub(times[0]) == c.step*time.Duration(len(times)-1) && first != last
	if last-first <= 6 && (ends || !fourWeekly) {
		c.months, c.day = commonestStep(times, monthsBetween), first
		if ends || first != last && last >= 28 {
			c.day = last
		}
		if ends {
			c.day = 31
		}
	}
	return c
}

func monthsBetween(a, b time.Time) int { return 12*(b.Year()-a.Year()) + int(b.Month()-a.Month()) }
func isWeekend(t time.Time) bool       { return t.Weekday() == time.Saturday || t.Weekday() == time.Sunday }

func (c calendar) next(t time.Time) time.Time {
	away := 1 // from a weekend
	if c.months > 0 {
		start := t.AddDate(0, 0, 1-t.Day()).AddDate(0, c.months, 0)
		if t = start.AddDate(0, 0, min(c.day, start.AddDate(0, 1, -1).Day())-1); c.day >= 28 {
			away = -1
		}
	} else {
		t = t.Add(c.step)
	}
	for c.weekdays && (c.months > 0 || c.step == 24*time.Hour) && isWeekend(t) {
		t = t.AddDate(0, 0, away)
	}
	return t
}

// follows reports whether b is one step after a. Among working days, that allows for holidays.
func (c calendar) follows(a, b time.Time) bool {
	const day, longWeekend = 24 * time.Hour, 5
	switch between := b.Sub(a); {
	case c.months > 0:
		return monthsBetween(a, b) == c.months
	case c.step == day && c.weekdays:
		return between <= longWeekend*day
	case c.step >= day: // a change of the clock moves an hour
		return (between - c.step).Abs() <= time.Hour
	default:
		return between == c.step
	}
}

// Next returns the count times that follow, at the commonest step: in months where the dates keep
// their place in the month, and on working days where they have no weekend. It returns nothing if
// there are not two times to take a step from.
func (l Timeline) Next(count int) Timeline {
	if l.Len() < 2 || count == 0 {
		return Timeline{}
	}
	if l.Stamps == nil {
		next, step := make([]float64, count), numberStep(l.Numbers)
		for h := range next {
			next[h] = l.Numbers[len(l.Numbers)-1] + float64(h+1)*step
		}
		return Timeline{Numbers: next}
	}
	if l.steady() {
		l = l.Slice(l.Len()-2, l.Len())
	}
	times, layout, ok := ParseStamps(l.Stamps)
	if !ok {
		return Timeline{}
	}
	t, c, next := times[len(times)-1], calendarOf(times), make([]string, count)
	for h := range next {
		t = c.next(t)
		next[h] = t.Format(layout)
	}
	return Timeline{Stamps: next}
}

// firstSkip names the first two neighbours that are not one step apart, or returns nothing.
// Stamps that are not increasing times, as ids may not be, have none.
func (l Timeline) firstSkip() string {
	if l.Len() < 3 || l.steady() {
		return ""
	}
	if l.Stamps == nil {
		step := numberStep(l.Numbers)
		for j := 1; j < len(l.Numbers); j++ {
			if math.Abs(l.Numbers[j]-l.Numbers[j-1]-step) > step/2 {
				return fmt.Sprintf("%v to %v", l.Numbers[j-1], l.Numbers[j])
			}
		}
		return ""
	}
	times, _, ok := ParseStamps(l.Stamps)
	if !ok || firstOutOfOrder(times) > 0 {
		return ""
	}
	for j, c := 1, calendarOf(times); j < len(times); j++ {
		if !c.follows(times[j-1], times[j]) {
			return l.Stamps[j-1] + " to " + l.Stamps[j]
		}
	}
	return ""
}

func numberStep(times []float64) float64 {
	last := len(times) - 1
	step := commonestStep(times, func(a, b float64) float64 { return b - a })
	// Times such as 1949.083, 1949.167 are rounded, and then their mean step is the truer one.
	if mean := (times[last] - times[0]) / float64(last); math.Abs(mean-step) < 0.15*step && step != math.Trunc(step) {
		return mean
	}
	return step
}

// commonestStep returns the commonest difference between neighbours, the least of a tie.
func commonestStep[T any, D ~int | ~int64 | ~float64](times []T, between func(a, b T) D) D {
	counts := map[D]int{}
	var best D
	for j, run := 1, 0; j < len(times); j += run {
		step := between(times[j-1], times[j])
		for run = 1; j+run < len(times) && between(times[j+run-1], times[j+run]) == step; {
			run++
		}
		counts[step] += run
		if counts[step] > counts[best] || counts[step] == counts[best] && step < best {
			best = step
		}
	}
	return best
}
