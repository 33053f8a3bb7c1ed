package sheet

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/loeve-fda/loeve/internal/fault"
)

// FromParquet reads a Parquet file of plain columns, whose names become the header.
func FromParquet(ctx context.Context, body io.Reader, limits Limits) (s *Sheet, err error) {
	packed, err := spoolAll(body)
	if err != nil {
		return nil, err
	}
	defer packed.close()
	defer survive(&err)
	if err := checkFooter(packed); err != nil {
		return nil, err
	}
	file, err := parquet.OpenFile(packed, packed.size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, damaged(err)
	}
	if file.NumRows() == 0 {
		return nil, fault.At("#", "the file has no rows")
	}
	if err := checkPages(ctx, packed, file.Metadata(), limits); err != nil {
		return nil, err
	}
	fields, err := fieldsOf(file)
	if err != nil {
		return nil, err
	}
	rows := newParquetRows(file, fields)
	defer rows.close()
	if s, err = fromRows(ctx, limits, func(l *line) error { return rows.next(ctx, l) }); err != nil {
		return nil, err
	}
	s.Headed = true
	return s, nil
}

// field is a column of a Parquet file.
type field struct {
	name  string
	index int // in the file
	write func(*line, parquet.Value)
}

// fieldsOf returns the columns as pandas would write them to CSV: its index first, without the name
// that pandas made up for it.
func fieldsOf(file *parquet.File) ([]field, error) {
	notes, arrow := pandasNotesOf(file), arrowSchemaOf(file)
	var index, others []field
	for i, column := range file.Root().Columns() {
		if !column.Leaf() || column.Repeated() {
			return nil, fault.At("#", "column %s holds lists or records: save the table with one plain value in each cell", fault.Quote(column.Name()))
		}
		zone := cmp.Or(zoneNamed(notes.zoneOf(column.Name())), zoneNamed(arrow.zoneOf(i)))
		f := field{name: column.Name(), index: i, write: writerOf(column.Type(), file.Metadata().Schema[1+i].LogicalType.Value, zone)}
		if !slices.Contains(notes.Index, any(f.name)) {
			others = append(others, f)
			continue
		}
		if f.name == "__index_level_0__" {
			f.name = ""
		}
		index = append(index, f)
	}
	if len(index)+len(others) == 0 {
		return nil, fault.At("#", "the file has no columns")
	}
	return append(index, others...), nil
}
