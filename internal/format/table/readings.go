package table

import (
	"cmp"
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/table/cell"
	"github.com/loeve-fda/loeve/internal/format/table/option"
)

// readings is timestamped values on their way to being curves, one id's after another's.
type readings struct {
	*reader
	ids    names
	stamps []cell.Stamp // of each row
	times  []cell.Stamp // the same, sorted and each once
	steps  steps
	cutter cutter
	spans  []curveSpan      // of each id
	curves []string         // the ids of the curves
	dates  map[int64]string // the names that the cutter has given, which the ids share
}

// curveSpan is the cells of an id's curves, and where the first lies in the dataset.
type curveSpan struct{ lo, hi, start int64 }

// readReadings cuts timestamped values into a curve for each day, week or year.
func (r *reader) readReadings(ro roles) (*dataset.Dataset, error) {
	if r.opts.Cut == "" {
		return nil, option.Choose("cut", "readings are cut into curves")
	}
	r.settle("cut", r.opts.Cut)
	if err := r.needTime(&ro); err != nil {
		return nil, err
	}
	column, err := r.oneValue(&ro)
	if err != nil {
		return nil, err
	}
	m := &readings{reader: r, dates: map[int64]string{}}
	if err := m.loadStamps(ro); err != nil {
		return nil, err
	}
	if err := m.findCurves(); err != nil {
		return nil, err
	}
	c, err := m.fill(column)
	if err != nil {
		return nil, err
	}
	if err := m.accountForGaps(c); err != nil {
		return nil, err
	}
	d := &dataset.Dataset{Kind: dataset.Curves, Grid: m.cutter.grid(), Values: c.Matrix, IDs: m.curves}
	d.Labels, err = r.loadLabels(ro.labels, m.curves, m.curveOf)
	if err == nil && r.opts.Absent == "drop" {
		return r.dropEmptyCurves(d)
	}
	return d, err
}

func (m *readings) loadStamps(ro roles) error {
	ro.idGroups = true
	ids, t, err := m.loadKeys(ro)
	if err != nil {
		return err
	}
	if t.stamps == nil {
		return option.Refuse("time", "column %s holds no dates, so it cannot be cut: name a column of dates such as 2025-03-30 14:00 "+
			"(a count of seconds or days is not taken for one), or a date and a time, as in time=date,hour", fault.Quote(ro.time[0].name))
	}
	m.ids, m.stamps, m.times = ids, t.stamps, distinct(t.stamps)
	if m.times, err = m.settleStamp(m.stamps, m.times, stepsOf(m.times)); err != nil {
		return err
	}
	m.steps = stepsOf(m.times)
	m.cutter, err = newCutter(m.opts.Cut, m.steps)
	return err
}

// findCurves lays out each id's curves. It leaves out a first or last one that the id's times cover
// only in part, unless the file has no other.
func (m *readings) findCurves() error {
	if err := m.findSpans(); err != nil {
		return err
	}
	points, partial := m.cutter.points, m.partialCurves()
	down := func(c int64) int64 { return c / points * points }
	up := func(c int64) int64 { return down(c + points - 1) }
	first, end := up, down
	if !slices.ContainsFunc(m.spans, func(s curveSpan) bool { return up(s.lo) < down(s.hi) }) {
		first, end = down, up
		m.warn("partial_curves", "", "found no whole %s, so kept %s that the file covers only in part, with nulls for the rest: %s",
			m.opts.Cut, fault.Count(len(partial), "curve"), quoted(partial))
	} else if partial != nil {
		m.warn("partial_curves", "", "left out %s that the file covers only in part: %s", fault.Count(len(partial), "curve"), quoted(partial))
	}
	count := int64(0)
	for id, all := range m.spans {
		m.spans[id] = curveSpan{lo: first(all.lo), hi: end(all.hi), start: count * points}
		count += max(0, end(all.hi)-first(all.lo)) / points
	}
	// No more curves have rows than there are rows, which is enough to catch a wild date before it costs memory.
	if err := cmp.Or(m.settleAbsent(len(m.stamps), int(count), "curves"), m.checkSize(int(count), int(points))); err != nil {
		return err
	}
	m.curves = make([]string, 0, count)
	for id, span := range m.spans {
		for c := span.lo; c < span.hi; c += points {
			m.curves = append(m.curves, m.curveName(id, c/points))
		}
	}
	return nil
}

// partialCurves names the curves in which an id's times start late or stop early.
func (m *readings) partialCurves() (partial []string) {
	for id, span := range m.spans {
		for _, edge := range []int64{span.lo, span.hi} {
			if span.lo < span.hi && edge%m.cutter.points != 0 {
				partial = append(partial, m.curveName(id, edge/m.cutter.points))
			}
		}
	}
	return slices.Compact(partial)
}

// findSpans finds the first and last cell of each id, and refuses a time that is off the steps.
func (m *readings) findSpans() error {
	m.spans = slices.Repeat([]curveSpan{{lo: math.MaxInt64 / 2}}, m.ids.groups())
	for row, stamp := range m.stamps {
		switch c, placed := m.cutter.cell(stamp); placed {
		case offStep:
			return offTheSteps(m.rowName(row), stamp, m.steps, m.steps.anchor)
		case leapDay:
			m.warnLeapDay()
		case onStep:
			span := &m.spans[m.ids.group(row)]
			span.lo, span.hi = min(span.lo, c), max(span.hi, c+1)
		}
	}
	return nil
}

func (m *readings) curveName(id int, curve int64) string {
	if m.ids.list == nil {
		return m.cutter.name(curve)
	}
	date, named := m.dates[curve]
	if !named {
		date = m.cutter.name(curve)
		m.dates[curve] = date
	}
	return m.ids.list[id] + "/" + date
}

// cellOf returns the place of a row's value in the dataset, or -1 if it is left out.
func (m *readings) cellOf(row int) int {
	c, placed := m.cutter.cell(m.stamps[row])
	span := m.spans[m.ids.group(row)]
	if placed != onStep || c < span.lo || c >= span.hi {
		return -1
	}
	return int(span.start + c - span.lo)
}

func (m *readings) curveOf(row int) int {
	if at := m.cellOf(row); at >= 0 {
		return at / int(m.cutter.points)
	}
	return -1
}

func (m *readings) fill(column []*column) (*canvas, error) {
	c := newCanvas(len(m.curves), int(m.cutter.points))
	describe := func(row int) string { return describeRow(m.rowName(row), m.stamps[row], m.ids, row) }
	err := m.streamValues(column, func(first int, values array.Matrix) error {
		for i, v := range values.Data {
			row := first + i
			if at := m.cellOf(row); at >= 0 && !c.put(at, m.stamps[row].Clock(), v, row) {
				return conflict(describe(row), m.ids)
			}
		}
		return nil
	})
	m.finishCanvas(c, describe)
	return c, err
}
