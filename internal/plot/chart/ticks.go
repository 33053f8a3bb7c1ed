package chart

import (
	"math"
	"strconv"
	"strings"
	"time"
)

type tick struct {
	value float64
	label string
}

// ticks returns round values within the ruler, about count of them or fewer.
func (r *ruler) ticks(count int) []tick {
	count = max(count, 2)
	switch {
	case r.Names != nil:
		return nameTicks(r.Names, count)
	case r.Scale == Log:
		return logTicks(r.span, count)
	case r.Scale == Dates:
		return dateTicks(r.span, count)
	}
	step := roundStep((r.hi - r.lo) / float64(count))
	if r.Scale == Whole {
		step = max(step, 1)
	}
	ticks := numberTicks(r.span, step)
	if len(ticks) < 2 && r.Scale == Linear { // one number alone gives no sense of scale
		return r.ticks(count + 1)
	}
	return ticks
}

// roundStep returns the number of the form 1, 2 or 5 times a power of ten that is nearest to step.
func roundStep(step float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(step)))
	for _, factor := range []struct{ round, below float64 }{{1, 1.4}, {2, 3.1}, {5, 7}} {
		if step < factor.below*power {
			return factor.round * power
		}
	}
	return 10 * power
}

func numberTicks(s span, step float64) (ticks []tick) {
	const slack = 1e-9 // so that rounding does not lose a tick at an end
	size := max(math.Abs(s.lo), math.Abs(s.hi))
	for k := math.Ceil(s.lo/step - slack); k <= s.hi/step+slack; k++ {
		ticks = append(ticks, tick{k * step, numberLabel(k*step, step, size)})
	}
	return ticks
}

// numberLabel writes a multiple of step, on an axis whose values reach the given size.
func numberLabel(v, step, size float64) string {
	last := int(math.Floor(math.Log10(step) + 1e-9))
	text := "0"
	switch {
	case v == 0:
	case size >= 1e7 && last >= 3, size < 1e-3:
		digits := max(0, int(math.Floor(math.Log10(math.Abs(v))+1e-14))-last)
		mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(v, 'e', digits, 64), "e")
		power, _ := strconv.Atoi(exponent)
		text = mantissa + "e" + strconv.Itoa(power)
	default:
		text = strconv.FormatFloat(v, 'f', max(0, -last), 64)
	}
	return strings.ReplaceAll(text, "-", "−")
}

// logTicks takes a span of logarithms.
func logTicks(s span, count int) (ticks []tick) {
	decades := s.hi - s.lo
	if decades < 1 {
		lo, hi := math.Pow(10, s.lo), math.Pow(10, s.hi)
		return numberTicks(span{lo, hi}, roundStep((hi-lo)/float64(count)))
	}
	factors, stride := []float64{1}, math.Ceil(decades/float64(count+1))
	if 3*decades <= float64(count+1) || decades < 2 {
		factors = []float64{1, 2, 5}
	}
	for exponent := stride * math.Floor(s.lo/stride); exponent <= s.hi; exponent += stride {
		power := math.Pow(10, exponent)
		for _, factor := range factors {
			if v := factor * power; math.Log10(v) >= s.lo && math.Log10(v) <= s.hi {
				ticks = append(ticks, tick{v, numberLabel(v, power, v)})
			}
		}
	}
	return ticks
}

func nameTicks(names []string, count int) (ticks []tick) {
	for k := 0; k < len(names); k += (len(names) + count - 1) / count {
		ticks = append(ticks, tick{float64(k), names[k]})
	}
	return ticks
}

const (
	minute = 60
	hour   = 60 * minute
	day    = 24 * hour
	month  = 30.436875 * day
)

// dateTicks puts ticks at round times, or else at the starts of months or years.
func dateTicks(s span, count int) []tick {
	wanted := 0.75 * (s.hi - s.lo) / float64(count)
	for _, step := range []float64{1, 5, 15, 30, minute, 5 * minute, 15 * minute, 30 * minute, hour, 3 * hour, 6 * hour, 12 * hour, day, 2 * day, 7 * day, 14 * day} {
		if step >= wanted {
			return clockTicks(s, step)
		}
	}
	for _, months := range []int{1, 2, 3, 6} {
		if float64(months)*month >= wanted {
			return monthTicks(s, months, "Jan 2006")
		}
	}
	return monthTicks(s, 12*int(max(1, roundStep(wanted/0.75/(12*month)))), "2006")
}

// clockTicks writes the whole date at the first tick, and later only what has changed.
func clockTicks(s span, step float64) (ticks []tick) {
	const monday = 4 * day // the first of 1970
	clock := "15:04"
	if step < minute {
		clock = time.TimeOnly
	}
	var previous time.Time
	for v := monday + step*math.Ceil((s.lo-monday)/step); v <= s.hi; v += step {
		t, layout := time.Unix(int64(v), 0).UTC(), clock
		switch newYear := ticks == nil || t.Year() != previous.Year(); {
		case newYear && step < day:
			layout = "2 Jan 2006 " + clock
		case newYear:
			layout = "2 Jan 2006"
		case t.YearDay() != previous.YearDay():
			layout = "2 Jan"
		}
		ticks, previous = append(ticks, tick{v, t.Format(layout)}), t
	}
	return ticks
}

func monthTicks(s span, months int, layout string) (ticks []tick) {
	year := time.Unix(int64(s.lo), 0).UTC().Year()
	for k := 12 * year / months * months; ; k += months {
		t := time.Date(0, time.Month(k+1), 1, 0, 0, 0, 0, time.UTC)
		if v := float64(t.Unix()); v > s.hi {
			return ticks
		} else if v >= s.lo {
			ticks = append(ticks, tick{v, t.Format(layout)})
		}
	}
}
