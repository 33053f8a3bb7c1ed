package cell

import "encoding/binary"

// DateReader reads one date after another, as [Date] does. It is quickest on the form in which programs
// write millions of stamps: 2025-03-30T14:00:00, with a T or a space, and perhaps an offset.
type DateReader struct {
	Order Order

	date  [len("2025-03-30")]byte // the last, which the next stamp is likely to share
	day   Stamp
	valid bool
}

// Read reads a date, and the time of day if one follows.
func (r *DateReader) Read(text []byte) (Stamp, bool) {
	const length = len("2025-03-30T14:00:00")
	if len(text) < length || text[10] != 'T' && text[10] != ' ' {
		return anyDate(text, r.Order)
	}
	if date := (*[10]byte)(text); *date != r.date {
		r.date = *date
		r.day, r.valid = isoDate(date)
	}
	seconds, ok := isoClock(binary.LittleEndian.Uint64(text[11:]))
	if !ok || !r.valid {
		return anyDate(text, r.Order)
	}
	stamp := r.day.Add(seconds * Second)
	if len(text) == length {
		return stamp, true
	}
	if offset, ok := scanner(text[length:]).offset(); ok {
		return Zoned(stamp.Instant(), offset), true
	}
	return anyDate(text, r.Order)
}

func isoDate(t *[10]byte) (Stamp, bool) {
	day, ok := Midnight(100*pair(t[0], t[1])+pair(t[2], t[3]), pair(t[5], t[6]), pair(t[8], t[9]))
	return day, ok && t[4] == '-' && t[7] == '-'
}

// isoClock reads the eight bytes of 14:00:00, the first lowest, as seconds since midnight.
func isoClock(word uint64) (seconds int64, ok bool) {
	const (
		midnight = 0x30303a30303a3030 // 00:00:00
		carries  = 0x76767f76767f7676 // take a digit above 9, or a colon above 0, to 128 or more
	)
	word ^= midnight
	pairs := 10*word + word>>8
	hour, minute, second := pairs&0xff, pairs>>24&0xff, pairs>>48&0xff
	return int64(3600*hour + 60*minute + second), (word+carries|word)&0x8080808080808080 == 0 && hour < 24 && minute < 60 && second < 60
}

// pair returns the value of two digits, or of anything else a number too large for any field.
func pair(tens, units byte) int {
	if tens-'0' > 9 || units-'0' > 9 {
		return 9999
	}
	return int(tens-'0')*10 + int(units-'0')
}
