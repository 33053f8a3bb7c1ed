package number

// Shortcut reads stretches of short numbers with vector instructions. It may stop before any number,
// and without such instructions it reads none, so its caller goes on with [Parse] or [ParseJSON].
// Where it keeps finding nothing, it tries ever more seldom. The zero value is ready.
type Shortcut struct{ pause, wait uint8 }

// Due reports whether a call of Parse is worth its cost now.
func (s *Shortcut) Due() bool {
	if s.wait == 0 {
		return hasShortcut
	}
	s.wait--
	return false
}

// Parse reads count numbers from the first n bytes of b into values. Each is an optional space, a
// JSON number with no exponent and at most 16 bytes after its sign, and the separator. Mark is the
// decimal mark.
func (s *Shortcut) Parse(values []float64, b []byte, separator, mark byte) (count, n int) {
	if count, n = parseShort(values, b, separator, mark); count > 1 {
		s.pause = 0
	} else {
		s.wait, s.pause = s.pause, 2*s.pause+1
	}
	return count, n
}
