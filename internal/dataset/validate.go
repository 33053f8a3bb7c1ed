package dataset

import (
	"fmt"
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/fault"
)

// Validate checks what every analysis relies on. Pointer is where the dataset stands in the
// request: "#" for an upload, "#/inputs/x" inline. Readers have refused infinite numbers already.
func (d *Dataset) Validate(pointer string) error {
	var err error
	switch d.Kind {
	case Curves:
		err = d.validateCurves(pointer)
	case Surfaces:
		err = d.validateSurfaces(pointer)
	case SparseCurves:
		err = d.validateSparse(pointer)
	case Series:
		err = d.validateSeries(pointer)
	default:
		err = fault.At(pointer+"/kind", "is %s, but must be curves, surfaces, sparse_curves or series", fault.Quote(string(d.Kind)))
	}
	if err != nil {
		return err
	}
	return d.validateNames(pointer)
}

// CheckGrid refuses a grid that does not have two or more strictly increasing points.
func CheckGrid(pointer string, grid []float64) error {
	if len(grid) < 2 {
		return fault.At(pointer, "has %s, but needs at least 2", fault.Count(len(grid), "point"))
	}
	if math.IsInf(grid[len(grid)-1]-grid[0], 0) {
		return fault.At(pointer, "spans more than a 64-bit number can hold: use larger units")
	}
	return checkIncreasing(pointer, grid)
}

func checkIncreasing(pointer string, points []float64) error {
	for j, t := range points {
		if math.IsNaN(t) {
			return fault.At(fmt.Sprintf("%s/%d", pointer, j), "is null, but only values may be missing, not their times")
		}
		if j > 0 && t <= points[j-1] {
			return fault.At(fmt.Sprintf("%s/%d", pointer, j),
				"is %v after %v, but the points must increase: sort them, and the values with them, and merge repeats", t, points[j-1])
		}
	}
	return nil
}

func (d *Dataset) checkValues(pointer string, columns int, reason string) error {
	if len(d.Values.Data) == 0 {
		return fault.At(pointer+"/values", "is empty: give at least one row of numbers")
	}
	if d.Values.Cols != columns {
		return fault.At(pointer+"/values/0", "has %s, but %s %d: each row needs one value a point, with null for a missing one",
			fault.Count(d.Values.Cols, "value"), reason, columns)
	}
	return nil
}

func (d *Dataset) validateCurves(pointer string) error {
	if err := CheckGrid(pointer+"/grid", d.Grid); err != nil {
		return err
	}
	return d.checkValues(pointer, len(d.Grid), "the grid has")
}

func (d *Dataset) validateSurfaces(pointer string) error {
	if len(d.Axes) != 2 {
		return fault.At(pointer+"/axes", "has %s, but a surface needs 2", fault.Count(len(d.Axes), "grid"))
	}
	for k, axis := range d.Axes {
		if err := CheckGrid(fmt.Sprintf("%s/axes/%d", pointer, k), axis); err != nil {
			return err
		}
	}
	return d.checkValues(pointer, len(d.Axes[0])*len(d.Axes[1]), "the axes together have")
}

func (d *Dataset) validateSparse(pointer string) error {
	if len(d.Points.T) == 0 {
		return fault.At(pointer+"/curves", "holds no observation: give at least one curve with a time and a value")
	}
	for i := range d.Rows() {
		t, _ := d.Points.Curve(i)
		if j := slices.IndexFunc(t, math.IsNaN); j >= 0 {
			return fault.At(fmt.Sprintf("%s/curves/%d/t/%d", pointer, i, j), "is null, but only values may be missing, not their times")
		}
	}
	return nil
}

func (d *Dataset) validateSeries(pointer string) error {
	if d.Period < 0 {
		return fault.At(pointer+"/period", "is %d, but must be at least 1", d.Period)
	}
	if d.Time.IsZero() {
		return d.checkValues(pointer, d.Values.Cols, "")
	}
	if err := d.checkValues(pointer, d.Time.Len(), "time has"); err != nil {
		return err
	}
	return d.Time.validate(pointer + "/time")
}

func (d *Dataset) validateNames(pointer string) error {
	for _, names := range []struct {
		field string
		list  []string
	}{{"ids", d.IDs}, {"labels", d.Labels}} {
		if names.list != nil && len(names.list) != d.Rows() {
			return fault.At(pointer+"/"+names.field, "has %s, but there are %d rows: give one a row",
				fault.Count(len(names.list), "name"), d.Rows())
		}
	}
	seen := make(map[string]int, len(d.IDs))
	for i, id := range d.IDs {
		if first, repeated := seen[id]; repeated {
			at := fmt.Sprintf("%s/ids/%d", pointer, i)
			if d.Kind == SparseCurves {
				at = fmt.Sprintf("%s/curves/%d/id", pointer, i)
			}
			return fault.At(at, "repeats the id %s of row %d: give each row its own", fault.Quote(id), first)
		}
		seen[id] = i
	}
	return nil
}
