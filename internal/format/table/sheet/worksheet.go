package sheet

import (
	"cmp"
	"errors"
	"io"
	"math"
	"regexp"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/table/cell"
)

// worksheet supplies the cells of a worksheet: numbers with all their digits, and dates in ISO 8601.
//
// A date is a number with a format, and excelize's stream gives either the number or the formatted
// text. So a workbook with dates is read by two streams in step, one of each.
type worksheet struct {
	stored, shown *excelize.Rows
	epoch         time.Time // day 0
	cells, filled int64     // so far
}

func openWorksheet(book *excelize.File, name string) (*worksheet, error) {
	properties, err := book.GetWorkbookProps()
	if err != nil {
		return nil, err
	}
	w := &worksheet{epoch: time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)}
	if properties.Date1904 != nil && *properties.Date1904 {
		w.epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	if w.stored, err = book.Rows(name); err == nil && simplifyFormats(book) {
		w.shown, err = book.Rows(name)
	}
	return w, err
}

func (w *worksheet) close() {
	w.stored.Close()
	if w.shown != nil {
		w.shown.Close()
	}
}

func (w *worksheet) next(l *line) error {
	if !w.stored.Next() {
		if err := w.stored.Error(); err != nil {
			return damaged(err)
		}
		return io.EOF
	}
	stored, err := w.stored.Columns(excelize.Options{RawCellValue: true})
	var shown []string
	var other error
	if w.shown != nil && w.shown.Next() {
		shown, other = w.shown.Columns(excelize.Options{})
	}
	if err = errors.Join(err, other); err != nil {
		return damaged(err)
	}
	for j, text := range stored {
		if text != "" {
			w.filled++
		}
		if days, ok := cell.Plain([]byte(text)); ok && j < len(shown) && strings.Contains(shown[j], ":") {
			text = w.stamp(days, strings.Contains(shown[j], "/"))
		}
		l.text([]byte(text))
	}
	l.end()
	// An empty cell takes no room in the file, so a few values far apart can stand for billions.
	const manyCells, sparsest = 1 << 22, 1000
	if w.cells += int64(len(stored)); w.cells > manyCells && w.cells > sparsest*w.filled {
		return fault.New(fault.TooLarge, "#", "the worksheet is nearly all empty cells: remove what lies far from the table, or save it in the long layout")
	}
	return nil
}

// stamp writes a count of days as a time, to the millisecond that spreadsheets keep.
func (w *worksheet) stamp(days float64, dated bool) string {
	if dated && days >= 1 && days < 60 && w.epoch.Year() == 1899 {
		days++ // Excel counts a 29 February 1900
	}
	t := time.UnixMilli(w.epoch.UnixMilli() + int64(math.Round(days*24*60*60*1000))).UTC()
	switch {
	case !dated && days == 1:
		return "24:00"
	case days < 1 || !dated && days < 2:
		return t.Format("15:04:05.999")
	}
	return cell.Naive(t.UnixMicro()).String()
}

// The built-in formats that are left after simplifyFormats.
const (
	generalFormat = 0
	clockFormat   = 21 // h:mm:ss
	dateFormat    = 22 // m/d/yy h:mm
)

// simplifyFormats makes every format general, a clock or a date, and reports whether any is a time.
func simplifyFormats(book *excelize.File) (hasTimes bool) {
	if book.Styles == nil || book.Styles.CellXfs == nil {
		return false
	}
	codes := map[int]string{}
	if custom := book.Styles.NumFmts; custom != nil {
		for _, format := range custom.NumFmt {
			codes[format.NumFmtID] = format.FormatCode
		}
	}
	book.Styles.NumFmts = nil
	for i, style := range book.Styles.CellXfs.Xf {
		id := *cmp.Or(style.NumFmtID, new(generalFormat))
		simple := simpleFormat(id, codes[id])
		book.Styles.CellXfs.Xf[i].NumFmtID = &simple
		hasTimes = hasTimes || simple != generalFormat
	}
	return hasTimes
}

var literals = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].|general`)

// simpleFormat classes a format by its code, or else by its built-in id (ECMA-376, 18.8.30).
func simpleFormat(id int, code string) int {
	switch fields := literals.ReplaceAllString(strings.ToLower(code), ""); {
	case code == "" && (id >= 18 && id <= 21 || id >= 45 && id <= 47):
		return clockFormat
	case code == "" && (id >= 14 && id <= 22 || id >= 27 && id <= 36 || id >= 50 && id <= 58):
		return dateFormat
	case strings.ContainsAny(fields, "yd"):
		return dateFormat
	case strings.ContainsAny(fields, "hs:") && strings.ContainsAny(fields, "hms"):
		return clockFormat
	case strings.Contains(fields, "m"):
		return dateFormat
	}
	return generalFormat
}
