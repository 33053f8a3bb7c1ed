package table

import (
	"math"
	"slices"
	"strconv"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/format/table/cell"
)

// axis is the evenly spaced times of a series, from the first in the file to the last.
type axis struct {
	slots    []int             // on the axis, of each different time in the file
	timeOf   func(row int) int // which of those a row has
	period   int
	timeline func(slots []int) dataset.Timeline // writes the times at some slots
}

func (a axis) length() int { return a.slots[len(a.slots)-1] + 1 }

func (r *reader) axisOf(t times, place func(row int) string) (axis, error) {
	if t.stamps == nil {
		return numberAxis(t.numbers, place)
	}
	return r.stampAxis(t.stamps, place)
}

func (r *reader) stampAxis(stamps []cell.Stamp, place func(row int) string) (axis, error) {
	known := index[cell.Stamp]{sorted: distinct(stamps)}
	times, s := known.sorted, stepsOf(known.sorted)
	a := axis{slots: make([]int, len(times)), period: s.period()}
	for j := 0; j < len(times) && s.size > 0; j++ {
		if (s.position(times[j])-s.position(s.anchor))%s.size != 0 {
			return a, offTheSteps(place(slices.Index(stamps, times[j])), times[j], s, s.anchor)
		}
		a.slots[j] = max(a.slots[max(0, j-1)], int((s.position(times[j])-s.position(times[0]))/s.size))
	}
	a.timeOf = func(row int) int { at, _ := known.find(stamps[row]); return at }
	a.timeline = func(slots []int) dataset.Timeline {
		written, clock, dated := make([]string, len(slots)), zoneClock{zone: r.opts.Zone}, allMidnight(times) && (s.months || s.size%cell.Day == 0)
		a.eachSlot(slots, func(k, before, past int) {
			switch stamp := times[before].Add(int64(past) * s.size); {
			case s.months:
				written[k] = startOfMonth(monthOf(times[before]) + int64(past)*s.size).Date()
			case dated:
				written[k] = stamp.Date()
			case clock.zone != nil && stamp.HasOffset() && s.size%cell.Day != 0:
				written[k] = clock.at(stamp.Instant()).Time()
			default:
				written[k] = stamp.Time()
			}
		})
		return dataset.Timeline{Stamps: written}
	}
	return a, nil
}

// eachSlot visits the k-th of some sorted slots with the last time of the file that is not after it,
// and the number of steps that it lies past that time.
func (a axis) eachSlot(slots []int, visit func(k, before, past int)) {
	before := 0
	for k, slot := range slots {
		for before+1 < len(a.slots) && a.slots[before+1] <= slot {
			before++
		}
		visit(k, before, slot-a.slots[before])
	}
}

// numberAxis keeps the numbers as they are. Fractions may be rounded, as months are in 1949.083.
func numberAxis(numbers []float64, place func(row int) string) (axis, error) {
	known := index[float64]{sorted: distinct(numbers)}
	times := known.sorted
	step, slack := numberStep(times)
	a := axis{slots: make([]int, len(times))}
	for j := 1; j < len(times); j++ {
		gap := (times[j] - times[j-1]) / step
		whole := math.Round(gap)
		if !(whole >= 1 && math.Abs(gap-whole) <= slack && whole+float64(a.slots[j-1]) < 1<<53) {
			return a, offTheSteps(place(slices.Index(numbers, times[j])), times[j], rounded(step, 6), times[j-1])
		}
		a.slots[j] = a.slots[j-1] + int(whole)
	}
	a.timeOf = func(row int) int { at, _ := known.find(numbers[row]); return at }
	a.timeline = func(slots []int) dataset.Timeline {
		written := make([]float64, len(slots))
		a.eachSlot(slots, func(k, before, past int) {
			if written[k] = times[before]; past > 0 {
				share := float64(past) / float64(a.slots[before+1]-a.slots[before])
				written[k] = rounded(times[before]+share*(times[before+1]-times[before]), 15)
			}
		})
		return dataset.Timeline{Numbers: written}
	}
	return a, nil
}

// numberStep returns the commonest difference, and the share of it by which a time may miss.
func numberStep(times []float64) (step, slack float64) {
	const fuzz = 1 << 30 // of the bits of a difference, those that rounding may have changed
	whole := !slices.ContainsFunc(times, func(t float64) bool { return t != math.Trunc(t) })
	var often modeCounter
	for j := 1; j < len(times); j++ {
		bits := int64(math.Float64bits(times[j] - times[j-1]))
		if !whole {
			bits = (bits + fuzz/2) / fuzz * fuzz
		}
		often.add(bits)
	}
	if step = math.Float64frombits(uint64(often.mode())); whole {
		return step, 0
	}
	const roundingSlack = 0.15 // months to two decimals are 0.08 or 0.09 apart
	total, count := 0.0, 0.0
	for j := 1; j < len(times); j++ {
		if gap := times[j] - times[j-1]; math.Abs(gap-step) <= roundingSlack*step {
			total, count = total+gap, count+1
		}
	}
	return total / count, roundingSlack
}

func rounded(v float64, digits int) float64 {
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64)
	return v
}
