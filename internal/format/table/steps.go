package table

import (
	"fmt"
	"time"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/table/cell"
	"github.com/loeve-fda/loeve/internal/format/table/option"
)

// steps is the regular spacing of some stamps.
type steps struct {
	size   int64      // in months, or else in microseconds; 0 if there is only one time
	months bool       // the stamps are dates that share a day of the month, or end their months
	anchor cell.Stamp // one that is on the steps
}

// stepsOf finds the commonest difference between sorted stamps.
func stepsOf(stamps []cell.Stamp) steps {
	s := steps{months: monthly(stamps), anchor: stamps[0]}
	between := func(j int) int64 {
		if s.months {
			return monthOf(stamps[j]) - monthOf(stamps[j-1])
		}
		return stamps[j].Instant() - stamps[j-1].Instant()
	}
	var often modeCounter
	for j := 1; j < len(stamps); j++ {
		if step := between(j); step > 0 {
			often.add(step)
		}
	}
	s.size = often.mode()
	for j := 1; j < len(stamps); j++ {
		if between(j) == s.size {
			s.anchor = stamps[j]
			break
		}
	}
	return s
}

func monthly(stamps []cell.Stamp) bool {
	sameDay, monthEnds := true, true
	for _, s := range stamps {
		sameDay = sameDay && s.Calendar().Day() == stamps[0].Calendar().Day()
		monthEnds = monthEnds && s.Add(cell.Day).Calendar().Day() == 1
		if !s.IsMidnight() || !sameDay && !monthEnds {
			return false
		}
	}
	return len(stamps) > 1
}

// monthOf counts months from January of year 0.
func monthOf(s cell.Stamp) int64 {
	year, month, _ := s.Calendar().Date()
	return 12*int64(year) + int64(month) - 1
}

func startOfMonth(month int64) cell.Stamp {
	return cell.Naive(time.Date(0, time.Month(month+1), 1, 0, 0, 0, 0, time.UTC).UnixMicro())
}

// position measures a stamp in the unit of the steps. Whole days follow the clock, which makes some
// of them 23 or 25 hours long; shorter steps follow elapsed time.
func (s steps) position(stamp cell.Stamp) int64 {
	switch {
	case s.months:
		return monthOf(stamp)
	case s.size%cell.Day == 0:
		return stamp.Wall()
	}
	return stamp.Instant()
}

// period returns the number of steps in the usual season, or 0.
func (s steps) period() int {
	switch {
	case s.months:
		return map[int64]int{1: 12, 3: 4}[s.size]
	case s.size > 0 && s.size < cell.Day && cell.Day%s.size == 0 && cell.Day/s.size < 1<<31:
		return int(cell.Day / s.size)
	}
	return map[int64]int{cell.Day: 7, cell.Week: 52}[s.size]
}

func (s steps) String() string {
	switch {
	case s.months:
		return fault.Count(int(s.size), "month")
	case s.size%cell.Day == 0:
		return fault.Count(int(s.size/cell.Day), "day")
	}
	return (time.Duration(s.size) * time.Microsecond).String()
}

func offTheSteps(place string, at, step, anchor any) error {
	return option.Ask("layout", fmt.Sprintf("%s has the time %v, which is off the steps of %v from %v; correct it, check the zone, or for irregular times",
		place, at, step, anchor), "long")
}
