package table

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/fault"
)

// records is rows that each give, at one time, a value of one id or of each of several series.
type records struct {
	ids   names
	times times
	width int // values in a row; 1 if there are ids
	each  func(visit func(first int, rows array.Matrix) error) error
	place func(row int) string // names a row in a message
}

func (rs records) describe(row int) string {
	if rs.times.stamps != nil {
		return describeRow(rs.place(row), rs.times.stamps[row], rs.ids, row)
	}
	return describeRow(rs.place(row), rs.times.numbers[row], rs.ids, row)
}

// placeOnAxis makes series of records. A step that has no row is null, so that later values keep
// their place.
func (r *reader) placeOnAxis(rs records) (*dataset.Dataset, error) {
	a, err := r.axisOf(rs.times, rs.place)
	if err != nil {
		return nil, err
	}
	drop := r.opts.Absent == "drop"
	length, columnOf := a.length(), func(row int) int { return a.slots[a.timeOf(row)] }
	if drop {
		slots := index[int]{sorted: distinct(a.slots)}
		length, columnOf = len(slots.sorted), func(row int) int { at, _ := slots.find(a.slots[a.timeOf(row)]); return at }
	}
	count, perTime := rs.ids.groups()*rs.width, 1
	if rs.times.stamps != nil {
		perTime = cellsPerText - 2 // it needs no map
	}
	r.keys += int64(perTime * length)
	if err := cmp.Or(r.settleAbsent(len(a.slots), a.length(), "steps"), r.checkSize(count, length)); err != nil {
		return nil, err
	}
	c := newCanvas(count, length)
	err = rs.each(func(first int, rows array.Matrix) error {
		for row := first; row < first+rows.Rows; row++ {
			at := rs.ids.group(row)*length + columnOf(row)
			for k, v := range rows.Row(row - first) {
				if !c.put(at+k*length, 0, v, row) {
					return conflict(rs.describe(row), rs.ids)
				}
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if r.finishCanvas(c, rs.describe); drop {
		return r.withoutEmptyTimes(c.Matrix, a)
	}
	d := &dataset.Dataset{Kind: dataset.Series, Values: c.Matrix, Period: a.period, Time: a.timeline(upTo(length))}
	r.warnAbsentSteps(c, d.Time, rs.ids)
	return d, nil
}

// withoutEmptyTimes keeps the columns that have any value. The matrix has one for each time in the file.
func (r *reader) withoutEmptyTimes(values array.Matrix, a axis) (*dataset.Dataset, error) {
	byTime := values.Transpose()
	kept := slices.DeleteFunc(upTo(byTime.Rows), func(j int) bool { return !hasValue(byTime.Row(j)) })
	if len(kept) == 0 {
		return nil, errNoValues
	}
	d := &dataset.Dataset{Kind: dataset.Series, Values: byTime.Pick(kept).Transpose(), Period: a.period, Time: a.timeline(pick(distinct(a.slots), kept))}
	if dropped := a.length() - len(kept); dropped > 0 {
		d.Period = 0
		r.warn("dropped_times", "absent", "left out %s with no value, so the times are not evenly spaced", fault.Count(dropped, "step"))
	}
	return d, nil
}

// warnAbsentSteps names the steps that have no row, within the span of each id.
func (r *reader) warnAbsentSteps(c *canvas, timeline dataset.Timeline, ids names) {
	const shown = 10
	var named []string
	count := 0
	for id := range ids.groups() {
		clocks := c.clocks[id*c.Cols:][:c.Cols]
		first := len(clocks) - len(bytes.TrimLeft(clocks, "\x00"))
		for j, end := first, len(bytes.TrimRight(clocks, "\x00")); j < end; j++ {
			if clocks[j] != 0 {
				continue
			}
			if count++; count <= shown {
				named = append(named, absentStep(timeline, j, ids, id))
			}
		}
	}
	if count > shown {
		named = append(named, "...")
	}
	if count > 0 {
		r.warn("absent_steps", "absent", "left null %s with no row: %s", fault.Count(count, "step"), strings.Join(named, ", "))
	}
}

func absentStep(timeline dataset.Timeline, j int, ids names, id int) (name string) {
	if ids.list != nil {
		name = fault.Quote(ids.list[id]) + " at "
	}
	if timeline.Stamps != nil {
		return name + timeline.Stamps[j]
	}
	return name + fmt.Sprint(timeline.Numbers[j])
}
