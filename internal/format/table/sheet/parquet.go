package sheet

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/loeve-fda/loeve/internal/fault"
)

// FromParquet reads a Parquet file of plain columns, whose names become the header.
func FromParquet(ctx context.Context, body io.Reader, limits Limits) (s *Sheet, err error) {
	packed, err := spoolAll(body, &spool{})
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
	groups := slices.DeleteFunc(slices.Clone(file.RowGroups()), func(group parquet.RowGroup) bool { return group.NumRows() == 0 })
	rows := &parquetRows{fields: fields, groups: groups, batch: make([]parquet.Row, max(1, 4096/len(fields)))}
	defer rows.close()
	if s, err = fromRows(ctx, limits, rows.next); err != nil {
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

// parquetRows supplies the header, and then the rows of each group in turn.
type parquetRows struct {
	fields        []field
	headed        bool
	groups        []parquet.RowGroup // not yet opened
	open          parquet.Rows
	batch, unread []parquet.Row
}

func (p *parquetRows) next(l *line) error {
	if !p.headed {
		for _, f := range p.fields {
			l.text([]byte(f.name))
		}
		p.headed = true
		return nil
	}
	for len(p.unread) == 0 {
		if err := p.readBatch(); err != nil {
			return err
		}
	}
	for _, f := range p.fields {
		if value := p.unread[0][f.index]; value.IsNull() {
			l.text([]byte("NA")) // a row of nulls must keep its place
		} else {
			f.write(l, value)
		}
	}
	p.unread = p.unread[1:]
	return nil
}

func (p *parquetRows) readBatch() error {
	if p.open == nil {
		if len(p.groups) == 0 {
			return io.EOF
		}
		p.open, p.groups = p.groups[0].Rows(), p.groups[1:]
	}
	n, err := p.open.ReadRows(p.batch)
	if p.unread = p.batch[:n]; err != nil && !errors.Is(err, io.EOF) {
		return damaged(err)
	}
	if n == 0 {
		p.close()
	}
	return nil
}

func (p *parquetRows) close() {
	if p.open != nil {
		p.open.Close()
		p.open = nil
	}
}
