package curveset

import (
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/fault"
)

// Groups sorts rows by their labels. Groups are numbered by first appearance.
type Groups struct {
	Labels []string
	Of     []int   // each row's group
	Rows   [][]int // each group's rows, ascending
}

// CheckLabelled refuses an x without labels.
func CheckLabelled(x dataset.Shape) error {
	if !x.HasLabels {
		return fault.Input("x/labels", "is required here: give each curve a label that names its group")
	}
	return nil
}

// GroupBy groups the labels of x. It refuses fewer groups, or fewer curves in a group, than given.
func GroupBy(labels []string, groups, curves int) (Groups, error) {
	g := Groups{Of: make([]int, len(labels))}
	number := map[string]int{}
	for row, label := range labels {
		if _, seen := number[label]; !seen {
			number[label] = len(g.Labels)
			g.Labels, g.Rows = append(g.Labels, label), append(g.Rows, nil)
		}
		g.Of[row] = number[label]
		g.Rows[g.Of[row]] = append(g.Rows[g.Of[row]], row)
	}
	if len(g.Labels) < groups {
		return g, fault.Input("x/labels", "gives every curve the label %s, but at least %d different labels are needed", fault.Quote(labels[0]), groups)
	}
	var small []string
	for k, rows := range g.Rows {
		if len(rows) < curves {
			small = append(small, fault.Quote(g.Labels[k]))
		}
	}
	if small != nil {
		return g, fault.Input("x/labels", "gives too few curves to %s: each label needs at least %d, so merge rare labels or leave their curves out", fault.List(small), curves)
	}
	return g, nil
}

// Sizes returns the number of curves in each group.
func (g Groups) Sizes() []int {
	sizes := make([]int, len(g.Rows))
	for k, rows := range g.Rows {
		sizes[k] = len(rows)
	}
	return sizes
}
