package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/table/option"
	"github.com/loeve-fda/loeve/internal/format/table/sheet"
	"github.com/loeve-fda/loeve/internal/tree"
)

// report gathers how a file was read.
type report struct {
	settled  map[string]any
	warnings []fault.Warning
}

// settle records the value with which an option applied.
func (p *report) settle(name string, value any) {
	if p.settled == nil {
		p.settled = map[string]any{}
	}
	p.settled[name] = value
}

// use records the columns that play a role, as the option would name them.
func (p *report) use(role string, columns ...*column) {
	for _, c := range columns {
		c.used = true
	}
	if len(columns) > 0 {
		p.settle(role, strings.Join(namesOf(columns), ","))
	}
}

// warn adds a warning, unless it has one with that code. About names an option, or is empty.
func (p *report) warn(code, about, format string, args ...any) {
	warning := fault.Warning{Code: code, Detail: fmt.Sprintf(format, args...)}
	if about != "" {
		warning.Pointer = option.Pointer(about)
	}
	if !slices.ContainsFunc(p.warnings, func(w fault.Warning) bool { return w.Code == code }) {
		p.warnings = append(p.warnings, warning)
	}
}

func (p *report) leaveUnused(columns []*column) {
	unused := namesOf(where(columns, func(c *column) bool { return !c.used && !c.counts }))
	if len(unused) > 0 {
		p.settle("unused", unused)
		p.warn("unused_columns", "", "left out %s: %s", fault.Count(len(unused), "column"), quoted(unused))
	}
}

func (p *report) finish(format sheet.Format, d *dataset.Dataset) (*Reading, error) {
	if err := d.Validate("#"); err != nil {
		return nil, fault.At("#", "the file gives no valid dataset: its %s", strings.TrimPrefix(err.Error(), "#/"))
	}
	readAs := tree.Object{{Name: "format", Value: string(format)}}
	for _, name := range append(slices.Clone(option.Names), "unused") {
		if value, found := p.settled[name]; found {
			readAs = append(readAs, tree.Field{Name: name, Value: tree.From(value)})
		}
	}
	return &Reading{Dataset: d, ReadAs: readAs, Warnings: p.warnings}, nil
}

// quoted lists a user's texts for a message.
func quoted(texts []string) string {
	quotes := make([]string, len(texts))
	for i, text := range texts {
		quotes[i] = fault.Quote(text)
	}
	return fault.List(quotes)
}
