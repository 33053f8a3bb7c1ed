package result

import (
	"maps"
	"slices"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/spec"
	"github.com/loeve-fda/loeve/internal/tree"
)

// Selection picks fields from a result. The zero value picks all.
type Selection struct {
	top, ofEach []string
}

// Select checks the names of top-level fields. In a result for many series, the name of a field
// that each series has picks that field from each.
func Select(a *spec.Analysis, names []string) (s Selection, err error) {
	top := slices.Collect(maps.Keys(a.Result.Properties))
	var ofEach []string
	if series := a.Result.Properties[manySeries]; series != nil {
		ofEach = slices.Collect(maps.Keys(membersOf(series.Value)))
	}
	for _, name := range names {
		if !slices.Contains(top, name) && !slices.Contains(ofEach, name) {
			return s, fault.Unknown("#", "field", name, append(top, ofEach...))
		}
		// A name may be both, where an analysis answers for curves as a whole and for series one by one.
		if s.top = append(s.top, name); slices.Contains(ofEach, name) {
			s.top, s.ofEach = append(s.top, manySeries), append(s.ofEach, name, "id", "error")
		}
		if slices.Contains(a.Bulky, name) {
			s.top = append(s.top, "omitted") // which says why, if it is absent
		}
	}
	if slices.Contains(names, manySeries) {
		s.ofEach = nil
	}
	return s, nil
}

// Needs reports whether a top-level field must be read.
func (s Selection) Needs(name string) bool { return s.top == nil || slices.Contains(s.top, name) }

// From narrows each series of a result, whose top-level fields were read by Needs. It changes res.
func (s Selection) From(res tree.Object) tree.Object {
	if node, _ := res.Get(manySeries); s.ofEach != nil && node != nil {
		series := node.(tree.List)
		for i := range series {
			series[i] = slices.DeleteFunc(series[i].(tree.Object), func(f tree.Field) bool { return !slices.Contains(s.ofEach, f.Name) })
		}
	}
	return res
}
