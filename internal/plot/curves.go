package plot

import (
	"fmt"
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/plot/chart"
)

var onlyX = []string{"x"}

var curvePlots = map[string]gallery{
	"describe": {onlyX, []plot{
		{"curves", "mean", curvesWithMean},
		{"deviation", "variance", deviation},
		kernel("covariance", "Covariance", "covariance", "grid"),
		kernel("correlation", "Correlation", "correlation", "grid"),
		kernel("cross_covariance", "Covariance of x(t) with y(s)", "cross_covariance", "y_grid"),
		kernel("cross_correlation", "Correlation of x(t) with y(s)", "cross_correlation", "y_grid"),
	}},
	"smooth": {onlyX, []plot{
		{"curves", "grid", smoothed},
		{"fits", "grid values.1", smoothedApart},
		{"surfaces", "axes", func(s *scene) chart.Figure { return tiled("Smoothed surfaces", s.surfaces(s.node, "values")...) }},
	}},
	"fpca": fpcaPlots,
	"regression": {[]string{"y"}, []plot{
		kernel("kernel", "Effect of x(s) on y(t)", "kernel", "x_grid"),
		{"coefficients", "coefficients", coefficients},
		{"fitted", "fitted.0.0", crowd("Fitted curves", "fitted")},
		{"fitted", "fitted", fittedAgainstObserved},
		{"predictions", "predictions.0.0", crowd("Predicted curves", "predictions")},
		{"predictions", "predictions", byRow("Predictions", "Predicted value", "predictions")},
	}},
	"correlation": {nil, []plot{
		{"weights", "x_weights", weights},
		{"scores", "x_scores", pairedScores},
		{"scores", "new_scores", byRow("Scores of the new curves", "Score on component 1", "new_scores")},
		{"correlations", "curve_correlations", byRow("Dynamical correlation of each pair", "Correlation", "curve_correlations")},
		{"correlations", "correlations", correlations},
	}},
	"simulate": {nil, []plot{{"draws", "values", draws}}},
}

// crowd is the plot of a field of curves on the result's grid.
func crowd(title, field string) func(*scene) chart.Figure {
	return func(s *scene) chart.Figure {
		return single(title, gridAxis, valueAxis, s.curves(s.gridFor(field), s.matrix(field), s.colorsOf(field))...)
	}
}

// gridFor returns the grid of a field of curves, or else the numbers of its columns.
func (s *scene) gridFor(field string) []float64 {
	if s.has("grid") {
		return s.vector("grid")
	}
	return count(0, s.matrix(field).Cols)
}

// byRow is the plot of a field's first number for each row.
func byRow(title, label, field string) func(*scene) chart.Figure {
	return func(s *scene) chart.Figure {
		values := s.matrix(field).Col(0)
		return single(title, rowAxis, labelled(label), s.scatter(count(0, len(values)), values, s.colorsOf(field))...)
	}
}

// derivativeAxis names the values of a result whose curves may be derivatives.
func (s *scene) derivativeAxis() chart.Axis {
	if order := s.params.order(); order > 0 {
		return labelled(fmt.Sprint("Derivative of order ", order))
	}
	return valueAxis
}

func curvesWithMean(s *scene) chart.Figure {
	var marks []chart.Mark
	grid := s.vector("grid")
	if x := s.analysed(); x != nil {
		marks = s.curves(grid, x.Values, s.colorsOf("ids"))
	}
	return single("Curves and their mean", gridAxis, valueAxis, append(marks, chart.Line(grid, s.vector("mean"), meanLine.Named("Mean")))...)
}

func deviation(s *scene) chart.Figure {
	return single("Standard deviation", gridAxis, labelled("Standard deviation", 0), chart.Line(s.vector("grid"), apply(math.Sqrt, s.vector("variance")), fitLine))
}

func smoothed(s *scene) chart.Figure {
	values := s.matrix("values")
	if values.Rows == 1 {
		return smoothedApart(s)
	}
	return single("Smoothed curves", gridAxis, s.derivativeAxis(), s.curves(s.vector("grid"), values, s.colorsOf("values"))...)
}

