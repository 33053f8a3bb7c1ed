package table

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/table/cell"
	"github.com/loeve-fda/loeve/internal/format/table/option"
)

// addPeriods moves each date to the start of its period. Period k starts k-1 steps after midnight, in
// elapsed time. Periods that count from 0 are places on the clock, as the hours 0 to 23 are.
func (r *reader) addPeriods(stamps []cell.Stamp, c *column) error {
	periods := make([]int32, len(stamps))
	err := r.eachCell(c, "the number of a period", func(row int, text []byte) bool {
		k, ok := wholeNumber(text)
		periods[row] = int32(k)
		return ok
	})
	if err != nil {
		return err
	}
	first := min(slices.Min(periods), 1)
	counts := map[cell.Stamp]int64{}
	for row, day := range stamps {
		counts[day] = max(counts[day], int64(periods[row]-first+1))
	}
	step, err := r.periodLength(counts, first == 1)
	if err != nil {
		return err
	}
	clock := zoneClock{zone: r.opts.Zone}
	for row, day := range stamps {
		elapsed := int64(periods[row]-first) * step
		if stamps[row] = day.Add(elapsed); first == 1 && clock.zone != nil {
			year, month, date := day.Calendar().Date()
			stamps[row] = clock.at(startOfDay(year, month, date, clock.zone) + elapsed)
		}
		if stamps[row].Wall() >= day.Wall()+cell.Day {
			return option.Refuse("zone", "%s has period %d, but %s ends before that: check the zone", r.rowName(row), periods[row], day)
		}
	}
	return nil
}

// startOfDay returns the first instant of a day, in a zone that may skip its midnight.
func startOfDay(year int, month time.Month, day int, zone *time.Location) int64 {
	start := time.Date(year, month, day, 0, 0, 0, 0, zone)
	if start.Day() != day {
		_, start = start.ZoneBounds()
	}
	return start.UnixMicro()
}

// periodLength returns a day over the commonest number of periods.
func (r *reader) periodLength(counts map[cell.Stamp]int64, elapsed bool) (int64, error) {
	var often modeCounter
	days := slices.Sorted(maps.Keys(counts))
	for _, day := range days {
		if cell.Day%counts[day] == 0 && cell.Day/counts[day]%cell.Minute == 0 {
			often.add(-counts[day]) // so that a tie goes to the greatest
		}
	}
	usual := -often.mode()
	if usual == 0 {
		return 0, option.Refuse("time", "%s has %s, which do not divide a day", days[0], fault.Count(int(counts[days[0]]), "period"))
	}
	for i, day := range days {
		cutShort := i == len(days)-1 && counts[day] < usual
		if counts[day] != usual && !cutShort && elapsed && r.opts.Zone == nil {
			return 0, askZone(fmt.Sprintf("%s has %d periods and most days %d, as when the clocks change", day, counts[day], usual))
		}
	}
	return cell.Day / usual, nil
}
