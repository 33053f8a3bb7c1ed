package plot

import (
	"context"
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/curveset"
	"github.com/loeve-fda/loeve/internal/plot/chart"
)

var groupPlots = map[string]gallery{
	"outliers": {onlyX, []plot{
		{"boxplot", "depth", boxplots},
		{"outliergram", "depth", outliergrams},
	}},
	"cluster": {onlyX, []plot{
		{"clusters", "assignments", clusters},
		{"silhouettes", "silhouettes", silhouettes},
		{"candidates", "candidates.1", clusterCounts},
		{"predictions", "predictions", predictedClusters},
	}},
	"classify": {nil, []plot{
		{"confusion", "cross_validation", confusion},
		{"confusion", "holdout", confusion},
		{"candidates", "candidates.1", classifiers},
		{"probabilities", "probabilities", probabilities},
	}},
	"compare": {nil, []plot{
		{"means", "means", groupMeans},
		{"differences", "differences", differences},
		{"p_values", "pointwise_test", pointwiseTests},
	}},
	"register": {onlyX, []plot{
		{"aligned", "aligned", aligned},
		{"aligned", "new_aligned", crowd("Aligned curves", "new_aligned")},
		{"warps", "warps", warps("warps")},
		{"warps", "new_warps", warps("new_warps")},
	}},
}

// judged returns the curves as the analysis saw them, which may be their derivatives. It returns
// none if the input is gone.
func (s *scene) judged() array.Matrix {
	x := s.analysed()
	if x == nil {
		return array.Matrix{}
	}
	// One pass over the data is too short to need cancelling, which is its only error.
	values, _ := curveset.Derivative(context.Background(), x.Grid, x.Values, s.params.order())
	return values
}

func (s *scene) clusterName(k int) string {
	return fmt.Sprintf("Cluster %d (n = %s)", k, thousands(int(s.vector("sizes")[k])))
}

func clusters(s *scene) chart.Figure {
	grid, centers, assignments := s.vector("grid"), s.matrix("centers"), s.vector("assignments")
	marks := s.curves(grid, s.judged(), func(row int) (color.NRGBA, string) { return chart.Fade(chart.Hue(int(assignments[row])), 0.6), "" })
	for k := range centers.Rows {
		marks = append(marks, chart.Line(grid, centers.Row(k), chart.Style{Name: s.clusterName(k), Color: chart.Hue(k), Width: 3}))
	}
	return single("Clusters and their centres", gridAxis, s.derivativeAxis(), marks...)
}

func silhouettes(s *scene) chart.Figure {
	members := make([][]float64, len(s.vector("sizes")))
	widths := s.vector("silhouettes")
	for row, k := range whole(s.vector("assignments")) {
		members[k] = append(members[k], widths[row])
	}
	var marks []chart.Mark
	from := 1
	for k, values := range members {
		slices.Sort(values)
		slices.Reverse(values)
		marks = append(marks, chart.Bars(count(float64(from), len(values)), values, chart.Style{Name: s.clusterName(k), Color: chart.Hue(k), Width: columns.Width}))
		from += len(values)
	}
	mean := chart.Level(s.number("silhouette"), chart.Style{Name: "Mean", Color: chart.Ink, Width: 1, Dashed: true})
	return single("Silhouettes", chart.Axis{Label: "Curves, sorted within each cluster", Scale: chart.Whole}, labelled("Silhouette", 0, 1), append(marks, mean)...)
}

func clusterCounts(s *scene) chart.Figure {
	x, axis := s.column("candidates", "clusters"), chart.Axis{Label: "Clusters", Scale: chart.Whole}
	by := func(label, field string) chart.Panel {
		return panel("", axis, labelled(label), append(joined(x, s.column("candidates", field), fitLine), chart.Moment(s.number("clusters"), guideLine.Named("Chosen")))...)
	}
	return tiled("Choosing the number of clusters", by("Mean silhouette", "silhouette"), by("Inertia", "inertia"))
}

func predictedClusters(s *scene) chart.Figure {
	predictions := s.vector("predictions")
	sizes := make([]float64, max(s.matrix("centers").Rows, int(slices.Max(predictions))+1))
	for _, k := range whole(predictions) {
		sizes[k]++
	}
	return single("New curves in each cluster", chart.Axis{Label: "Cluster", Scale: chart.Whole}, chart.Axis{Label: "Curves", Scale: chart.Whole, Include: []float64{0}},
		chart.Bars(count(0, len(sizes)), sizes, columns))
}

