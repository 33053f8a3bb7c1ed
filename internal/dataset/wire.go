package dataset

import "github.com/loeve-fda/loeve/internal/tree"

// Wire returns the dataset as clients send and receive it.
func (d *Dataset) Wire() tree.Object {
	if d.Kind != SparseCurves {
		return tree.ObjectFrom(d)
	}
	type curve struct {
		ID string    `json:"id"`
		T  []float64 `json:"t"`
		Y  []float64 `json:"y"`
	}
	curves := make([]curve, d.Rows())
	for i := range curves {
		t, y := d.Points.Curve(i)
		curves[i] = curve{d.ID(i), t, y}
	}
	return tree.ObjectFrom(struct {
		Kind   Kind     `json:"kind"`
		Curves []curve  `json:"curves"`
		Labels []string `json:"labels,omitzero"`
	}{d.Kind, curves, d.Labels})
}
