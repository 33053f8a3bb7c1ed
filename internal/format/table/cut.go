package table

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/loeve-fda/loeve/internal/format/table/cell"
	"github.com/loeve-fda/loeve/internal/format/table/option"
)

// cutter cuts the local clock into curves that share a grid. It numbers the cells of all time, so
// that cell c is point c mod points of curve c div points.
type cutter struct {
	points int64
	point  func(j int64) float64               // of the grid
	cell   func(cell.Stamp) (int64, placement) // of a stamp
	name   func(curve int64) string
}

type placement uint8

const (
	onStep placement = iota
	offStep
	leapDay
)

func newCutter(cut string, s steps) (cutter, error) {
	// Cells are counted from a Monday before year 1, so that none is negative.
	const longAgo = (4 - 7*110_000) * cell.Day
	span := map[string]int64{"day": cell.Day, "week": cell.Week}[cut]
	switch {
	case s.size == 0:
		return cutter{}, option.Refuse("cut", "the file has only one time, but a curve needs at least 2")
	case cut == "year" && s.months && s.size < 12 && 12%s.size == 0:
		return monthsOfYears(s), nil
	case cut == "year" && !s.months && s.size == cell.Day:
		return daysOfYears(s), nil
	case cut == "year" || s.months || s.size >= span || span%s.size != 0:
		return cutter{}, option.Refuse("cut", "is %s, but the readings are %v apart: a day or a week must hold a whole number of steps, "+
			"at least 2, and a year must be of days or months; give another cut, or layout=series or layout=long without one", cut, s)
	}
	phase := (s.anchor.Wall() - longAgo) % s.size
	return cutter{
		points: span / s.size,
		point:  func(j int64) float64 { return float64(phase+j*s.size) / float64(cell.Hour) },
		cell:   func(stamp cell.Stamp) (int64, placement) { return stepsIn(stamp.Wall()-longAgo-phase, s.size) },
		name:   func(curve int64) string { return cell.Naive(longAgo + curve*span).Date() },
	}, nil
}

func stepsIn(length, step int64) (int64, placement) {
	if length%step != 0 {
		return 0, offStep
	}
	return length / step, onStep
}

func yearName(year int64) string { return strconv.FormatInt(year, 10) }

func monthsOfYears(s steps) cutter {
	phase := monthOf(s.anchor) % s.size
	return cutter{
		points: 12 / s.size,
		point:  func(j int64) float64 { return float64(1 + phase + j*s.size) },
		cell:   func(stamp cell.Stamp) (int64, placement) { return stepsIn(monthOf(stamp)-phase, s.size) },
		name:   yearName,
	}
}

func daysOfYears(s steps) cutter {
	return cutter{
		points: 365,
		point:  func(j int64) float64 { return float64(1 + j) },
		cell: func(stamp cell.Stamp) (int64, placement) {
			year, month, date := stamp.Calendar().Date()
			day, exists := dayOfYear(int(month), date)
			if !exists {
				return 0, leapDay
			}
			_, placed := stepsIn(stamp.Wall()-s.anchor.Wall(), cell.Day)
			return 365*int64(year) + int64(day), placed
		},
		name: yearName,
	}
}

func (c cutter) grid() []float64 {
	grid := make([]float64, c.points)
	for j := range grid {
		grid[j] = c.point(int64(j))
	}
	return grid
}

// settleStamp moves stamps that end their intervals to the starts. Times holds them sorted, each once.
// It returns the same for the moved stamps.
func (r *reader) settleStamp(stamps, times []cell.Stamp, s steps) ([]cell.Stamp, error) {
	first, last := times[0], times[len(times)-1]
	if r.opts.Stamp == "" && !s.months && s.size > 0 && s.size < cell.Day && first.Add(-s.size).IsMidnight() && last.IsMidnight() {
		return nil, option.Choose("stamp", fmt.Sprintf("the readings run from %s to %s, so each time may be the start or the end of its interval", first.Time(), last.Time()))
	}
	if r.settle("stamp", cmp.Or(r.opts.Stamp, "start")); r.opts.Stamp != "end" {
		return times, nil
	}
	known := index[cell.Stamp]{sorted: slices.Clone(times)}
	for row, end := range stamps {
		if stamps[row] = end.Add(-s.size); s.months {
			stamps[row] = startOfMonth(monthOf(end) - s.size)
		} else if at, _ := known.find(end); at > 0 && known.sorted[at-1].Instant() == stamps[row].Instant() {
			stamps[row] = known.sorted[at-1] // whose offset differs, if the clocks changed in the interval
		}
	}
	return distinct(stamps), nil
}
