package table

import (
	"cmp"
	"io"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/format/table/option"
	"github.com/loeve-fda/loeve/internal/format/table/sheet"
)

// readArray reads an npy file: one series, a matrix in any layout, or surfaces. Axes count from 1.
func (req request) readArray(body io.Reader) (*Reading, error) {
	a, err := sheet.ReadArray(body, req.limits)
	if err != nil {
		return nil, err
	}
	m := array.Matrix{Rows: a.Shape[0], Cols: len(a.Data) / a.Shape[0], Data: a.Data}
	layout := cmp.Or(req.opts.Layout, map[int]string{1: "series", 2: "wide"}[len(a.Shape)])
	namesColumns := req.opts.Without("", "id", "time", "value", "labels") != nil
	if len(a.Shape) < 3 && (namesColumns || layout == "long" || layout == "readings") {
		return req.readAsTable(m, layout)
	}
	r := &reader{request: req}
	r.warnSuspect(blank(m.Data, r.missingCodes()))
	d := &dataset.Dataset{Kind: dataset.Curves, Values: m}
	switch layout {
	case "series":
		d.Kind, d.Values, d.Period = dataset.Series, m.Transpose(), req.opts.Period
	case "transposed":
		d.Values = m.Transpose()
	}
	if len(a.Shape) == 3 {
		d = &dataset.Dataset{Kind: dataset.Surfaces, Values: m, Axes: [][]float64{countTo(a.Shape[1]), countTo(a.Shape[2])}}
		err = req.opts.Without("an array of surfaces", "layout", "id", "time", "value", "labels", "cut", "stamp", "period")
	} else {
		r.settle("layout", layout)
		err = req.opts.Without("layout="+layout, layouts[layout].refuses...)
	}
	if err != nil {
		return nil, err
	}
	if d.Kind == dataset.Curves {
		d.Grid = countTo(d.Values.Cols)
	} else if d.Period > 0 {
		r.settle("period", d.Period)
	}
	return r.finish(req.format, d)
}

// readAsTable reads a matrix as a table with no header, whose columns are called 1, 2, ...
func (req request) readAsTable(m array.Matrix, layout string) (*Reading, error) {
	s, err := sheet.FromMatrix(req.ctx, m, req.limits)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	req.opts.Header, req.opts.Layout = option.NoHeader, layout
	return req.readSheet(s)
}

func countTo(n int) []float64 {
	points := make([]float64, n)
	for j := range points {
		points[j] = float64(j + 1)
	}
	return points
}
