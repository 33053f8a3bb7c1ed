package cell

// Clock reads a time of day, as a stamp on 1 January 1970: 6:30, 06:30:15.5, 6:30 PM, 6pm, 24:00 or
// 06:30+02:00.
func Clock(text []byte) (Stamp, bool) {
	s := scanner(text)
	hour, width := s.integer()
	if width < 1 || width > 2 {
		return 0, false
	}
	past, hasMinutes := s.pastTheHour()
	s.spaces()
	if half := s; past >= 0 && len(s) >= 2 && s[1]|0x20 == 'm' && half.oneOf("aApP") != 0 {
		if hour < 1 || hour > 12 {
			return 0, false
		}
		if hour %= 12; s[0]|0x20 == 'p' {
			hour += 12
		}
		s = s[2:]
		s.spaces()
	} else if past < 0 || !hasMinutes {
		return 0, false
	}
	wall := int64(hour)*Hour + past
	if len(s) == 0 {
		return Naive(wall), wall <= Day
	}
	offset, ok := s.offset()
	return Zoned(wall, offset), ok && wall <= Day
}

// pastTheHour reads :30, :30:15 or :30:15.5, if it stands next. It is negative if that is malformed.
func (s *scanner) pastTheHour() (span int64, found bool) {
	for _, unit := range [...]int64{Minute, Second} {
		if !s.take(":") {
			return span, found
		}
		count, width := s.integer()
		if width != 2 || count > 59 {
			return -1, true
		}
		span, found = span+int64(count)*unit, true
	}
	if s.oneOf(".,") != 0 {
		unit := Second
		for _, digit := range s.digits() {
			unit /= 10
			span += int64(digit-'0') * unit
		}
	}
	return span, true
}

// offset reads all that is left as Z, UTC, +02, +0200 or +02:00.
func (s scanner) offset() (int64, bool) {
	if named := s.oneOf("Zz") != 0 || s.take("UTC") || s.take("GMT"); named && len(s) == 0 {
		return 0, true
	}
	sign := s.oneOf("+-")
	hours, width := s.integer()
	minutes := 0
	if width == 4 {
		hours, minutes, width = hours/100, hours%100, 2
	} else if len(s) == 3 && s.take(":") {
		minutes, _ = s.integer()
	}
	offset := int64(hours)*Hour + int64(minutes)*Minute
	if sign == '-' {
		offset = -offset
	}
	return offset, sign != 0 && width == 2 && len(s) == 0 && hours <= 14 && minutes < 60 && minutes%15 == 0
}
