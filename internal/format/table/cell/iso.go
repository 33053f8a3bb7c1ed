package cell

// isoTime is a short cut for the form in which programs write millions of stamps: 2025-03-30T14:00:00,
// with a T or a space, and perhaps an offset.
func isoTime(text []byte) (Stamp, bool) {
	const length = len("2025-03-30T14:00:00")
	if len(text) < length {
		return 0, false
	}
	t := (*[length]byte)(text)
	if t[4] != '-' || t[7] != '-' || t[10] != 'T' && t[10] != ' ' || t[13] != ':' || t[16] != ':' {
		return 0, false
	}
	century, year := pair(t[0], t[1]), pair(t[2], t[3])
	hour, minute, second := pair(t[11], t[12]), pair(t[14], t[15]), pair(t[17], t[18])
	day, ok := Midnight(100*century+year, pair(t[5], t[6]), pair(t[8], t[9]))
	if !ok || hour > 23 || minute > 59 || second > 59 {
		return 0, false
	}
	wall := day.Instant() + int64(3600*hour+60*minute+second)*Second
	if len(text) == length {
		return Naive(wall), true
	}
	offset, ok := scanner(text[length:]).offset()
	return Zoned(wall, offset), ok
}

// pair returns the value of two digits, or of anything else a number too large for any field.
func pair(tens, units byte) int {
	if tens-'0' > 9 || units-'0' > 9 {
		return 9999
	}
	return int(tens-'0')*10 + int(units-'0')
}
