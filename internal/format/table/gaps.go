package table

import (
	"fmt"
	"maps"
	"slices"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/table/cell"
)

// clockChanges warns of the days on which the offset changes, and returns the cells that were skipped.
func (m *readings) clockChanges() (skipped map[int64]bool) {
	const greatestChange = 2 * cell.Hour
	skipped = map[int64]bool{}
	days := map[string]bool{}
	for j := 1; j < len(m.times); j++ {
		before, after := m.times[j-1], m.times[j]
		if before.Clock() == after.Clock() || after.Instant()-before.Instant() > m.steps.size+greatestChange || days[after.Date()] {
			continue
		}
		days[after.Date()] = true
		end := min(after.Wall(), before.Wall()+m.steps.size+min(after.Offset()-before.Offset(), greatestChange))
		for gap := before.Add(m.steps.size); gap.Wall() < end; gap = gap.Add(m.steps.size) {
			c, _ := m.cutter.cell(gap)
			skipped[c] = true
		}
	}
	if len(days) > 0 {
		m.warn("clock_change", "zone", "the clocks change on %s: a skipped hour is null, and a repeated hour is the mean of its two readings",
			fault.List(slices.Sorted(maps.Keys(days))))
	}
	return skipped
}

// accountForGaps names the curves and the steps that have no row.
func (m *readings) accountForGaps(c *canvas) error {
	skipped := m.clockChanges()
	var absent, gaps []string
	for _, span := range m.spans {
		for first := span.lo; first < span.hi; first += m.cutter.points {
			start := int(span.start + first - span.lo)
			name, unfilled, unexplained := m.curves[start/c.Cols], 0, 0
			for j := range c.Cols {
				if !c.filled(start + j) {
					if unfilled++; !skipped[first+int64(j)] {
						unexplained++
					}
				}
			}
			if unfilled == c.Cols {
				absent = append(absent, name)
			} else if unexplained > 0 {
				gaps = append(gaps, fmt.Sprintf("%d in %s", unexplained, fault.Quote(name)))
			}
		}
	}
	if gaps != nil {
		m.warn("absent_steps", "", "left null the steps that have no row: %s", fault.List(gaps))
	}
	if m.opts.Absent != "drop" {
		m.warnAbsentCurves(absent)
	}
	return m.settleAbsent(c.Rows-len(absent), c.Rows, "curves")
}
