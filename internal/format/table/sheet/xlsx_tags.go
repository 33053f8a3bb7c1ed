package sheet

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/xml"
	"io"
	"slices"
)

// tags walks through the XML of a worksheet or of its strings, and allocates nothing on the way.
// Package xml takes ten times as long over a cell, so it is left the rare text that needs decoding.
type tags struct {
	scanner *bufio.Scanner
	err     error

	// The present tag, whose slices last until the next.
	name          []byte // without its prefix
	opens, closes bool   // both, in <a/>
	r, s, t       []byte // the attributes of these names
	after         []byte // the text up to the next tag, as written
}

func newTags(ctx context.Context, part io.Reader) *tags {
	const longest = 1 << 20 // a cell holds 32,767 characters
	t := &tags{scanner: bufio.NewScanner(part)}
	t.scanner.Buffer(make([]byte, 1<<16), longest)
	t.scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		if n := nextTag(data); n > 0 {
			return n, data[:n], nil
		} else if atEOF && len(data) > 0 {
			return len(data), data, nil
		}
		return 0, nil, ctx.Err()
	})
	return t
}

// nextTag returns where the first tag after the start begins, or 0 if that is not known yet. Comments
// and CDATA count as text.
func nextTag(data []byte) int {
	for at := 1; at < len(data); {
		skipped := bytes.IndexByte(data[at:], '<')
		if at += skipped; skipped < 0 || at+2 >= len(data) {
			break
		}
		if data[at+1] != '!' {
			return at
		}
		end := "-->"
		if data[at+2] == '[' {
			end = "]]>"
		}
		if skipped = bytes.Index(data[at:], []byte(end)); skipped < 0 {
			break
		}
		at += skipped
	}
	return 0
}

// next moves to the next tag, and reports whether there is one.
func (t *tags) next() bool {
	if t.err != nil || !t.scanner.Scan() {
		return false
	}
	token, start := t.scanner.Bytes(), 1
	if t.opens = len(token) < 2 || token[1] != '/'; !t.opens {
		start++
	}
	at := start
	for ; at < len(token) && token[at] > ' ' && token[at] != '/' && token[at] != '>'; at++ {
		if token[at] == ':' {
			start = at + 1
		}
	}
	t.name, t.r, t.s, t.t = token[start:at], nil, nil, nil
	at = t.readAttributes(token, at)
	t.closes, t.after = !t.opens || token[at-1] == '/', token[min(at+1, len(token)):]
	return true
}

// readAttributes returns the place of the bracket that ends them.
func (t *tags) readAttributes(token []byte, at int) int {
	var letter byte // the name so far, if it has just one
	for ; at < len(token) && token[at] != '>'; at++ {
		switch b := token[at]; {
		case b == '"' || b == '\'':
			start := at + 1
			for at = start; at < len(token)-1 && token[at] != b; {
				at++
			}
			t.set(letter, token[start:at])
		case b > ' ' && b != '=' && token[at-1] <= ' ':
			letter = b
		case b > ' ' && b != '=':
			letter = 0
		}
	}
	return min(at, len(token))
}

func (t *tags) set(attribute byte, value []byte) {
	switch attribute {
	case 'r':
		t.r = value
	case 's':
		t.s = value
	case 't':
		t.t = value
	}
}

func (t *tags) is(name string) bool { return string(t.name) == name }

// appendText appends the text of the element that the present tag opens.
func (t *tags) appendText(dst []byte) []byte {
	switch {
	case t.closes:
		return dst
	case !slices.ContainsFunc(t.after, func(b byte) bool { return b == '&' || b == '<' || b == '\r' }):
		return append(dst, t.after...)
	}
	var text string
	t.err = xml.Unmarshal(slices.Concat([]byte("<t>"), t.after, []byte("</t>")), &text)
	return append(dst, text...)
}

// failure says why the tags ended before the one that was due.
func (t *tags) failure() error {
	return damaged(cmp.Or(t.err, t.scanner.Err(), io.ErrUnexpectedEOF))
}

// finish reads to the end, where the archive checks its sum.
func (t *tags) finish() error {
	for t.next() {
		continue
	}
	if cmp.Or(t.err, t.scanner.Err()) != nil {
		return t.failure()
	}
	return nil
}
