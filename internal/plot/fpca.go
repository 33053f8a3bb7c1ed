package plot

import (
	"fmt"
	"math"
	"strings"

	"github.com/loeve-fda/loeve/internal/plot/chart"
)

var fpcaPlots = gallery{plots: []plot{
	{"components", "eigenfunctions", modesOfVariation},
	{"components", "variables.0.eigenfunctions", modesOfVariation},
	{"scree", "variance_explained", scree},
	{"scores", "scores", principalScores},
	{"scores", "new_scores", principalScores},
	{"eigenfunctions", "eigenfunctions grid", eigenfunctions},
	{"eigenfunctions", "variables.0.eigenfunctions variables.0.grid", eigenfunctions},
	{"fitted", "fitted", rebuilt("fitted")},
	{"fitted", "variables.0.fitted", rebuilt("fitted")},
	{"fitted", "new_fitted", rebuilt("new_fitted")},
	{"fitted", "variables.0.new_fitted", rebuilt("new_fitted")},
	kernel("covariance", "Smoothed covariance", "covariance", "grid"),
}}

// variable holds the functions of one input of an FPCA. Its name is empty if it is the only one.
type variable struct {
	node
	name string
}

func (s *scene) variables() []variable {
	if !s.has("variables") {
		return []variable{{node: s.node}}
	}
	var all []variable
	for k, item := range s.items("variables") {
		all = append(all, variable{item, fmt.Sprint("x", k+1)})
	}
	all[0].name = "x"
	return all
}

func (v variable) titled(title string) string {
	return strings.Trim(v.name+": "+title, ": ")
}

// componentName counts from 1, and gives the share of the variance if the result has it.
func (s *scene) componentName(k int) string {
	if shares := s.vector("variance_explained"); k < len(shares) {
		return fmt.Sprintf("Component %d (%s)", k+1, percent(shares[k]))
	}
	return fmt.Sprint("Component ", k+1)
}

// modesOfVariation shows what two standard deviations of each score do to the mean.
func modesOfVariation(s *scene) chart.Figure {
	var panels []chart.Panel
	variables, eigenvalues := s.variables(), s.vector("eigenvalues")
	for k := range s.first(max(1, mostPanels/len(variables)), len(eigenvalues), "components") {
		for _, v := range variables {
			grid, mean, function := v.vector("grid"), v.vector("mean"), v.matrix("eigenfunctions").Row(k)
			if v.has("axes") {
				if k == 0 {
					panels = append(panels, surfaceMap(v.titled("Mean"), v.node, mean))
				}
				panels = append(panels, surfaceMap(v.titled(s.componentName(k)), v.node, function))
				continue
			}
			step, below := 2*math.Sqrt(eigenvalues[k]), solid(chart.Blue).Named("Mean − 2 SD")
			below.Dashed = true
			panels = append(panels, panel(v.titled(s.componentName(k)), gridAxis, valueAxis,
				chart.Line(grid, mean, solid(chart.Ink).Named("Mean")),
				chart.Line(grid, plus(mean, step, function), solid(chart.Red).Named("Mean + 2 SD")),
				chart.Line(grid, plus(mean, -step, function), below)))
		}
	}
	return tiled("Modes of variation", panels...)
}

func scree(s *scene) chart.Figure {
	return comparison("Variance explained", labelled("Share of the variance (%)", 100),
		percents(s.vector("variance_explained")), "Each component", percents(s.vector("cumulative_variance_explained")), "Cumulative")
}

// principalScores shows the first two scores against each other, or a lone one by row.
func principalScores(s *scene) chart.Figure {
	x, y, marks := labelled(s.componentName(0)), labelled(s.componentName(1)), []chart.Mark{zeroLine}
	colors := map[string]palette{"scores": s.colorsOf("scores"), "new_scores": uniform(chart.Ink, "New observations")}
	for _, field := range []string{"scores", "new_scores"} {
		switch scores := s.matrix(field); {
		case scores.Cols == 1:
			x, y = rowAxis, labelled(s.componentName(0))
			marks = append(marks, s.scatter(count(0, scores.Rows), scores.Data, colors[field])...)
		case scores.Cols > 1:
			marks = append(marks, chart.Moment(0, zeroLine.Style))
			marks = append(marks, s.scatter(scores.Col(0), scores.Col(1), colors[field])...)
		}
	}
	return single("Scores", x, y, marks...)
}

func eigenfunctions(s *scene) chart.Figure {
	var panels []chart.Panel
	for _, v := range s.variables() {
		if v.has("grid") {
			panels = append(panels, panel(v.name, gridAxis, valueAxis, s.byComponent(v.vector("grid"), v.node, "eigenfunctions")...))
		}
	}
	return tiled("Eigenfunctions", panels...)
}

// byComponent draws the first few rows of a field, which has a function for each component.
func (s *scene) byComponent(grid []float64, of node, field string) []chart.Mark {
	marks, functions := []chart.Mark{zeroLine}, of.matrix(field)
	for k := range s.first(5, functions.Rows, "components") {
		marks = append(marks, chart.Line(grid, functions.Row(k), solid(chart.Hue(k)).Named(s.componentName(k))))
	}
	return marks
}

func rebuilt(field string) func(*scene) chart.Figure {
	return func(s *scene) chart.Figure {
		colors := s.colorsOf(field)
		var panels []chart.Panel
		for _, v := range s.variables() {
			if grid := v.vector("grid"); grid != nil {
				marks := append(s.curves(grid, v.matrix(field), colors), chart.Line(grid, v.vector("mean"), meanLine.Named("Mean")))
				panels = append(panels, panel(v.name, gridAxis, valueAxis, marks...))
			} else {
				panels = append(panels, s.surfaces(v.node, field)...)
			}
		}
		return tiled("Rebuilt from the components", panels...)
	}
}