// smoothedApart shows the first few fits, each among its observations unless it is a derivative.
func smoothedApart(s *scene) chart.Figure {
	var x *dataset.Dataset
	if s.params.order() == 0 {
		x = s.analysed()
	}
	var panels []chart.Panel
	values := s.matrix("values")
	for i := range s.first(mostPanels, values.Rows, "curves") {
		p := panel(s.panelName(i, values.Rows), gridAxis, s.derivativeAxis())
		if x != nil {
			t, y := observations(x, i)
			p.Marks = s.scatter(t, y, uniform(chart.Grey, "Observed"))
		}
		p.Marks = append(p.Marks, chart.Line(s.vector("grid"), values.Row(i), fitLine.Named("Smoothed")))
		panels = append(panels, p)
	}
	return tiled("Smoothing, curve by curve", panels...)
}

func observations(x *dataset.Dataset, row int) (t, y []float64) {
	if x.Kind == dataset.SparseCurves {
		return x.Points.Curve(row)
	}
	return x.Grid, x.Values.Row(row)
}

func coefficients(s *scene) chart.Figure {
	grid, functions, errors, names := s.vector("grid"), s.matrix("coefficients"), s.matrix("standard_errors"), s.texts("variables")
	var panels []chart.Panel
	if s.has("intercept.0") {
		panels = append(panels, panel("Intercept", gridAxis, valueAxis, chart.Line(grid, s.vector("intercept"), fitLine)))
	}
	for k := range s.first(mostPanels-1, functions.Rows, "coefficients") {
		p, estimate := panel("", gridAxis, labelled("Coefficient"), zeroLine), functions.Row(k)
		if k < len(names) {
			p.Title = names[k]
		} else if panels != nil {
			p.Title = "Coefficient"
		}
		if errors.Rows > 0 {
			p.Marks = append(p.Marks, twoErrors(grid, estimate, errors.Row(k)))
		}
		p.Marks = append(p.Marks, chart.Line(grid, estimate, fitLine.Named("Estimate")))
		panels = append(panels, p)
	}
	s.noteNumber("R² = %.3f", "r_squared")
	return tiled("Coefficient functions", panels...)
}

func fittedAgainstObserved(s *scene) chart.Figure {
	fitted := s.vector("fitted")
	s.noteNumber("R² = %.3f", "r_squared")
	observed := s.responses(len(fitted))
	if observed == nil {
		return byRow("Fitted values", "Fitted", "fitted")(s)
	}
	ends := []float64{slices.Min(fitted), slices.Max(fitted)}
	marks := append([]chart.Mark{chart.Line(ends, ends, guideLine)}, s.scatter(fitted, observed, s.colorsOf("fitted"))...)
	return single("Observed against fitted", labelled("Fitted"), labelled("Observed"), marks...)
}

// responses returns the scalar y of each of the result's rows. It returns nil if y is gone, or if
// rows were left out and no ids say which.
func (s *scene) responses(rows int) []float64 {
	y := s.inputs["y"]
	if y == nil {
		return nil
	}
	if places := placesOf(s.texts("ids"), y.ColumnIDs); len(places) == rows {
		return pick(y.Values.Row(0), places)
	}
	if y.Values.Cols == rows {
		return y.Values.Row(0)
	}
	return nil
}

func weights(s *scene) chart.Figure {
	var panels []chart.Panel
	for _, v := range []string{"x", "y"} {
		panels = append(panels, panel(v, gridAxis, labelled("Weight"), s.byComponent(s.vector(v+"_grid"), s.node, v+"_weights")...))
	}
	return tiled("Weight functions", panels...)
}

func pairedScores(s *scene) chart.Figure {
	var panels []chart.Panel
	x, y := s.matrix("x_scores"), s.matrix("y_scores")
	for k := range s.first(4, x.Cols, "components") {
		title := fmt.Sprintf("Component %d (r = %.2f)", k+1, s.vector("correlations")[k])
		panels = append(panels, panel(title, labelled("Score of x"), labelled("Score of y"), s.scatter(x.Col(k), y.Col(k), s.colorsOf("x_scores"))...))
	}
	return tiled("Paired scores", panels...)
}

func correlations(s *scene) chart.Figure {
	sample := s.vector("correlations")
	return comparison("Correlation of each pair of scores", labelled("Correlation", 1), sample, "In the sample", s.vector("cv_correlations"), "Held out")
}

func draws(s *scene) chart.Figure {
	grid, values, x := s.gridFor("values"), s.matrix("values"), gridAxis
	if !s.has("grid") {
		x = stepAxis
	}
	marks := s.curves(grid, values, uniform(chart.Blue, ""))
	if values.Rows > 1 {
		marks = append(marks, chart.Line(grid, s.vector("summary.mean"), meanLine.Named("Mean")))
	}
	return single("Simulated draws", x, valueAxis, marks...)
}
