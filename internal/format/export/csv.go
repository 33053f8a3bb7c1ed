package export

import (
	"bytes"
	"context"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/loeve-fda/loeve/internal/format/number"
)

// missing is what R and pandas read as a missing value. Unlike an empty cell, it keeps a line or a
// column of nothing else in its place.
const missing = "NA"

// CSV streams a table as UTF-8 with a header line.
func CSV(ctx context.Context, w io.Writer, t *Table) error {
	s := layOut(t)
	if _, err := w.Write(s.header()); err != nil {
		return err
	}
	return number.Stream(ctx, w, s.lines*s.width(), s.appendCells)
}

// sheet is a table flattened to lines and columns.
type sheet struct {
	*Table
	keys   []key
	across Axis
	lines  int
}

// key is a column of labels, each repeated over so many lines.
type key struct {
	Axis
	repeat int
}

func layOut(t *Table) *sheet {
	s := &sheet{Table: t, across: TextAxis("", []string{t.Name}), lines: 1}
	down := t.Axes
	if last := len(down) - 1; last > 0 {
		down, s.across = down[:last], down[last]
	}
	for _, axis := range down {
		s.lines *= axis.Len
	}
	repeat := s.lines
	for d, axis := range down {
		if repeat /= max(1, axis.Len); axis.Name != "" {
			s.keys = append(s.keys, key{axis, repeat})
		}
		for i := 0; d == 0 && i < len(t.Beside); i++ {
			s.keys = append(s.keys, key{t.Beside[i], repeat})
		}
	}
	return s
}

// width returns the cells of a line. A line of labels alone counts as one.
func (s *sheet) width() int { return max(1, s.across.Len) }

func (s *sheet) header() []byte {
	var line []byte
	for _, k := range s.keys {
		line = append(appendText(line, k.Name), ',')
	}
	for j := s.unlisted; j < s.across.Len; j++ {
		if s.across.Text == nil && s.across.Numbers == nil {
			line = appendText(line, s.across.positionName(j))
		} else {
			line = s.across.appendLabel(line, j)
		}
		line = append(line, ',')
	}
	return append(bytes.TrimSuffix(line, []byte(",")), '\n')
}

// appendCells appends cells lo to hi-1, counted line by line, with the labels of the lines that begin.
func (s *sheet) appendCells(dst []byte, lo, hi int) []byte {
	width := s.width()
	lineStep, columnStep := width, 1
	if s.Transposed {
		lineStep, columnStep = 1, s.lines
	}
	cells := make([]float64, 0, min(width, hi-lo))
	for line := lo / width; line*width < hi; line++ {
		from, to := lo-line*width, min(hi-line*width, width)
		for i := 0; from <= 0 && i < len(s.keys); i++ {
			k := &s.keys[i]
			dst = append(k.appendLabel(dst, line/k.repeat%k.Len), ',')
		}
		cells = cells[:0]
		for j := max(from, s.unlisted); j < min(to, s.across.Len); j++ {
			cells = append(cells, s.Data[line*lineStep+j*columnStep])
		}
		dst = number.AppendList(dst, cells, missing)
		if to == width {
			dst[len(dst)-1] = '\n'
		}
	}
	return dst
}

func (a *Axis) appendLabel(dst []byte, i int) []byte {
	switch {
	case a.Text != nil:
		return appendText(dst, a.Text[i])
	case a.Numbers != nil:
		return appendNumber(dst, a.Numbers[i])
	}
	return strconv.AppendInt(dst, int64(i), 10)
}

func appendNumber(dst []byte, v float64) []byte {
	if math.IsNaN(v) {
		return append(dst, missing...)
	}
	return number.Append(dst, v)
}

// appendText appends a cell of text. A spreadsheet would run one that starts like a formula, so
// that gets a leading apostrophe, and so does a leading apostrophe: a reader can then undo it.
func appendText(dst []byte, text string) []byte {
	if text != "" && strings.IndexByte("=+-@\t\r'", text[0]) >= 0 {
		text = "'" + text
	}
	first, _ := utf8.DecodeRuneInString(text)
	last, _ := utf8.DecodeLastRuneInString(text)
	if !strings.ContainsAny(text, ",;|\t\"\r\n") && !unicode.IsSpace(first) && !unicode.IsSpace(last) {
		return append(dst, text...)
	}
	return append(append(append(dst, '"'), strings.ReplaceAll(text, `"`, `""`)...), '"')
}
