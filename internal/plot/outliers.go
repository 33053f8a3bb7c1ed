package plot

import (
	"image/color"
	"slices"

	"github.com/loeve-fda/loeve/internal/plot/chart"
)

// The ways in which a curve can be an outlier.
var outlierSorts = []struct {
	field, name string
	color       color.NRGBA
}{{"magnitude_outliers", "Magnitude outlier", chart.Red}, {"shape_outliers", "Shape outlier", chart.Green}}

// byGroup makes a panel of the whole sample, or one of each label's rows.
func (s *scene) byGroup(draw func(group node, rows []int) chart.Panel) (panels []chart.Panel) {
	groups := s.items("per_label")
	if groups == nil {
		return []chart.Panel{draw(s.node, whole(count(0, len(s.vector("depth")))))}
	}
	for _, group := range groups[:s.first(mostPanels, len(groups), "labels")] {
		p := draw(group, whole(group.vector("rows")))
		p.Title = group.text("label")
		panels = append(panels, p)
	}
	return panels
}

// flagged returns the places among the ascending rows of those that a field lists.
func (s *scene) flagged(field string, rows []int) (places []int) {
	for _, row := range whole(s.vector(field)) {
		if k, found := slices.BinarySearch(rows, row); found {
			places = append(places, k)
		}
	}
	return places
}

func boxplots(s *scene) chart.Figure {
	const mostOutliers = 20 // of each sort: more would hide the box
	grid, values := s.vector("grid"), s.judged()
	s.note("Outliers: %s of %s curves", thousands(len(s.vector("outliers"))), thousands(len(s.vector("depth"))))
	return tiled("Functional boxplot", s.byGroup(func(group node, rows []int) chart.Panel {
		marks := []chart.Mark{
			envelope(grid, group.at("whiskers"), chart.Style{Name: "Whiskers", Color: chart.Fade(chart.Blue, 0.12)}),
			envelope(grid, group.at("central"), chart.Style{Name: "Central half", Color: chart.Fade(chart.Blue, 0.35)}),
		}
		for _, sort := range slices.Backward(outlierSorts) {
			if outliers := pick(rows, s.flagged(sort.field, rows)); values.Rows > 0 {
				marks = append(marks, s.curvesUpTo(mostOutliers, grid, values.Pick(outliers), uniform(sort.color, sort.name))...)
			}
		}
		return panel("", gridAxis, s.derivativeAxis(), append(marks, chart.Line(grid, group.vector("median"), meanLine.Named("Median")))...)
	})...)
}

func outliergrams(s *scene) chart.Figure {
	const mostNamed = 12
	return tiled("Outliergram", s.byGroup(func(group node, rows []int) chart.Panel {
		gram := group.at("outliergram")
		x, y := gram.vector("epigraph_index"), gram.vector("band_depth")
		// A curve's distance is how far its depth lies below the parabola.
		order, parabola := ascending(x), plus(y, 1, gram.vector("distance"))
		limit := apply(func(v float64) float64 { return v - gram.number("threshold") }, parabola)
		marks := append(s.scatter(x, y, uniform(chart.Grey, "")), chart.Line(pick(x, order), pick(limit, order), guideLine.Named("Threshold")))
		for _, sort := range slices.Backward(outlierSorts) {
			places := s.flagged(sort.field, rows)
			marks = append(marks, s.scatter(pick(x, places), pick(y, places), uniform(sort.color, sort.name))...)
		}
		if places := s.flagged("outliers", rows); len(places) <= mostNamed {
			for _, k := range places {
				marks = append(marks, chart.Caption(x[k], y[k], s.id(rows[k])))
			}
		}
		return panel("", labelled("Modified epigraph index"), labelled("Modified band depth"), marks...)
	})...)
}
