// Package table turns the files that people have into datasets: curves in rows or in columns, one
// measurement a row, timestamped readings, and series.
//
// A format only supplies cells (package sheet). The reader then finds the header, surveys what each
// column holds, chooses a layout and loads the columns that the layout needs. Where two readings are
// plausible it asks for the option that would settle them, and whatever it leaves out, merges or
// leaves empty it names in a warning.
package table

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net/url"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/table/option"
	"github.com/loeve-fda/loeve/internal/format/table/sheet"
	"github.com/loeve-fda/loeve/internal/tree"
)

// Source is a file to read, and the limits on reading it.
type Source struct {
	Body        io.Reader
	ContentType string
	Size        int64 // of Body in bytes, or -1 if unknown
	Limit       int64 // the most bytes that xlsx or Parquet may unpack to
	MaxCells    int64 // the most cells that the dataset may have, absent steps included

	// Reserve, if set, is told of the bytes needed before they are allocated, and may refuse.
	// It is called from any goroutine.
	Reserve func(bytes int64) error
}

// bufferSize is large enough to spare system calls, but not much larger than the file.
func (src Source) bufferSize() int {
	const most = 1 << 16
	if src.Size < 0 {
		return most
	}
	return int(min(src.Size, most))
}

// Reading is a valid dataset, and how it was read.
type Reading struct {
	Dataset  *dataset.Dataset
	ReadAs   tree.Object
	Warnings []fault.Warning
}

// Read makes a dataset of a file. Its faults point at "#" or at an option, "#/query/decimal". An
// error of the body is returned wrapped.
func Read(ctx context.Context, src Source, options url.Values) (*Reading, error) {
	opts, err := option.Parse(options)
	if err != nil {
		return nil, err
	}
	body := bufio.NewReaderSize(src.Body, src.bufferSize())
	format, err := sheet.FormatOf(body)
	if err != nil {
		return nil, err
	}
	if format != sheet.Xlsx {
		if err := opts.Without("a file that is not a workbook", "sheet"); err != nil {
			return nil, err
		}
	}
	req := request{ctx: ctx, opts: opts, format: format, limits: sheet.Limits{Unpacked: src.Limit, Cells: src.MaxCells, Reserve: src.Reserve}}
	var s *sheet.Sheet
	switch format {
	case sheet.Npy:
		return req.readArray(body)
	case sheet.Xlsx:
		s, err = sheet.FromWorkbook(ctx, body, opts.Sheet, req.limits)
	case sheet.Parquet:
		s, err = sheet.FromParquet(ctx, body, req.limits)
	case sheet.Text:
		s, err = sheet.FromText(ctx, body, src.ContentType, sheet.SeparatorNamed(opts.Separator))
	}
	if err != nil {
		return nil, err
	}
	defer s.Close()
	return req.readSheet(s)
}

// request is what one call of [Read] asks for.
type request struct {
	ctx    context.Context
	opts   *option.Set
	format sheet.Format
	limits sheet.Limits
	keys   int64 // the memory of the ids and times so far, in cells
}

// reader is one attempt to read a sheet.
type reader struct {
	request
	report

	sheet   *sheet.Sheet
	body    sheet.Span // the rows of data
	columns []*column  // without the empty ones
	sampled bool       // the survey saw only some of the rows
}

// errUnsure says that a sample of the rows does not settle a choice.
var errUnsure = errors.New("the sample does not settle how to read the table")

// readSheet first makes its choices from a sample of a large table. Loading holds every row to
// them, and if any row disagrees they are made again from all the rows.
func (req request) readSheet(s *sheet.Sheet) (*Reading, error) {
	r := &reader{request: req, sheet: s, sampled: true}
	reading, err := r.read()
	if r.sampled && (errors.Is(err, errUnsure) || fault.Is(err, fault.Invalid)) {
		return (&reader{request: req, sheet: s}).read()
	}
	return reading, err
}

func (r *reader) read() (*Reading, error) {
	if r.sheet.Name != "" {
		r.settle("sheet", r.sheet.Name)
	}
	if r.sheet.Stale {
		r.warn("stale_formulas", "", "the workbook has formulas that were never computed, and read as missing or 0: open it in a spreadsheet and save it")
	}
	if name := r.sheet.Separator.Name(); name != "" && !r.sheet.Typed {
		r.settle("separator", name)
	}
	names, err := r.frame()
	if err != nil {
		return nil, err
	}
	if err := r.findColumns(names); err != nil {
		return nil, err
	}
	d, err := r.readLayout()
	if err != nil {
		return nil, err
	}
	r.leaveUnused(r.columns)
	return r.finish(r.format, d)
}

// checkSize refuses a dataset before it is made. A product of absurd sizes may overflow an integer.
func (req request) checkSize(rows, columns int) error {
	if cells := float64(rows) * float64(columns); cells > float64(req.limits.Cells) {
		return fault.New(fault.TooLarge, "#", "the dataset would have %d by %d cells, but the limit is %d: "+
			"split the file, or look for a mistyped time", rows, columns, req.limits.Cells)
	}
	return req.limits.Hold(req.keys + int64(rows)*int64(columns))
}

// cellsPerText is the memory of an id or a date: the text, its place in a map, and again in a tree.
const cellsPerText = 6

// holdKeys asks for more memory for ids or times, counted in cells.
func (req *request) holdKeys(cells int) error {
	req.keys += int64(cells)
	return req.limits.Hold(req.keys)
}
