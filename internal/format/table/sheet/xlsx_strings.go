package sheet

import (
	"bytes"
	"context"
	"io"
	"regexp"
	"strconv"
)

// sharedStrings are the texts that the cells of a workbook refer to by number.
type sharedStrings struct {
	text []byte
	ends []int // after a 0
}

func readSharedStrings(ctx context.Context, part io.Reader) (sharedStrings, error) {
	s, t := sharedStrings{ends: []int{0}}, newTags(ctx, part)
	for t.next() {
		if t.is("si") && t.opens {
			s.text = appendString(s.text, t, "si")
			s.ends = append(s.ends, len(s.text))
		}
	}
	return s, t.finish()
}

func (s sharedStrings) at(number []byte) (text []byte, found bool) {
	i, err := strconv.Atoi(string(bytes.TrimSpace(number)))
	if err != nil || i < 0 || i >= len(s.ends)-1 {
		return nil, false
	}
	return s.text[s.ends[i]:s.ends[i+1]], true
}

// appendString appends the runs of the element that the present tag opens, without their phonetic guides.
func appendString(dst []byte, t *tags, element string) []byte {
	start, phonetic := len(dst), false
	for (!t.closes || !t.is(element)) && t.next() {
		if t.is("rPh") {
			phonetic = !t.closes
		} else if t.is("t") && !phonetic {
			dst = t.appendText(dst)
		}
	}
	return append(dst[:start], unescaped(dst[start:])...)
}

var escape = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

// unescaped restores the characters that XML cannot hold, such as _x000D_.
func unescaped(text []byte) []byte {
	if !bytes.Contains(text, []byte("_x")) {
		return text
	}
	return escape.ReplaceAllFunc(text, func(found []byte) []byte {
		code, _ := strconv.ParseUint(string(found[2:6]), 16, 16)
		return []byte(string(rune(code)))
	})
}
