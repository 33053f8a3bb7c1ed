// Package export writes datasets and the tabular fields of results as CSV and npy. Every number
// reads back bit for bit.
package export

import (
	"strconv"

	"github.com/loeve-fda/loeve/internal/dataset"
)

// Axis labels one dimension of a table, by text, by numbers, or else by position from 0.
type Axis struct {
	Name    string // the header of its column; an axis with none has no column
	Len     int
	Text    []string
	Numbers []float64
}

// TextAxis returns the axis with the given labels.
func TextAxis(name string, text []string) Axis { return Axis{Name: name, Len: len(text), Text: text} }

// NumberAxis returns the axis with the given points.
func NumberAxis(name string, numbers []float64) Axis {
	return Axis{Name: name, Len: len(numbers), Numbers: numbers}
}

// Table is a labelled array. In CSV its last axis runs across, and the others run down in a column
// each. A table of one axis runs down.
type Table struct {
	Name   string // the header of the values, if there is one axis
	Axes   []Axis
	Data   []float64 // the last axis fastest; NaN is a missing value
	Beside []Axis    // more columns of labels for the first axis

	// Transposed says that Data, of two axes, has the first fastest: series, which are stored a row
	// each, are written a column each.
	Transposed bool

	unlisted int // leading columns that CSV leaves out, because Beside says the same in words
}

// Of returns a dataset as a table, in the layout that an upload reads: wide for curves, long for
// sparse curves, a column for each series. Surfaces have three axes.
func Of(d *dataset.Dataset) *Table {
	ids := Axis{Name: "id", Len: d.Rows(), Text: d.IDs}
	t := &Table{Data: d.Values.Data}
	switch d.Kind {
	case dataset.Series:
		return ofSeries(d)
	case dataset.SparseCurves:
		return ofSparse(d)
	case dataset.Curves:
		t.Axes = []Axis{ids, NumberAxis("t", d.Grid)}
	case dataset.Surfaces:
		t.Axes = []Axis{ids, NumberAxis("s", d.Axes[0]), NumberAxis("t", d.Axes[1])}
	}
	if d.Labels != nil {
		t.Beside = []Axis{TextAxis("label", d.Labels)}
	}
	return t
}

func ofSeries(d *dataset.Dataset) *Table {
	time := Axis{Len: d.Values.Cols, Text: d.Time.Stamps, Numbers: d.Time.Numbers}
	if !d.Time.IsZero() {
		time.Name = "time"
	}
	t := &Table{Name: "value", Axes: []Axis{time}, Data: d.Values.Data}
	switch {
	case d.Rows() > 1:
		t.Axes, t.Transposed = append(t.Axes, Axis{Name: "series", Len: d.Rows(), Text: d.IDs}), true
	case d.IDs != nil:
		t.Name = d.IDs[0]
	}
	return t
}

// ofSparse gives a row for each observation: the number of its curve, its time and its value.
func ofSparse(d *dataset.Dataset) *Table {
	n := len(d.Points.T)
	data, ids := make([]float64, 0, 3*n), make([]string, 0, n)
	var labels []string
	for i := range d.Rows() {
		id := d.ID(i)
		times, values := d.Points.Curve(i)
		for j, t := range times {
			data, ids = append(data, float64(i), t, values[j]), append(ids, id)
			if d.Labels != nil {
				labels = append(labels, d.Labels[i])
			}
		}
	}
	t := &Table{
		Axes: []Axis{{Len: n}, TextAxis("", []string{"curve", "t", "y"})},
		Data: data, Beside: []Axis{TextAxis("id", ids)}, unlisted: 1,
	}
	if labels != nil {
		t.Beside = append(t.Beside, TextAxis("label", labels))
	}
	return t
}

// positionName returns the header of column i of an axis that has no labels, such as "component_0".
func (a Axis) positionName(i int) string { return a.Name + "_" + strconv.Itoa(i) }
