package cell

// scanner is the part of a cell that is still to be read.
type scanner []byte

func (s scanner) starts(prefix string) bool {
	return len(s) >= len(prefix) && string(s[:len(prefix)]) == prefix
}

// peek returns the next byte, or 0 at the end.
func (s scanner) peek() byte {
	if len(s) == 0 {
		return 0
	}
	return s[0]
}

// take passes over the prefix, if it stands next.
func (s *scanner) take(prefix string) bool {
	found := s.starts(prefix)
	if found {
		*s = (*s)[len(prefix):]
	}
	return found
}

// oneOf passes over and returns the next byte if it is in the set, and otherwise returns 0.
func (s *scanner) oneOf(set string) byte {
	next := s.peek()
	for i := range len(set) {
		if set[i] == next {
			*s = (*s)[1:]
			return next
		}
	}
	return 0
}

func (s *scanner) spaces() {
	for s.take(" ") || s.take("\u00a0") || s.take("\u202f") {
		continue
	}
}

func (s *scanner) digits() []byte {
	text, n := *s, 0
	for n < len(text) && text[n]-'0' <= 9 {
		n++
	}
	*s = text[n:]
	return text[:n]
}

// integer reads a run of digits. The value of a long run means nothing, so check the width.
func (s *scanner) integer() (value, width int) {
	digits := s.digits()
	for _, digit := range digits {
		value = 10*value + int(digit-'0')
	}
	return value, len(digits)
}

// word reads a run of ASCII letters.
func (s *scanner) word() []byte {
	text, n := *s, 0
	for n < len(text) && text[n]|0x20-'a' < 26 {
		n++
	}
	*s = text[n:]
	return text[:n]
}
