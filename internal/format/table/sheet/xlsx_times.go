package sheet

import (
	"math"
	"regexp"
	"strings"
	"time"

	"github.com/loeve-fda/loeve/internal/format/table/cell"
)

// A display is how a style shows a number. A time is stored as a count of days, and only its style tells.
type display byte

const (
	asNumber display = iota
	asClock
	asDate
)

// styles is the part of a workbook that gives each style a format.
type styles struct {
	Formats []struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	} `xml:"numFmts>numFmt"`
	Styles []struct {
		Format int `xml:"numFmtId,attr"`
	} `xml:"cellXfs>xf"`
}

func (s styles) displays() []display {
	byFormat := map[int]display{}
	for _, format := range s.Formats {
		if format.Code != "" {
			byFormat[format.ID] = displayOfCode(format.Code)
		}
	}
	displays := make([]display, len(s.Styles))
	for i, style := range s.Styles {
		var custom bool
		if displays[i], custom = byFormat[style.Format]; !custom {
			displays[i] = builtInDisplay(style.Format)
		}
	}
	return displays
}

// builtInDisplay follows ECMA-376, 18.8.30.
func builtInDisplay(id int) display {
	switch {
	case id >= 18 && id <= 21 || id >= 45 && id <= 47:
		return asClock
	case id >= 14 && id <= 22 || id >= 27 && id <= 36 || id >= 50 && id <= 58:
		return asDate
	}
	return asNumber
}

var literals = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].|general`)

func displayOfCode(code string) display {
	switch fields := literals.ReplaceAllString(strings.ToLower(code), ""); {
	case strings.ContainsAny(fields, "yd"):
		return asDate
	case strings.ContainsAny(fields, "hs:") && strings.ContainsAny(fields, "hms"):
		return asClock
	case strings.Contains(fields, "m"):
		return asDate
	}
	return asNumber
}

// The two days from which workbooks count.
var (
	epoch1900 = time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	epoch1904 = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
)

// lastDay is in the year 9999. A spreadsheet shows no later time, and no negative one.
const lastDay = 2958465

// stamp writes a count of days as a time, to the millisecond that spreadsheets keep.
func stamp(epoch time.Time, days float64, dated bool) string {
	if dated && days >= 1 && days < 60 && epoch.Equal(epoch1900) {
		days++ // Excel counts a 29 February 1900
	}
	t := time.UnixMilli(epoch.UnixMilli() + int64(math.Round(days*24*60*60*1000))).UTC()
	switch {
	case !dated && days == 1:
		return "24:00"
	case days < 1 || !dated && days < 2:
		return t.Format("15:04:05.999")
	}
	return cell.Naive(t.UnixMicro()).String()
}
