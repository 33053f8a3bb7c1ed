package sheet

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/loeve-fda/loeve/internal/parallel"
)

const (
	runCells   = 4096
	runsAtOnce = 16
)

// parquetRows supplies the header, and then the rows of each group in turn. It reads them in batches,
// and all cores turn a batch into text.
type parquetRows struct {
	fields []field
	headed bool
	groups []parquet.RowGroup // not yet opened
	open   parquet.Rows
	batch  []parquet.Row
	runs   [runsAtOnce]run
	unread []run
}

// run is a stretch of a batch: the text of its first rows, and the rest.
type run struct {
	text line
	rest []parquet.Row
}

func newParquetRows(file *parquet.File, fields []field) *parquetRows {
	groups := slices.DeleteFunc(slices.Clone(file.RowGroups()), func(group parquet.RowGroup) bool { return group.NumRows() == 0 })
	rows := max(1, min(file.NumRows(), int64(runsAtOnce*runCells/len(fields))))
	return &parquetRows{fields: fields, groups: groups, batch: make([]parquet.Row, rows)}
}

func (p *parquetRows) next(ctx context.Context, l *line) error {
	if !p.headed {
		for _, f := range p.fields {
			l.text([]byte(f.name))
		}
		p.headed = true
		l.end()
		return nil
	}
	for len(p.unread) == 0 {
		if err := p.readBatch(ctx); err != nil {
			return err
		}
	}
	first := &p.unread[0]
	if *l, first.text = first.text, *l; len(first.rest) > 0 {
		p.write(first)
	} else {
		p.unread = p.unread[1:]
	}
	return nil
}

func (p *parquetRows) readBatch(ctx context.Context) error {
	if p.open == nil {
		if len(p.groups) == 0 {
			return io.EOF
		}
		p.open, p.groups = p.groups[0].Rows(), p.groups[1:]
	}
	n, err := p.open.ReadRows(p.batch)
	if err != nil && !errors.Is(err, io.EOF) {
		return damaged(err)
	}
	if n == 0 {
		p.close()
	}
	size := 1 + n/runsAtOnce
	p.unread = p.runs[:(n+size-1)/size]
	return parallel.For(ctx, len(p.unread), func(k int) error {
		p.unread[k].rest = p.batch[k*size : min((k+1)*size, n)]
		p.write(&p.unread[k])
		return nil
	})
}

// write fills a run's empty text. It stops at a block, since a few stored bytes can stand for many.
func (p *parquetRows) write(r *run) {
	l, rest := r.text, r.rest // copies, or the cores would write to one cache line
	for ; len(rest) > 0 && len(l.bytes) < blockSize; rest = rest[1:] {
		for i := range p.fields {
			if f := &p.fields[i]; rest[0][f.index].IsNull() {
				l.text([]byte("NA")) // a row of nulls must keep its place
			} else {
				f.write(&l, rest[0][f.index])
			}
		}
		l.end()
	}
	r.text, r.rest = l, rest
}

func (p *parquetRows) close() {
	if p.open != nil {
		p.open.Close()
		p.open = nil
	}
}
