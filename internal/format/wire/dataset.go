package wire

import (
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/spec"
)

var (
	members = []string{"kind", "ids", "labels", "values", "grid", "axes", "curves", "time", "period"}
	shared  = members[:3]

	// forms gives each kind's own members.
	forms = map[dataset.Kind]struct{ required, optional []string }{
		dataset.Curves:       {required: []string{"grid", "values"}},
		dataset.Surfaces:     {required: []string{"axes", "values"}},
		dataset.SparseCurves: {required: []string{"curves"}},
		dataset.Series:       {required: []string{"values"}, optional: []string{"time", "period"}},
	}
)

const kinds = "curves, surfaces, sparse_curves or series"

func isMember(name string) bool { return slices.Contains(members, name) }

// resultFields holds the fields of the results that are datasets.
var resultFields = sync.OnceValue(func() map[string]bool {
	fields := map[string]bool{}
	for _, a := range spec.Load().Analyses {
		if a.Result.Properties["kind"] != nil {
			for name := range a.Result.Properties {
				fields[name] = true
			}
		}
	}
	return fields
})

func unknownMember(pointer, name string) error {
	return fault.Unknown(pointer, "field of a dataset", name, members)
}

// builder collects the members of a dataset, which come in any order.
type builder struct {
	dataset.Dataset
	given    []string
	curveIDs []string // those inside sparse curves
}

func (b *builder) read(s *scanner, name string) (err error) {
	switch {
	case !isMember(name) && resultFields()[name]:
		return s.skip()
	case !isMember(name):
		return unknownMember(s.pointer(), name)
	case name == "kind":
		b.Kind, err = s.kind()
		return err
	case name == "period":
		b.Period, err = s.period()
	default:
		err = s.bulk(func() error { return b.readArray(s, name) })
	}
	b.given = append(b.given, name)
	return err
}

func (b *builder) readArray(s *scanner, name string) (err error) {
	switch name {
	case "ids":
		b.IDs, err = s.names()
	case "labels":
		b.Labels, err = s.names()
	case "values":
		b.Values, err = s.matrix()
	case "grid":
		b.Grid, err = s.vector()
	case "axes":
		b.Axes, err = s.axes()
	case "curves":
		b.Points, b.curveIDs, err = s.sparseCurves()
	case "time":
		b.Time, err = s.timeline()
	}
	return err
}

func (b *builder) finish(pointer string) (*dataset.Dataset, error) {
	form, known := forms[b.Kind]
	if !known {
		return nil, fault.At(pointer+"/kind", "is missing: give %s", kinds)
	}
	own := slices.Concat(form.required, form.optional)
	for _, name := range b.given {
		if !slices.Contains(own, name) && !slices.Contains(shared, name) {
			return nil, fault.At(pointer+"/"+name, "does not belong to the kind %s, which has %s: leave it out, or change the kind",
				b.Kind, strings.Join(own, ", "))
		}
	}
	for _, name := range form.required {
		if !slices.Contains(b.given, name) {
			return nil, fault.At(pointer+"/"+name, "is missing, but the kind %s needs it", b.Kind)
		}
	}
	if b.curveIDs != nil {
		if b.IDs != nil && !slices.Equal(b.IDs, b.curveIDs) {
			return nil, fault.At(pointer+"/ids", "differs from the ids inside curves: give only one of the two")
		}
		b.IDs = b.curveIDs
	}
	if err := b.Validate(pointer); err != nil {
		return nil, err
	}
	return &b.Dataset, nil
}

func (s *scanner) kind() (dataset.Kind, error) {
	if s.peek() != '"' {
		return "", s.mismatch(kinds)
	}
	name, err := s.quoted(maxNameBytes)
	if _, known := forms[dataset.Kind(name)]; err == nil && !known {
		err = fault.At(s.pointer(), "is %s, but must be %s", fault.Quote(name), kinds)
	}
	return dataset.Kind(name), err
}

func (s *scanner) period() (int, error) {
	const want = "a whole number from 1 to 2147483647: the observations in one season"
	if !startsNumber(s.peek()) {
		return 0, s.mismatch(want)
	}
	v, text, err := s.number()
	if err == nil && (v < 1 || v > math.MaxInt32 || v != math.Trunc(v)) {
		err = fault.At(s.pointer(), "is %s, but must be %s", text, want)
	}
	return int(v), err
}

func (s *scanner) axes() (axes [][]float64, err error) {
	err = s.list("a list of two grids", func() error {
		if len(axes) == 2 && s.peek() == '[' {
			return fault.At(s.pointer(), "is a third grid, but a surface has 2")
		}
		axis, err := s.vector()
		axes = append(axes, axis)
		return err
	})
	return axes, err
}

// timeline reads numbers or stamps, as the first element decides.
func (s *scanner) timeline() (dataset.Timeline, error) {
	var numbers pile
	var stamps []string
	err := s.list("a list of numbers or of dates", func() error {
		switch isText := s.peek() == '"'; {
		case !isText && stamps != nil:
			return s.mismatch("a date in quotes, as the first time is")
		case !isText && numbers.count == 0 && !startsNumber(s.peek()):
			return s.mismatch("a number, or a date in quotes")
		case !isText || numbers.count > 0:
			return s.cells(&numbers, "a number, as the first time is")
		}
		stamp, err := s.quoted(maxNameBytes)
		stamps = append(stamps, stamp)
		return err
	})
	if stamps != nil {
		return dataset.Timeline{Stamps: stamps}, err
	}
	return dataset.Timeline{Numbers: numbers.join()}, err
}
