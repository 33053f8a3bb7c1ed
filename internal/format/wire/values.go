package wire

import (
	"encoding/json"
	"unicode/utf8"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/number"
)

// enter passes the bracket that opens an object or a list.
func (s *scanner) enter(bracket byte, want string) error {
	if !s.take(bracket) {
		return s.mismatch(want)
	}
	if len(s.path) == maxDepth {
		return fault.New(fault.TooLarge, s.pointer(), "is nested more than %d deep", maxDepth)
	}
	return nil
}

// object calls member at the value of each member. Want describes the object, should it be something else.
func (s *scanner) object(want string, member func(name string) error) error {
	if err := s.enter('{', want); err != nil || s.take('}') {
		return err
	}
	seen := map[string]bool{}
	for {
		if s.peek() != '"' {
			return s.unexpected("a name in double quotes")
		}
		name, err := s.quoted(maxNameBytes)
		if err != nil {
			return err
		}
		s.path = append(s.path, step{name, -1})
		if seen[name] {
			return s.malformed("%s is given twice", fault.Quote(name))
		}
		seen[name] = true
		if !s.take(':') {
			return s.unexpected("a colon")
		}
		if err := member(name); err != nil {
			return err
		}
		s.path = s.path[:len(s.path)-1]
		if s.take('}') {
			return nil
		}
		if !s.take(',') {
			return s.unexpected("a comma or }")
		}
	}
}

// list calls element at each element. Want describes the list, should it be something else.
func (s *scanner) list(want string, element func() error) error {
	if err := s.enter('[', want); err != nil || s.take(']') {
		return err
	}
	depth := len(s.path)
	for s.path = append(s.path, step{}); ; s.path[depth].index++ {
		if err := element(); err != nil {
			return err
		}
		if !s.take(',') {
			break
		}
	}
	if !s.take(']') {
		return s.unexpected("a comma or ]")
	}
	s.path = s.path[:depth]
	return nil
}

// quoted reads a string of at most limit bytes. The next byte is its opening quote.
func (s *scanner) quoted(limit int) (string, error) {
	const longestEscape = len(`\u0000`)
	s.text = append(s.text[:0], '"')
	s.pos++
	plain := true
	for escaped := false; len(s.text) <= longestEscape*limit+1; {
		b := s.ahead(1)
		if len(b) == 0 || b[0] < ' ' {
			return "", s.unexpected("a closing quote")
		}
		s.text = append(s.text, b[0])
		s.pos++
		if b[0] == '"' && !escaped {
			if text, err := s.unquote(plain); err != nil || len(text) <= limit {
				return text, err
			}
			break
		}
		escaped = b[0] == '\\' && !escaped
		plain = plain && !escaped
	}
	return "", fault.New(fault.TooLarge, s.pointer(), "has a text of more than %d bytes: shorten it", limit)
}

func (s *scanner) unquote(plain bool) (string, error) {
	if !utf8.Valid(s.text) {
		return "", s.malformed("the text before this is not UTF-8")
	}
	if plain {
		return string(s.text[1 : len(s.text)-1]), nil
	}
	var text string
	if json.Unmarshal(s.text, &text) != nil {
		return "", s.malformed(`the text before this has an unknown escape: write a backslash as \\`)
	}
	return text, nil
}

func startsNumber(c byte) bool { return c == '-' || c-'0' < 10 }

// number reads the number that comes next. Its text is valid until the scanner moves on.
func (s *scanner) number() (v float64, text []byte, err error) {
	b := s.ahead(maxNameBytes + len("e+0"))
	v, n, ok := number.ParseJSON(b)
	switch {
	case n == 0:
		return 0, nil, s.unexpected("a number such as -1.5 or 2e-3")
	case n > maxNameBytes:
		return 0, nil, fault.New(fault.TooLarge, s.pointer(), "is a number of more than %d bytes: 17 digits are enough", maxNameBytes)
	case !ok:
		return 0, nil, fault.At(s.pointer(), "is %s, but a 64-bit number ends near 1.8e308: use larger units, or null for a missing value", b[:n])
	}
	s.pos += n
	return v, b[:n], nil
}

// value reads any value, as encoding/json would.
func (s *scanner) value() (any, error) {
	switch c := s.peek(); {
	case c == '{':
		members := map[string]any{}
		return members, s.object("", func(name string) (err error) {
			members[name], err = s.value()
			return err
		})
	case c == '[':
		elements := []any{}
		err := s.list("", func() error {
			element, err := s.value()
			elements = append(elements, element)
			return err
		})
		return elements, err
	case c == '"':
		return s.quoted(maxTextBytes)
	case startsNumber(c):
		v, _, err := s.number()
		return v, err
	case s.accept("true"):
		return true, nil
	case s.accept("false"):
		return false, nil
	case s.accept("null"):
		return nil, nil
	}
	return nil, s.unexpected("a value")
}

// skip checks a value and keeps nothing of it.
func (s *scanner) skip() (err error) {
	switch c := s.peek(); {
	case c == '{':
		return s.object("", func(string) error { return s.skip() })
	case c == '[':
		return s.skipList()
	case startsNumber(c):
		_, _, err = s.number()
	default:
		_, err = s.value()
	}
	return err
}

// skipList takes a list as bulk, unless it holds objects, whose names cost memory to check.
func (s *scanner) skipList() error {
	return s.list("", func() error {
		if c := s.peek(); c == '{' || c == '[' {
			return s.skip()
		}
		s.bulkBytes += int64(len(", "))
		return s.bulk(s.skip)
	})
}

// mismatch refuses the value that comes next for not being what is wanted.
func (s *scanner) mismatch(want string) error {
	found := map[byte]string{'{': "an object", '[': "a list"}[s.peek()]
	if found == "" {
		value, err := s.value()
		if err != nil {
			return err
		}
		if text, isText := value.(string); isText {
			found = "the text " + fault.Quote(text)
		} else {
			literal, _ := json.Marshal(value)
			found = string(literal)
		}
	}
	subject := "is"
	if len(s.path) == 0 {
		subject = "the body is"
	}
	return fault.At(s.pointer(), "%s %s, but must be %s", subject, found, want)
}

// name reads an id or a label: text, or a number as it is written.
func (s *scanner) name() (string, error) {
	switch c := s.peek(); {
	case c == '"':
		return s.quoted(maxNameBytes)
	case startsNumber(c):
		_, text, err := s.number()
		return string(text), err
	}
	return "", s.mismatch("text or a number")
}

func (s *scanner) names() ([]string, error) {
	names := []string{}
	err := s.list("a list with one name a row", func() error {
		name, err := s.name()
		names = append(names, name)
		return err
	})
	return names, err
}
