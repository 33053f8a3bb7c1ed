package table

import (
	"cmp"
	"slices"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/table/cell"
	"github.com/loeve-fda/loeve/internal/format/table/option"
	"github.com/loeve-fda/loeve/internal/format/table/sheet"
)

func tallyOf(members []member) *tally {
	t := &tally{}
	for _, m := range members {
		t.add([]byte(m.token))
	}
	return t
}

// numberPoints reads numbers with either decimal mark. A dash after a prefix is a minus, unless
// every number has one.
func (r *reader) numberPoints(f *family) ([]float64, error) {
	mark, err := r.gridMark(f)
	if err != nil {
		return nil, err
	}
	signed := f.prefix == "" || slices.ContainsFunc(f.members, func(m member) bool { return !m.dashed })
	points := make([]float64, len(f.members))
	for j, m := range f.members {
		var ok bool
		if points[j], ok = cell.Number([]byte(m.token), mark); !ok {
			points[j], _ = cell.Number([]byte(m.token), mark.Other())
		}
		if signed && m.dashed {
			points[j] = -points[j]
		}
	}
	return points, nil
}

// gridMark returns the decimal mark that a grid shows, or else that of the values.
func (r *reader) gridMark(f *family) (cell.Mark, error) {
	t := tallyOf(f.members)
	switch {
	case t.comma.sure.count > t.point.sure.count:
		return cell.Comma, nil
	case t.point.sure.count > 0, t.comma.unsure.count == 0 && (t.point.unsure.count == 0 || f.prefix == "x" || r.sheet.Typed):
		return cell.Point, nil
	}
	mark, shown, err := r.decimalMark()
	if err == nil && !shown && (t.comma.unsure.count > 0 || r.sheet.Separator == sheet.Semicolon) {
		err = askDecimal(cmp.Or(t.comma.unsure.example, t.point.unsure.example))
	}
	return mark, err
}

// datePoints reads dates as the days since the earliest.
func (r *reader) datePoints(members []member) (points []float64, stamps []cell.Stamp, err error) {
	order, err := r.dateOrder(tallyOf(members))
	if err != nil {
		return nil, nil, err
	}
	for _, m := range members {
		stamp, ok := cell.Date([]byte(m.token), order)
		if !ok {
			return nil, nil, option.Choose("date_order", fault.Quote(m.token)+" is no date in the order "+r.settled["date_order"].(string))
		}
		stamps = append(stamps, stamp)
	}
	first := slices.Min(stamps)
	for _, stamp := range stamps {
		points = append(points, daysBetween(first, stamp))
	}
	return points, stamps, nil
}

func daysBetween(a, b cell.Stamp) float64 {
	return float64(b.Instant()-a.Instant()) / float64(cell.Day)
}

// cyclePoints reads hours, months or days of the year, and returns the members that it kept.
func (r *reader) cyclePoints(f *family) (points []float64, kept []member) {
	for _, m := range f.members {
		if point, ok := cyclePoint(f.kind, []byte(m.token)); ok {
			points, kept = append(points, point), append(kept, m)
		} else {
			r.warnLeapDay()
		}
	}
	countOn(points, map[kind]float64{clocks: 24, months: 12, monthDays: 365}[f.kind])
	return points, kept
}

func cyclePoint(k kind, text []byte) (float64, bool) {
	switch k {
	case clocks:
		clock, ok := cell.Clock(text)
		return float64(clock.Wall()) / float64(cell.Hour), ok
	case months:
		month, ok := cell.Month(text)
		return float64(month), ok
	}
	month, day, _ := cell.MonthAndDay(text)
	place, ok := dayOfYear(month, day)
	return float64(place + 1), ok
}

// dayOfYear counts from 0 in a year of 365 days, which has no 29 February.
func dayOfYear(month, day int) (int, bool) {
	date, ok := cell.Midnight(1970, month, day)
	return int(date.Wall() / cell.Day), ok
}

func (r *reader) warnLeapDay() {
	r.warn("leap_day", "", "left out 29 February, so that every year has 365 days")
}

// countOn adds a cycle to the points that run past its end: 18, 0, 6 become 18, 24, 30. Points in
// any other disorder are only shuffled, and stay.
func countOn(points []float64, cycle float64) {
	turn := 1
	for turn < len(points) && points[turn] > points[turn-1] {
		turn++
	}
	if turn >= len(points) || len(points) < 3 || !slices.IsSorted(points[turn:]) || points[len(points)-1] > points[0] || points[turn] == points[turn-1] {
		return
	}
	for j := turn; j < len(points); j++ {
		points[j] += cycle
	}
}
