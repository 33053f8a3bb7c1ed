package plot

import (
	"slices"
	"strconv"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/plot/chart"
	"github.com/loeve-fda/loeve/internal/tree"
)

// clock is a time axis, and the place on it of each observation.
type clock struct {
	axis chart.Axis
	at   []float64
}

// clock returns the times of so many observations from a field of numbers, dates, or ids that are
// either. Otherwise it counts them from 0.
func (n node) clock(path string, length int) clock {
	if numbers := n.vector(path); len(numbers) == length && length > 0 {
		return clock{labelled("Time"), numbers}
	}
	if stamps := n.list(path); len(stamps) == length && length > 0 {
		if c, ok := readClock(stamps); ok {
			return c
		}
	}
	return clock{stepAxis, count(0, length)}
}

// readClock reads enough of the stamps to place any to a pixel, and spaces the others evenly.
func readClock(stamps tree.List) (c clock, ok bool) {
	const enough = 4000
	places := spread(len(stamps), enough)
	texts := textsOf(pick(stamps, places))
	known, axis, ok := readTimes(texts)
	if !ok || !slices.IsSorted(known) {
		return clock{}, false
	}
	at := make([]float64, len(stamps))
	at[0] = known[0]
	for k := 1; k < len(places); k++ {
		from, to := places[k-1], places[k]
		for i := from + 1; i <= to; i++ {
			at[i] = known[k] - (known[k]-known[k-1])*float64(to-i)/float64(to-from)
		}
	}
	return clock{axis, at}, true
}

func readTimes(texts []string) (values []float64, axis chart.Axis, ok bool) {
	if dates, _, ok := dataset.ParseStamps(texts); ok {
		_, offset := dates[0].Zone() // the axis shows the times as the first was written
		for _, date := range dates {
			values = append(values, float64(date.Unix()+int64(offset))+float64(date.Nanosecond())/1e9)
		}
		return values, chart.Axis{Label: "Time", Scale: chart.Dates}, true
	}
	for _, text := range texts {
		number, err := strconv.Atoi(text)
		if err != nil {
			return nil, axis, false
		}
		values = append(values, float64(number))
	}
	return values, chart.Axis{Label: "Time", Scale: chart.Whole}, true
}

// outlook returns the times of n observations and of the leads that follow them.
func (s *scene) outlook(n, leads int) (past clock, future []float64) {
	past, ahead := s.clock("time", n), s.clock("forecast_time", leads)
	switch {
	case n == 0 && s.has("forecast_time"):
		return clock{axis: ahead.axis}, ahead.at
	case n == 0:
		return clock{axis: leadAxis}, count(1, leads)
	case past.axis.Label == stepAxis.Label || ahead.axis.Label == stepAxis.Label:
		return clock{stepAxis, count(0, n)}, count(float64(n), leads)
	}
	return past, ahead.at
}
