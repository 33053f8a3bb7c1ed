// Package option holds the options for reading a file, and asks for one that would settle a doubt.
package option

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // the container has no zone files

	"github.com/loeve-fda/loeve/internal/fault"
)

// Set is the options of one reading, checked as far as they can be without the file. Choices are in
// lower case, and an option that was not given is zero.
type Set struct {
	Layout                  string
	ID, Time, Value, Labels []string // names of columns
	Cut, Stamp, Absent      string
	Zone                    *time.Location
	Period                  int
	Sheet, Separator        string
	Header                  int // a row number, or NoHeader
	Decimal, DateOrder      string
	Case                    string
	Missing                 []string

	given []string
}

// NoHeader is the Header of a table that has none.
const NoHeader = -1

// Names lists the options, in the order in which a reading reports them.
var Names = []string{
	"sheet", "separator", "header", "decimal", "date_order", "missing", "case",
	"layout", "id", "time", "value", "labels", "cut", "zone", "stamp", "absent", "period",
}

var choices = map[string][]string{
	"layout":     {"wide", "transposed", "long", "readings", "series"},
	"cut":        {"day", "week", "year"},
	"stamp":      {"start", "end"},
	"absent":     {"keep", "drop"},
	"separator":  {"tab", "semicolon", "comma", "pipe", "space"},
	"decimal":    {"point", "comma"},
	"date_order": {"dmy", "mdy"},
	"case":       {"merge", "keep"},
}

// Parse checks the options in a query. An empty value, as a form sends, is no option.
func Parse(query url.Values) (*Set, error) {
	s := &Set{}
	for _, name := range slices.Sorted(maps.Keys(query)) {
		if !slices.Contains(Names, name) {
			return nil, fault.Unknown(Pointer(name), "option", name, Names)
		}
		if text := strings.TrimSpace(strings.Join(query[name], ",")); text != "" {
			if err := s.set(name, text); err != nil {
				return nil, err
			}
			s.given = append(s.given, name)
		}
	}
	return s, nil
}

func (s *Set) set(name, text string) (err error) {
	words := map[string]*string{
		"layout": &s.Layout, "cut": &s.Cut, "stamp": &s.Stamp, "absent": &s.Absent,
		"separator": &s.Separator, "decimal": &s.Decimal, "date_order": &s.DateOrder, "case": &s.Case,
	}
	lists := map[string]*[]string{"id": &s.ID, "time": &s.Time, "value": &s.Value, "labels": &s.Labels, "missing": &s.Missing}
	switch {
	case words[name] != nil:
		if *words[name] = strings.ToLower(text); !slices.Contains(choices[name], *words[name]) {
			return Choose(name, "is "+fault.Quote(text))
		}
	case lists[name] != nil:
		for item := range strings.SplitSeq(text, ",") {
			*lists[name] = append(*lists[name], strings.TrimSpace(item))
		}
	case name == "sheet":
		s.Sheet = text
	case name == "zone":
		s.Zone, err = zone(text)
	case name == "period":
		s.Period, err = positive(name, text, "a whole number, at least 1")
	case strings.EqualFold(text, "none"):
		s.Header = NoHeader
	default:
		s.Header, err = positive(name, text, "a row number, from 1, or none")
	}
	return err
}

func positive(name, text, wanted string) (int, error) {
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil || n < 1 {
		return 0, Refuse(name, "is %s, but must be %s", fault.Quote(text), wanted)
	}
	return int(n), nil
}

var zoneWords = regexp.MustCompile(`[a-z]+`)

// zone finds an IANA zone, as typed or with the capitals that most have.
func zone(name string) (*time.Location, error) {
	capitalised := zoneWords.ReplaceAllStringFunc(strings.ToLower(name), func(word string) string { return strings.ToUpper(word[:1]) + word[1:] })
	for _, spelling := range []string{name, capitalised, strings.ToUpper(name)} {
		if found, err := time.LoadLocation(spelling); err == nil && found != time.Local {
			return found, nil
		}
	}
	return nil, Refuse("zone", "is %s, which is no IANA time zone: give one such as zone=Europe/Paris or zone=UTC", fault.Quote(name))
}

// Without refuses any of the named options, which would have no effect on the thing described.
func (s *Set) Without(what string, names ...string) error {
	for _, name := range names {
		if slices.Contains(s.given, name) {
			return Refuse(name, "does not apply to %s: leave it out", what)
		}
	}
	return nil
}
