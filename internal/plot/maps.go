package plot

import (
	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/plot/chart"
)

// mostPanels is how many of a set of like panels a figure shows.
const mostPanels = 6

// kernelMap shows k(t, s) with s across. Its rows go by the result's grid, and its columns by the
// named one, or by the same if the result has no other.
func (s *scene) kernelMap(title, columns string, values []float64) chart.Panel {
	t, across := s.vector("grid"), s.vector(columns)
	if across == nil {
		across = t
	}
	return chart.Panel{Title: title, X: labelled("s"), Y: labelled("t"), Heat: &chart.Heat{X: across, Y: t, Values: reshape(values, len(t))}}
}

// kernel is the plot of one field that goes by two grids.
func kernel(name, title, field, columns string) plot {
	return plot{name, field, func(s *scene) chart.Figure {
		return tiled(title, s.kernelMap("", columns, s.vector(field)))
	}}
}

func onOneScale(panels []chart.Panel) []chart.Panel {
	var ends []float64
	for _, p := range panels {
		least, greatest := stats.Range(p.Heat.Values.Data)
		ends = append(ends, least, greatest)
	}
	for _, p := range panels {
		p.Heat.Include = append(p.Heat.Include, ends...)
	}
	return panels
}

// surfaceMap shows a surface on the axes of a result, with the first across.
func surfaceMap(title string, on node, values []float64) chart.Panel {
	first, second := on.vector("axes.0"), on.vector("axes.1")
	return chart.Panel{
		Title: title, X: labelled("First axis"), Y: labelled("Second axis"),
		Heat: &chart.Heat{X: first, Y: second, Values: reshape(values, len(first)).Transpose()},
	}
}

// surfaces shows the first few rows of a field on one scale.
func (s *scene) surfaces(on node, field string) (panels []chart.Panel) {
	values := on.matrix(field)
	for i := range s.first(4, values.Rows, "surfaces") {
		panels = append(panels, surfaceMap(s.panelName(i, values.Rows), on, values.Row(i)))
	}
	return onOneScale(panels)
}
