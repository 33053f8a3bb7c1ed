package sheet

import "bytes"

// quirks are what makes a text slower to walk through.
type quirks struct {
	quotes  bool
	loneCR  bool // some line may end without a line feed
	tangled bool // its separators and line feeds may not be just the ends of its cells
}

func quirksOf(text []byte, separator Separator) quirks {
	q := quirks{quotes: bytes.IndexByte(text, '"') >= 0, loneCR: hasLoneCR(text)}
	q.tangled = q.loneCR || q.quotes && !quotesOnlyWrap(text, separator)
	return q
}

// quotesOnlyWrap reports whether every quote is one of a pair around a whole cell that would need
// none. That is how R writes all its text.
func quotesOnlyWrap(text []byte, separator Separator) bool {
	if len(text) > mostIndexed {
		return false
	}
	room := sparePlaces.Get().(*places)
	defer sparePlaces.Put(room)
	pairs, start := 0, 0
	for _, end := range room.of(text, byte(separator)) {
		if text[start] == '"' && isWrapped(bytes.TrimRight(text[start:end], "\r")) {
			pairs++
		}
		start = int(end) + 1
	}
	return 2*pairs == bytes.Count(text, []byte{'"'})
}

func isWrapped(cell []byte) bool { return len(cell) >= 2 && cell[0] == '"' && cell[len(cell)-1] == '"' }

func hasLoneCR(text []byte) bool {
	for {
		i := bytes.IndexByte(text, '\r')
		if i < 0 {
			return false
		}
		if text = text[i+1:]; len(text) == 0 || text[0] != '\n' {
			return true
		}
	}
}
