// Package table turns the files that people have into datasets.
package table

import (
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"net/url"
	"strconv"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/tree"
)

// Source is a file to read, and the limits on reading it.
type Source struct {
	Body        io.Reader
	ContentType string
	Size        int64  // of Body in bytes, or -1 if unknown
	Limit       int64  // the most bytes that xlsx or Parquet may unpack to
	MaxCells    int64  // the most cells that the dataset may have, absent steps included
	TempDir     string // where the file is kept while it is read
}

// Reading is a valid dataset, and how it was read.
type Reading struct {
	Dataset  *dataset.Dataset
	ReadAs   tree.Object
	Warnings []fault.Warning
}

// Read reads a wide CSV file: ids, then a column for each point of the grid.
func Read(_ context.Context, src Source, _ url.Values) (*Reading, error) {
	body, err := io.ReadAll(src.Body)
	if err != nil {
		return nil, fmt.Errorf("reading the file: %w", err)
	}
	rows, err := csv.NewReader(bytes.NewReader(body)).ReadAll()
	if err != nil || len(rows) < 2 {
		return nil, fault.New(fault.Unreadable, "#", "the file is not a table")
	}
	d := &dataset.Dataset{Kind: dataset.Curves}
	numbers := make([][]float64, len(rows))
	for i, row := range rows {
		for _, cell := range row[1:] {
			v, err := strconv.ParseFloat(cell, 64)
			if cell == "" {
				v = math.NaN()
			} else if err != nil {
				return nil, fault.At("#", "row %d holds %s, which is not a number", i+1, fault.Quote(cell))
			}
			numbers[i] = append(numbers[i], v)
		}
		d.IDs = append(d.IDs, row[0])
	}
	d.Grid, d.Values, d.IDs = numbers[0], array.FromRows(numbers[1:]), d.IDs[1:]
	return &Reading{Dataset: d, ReadAs: tree.Object{{Name: "format", Value: "text"}, {Name: "layout", Value: "wide"}}}, d.Validate("#")
}
