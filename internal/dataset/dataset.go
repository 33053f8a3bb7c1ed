// Package dataset defines the four kinds of data that Loeve analyses, and what makes one valid.
// A dataset never changes once it is made, so jobs share it freely.
package dataset

import (
	"strconv"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/fault"
)

// Kind names one of the four kinds.
type Kind string

// The kinds of dataset.
const (
	Curves       Kind = "curves"
	Surfaces     Kind = "surfaces"
	SparseCurves Kind = "sparse_curves"
	Series       Kind = "series"
)

// Dataset is a sample of curves, surfaces or series, one a row. NaN is a missing value.
// The json tags give its stored form, which is its wire form for every kind but sparse curves.
type Dataset struct {
	Kind   Kind         `json:"kind"`
	Grid   []float64    `json:"grid,omitzero"`   // curves
	Axes   [][]float64  `json:"axes,omitzero"`   // surfaces: two grids, the last fastest
	Time   Timeline     `json:"time,omitzero"`   // series, optional
	Period int          `json:"period,omitzero"` // series, optional
	Values array.Matrix `json:"values,omitzero"` // every kind but sparse curves
	Points Points       `json:"points,omitzero"` // sparse curves
	Names

	// ColumnIDs names the curves that a series' columns came from, when it is an earlier job's scores.
	ColumnIDs []string `json:"-"`

	// Origin gives each row's place in the dataset as the client sent it, once rows have been
	// left out or reordered. Use [Dataset.OriginOf].
	Origin []int `json:"-"`
}

// Names holds what is known of the rows besides their numbers. A result with a field for each row
// embeds it.
type Names struct {
	IDs    []string `json:"ids,omitzero"`
	Labels []string `json:"labels,omitzero"`
}

// Points holds the observations of sparse curves, one curve after another.
type Points struct {
	T    []float64 `json:"t"`
	Y    []float64 `json:"y"`
	Ends []int     `json:"ends"` // curve i ends before T[Ends[i]]
}

// Curve returns the times and values of sparse curve i, sharing their numbers.
func (p Points) Curve(i int) (t, y []float64) {
	lo, hi := 0, p.Ends[i]
	if i > 0 {
		lo = p.Ends[i-1]
	}
	return p.T[lo:hi:hi], p.Y[lo:hi:hi]
}

// Append adds a curve.
func (p *Points) Append(t, y []float64) {
	p.T, p.Y = append(p.T, t...), append(p.Y, y...)
	p.Ends = append(p.Ends, len(p.T))
}

// Rows returns the number of curves, surfaces or series.
func (d *Dataset) Rows() int {
	if d.Kind == SparseCurves {
		return len(d.Points.Ends)
	}
	return d.Values.Rows
}

// OriginOf returns the place that row i had in the dataset as the client sent it.
func (d *Dataset) OriginOf(i int) int {
	if d.Origin != nil {
		return d.Origin[i]
	}
	return i
}

// ID returns the id of row i, or else its number as the client sent it, from 0.
func (d *Dataset) ID(i int) string {
	if d.IDs != nil {
		return d.IDs[i]
	}
	return strconv.Itoa(d.OriginOf(i))
}

// Name returns row i as a message names it: its quoted id, or else "row 3".
func (d *Dataset) Name(i int) string {
	if d.IDs != nil {
		return fault.Quote(d.IDs[i])
	}
	return "row " + d.ID(i)
}

// NameAll returns the given rows as a message names them.
func (d *Dataset) NameAll(rows []int) string {
	names := make([]string, len(rows))
	for i, row := range rows {
		names[i] = d.Name(row)
	}
	return fault.List(names)
}

// Pick returns a dataset of the given rows, in the given order. Rows without ids take their former
// numbers as ids, so that a result still says which is which.
func (d *Dataset) Pick(rows []int) *Dataset {
	picked := *d
	picked.Points, picked.Names = Points{}, Names{IDs: make([]string, len(rows))}
	picked.Origin = make([]int, len(rows))
	if d.Kind != SparseCurves {
		picked.Values = d.Values.Pick(rows)
	}
	for i, row := range rows {
		picked.Origin[i], picked.IDs[i] = d.OriginOf(row), d.ID(row)
		if d.Labels != nil {
			picked.Labels = append(picked.Labels, d.Labels[row])
		}
		if d.Kind == SparseCurves {
			picked.Points.Append(d.Points.Curve(row))
		}
	}
	return &picked
}
