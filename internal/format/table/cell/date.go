package cell

import (
	"bytes"
	"time"
)

// Order says which of a date's first two numbers is the day, when the year comes last.
type Order uint8

// The orders of a date. Without one, a date is read only if its order does not matter.
const (
	NoOrder Order = iota
	DayFirst
	MonthFirst
)

// Date reads a date, and the time of day if one follows. A month or a quarter is its first day.
func Date(text []byte, order Order) (Stamp, bool) {
	return (&DateReader{Order: order}).Read(text)
}

func anyDate(text []byte, order Order) (Stamp, bool) {
	s := scanner(text)
	day, ok := Midnight(s.date(order))
	if !ok || len(s) == 0 {
		return day, ok
	}
	if s.oneOf("T, _") == 0 {
		return 0, false
	}
	s.spaces()
	clock, ok := Clock(s)
	return clock.Add(day.Instant()), ok
}

// date reads a date in any form. Text that is none gives a day that no calendar has.
func (s *scanner) date(order Order) (year, month, day int) {
	switch first, width := s.integer(); width {
	case 0:
		return s.afterNothing()
	case 1, 2:
		return s.afterDayOrMonth(first, order)
	case 4:
		month, day = s.afterYear()
		return first, month, day
	case 8:
		if year = first / 10000; year >= 1700 && year < 2200 && len(*s) == 0 {
			return year, first / 100 % 100, first % 100
		}
	}
	return 0, 0, 0
}

// afterYear reads the rest of 2025-03-30, 2025-Mar-30, 2025-03, 2025 Mar, 2025M03 or 2025 Q1.
func (s *scanner) afterYear() (month, day int) {
	separator := s.oneOf("-/. ")
	month, width := s.integer()
	named := width == 0
	switch {
	case named:
		month = s.namedMonth()
	case width > 2 || separator == ' ':
		return 0, 0
	}
	if len(*s) == 0 && (named || separator != '.') { // 2025.03 is a number
		return month, 1
	}
	if s.oneOf("-/. ") != separator {
		return 0, 0
	}
	return month, s.small()
}

// afterDayOrMonth reads the rest of 30/03/2025, 03/30/25, 30 Mar 2025, 30mar2025 or 03/2025.
func (s *scanner) afterDayOrMonth(first int, order Order) (year, month, day int) {
	separator := s.oneOf("-/.")
	s.spaces()
	second, width := s.integer()
	switch {
	case width == 0:
		month, _ = Month(s.word())
		s.oneOf("-/.,")
		s.spaces()
		return s.year(), month, first
	case width == 4 && len(*s) == 0 && (separator == '/' || separator == '-'):
		return second, first, 1
	case width > 2 || separator == 0 || s.oneOf("-/.") != separator:
		return 0, 0, 0
	case order == NoOrder && first != second:
		return 0, 0, 0
	case order == MonthFirst:
		return s.year(), first, second
	}
	return s.year(), second, first
}

// afterNothing reads Mar 30, 2025, Mar 2025, Mar-25 or Q1 2025.
func (s *scanner) afterNothing() (year, month, day int) {
	if month = s.namedMonth(); month == 0 {
		return 0, 0, 0
	}
	separator := s.oneOf("-/.")
	s.spaces()
	if rest := len(*s); rest == 4 && !bytes.ContainsAny(*s, " -/") || rest == 2 && separator == '-' {
		return s.year(), month, 1
	}
	day = s.small()
	s.oneOf("-/,")
	s.spaces()
	return s.year(), month, day
}

// namedMonth reads Mar, March, M03, or a quarter such as Q1 as its first month. It is 0 otherwise.
func (s *scanner) namedMonth() int {
	word := s.word()
	switch string(word) {
	case "Q", "q":
		return max(0, 3*s.small()-2)
	case "M", "m":
		if len(*s) == 2 {
			return s.small()
		}
	}
	month, _ := Month(word)
	return month
}

// small reads a number of one or two digits. It is 0 otherwise.
func (s *scanner) small() int {
	if value, width := s.integer(); width <= 2 {
		return value
	}
	return 0
}

// year reads four digits, or two for 1969 to 2068. It is 0 otherwise.
func (s *scanner) year() int {
	switch year, width := s.integer(); {
	case width == 4:
		return year
	case width == 2 && year < 69:
		return 2000 + year
	case width == 2:
		return 1900 + year
	}
	return 0
}

// Month reads the English name of a month, whole or short, as 1 to 12.
func Month(text []byte) (int, bool) {
	for month := time.January; month <= time.December && len(text) >= 3; month++ {
		name := month.String()
		fits := len(text) == 3 || len(text) == len(name) || len(text) == 4 && month == time.September
		if fits && bytes.EqualFold(text, []byte(name[:len(text)])) {
			return int(month), true
		}
	}
	return 0, false
}

// MonthAndDay reads a day without a year: jan01, Jan 1, 1 Jan or 01-Jan.
func MonthAndDay(text []byte) (month, day int, ok bool) {
	s := scanner(text)
	if day = s.small(); day > 0 {
		s.oneOf("-. ")
		month, _ = Month(s.word())
	} else {
		month, _ = Month(s.word())
		s.oneOf("._ ")
		day = s.small()
	}
	_, ok = Midnight(2000, month, day) // a leap year
	return month, day, ok && len(s) == 0
}
