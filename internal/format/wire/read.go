// Package wire reads and writes the API's JSON. Arrays of numbers go straight between text and flat
// float64 storage, with null for NaN, and no body is ever held whole.
//
// A reader's error is a [fault.Error], or else wraps the error of the underlying io.Reader.
package wire

import (
	"io"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/fault"
)

// Limits of a document.
const (
	maxDepth      = 32
	maxPlainBytes = 8 << 20  // outside the arrays of datasets
	maxNameBytes  = 1024     // an id, a label, a member's name or a number
	maxTextBytes  = 64 << 10 // any other text
)

// ReadDataset reads and validates a dataset. SizeHint is the length that the body claims, or -1.
// The result of a job is a dataset too if it has a kind: its other fields are ignored.
func ReadDataset(r io.Reader, sizeHint int64) (*dataset.Dataset, error) {
	var b builder
	err := scan(r, sizeHint, func(s *scanner) error {
		return s.object("an object with kind and values", func(name string) error { return b.read(s, name) })
	})
	if err != nil {
		return nil, err
	}
	return b.finish("#")
}

// ReadJob reads a job request as encoding/json would, except for the datasets written under inputs.
// Those are validated, returned by role in inline, and left out of doc.
func ReadJob(r io.Reader, sizeHint int64) (doc map[string]any, inline map[string]*dataset.Dataset, err error) {
	doc, inline = map[string]any{}, map[string]*dataset.Dataset{}
	err = scan(r, sizeHint, func(s *scanner) error {
		return s.object("an object with analysis and inputs", func(name string) (err error) {
			if name == "inputs" && s.peek() == '{' {
				doc[name], err = s.inputs(inline)
			} else {
				doc[name], err = s.value()
			}
			return err
		})
	})
	if err != nil {
		return nil, nil, err
	}
	return doc, inline, nil
}

// inputs adds the inline datasets to inline, and returns the other inputs.
func (s *scanner) inputs(inline map[string]*dataset.Dataset) (map[string]any, error) {
	others := map[string]any{}
	return others, s.object("", func(role string) (err error) {
		if s.peek() != '{' {
			others[role], err = s.value()
			return err
		}
		d, reference, err := s.input()
		if d != nil {
			inline[role] = d
		} else {
			others[role] = reference
		}
		return err
	})
}

// input reads an object that is a dataset if any of its members belongs to one.
func (s *scanner) input() (d *dataset.Dataset, reference map[string]any, err error) {
	var b builder
	var stranger string
	pointer, isDataset := s.pointer(), false
	err = s.object("", func(name string) (err error) {
		isDataset = isDataset || isMember(name) || resultFields()[name]
		switch {
		case isDataset && reference != nil:
			return unknownMember(fault.Child(pointer, stranger), stranger)
		case isDataset:
			return b.read(s, name)
		case reference == nil:
			reference, stranger = map[string]any{}, name
		}
		reference[name], err = s.value()
		return err
	})
	if err != nil || reference != nil {
		return nil, reference, err
	}
	if !isDataset {
		return nil, map[string]any{}, nil
	}
	d, err = b.finish(pointer)
	return d, nil, err
}
