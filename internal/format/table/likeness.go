package table

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/loeve-fda/loeve/internal/format/table/cell"
	"github.com/loeve-fda/loeve/internal/format/table/sheet"
)

// mayBeData reports whether a header is much like the rows under it.
func mayBeData(header sheet.Row, below []sheet.Row) bool {
	filled := filledColumns(append([]sheet.Row{header}, below...))
	if len(filled) == 0 || slices.ContainsFunc(filled[1:], func(j int) bool { return isWord(header.Cell(j)) }) {
		return false
	}
	corner := header.Cell(filled[0])
	switch {
	case !isWord(corner):
		return corner != ""
	case len(below) == 0 || len(filled) == 1 || oneOf(corner, idNames):
		return false
	}
	return shapedAlike(corner, below[0].Cell(filled[0])) || amongValues(header, below, filled[1:])
}

var digitRuns = regexp.MustCompile(`\d+`)

// shapedAlike reports whether two ids differ only in their digits, as boy01 and boy02 do.
func shapedAlike(a, b string) bool {
	return digitRuns.MatchString(a) && strings.EqualFold(digitRuns.ReplaceAllString(a, "0"), digitRuns.ReplaceAllString(b, "0"))
}

// amongValues reports whether a header's numbers are unevenly spaced, and each near the values under it.
func amongValues(header sheet.Row, below []sheet.Row, columns []int) bool {
	var points []float64
	for _, j := range columns {
		point, ok := anyNumber(header.Cell(j))
		lo, hi := math.Inf(1), math.Inf(-1)
		for _, row := range below {
			if v, ok := anyNumber(row.Cell(j)); ok {
				lo, hi = min(lo, v), max(hi, v)
			}
		}
		if margin := hi - lo; !ok || margin <= 0 || point < lo-margin || point > hi+margin {
			return false
		}
		points = append(points, point)
	}
	return !evenlySpaced(points)
}

func evenlySpaced(points []float64) bool {
	for j := 2; j < len(points); j++ {
		if step := points[1] - points[0]; math.Abs(points[j]-points[j-1]-step) > 0.01*math.Abs(step) {
			return false
		}
	}
	return true
}

// anyNumber reads a number with either decimal mark, for a rough look.
func anyNumber(text string) (float64, bool) {
	if v, ok := cell.Number([]byte(text), cell.Point); ok {
		return v, true
	}
	return cell.Number([]byte(text), cell.Comma)
}
