package table

import (
	"bytes"
	"slices"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/table/cell"
	"github.com/loeve-fda/loeve/internal/format/table/option"
)

// times holds the time of each row: stamps, or else numbers.
type times struct {
	stamps  []cell.Stamp
	numbers []float64
}

// loadKeys reads the id and the time of every row. The stamps either all have offsets, or none has.
func (r *reader) loadKeys(ro roles) (ids names, t times, err error) {
	if err = r.holdKeys(r.body.Len()); err == nil {
		ids, err = r.loadIDs(ro.id)
	}
	if err != nil {
		return ids, t, err
	}
	if ro.idGroups && r.opts.ID == nil && len(ids.list) > 1 && len(ids.list) == len(ids.codes) {
		ids, ro.id[0].used = names{}, false // a database's key
		delete(r.settled, "id")
	}
	r.use("time", ro.time...)
	switch first := ro.time[0]; {
	case len(ro.time) > 2:
		err = option.Refuse("time", "names %d columns, but at most 2 make a time", len(ro.time))
	case len(ro.time) == 2:
		t.stamps, err = r.loadTwoColumns(first, ro.time[1])
	case first.holdsDates() || first.kind() == words:
		t.stamps, err = r.loadDates(first)
	default:
		t.numbers, err = r.loadTimeNumbers(first)
	}
	if err == nil && t.stamps != nil {
		err = r.applyZone(t.stamps, ids, r.rowName)
	}
	return ids, t, err
}

func (r *reader) loadDates(c *column) ([]cell.Stamp, error) {
	order, err := r.dateOrder(&c.tally)
	if err != nil {
		return nil, err
	}
	wanted := map[cell.Order]string{cell.NoOrder: "a date", cell.DayFirst: "a date in date_order=dmy", cell.MonthFirst: "a date in date_order=mdy"}[order]
	stamps := make([]cell.Stamp, r.body.Len())
	return stamps, r.eachCellWith(c, wanted, func() func(int, []byte) bool {
		dates := cell.DateReader{Order: order}
		return func(row int, text []byte) (ok bool) {
			stamps[row], ok = dates.Read(text)
			return ok
		}
	})
}

// loadTimeNumbers reads numbers, times of day as hours, or the names of months as 1 to 12.
func (r *reader) loadTimeNumbers(c *column) ([]float64, error) {
	n, err := r.notation()
	if err != nil {
		return nil, err
	}
	read, wanted := n.number, "a number"
	if k := c.kind(); k == clocks || k == months {
		read = func(text []byte) (float64, bool) { return cyclePoint(k, text) }
		wanted = map[kind]string{clocks: "a time of day", months: "a month"}[k]
	}
	values := make([]float64, r.body.Len())
	return values, r.eachCell(c, wanted, func(row int, text []byte) (ok bool) {
		values[row], ok = read(text)
		return ok
	})
}

// loadTwoColumns reads a date and a time of day, a date and a period, or a year and a month.
func (r *reader) loadTwoColumns(first, second *column) ([]cell.Stamp, error) {
	if second.holdsDates() {
		first, second = second, first
	}
	if !first.holdsDates() {
		return r.loadYearsAndMonths(first, second)
	}
	stamps, err := r.loadDates(first)
	if err != nil {
		return nil, err
	}
	if row := slices.IndexFunc(stamps, func(s cell.Stamp) bool { return !s.IsMidnight() }); row >= 0 {
		return nil, option.Ask("time", r.rowName(row)+" has a time of day in column "+fault.Quote(first.name)+" already", first.name)
	}
	if second.kind() == numbers {
		return stamps, r.addPeriods(stamps, second)
	}
	return stamps, r.eachCell(second, "a time of day", func(row int, text []byte) bool {
		clock, ok := cell.Clock(text)
		stamps[row] = clock.Add(stamps[row].Wall())
		return ok
	})
}

func (r *reader) loadYearsAndMonths(year, month *column) ([]cell.Stamp, error) {
	stamps, err := r.loadYears(year)
	if err != nil {
		return nil, err
	}
	quarters := oneOf(month.name, []string{"quarter", "qtr", "q"})
	return stamps, r.eachCell(month, "a month", func(row int, text []byte) (ok bool) {
		m, named := cell.Month(text)
		if !named {
			if m, _ = wholeNumber(text); quarters {
				m, _ = wholeNumber(bytes.TrimLeft(text, "Qq"))
				m = 3*m - 2
			}
		}
		stamps[row], ok = cell.Midnight(stamps[row].Calendar().Year(), m, 1)
		return ok
	})
}

func (r *reader) loadYears(c *column) ([]cell.Stamp, error) {
	stamps := make([]cell.Stamp, r.body.Len())
	return stamps, r.eachCell(c, "a year of four digits", func(row int, text []byte) (ok bool) {
		year, _ := wholeNumber(text)
		stamps[row], ok = cell.Midnight(year, 1, 1)
		return ok && year >= 1000
	})
}

// wholeNumber reads a small whole number that is not negative. It is 0 if there is none.
func wholeNumber(text []byte) (int, bool) {
	if v, ok := anyNumber(string(text)); ok && v >= 0 && v < 1e6 && v == float64(int(v)) {
		return int(v), true
	}
	return 0, false
}

func allMidnight(stamps []cell.Stamp) bool {
	return !slices.ContainsFunc(stamps, func(s cell.Stamp) bool { return !s.IsMidnight() })
}
