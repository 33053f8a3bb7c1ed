package dataset

import (
	"math"
	"slices"
	"strings"
)

// Shape is what can be said of a dataset without loading it: enough to describe it, to check a
// request against it and to estimate a job's memory.
type Shape struct {
	Kind      Kind      `json:"kind"`
	Rows      int       `json:"rows"`
	Columns   int       `json:"columns"`         // of sparse curves, the most points that one has
	Count     int       `json:"count"`           // cells, or points of sparse curves; missing ones too
	Missing   int       `json:"missing"`         // how many of those are null
	Largest   float64   `json:"largest"`         // the greatest magnitude of a value
	Axes      []int     `json:"axes,omitzero"`   // surfaces: the lengths of the two grids
	Domain    []float64 `json:"domain,omitzero"` // curves and sparse curves: the first and last time
	Period    int       `json:"period,omitzero"` // series
	HasIDs    bool      `json:"has_ids"`
	HasLabels bool      `json:"has_labels"`
	Text      int       `json:"text_bytes"`    // that its ids, labels and dates take in memory
	Skip      string    `json:"skip,omitzero"` // the first uneven step of its times, or of ids that are dates
}

// Shape measures a valid dataset, in one pass over its values.
func (d *Dataset) Shape() Shape {
	s := Shape{
		Kind: d.Kind, Rows: d.Rows(), Columns: d.Values.Cols, Period: d.Period,
		Count:  len(d.Values.Data) + len(d.Points.Y),
		HasIDs: d.IDs != nil, HasLabels: d.Labels != nil,
	}
	values := d.Values.Data
	if d.Kind == SparseCurves {
		values = d.Points.Y
	}
	s.Missing, s.Largest = survey(values)
	switch d.Kind {
	case Curves:
		s.Domain = []float64{d.Grid[0], d.Grid[len(d.Grid)-1]}
		if len(d.IDs) > 0 && strings.Contains(d.IDs[0], "-") { // an id such as 1001 is no year
			s.Skip = Timeline{Stamps: d.IDs}.firstSkip()
		}
	case Surfaces:
		s.Axes = []int{len(d.Axes[0]), len(d.Axes[1])}
	case SparseCurves:
		s.Domain = []float64{slices.Min(d.Points.T), slices.Max(d.Points.T)}
		for i := range s.Rows {
			t, _ := d.Points.Curve(i)
			s.Columns = max(s.Columns, len(t))
		}
	case Series:
		s.Skip = d.Time.firstSkip()
	}
	for _, texts := range [][]string{d.IDs, d.Labels, d.Time.Stamps} {
		const perText = 40 // its header, and its place in a tree
		for _, text := range texts {
			s.Text += perText + len(text)
		}
	}
	return s
}

// Bytes returns about how much memory the dataset takes.
func (s Shape) Bytes() int64 {
	size := 8 * int64(s.Count+s.Columns)
	if s.Kind == SparseCurves {
		size *= 2
	}
	return size + int64(s.Text)
}

func survey(values []float64) (missing int, largest float64) {
	for _, v := range values {
		if v = math.Abs(v); v <= largest {
			continue
		}
		if math.IsNaN(v) {
			missing++
		} else {
			largest = v
		}
	}
	return missing, largest
}
