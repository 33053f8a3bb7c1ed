package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/table/option"
)

// The names by which a column takes a role without being chosen, the strongest first.
var (
	idNames    = []string{"id", "unique_id"}
	timeNames  = []string{"timestamp", "ds", "date", "time", "t"}
	valueNames = []string{"y", "value"}
)

// roles holds the columns that were chosen for each role, or that take it by their names.
type roles struct {
	id, time, value, labels []*column
	free                    []*column // the rest, without one that only counts rows
	idGroups                bool      // an id is of use only if it groups rows
	prefix                  string    // the time option, if it names no column and so must name a grid
}

func (r *reader) findRoles() (ro roles, err error) {
	ro.free = r.columns
	time := r.opts.Time
	if len(time) == 1 && r.named(time[0]) == nil {
		ro.prefix, time = time[0], nil
	}
	for _, role := range []struct {
		name   string
		chosen []string
		into   *[]*column
	}{{"id", r.opts.ID, &ro.id}, {"time", time, &ro.time}, {"value", r.opts.Value, &ro.value}, {"labels", r.opts.Labels, &ro.labels}} {
		for _, name := range role.chosen {
			c, err := r.chosen(role.name, name)
			if err != nil {
				return ro, err
			}
			if slices.Contains(*role.into, c) || role.name != "labels" && !slices.Contains(ro.free, c) {
				return ro, option.Refuse(role.name, "names column %s, which is taken already", fault.Quote(c.name))
			}
			*role.into = append(*role.into, ro.take(c))
		}
	}
	ro.free = where(ro.free, func(c *column) bool { return !c.counts })
	if c := ro.called(idNames...); ro.id == nil && c != nil {
		ro.id = []*column{ro.take(c)}
	}
	return ro, nil
}

// named returns the columns of a name: as it is spelt or, failing that, in any letter case.
func (r *reader) named(name string) []*column {
	if exact := where(r.columns, func(c *column) bool { return c.name == name }); exact != nil {
		return exact
	}
	return where(r.columns, func(c *column) bool { return strings.EqualFold(c.name, name) })
}

func (r *reader) chosen(role, name string) (*column, error) {
	switch found := r.named(name); len(found) {
	case 0:
		return nil, fault.Unknown(option.Pointer(role), "column", name, namesOf(r.columns))
	case 1:
		return found[0], nil
	}
	return nil, option.Refuse(role, "names %s, but several columns are called so: rename them", fault.Quote(name))
}

func (ro *roles) take(c *column) *column {
	ro.free = where(ro.free, func(other *column) bool { return other != c })
	return c
}

// called returns the one free column that has the first of the names that any has.
func (ro *roles) called(names ...string) *column {
	for _, name := range names {
		if found := where(ro.free, func(c *column) bool { return strings.EqualFold(c.name, name) }); len(found) == 1 {
			return found[0]
		}
	}
	return nil
}

// guessTime finds the time, unless it was chosen: by name, or as the only column of dates.
func (ro *roles) guessTime() {
	date, clock := ro.called("date"), ro.called("time")
	dated := where(ro.free, func(c *column) bool { return c.kind() == dates })
	switch c := ro.called(timeNames...); {
	case ro.time != nil:
	case date != nil && clock != nil && clock.kind() == clocks:
		ro.time = []*column{ro.take(date), ro.take(clock)}
	case len(dated) == 1 && c != nil && c.kind() == clocks:
		ro.time = []*column{ro.take(dated[0]), ro.take(c)}
	case len(dated) == 1 && (c == nil || !c.holdsDates() && (c.name == "T" || c == date)): // T beside dates is a temperature
		ro.time = []*column{ro.take(dated[0])}
	case c != nil:
		ro.time = []*column{ro.take(c)}
	}
}

// holdsDates also counts numbers such as 20250403, which are dates only as a time.
func (c *column) holdsDates() bool {
	return c.kind() == dates || c.kind() == numbers && 2*c.compact > c.kinds[numbers]
}

// needTime refuses a table in which no column is the time.
func (r *reader) needTime(ro *roles) error {
	if ro.guessTime(); ro.time == nil || ro.prefix != "" {
		return r.askTime(ro)
	}
	return nil
}

func (r *reader) askTime(ro *roles) error {
	if ro.prefix != "" {
		_, err := r.chosen("time", ro.prefix)
		return err
	}
	return askColumn("time", where(r.columns, func(c *column) bool { return c.kind() != words && !slices.Contains(ro.value, c) }))
}

// oneValue returns the column of values: the one chosen, or called so, or the only one of numbers.
func (r *reader) oneValue(ro *roles) ([]*column, error) {
	if c := ro.called(valueNames...); ro.value == nil && c != nil {
		ro.value = []*column{ro.take(c)}
	}
	found, err := r.allValues(ro)
	if len(found) > 1 && ro.value == nil {
		found = where(found, func(c *column) bool { return c.kind() == numbers })
	}
	if err == nil && len(found) != 1 {
		return nil, askColumn("value", found)
	}
	r.use("value", found...)
	return found, err
}

// allValues returns the columns of values: those chosen, or else every free one of numbers.
func (r *reader) allValues(ro *roles) ([]*column, error) {
	if ro.value != nil {
		return ro.value, nil
	}
	if r.sampled && slices.ContainsFunc(ro.free, func(c *column) bool { return c.kind() == nothing }) {
		return nil, errUnsure
	}
	found := where(ro.free, func(c *column) bool {
		return !c.nameless && (c.kind() == numbers || c.kind() == nothing && c.markers > 0)
	})
	if found == nil {
		return nil, option.Refuse("value", "no column is left that holds mostly numbers (the columns are %s): "+
			"name the one of values, or check the separator and the header", quoted(namesOf(r.columns)))
	}
	return found, nil
}

func askColumn(role string, candidates []*column) error {
	if len(candidates) == 0 {
		return option.Refuse(role, "the table has no column that could be the %s", role)
	}
	return option.Ask(role, fmt.Sprintf("it is not clear which one column is the %s", role), namesOf(candidates)...)
}

// where returns the columns that pass a test, or nil.
func where(columns []*column, test func(*column) bool) (passed []*column) {
	for _, c := range columns {
		if test(c) {
			passed = append(passed, c)
		}
	}
	return passed
}

func namesOf(columns []*column) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.name
	}
	return names
}

// idsOf returns the names of columns that become rows, and so must differ.
func idsOf(columns []*column) ([]string, error) {
	seen := map[string]bool{}
	for _, c := range columns {
		if seen[c.name] {
			return nil, option.Refuse("header", "two columns are called %s: rename one, or give the number of the header's row", fault.Quote(c.name))
		}
		seen[c.name] = true
	}
	return namesOf(columns), nil
}