func confusion(s *scene) chart.Figure {
	var panels []chart.Panel
	classes := s.texts("classes")
	for _, part := range [][2]string{{"cross_validation", "Cross-validation"}, {"holdout", "New curves"}} {
		if scores := s.at(part[0]); scores.has("confusion") {
			panels = append(panels, chart.Panel{
				Title: fmt.Sprintf("%s: %s right", part[1], percent(scores.number("accuracy"))),
				X:     chart.Axis{Label: "Predicted class", Names: classes}, Y: chart.Axis{Label: "True class", Names: classes},
				Heat: &chart.Heat{Values: scores.matrix("confusion")},
			})
		}
	}
	return tiled("Confusion matrix", panels...)
}

func classifiers(s *scene) chart.Figure {
	all, scores := s.items("candidates"), s.column("candidates", "brier")
	best := ascending(scores)[:s.first(12, len(all), "classifiers")]
	var names []string
	for _, c := range pick(all, best) {
		name := fmt.Sprintf("%s, %g scores", c.text("method"), c.number("components"))
		if neighbors := c.number("neighbors"); !math.IsNaN(neighbors) {
			name = fmt.Sprintf("%s, k = %g", c.text("method"), neighbors)
		}
		names = append(names, fmt.Sprintf("%s, derivative %g", name, c.number("derivative")))
	}
	return ranking("The best classifiers", "Cross-validated Brier score (lower is better)", names, pick(scores, best))
}

func probabilities(s *scene) chart.Figure {
	table := s.matrix("probabilities")
	greatest := make([]float64, table.Rows)
	for i := range greatest {
		greatest[i] = slices.Max(table.Row(i))
	}
	return single("Predicted classes of the new curves", rowAxis, labelled("Probability of the predicted class", 0, 1),
		s.scatter(count(0, table.Rows), greatest, byLabel(s.texts("predictions")))...)
}

func groupMeans(s *scene) chart.Figure {
	var marks []chart.Mark
	groups, sizes := s.texts("groups"), s.vector("sizes")
	for k := range s.first(len(chart.Hues), len(groups), "groups") {
		name := fmt.Sprintf("%s (n = %s)", groups[k], thousands(int(sizes[k])))
		marks = append(marks, chart.Line(s.vector("grid"), s.matrix("means").Row(k), solid(chart.Hue(k)).Named(name)))
	}
	s.noteTest("Equal means", "mean_test.p_value")
	s.noteTest("Equal covariances", "covariance_test.p_value")
	return single("Mean of each group", gridAxis, valueAxis, marks...)
}

func differences(s *scene) chart.Figure {
	var panels []chart.Panel
	grid, pairs := s.vector("grid"), s.items("differences")
	for _, pair := range pairs[:s.first(mostPanels, len(pairs), "pairs")] {
		panels = append(panels, panel(strings.Join(pair.texts("groups"), " − "), gridAxis, labelled("Difference"), zeroLine,
			envelope(grid, pair.at("simultaneous"), chart.Style{Name: s.covering("simultaneous"), Color: chart.Fade(chart.Blue, 0.12)}),
			envelope(grid, pair.at("pointwise"), chart.Style{Name: s.covering("pointwise"), Color: chart.Fade(chart.Blue, 0.28)}),
			chart.Line(grid, pair.vector("estimate"), fitLine.Named("Estimate"))))
	}
	return tiled("Differences of the means", panels...)
}

func pointwiseTests(s *scene) chart.Figure {
	grid, size := s.vector("grid"), 1-s.params.Level
	return single("Where the means differ", gridAxis, chart.Axis{Label: "p-value", Scale: chart.Log, Include: []float64{1}},
		chart.Line(grid, s.vector("pointwise_test.p_value"), faintLine.Named("Each point alone")),
		chart.Line(grid, s.vector("pointwise_test.adjusted_p_value"), fitLine.Named("Adjusted for all points")),
		chart.Level(size, limitLine.Named(fmt.Sprintf("%.3g", size))))
}

func aligned(s *scene) chart.Figure {
	grid, colors := s.vector("grid"), s.colorsOf("aligned")
	after := panel("Aligned", gridAxis, valueAxis,
		append(s.curves(grid, s.matrix("aligned"), colors), chart.Line(grid, s.vector("template"), meanLine.Named("Template")))...)
	if x := s.analysed(); x != nil {
		return tiled("Registration", panel("As given", gridAxis, valueAxis, s.curves(grid, x.Values, colors)...), after)
	}
	return tiled("Registration", after)
}

func warps(field string) func(*scene) chart.Figure {
	return func(s *scene) chart.Figure {
		grid := s.vector("grid")
		unwarped := chart.Line(grid, grid, chart.Style{Name: "No warping", Color: chart.Ink, Width: 1.25, Dashed: true})
		return single("Warping functions", labelled("Common time"), labelled("The curve's own time"), append(s.curves(grid, s.matrix(field), s.colorsOf(field)), unwarped)...)
	}
}
