package table

import (
	"fmt"
	"slices"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/table/option"
)

// layout is one way in which a table holds a dataset.
type layout struct {
	read    func(*reader, roles) (*dataset.Dataset, error)
	refuses []string // the options that would have no effect
}

var layouts = map[string]layout{
	"wide":       {(*reader).readWide, []string{"cut", "stamp", "period"}},
	"transposed": {(*reader).readTransposed, []string{"id", "labels", "cut", "stamp", "period"}},
	"long":       {(*reader).readLong, []string{"cut", "stamp", "period"}},
	"readings":   {(*reader).readReadings, []string{"period"}},
	"series":     {(*reader).readSeries, []string{"cut", "stamp"}},
}

func (r *reader) readLayout() (*dataset.Dataset, error) {
	ro, err := r.findRoles()
	if err != nil {
		return nil, err
	}
	name := r.opts.Layout
	if name == "" {
		if name, err = r.chooseLayout(ro); err != nil {
			return nil, err
		}
	}
	r.settle("layout", name)
	if err := r.opts.Without("layout="+name, layouts[name].refuses...); err != nil {
		return nil, err
	}
	return layouts[name].read(r, ro)
}

// chooseLayout applies the first rule that fits. A table's dimensions prove nothing.
func (r *reader) chooseLayout(ro roles) (string, error) {
	timed := ro
	timed.guessTime()
	switch {
	case r.opts.Cut != "":
		return "readings", nil
	case r.named("unique_id") != nil && r.named("ds") != nil && r.named("y") != nil:
		return "series", nil
	case ro.id != nil && len(timed.time) == 1 && timed.time[0].kind() == numbers && !timed.time[0].holdsDates():
		return "long", nil
	case r.hasGrid(ro):
		return r.wideOrNot(ro)
	case ro.prefix != "":
		return "", r.askTime(&ro)
	case len(where(r.columns, func(c *column) bool { return !c.counts })) == 1, datesAndNumbers(timed):
		return "series", nil
	}
	cause := fmt.Sprintf("it is not clear how columns %s hold the data", quoted(namesOf(r.columns)))
	if len(timed.time) == 1 && timed.time[0].kind() == numbers && !timed.time[0].holdsDates() {
		cause += fmt.Sprintf(" (column %s holds numbers, which are never taken for dates)", fault.Quote(timed.time[0].name))
	}
	return "", option.Choose("layout", cause)
}

// datesAndNumbers reports whether a table is dates and numbers, with no words before the numbers, where
// they might be ids.
func datesAndNumbers(ro roles) bool {
	if ro.id != nil || ro.time == nil || len(ro.time) == 1 && !ro.time[0].holdsDates() {
		return false
	}
	first := slices.IndexFunc(ro.free, func(c *column) bool { return c.kind() != nothing && !c.nameless })
	return ro.value != nil || first < 0 || ro.free[first].kind() == numbers
}

// wideOrNot decides whether the grid in a header runs along the curves, or numbers them.
func (r *reader) wideOrNot(ro roles) (string, error) {
	g, err := r.headerGrid(ro)
	if err != nil {
		return "", err
	}
	first := r.firstOutside(ro, g)
	counts := g.kind == numbers && evenlySpaced(g.points) && g.points[1]-g.points[0] == 1 && (g.points[0] == 0 || g.points[0] == 1)
	if g.kind == clocks || ro.id != nil || first != nil && first.kind() == words || first == nil && !counts {
		return "wide", nil
	}
	return "", option.Ask("layout", fmt.Sprintf("each row may be a curve (wide), or each of columns %s a curve (transposed) or a series",
		quoted(namesOf(g.columns[:3]))), "wide", "transposed", "series")
}

// firstOutside returns the first column, if it is free and outside the grid.
func (r *reader) firstOutside(ro roles, g headerGrid) *column {
	first := where(r.columns, func(c *column) bool { return !c.counts })[0]
	if !slices.Contains(ro.free, first) || slices.Contains(g.columns, first) {
		return nil
	}
	return first
}
