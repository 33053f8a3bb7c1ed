package wire

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"sync"

	"github.com/loeve-fda/loeve/internal/fault"
)

const (
	smallWindow = 64 << 10
	largeWindow = 1 << 20 // taken once a matrix outgrows the small one
)

// scanner reads one JSON document through a sliding window, and knows where in it it stands.
type scanner struct {
	r        io.Reader
	sizeHint int64
	err      error // why there are no more bytes: io.EOF, the reader's failure or a limit

	window []byte
	pos    int   // the next byte of the window
	before int64 // bytes that have left the window
	lines  int   // line ends among those
	path   []step

	inBulk    bool
	bulkBytes int64

	text  []byte // the string being read
	runs  [largeWindow / runBytes]run
	small [smallWindow]byte
	large *[largeWindow]byte
}

// step is a member's name or an element's index.
type step struct {
	name  string
	index int // -1 for a member
}

var (
	scanners     = sync.Pool{New: func() any { return new(scanner) }}
	largeWindows = sync.Pool{New: func() any { return new([largeWindow]byte) }}
)

// scan runs read on the one JSON value that r must hold.
func scan(r io.Reader, sizeHint int64, read func(s *scanner) error) error {
	s := scanners.Get().(*scanner)
	defer s.release()
	s.r, s.sizeHint, s.window, s.path = r, sizeHint, s.small[:0], s.path[:0]
	s.err, s.pos, s.before, s.lines, s.bulkBytes = nil, 0, 0, 0, 0
	s.accept("\uFEFF")
	if err := read(s); err != nil {
		return err
	}
	if s.peek(); s.pos < len(s.window) || !errors.Is(s.err, io.EOF) {
		return s.unexpected("nothing after the document")
	}
	return s.checkSize()
}

func (s *scanner) release() {
	if s.large != nil {
		largeWindows.Put(s.large)
	}
	s.r, s.window, s.large, s.inBulk = nil, nil, nil, false
	scanners.Put(s)
}

// offset returns how many bytes of the document have been scanned.
func (s *scanner) offset() int64 { return s.before + int64(s.pos) }

// ahead returns the unscanned part of the window: n bytes or more, if the document has them.
func (s *scanner) ahead(n int) []byte {
	if len(s.window)-s.pos < n && s.err == nil {
		s.slide()
	}
	return s.window[s.pos:]
}

// slide drops what has been scanned and fills the window.
func (s *scanner) slide() {
	if !s.inBulk {
		s.err = s.checkSize()
	}
	s.lines += bytes.Count(s.window[:s.pos], []byte{'\n'})
	s.before += int64(s.pos)
	whole := s.small[:]
	if s.large != nil {
		whole = s.large[:]
	}
	filled := copy(whole, s.window[s.pos:])
	for filled < len(whole) && s.err == nil {
		var n int
		n, s.err = s.r.Read(whole[filled:])
		filled += n
		if s.err != nil && !errors.Is(s.err, io.EOF) {
			s.err = fmt.Errorf("reading the body: %w", s.err)
		}
	}
	s.window, s.pos = whole[:filled], 0
}

func (s *scanner) checkSize() error {
	if s.offset()-s.bulkBytes <= maxPlainBytes {
		return nil
	}
	return fault.New(fault.TooLarge, s.pointer(),
		"the request has over %d MiB outside the arrays of its datasets: send large arrays as datasets", maxPlainBytes>>20)
}

// bulk runs read without counting its bytes against maxPlainBytes.
func (s *scanner) bulk(read func() error) error {
	if s.inBulk {
		return read()
	}
	start := s.offset()
	s.inBulk = true
	err := read()
	s.inBulk = false
	s.bulkBytes += s.offset() - start
	return err
}

func isSpace(c byte) bool { return c <= ' ' && (c == ' ' || c == '\n' || c == '\r' || c == '\t') }

func skipSpace(b []byte, i int) int {
	for i < len(b) && isSpace(b[i]) {
		i++
	}
	return i
}

// peek skips white space and returns the next byte, or 0 if there is none.
func (s *scanner) peek() byte {
	for len(s.ahead(1)) > 0 {
		if s.pos = skipSpace(s.window, s.pos); s.pos < len(s.window) {
			return s.window[s.pos]
		}
	}
	return 0
}

// take skips white space, and then c if it comes next.
func (s *scanner) take(c byte) bool {
	found := s.peek() == c
	if found {
		s.pos++
	}
	return found
}

// accept skips the word if it comes next.
func (s *scanner) accept(word string) bool {
	b := s.ahead(len(word))
	found := len(b) >= len(word) && string(b[:len(word)]) == word
	if found {
		s.pos += len(word)
	}
	return found
}

func (s *scanner) pointer() string {
	pointer := "#"
	for _, step := range s.path {
		if step.index >= 0 {
			step.name = strconv.Itoa(step.index)
		}
		pointer = fault.Child(pointer, step.name)
	}
	return pointer
}

// malformed refuses the document at the present byte.
func (s *scanner) malformed(format string, args ...any) error {
	line := 1 + s.lines + bytes.Count(s.window[:s.pos], []byte{'\n'})
	return fault.New(fault.Unreadable, s.pointer(), "not valid JSON at line %d (byte %d): %s", line, s.offset()+1, fmt.Sprintf(format, args...))
}

// unexpected refuses what comes next, where the grammar wants something else.
func (s *scanner) unexpected(want string) error {
	const shown = 12
	b := s.ahead(shown)
	switch {
	case len(b) < shown && s.err != nil && !errors.Is(s.err, io.EOF):
		return s.err
	case len(b) == 0:
		return s.malformed("expected %s, but the body ends", want)
	case bytes.HasPrefix(b, []byte("NaN")), bytes.HasPrefix(bytes.TrimPrefix(b, []byte("-")), []byte("Inf")):
		return s.malformed("JSON has no NaN or Infinity: write null for a missing value")
	}
	return s.malformed("expected %s, but found %s", want, fault.Quote(string(b[:min(shown, len(b))])))
}
