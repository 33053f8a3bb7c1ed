package sheet

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/table/cell"
	"github.com/loeve-fda/loeve/internal/format/table/option"
)

// FromWorkbook reads the named worksheet of an xlsx file, or else the only one that holds numbers.
func FromWorkbook(ctx context.Context, body io.Reader, name string, limits Limits) (s *Sheet, err error) {
	packed, err := spoolAll(body)
	if err != nil {
		return nil, err
	}
	defer packed.close()
	book, err := openWorkbook(ctx, packed, limits)
	if err == nil {
		name, err = book.chooseSheet(ctx, name)
	}
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}
	rows, err := book.openSheet(ctx, name)
	if err != nil {
		return nil, err
	}
	defer rows.part.Close()
	if s, err = fromRows(ctx, limits, rows.next); err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	s.Name, s.Stale = name, book.uncomputed && rows.hasFormulas
	return s, nil
}

func (b *workbook) chooseSheet(ctx context.Context, wanted string) (string, error) {
	names := slices.Clone(b.names)
	if wanted != "" {
		i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(strings.TrimSpace(name), wanted) })
		if i < 0 {
			return "", fault.Unknown("#/query/sheet", "sheet", wanted, names)
		}
		return names[i], nil
	}
	if len(names) > 1 {
		byPart := map[string]bool{} // many names may lead to one part
		names = slices.DeleteFunc(names, func(name string) bool {
			if _, seen := byPart[b.sheets[name]]; !seen {
				byPart[b.sheets[name]] = b.holdsNumbers(ctx, name)
			}
			return !byPart[b.sheets[name]]
		})
	}
	switch {
	case len(names) == 0:
		return "", fault.At("#", "no sheet of the workbook holds a number")
	case len(names) > 1:
		return "", option.Ask("sheet", "several sheets hold numbers", names...)
	}
	return names[0], nil
}

// holdsNumbers takes a damaged sheet for one that does, so that it is not passed over in silence.
func (b *workbook) holdsNumbers(ctx context.Context, name string) bool {
	w, err := b.openSheet(ctx, name)
	if err != nil {
		return b.sheets[name] != "" // an old sheet of macros has no part
	}
	defer w.part.Close()
	for err == nil && w.nextRow() {
		err = w.eachCell(func(_ int, text []byte, _ display) error {
			if cell.IsNumber(bytes.TrimSpace(text)) {
				return io.EOF
			}
			return nil
		})
	}
	return err != nil || w.finish() != nil
}
