package wire

import (
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/fault"
)

// sparseReader collects sparse curves, one after another.
type sparseReader struct {
	*scanner
	t, y pile
	ends []int
	ids  []string
}

func (s *scanner) sparseCurves() (points dataset.Points, ids []string, err error) {
	r := sparseReader{scanner: s}
	if err := s.list("a list of curves, each with t and y", r.readCurve); err != nil {
		return points, nil, err
	}
	return dataset.Points{T: r.t.join(), Y: r.y.join(), Ends: r.ends}, r.ids, nil
}

func (r *sparseReader) readCurve() error {
	start := r.t.count
	var hasID, hasT, hasY bool
	err := r.object("an object with t and y", func(name string) error {
		switch name {
		case "id":
			id, err := r.name()
			r.ids, hasID = append(r.ids, id), true
			return err
		case "t":
			hasT = true
			return r.numbers(&r.t)
		case "y":
			hasY = true
			return r.numbers(&r.y)
		}
		return fault.Unknown(r.pointer(), "field of a curve", name, []string{"id", "t", "y"})
	})
	r.ends = append(r.ends, r.t.count)
	switch {
	case err != nil:
		return err
	case !hasT:
		return fault.At(r.pointer()+"/t", "is missing: give the curve's times")
	case !hasY:
		return fault.At(r.pointer()+"/y", "is missing: give the curve's values")
	case r.y.count != r.t.count:
		return fault.At(r.pointer()+"/y", "has %s, but t has %d: give one value a time, with null for a missing one",
			fault.Count(r.y.count-start, "value"), r.t.count-start)
	case r.ids == nil || len(r.ids) == len(r.ends):
		return nil
	case hasID:
		return fault.At(r.pointer()+"/id", "is given, but the curves before have none: give every curve an id, or none")
	}
	return fault.At(r.pointer()+"/id", "is missing, but the curves before have one: give every curve an id, or none")
}
