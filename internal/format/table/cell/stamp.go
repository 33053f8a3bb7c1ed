package cell

import (
	"bytes"
	"time"
)

// Lengths of time, in the microseconds that stamps count.
const (
	Second int64 = 1_000_000
	Minute       = 60 * Second
	Hour         = 60 * Minute
	Day          = 24 * Hour
	Week         = 7 * Day
)

// Stamp is a date and time, with its offset from UTC if that is known. Stamps sort as their instants
// do. One takes eight bytes, since a file may hold many millions: the instant in microseconds since
// 1970, then seven bits for the offset in quarters of an hour.
type Stamp int64

const (
	offsetBits = 7
	offsetUnit = 15 * Minute
	zeroOffset = 1 << (offsetBits - 1) // the code of UTC; code 0 is an unknown offset
)

// Naive returns the stamp of a time on a clock whose offset is unknown.
func Naive(wall int64) Stamp { return Stamp(wall << offsetBits) }

// Zoned returns the stamp of a time on a clock that is offset from UTC. Offsets that are not whole
// quarters of an hour, which no zone has had for decades, are cut to one.
func Zoned(wall, offset int64) Stamp {
	quarters := max(1-zeroOffset, min(offset/offsetUnit, zeroOffset-1))
	return Naive(wall-quarters*offsetUnit) | Stamp(quarters+zeroOffset)
}

// Clock is the same for stamps with the same offset, and is 0 where the offset is unknown.
func (s Stamp) Clock() uint8 { return uint8(s & (1<<offsetBits - 1)) }

// HasOffset reports whether the offset from UTC is known.
func (s Stamp) HasOffset() bool { return s.Clock() != 0 }

// Offset returns the offset from UTC, or 0 if it is unknown.
func (s Stamp) Offset() int64 {
	if !s.HasOffset() {
		return 0
	}
	return (int64(s.Clock()) - zeroOffset) * offsetUnit
}

// Instant returns the time elapsed since 1970.
func (s Stamp) Instant() int64 { return int64(s >> offsetBits) }

// Wall returns the time that the clock shows, counted from its own 1970.
func (s Stamp) Wall() int64 { return s.Instant() + s.Offset() }

// Add returns a later stamp on the same clock.
func (s Stamp) Add(span int64) Stamp { return s + Naive(span) }

// IsMidnight reports whether the clock shows 00:00.
func (s Stamp) IsMidnight() bool { return s.Wall()%Day == 0 }

// Calendar returns the clock's date and time, as a time in UTC.
func (s Stamp) Calendar() time.Time { return time.UnixMicro(s.Wall()).UTC() }

// Date returns the date in ISO 8601.
func (s Stamp) Date() string {
	text := AppendLocal(make([]byte, 0, 32), s.Calendar())
	return string(text[:bytes.IndexByte(text, 'T')])
}

// AppendLocal appends a time in UTC without its Z. Package time writes no other layout nearly as quickly.
func AppendLocal(dst []byte, t time.Time) []byte {
	dst = t.AppendFormat(dst, time.RFC3339Nano)
	return dst[:len(dst)-1]
}

// Time returns the date and time in ISO 8601, with the offset if it is known.
func (s Stamp) Time() string {
	if !s.HasOffset() {
		return string(AppendLocal(make([]byte, 0, 32), s.Calendar()))
	}
	return time.UnixMicro(s.Instant()).In(time.FixedZone("", int(s.Offset()/Second))).Format(time.RFC3339Nano)
}

// String returns the date alone if the stamp says no more, and otherwise the time too.
func (s Stamp) String() string {
	if s.IsMidnight() && !s.HasOffset() {
		return s.Date()
	}
	return s.Time()
}

var daysBefore = [...]int{0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365} // each month of a common year

// Midnight returns the start of a day, if the Gregorian calendar has that day.
func Midnight(year, month, day int) (Stamp, bool) {
	const (
		lastYear   = 4000   // stamps overflow soon after
		daysTo1970 = 719162 // from the start of year 1
	)
	if year < 1 || year > lastYear || month < 1 || month > 12 || day < 1 {
		return 0, false
	}
	start, end := daysBefore[month-1], daysBefore[month]
	if year%4 == 0 && (year%100 != 0 || year%400 == 0) && month >= 2 {
		start, end = start+min(1, month-2), end+1
	}
	past := uint(year - 1)
	days := int(365*past+past/4-past/100+past/400) + start + day - 1 - daysTo1970
	return Naive(int64(days) * Day), day <= end-start
}
