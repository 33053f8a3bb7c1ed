package table

import (
	"bytes"
	"cmp"

	"github.com/loeve-fda/loeve/internal/format/table/cell"
)

// kind is what a cell holds, or most cells of a column.
type kind uint8

const (
	numbers kind = iota
	dates
	clocks
	months
	words
	nothing
	monthDays // only in a header: jan01
)

// tally counts what the cells of a column hold, and the signs of how they are written.
type tally struct {
	kinds   [nothing]int
	markers int // written missing values
	compact int // numbers such as 20250403

	point, comma markTally
	dayFirst     evidence // dates that read only so
	monthFirst   evidence
	eitherOrder  evidence // dates that read as two different days
	dotted       int      // those of the three that are written with dots
}

// markTally counts the numbers in which a sign may be the decimal mark.
type markTally struct {
	sure    evidence // 1.5 or 1,234.5, for a point
	grouped int      // those of them that hold the other sign too
	unsure  evidence // 1.234, which may be a thousand
}

// evidence is a count of cells, and one of them to show.
type evidence struct {
	count   int
	example string
}

func (e *evidence) add(text []byte) {
	if e.count++; e.count == 1 {
		e.example = string(text)
	}
}

// merge keeps the least example, so that the order of merging does not matter.
func (e *evidence) merge(other evidence) {
	e.count += other.count
	e.example = min(cmp.Or(e.example, other.example), cmp.Or(other.example, e.example))
}

func (m *markTally) merge(other markTally) {
	m.sure.merge(other.sure)
	m.unsure.merge(other.unsure)
	m.grouped += other.grouped
}

func (t *tally) merge(other *tally) {
	for k, count := range other.kinds {
		t.kinds[k] += count
	}
	t.markers, t.compact, t.dotted = t.markers+other.markers, t.compact+other.compact, t.dotted+other.dotted
	t.point.merge(other.point)
	t.comma.merge(other.comma)
	t.dayFirst.merge(other.dayFirst)
	t.monthFirst.merge(other.monthFirst)
	t.eitherOrder.merge(other.eitherOrder)
}

// add counts a cell that is not missing.
func (t *tally) add(text []byte) {
	k := words
	if t.addNumber(text) {
		k = numbers
	} else if t.addDate(text) {
		k = dates
	} else if _, ok := cell.Clock(text); ok {
		k = clocks
	} else if _, ok := cell.Month(text); ok {
		k = months
	}
	t.kinds[k]++
}

func (t *tally) addNumber(text []byte) bool {
	_, byPoint := cell.Number(text, cell.Point)
	_, byComma := cell.Number(text, cell.Comma)
	if !byPoint && !byComma {
		return false
	}
	hasPoint, hasComma := bytes.IndexByte(text, '.') >= 0, bytes.IndexByte(text, ',') >= 0
	switch {
	case byPoint != byComma:
		mark := &t.point
		if byComma {
			mark = &t.comma
		}
		if mark.sure.add(text); hasPoint && hasComma {
			mark.grouped++
		}
	case hasPoint:
		t.point.unsure.add(text)
	case hasComma:
		t.comma.unsure.add(text)
	default:
		t.addCompact(text)
	}
	return true
}

func (t *tally) addCompact(text []byte) {
	if len(text) == len("20250403") {
		if _, ok := cell.Date(text, cell.NoOrder); ok {
			t.compact++
		}
	}
}

func (t *tally) addDate(text []byte) bool {
	if _, ok := cell.Date(text, cell.NoOrder); ok {
		return true
	}
	_, dayFirst := cell.Date(text, cell.DayFirst)
	_, monthFirst := cell.Date(text, cell.MonthFirst)
	switch {
	case dayFirst && monthFirst:
		t.eitherOrder.add(text)
	case dayFirst:
		t.dayFirst.add(text)
	case monthFirst:
		t.monthFirst.add(text)
	default:
		return false
	}
	if text[1] == '.' || text[2] == '.' {
		t.dotted++
	}
	return true
}

func (t *tally) filled() (count int) {
	for _, n := range t.kinds {
		count += n
	}
	return count
}

// kind returns what at least half the filled cells hold.
func (t *tally) kind() kind {
	filled := t.filled()
	if filled == 0 {
		return nothing
	}
	for k := range words {
		if 2*t.kinds[k] >= filled {
			return k
		}
	}
	return words
}
