// Package cell reads what one cell of a table can hold, as people and programs write it: a number,
// a missing marker, a date or a time. It decides nothing: where a text reads two ways, the caller
// says which.
package cell

import (
	"bytes"

	"github.com/loeve-fda/loeve/internal/format/number"
)

// Mark is a decimal mark.
type Mark byte

// The decimal marks.
const (
	Point Mark = '.'
	Comma Mark = ','
)

// Other returns the mark that may group thousands beside m.
func (m Mark) Other() Mark { return Point + Comma - m }

// Plain reads a finite number that is written as programs write it, with a point and no groups.
func Plain(text []byte) (float64, bool) {
	v, n, ok := number.Parse(text)
	return v, ok && n == len(text)
}

// Number reads a finite number with the given decimal mark. The other mark, a space or an
// apostrophe may group its thousands, and U+2212 is a minus.
func Number(text []byte, mark Mark) (float64, bool) {
	var room [64]byte
	plain, s := room[:0], scanner(text)
	if s.take("-") || s.take("\u2212") {
		plain = append(plain, '-')
	} else {
		s.take("+")
	}
	whole := s.digits()
	plain = append(plain, whole...)
	if len(whole) > 0 && len(whole) <= 3 && whole[0] != '0' {
		for grouper := s.grouper(mark); grouper != "" && s.take(grouper); {
			group := s.digits()
			if len(group) != 3 {
				return 0, false
			}
			plain = append(plain, group...)
		}
	}
	if s.peek() == byte(mark) {
		plain, s = append(plain, '.'), s[1:]
		plain = append(plain, s.digits()...)
	}
	if len(s) > 0 && s[0]|0x20 != 'e' {
		return 0, false
	}
	return Plain(append(plain, s...))
}

var groupers = []string{".", ",", " ", "'", "\u00a0", "\u202f", "\u2009", "\u2019"}

// grouper returns the sign that stands next, if it is one that may group thousands.
func (s scanner) grouper(mark Mark) string {
	if len(s) == 0 || s[0] == byte(mark) {
		return ""
	}
	for _, sign := range groupers {
		if s.starts(sign) {
			return sign
		}
	}
	return ""
}

// IsNumber reports whether the text is a number under either decimal mark.
func IsNumber(text []byte) bool {
	_, point := Number(text, Point)
	_, comma := Number(text, Comma)
	return point || comma
}

var markers = []string{"", "NA", "NaN", "N/A", "#N/A", "null", ".", "-", "?", "<NA>", "NaT"}

// IsMissing reports whether the text is empty, or a common marker of a missing value.
func IsMissing(text []byte) bool {
	for _, marker := range markers {
		if len(text) == len(marker) && bytes.EqualFold(text, []byte(marker)) {
			return true
		}
	}
	return false
}
