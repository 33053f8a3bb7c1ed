package plot

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loeve-fda/loeve/internal/plot/chart"
)

var curveSeriesPlots = map[string]gallery{
	"autocovariance": {nil, []plot{
		{"acf", "acf", functionalACF},
		{"kernels", "kernels", kernelsByLag("Covariance kernels", "kernel_lags")},
		kernel("long_run_covariance", "Long-run covariance", "long_run_covariance", "x_grid"),
	}},
	"spectrum": {nil, []plot{
		{"spectrum", "trace", spectrum},
		{"coherence", "coherence", byFrequency("Coherence of y with x", labelled("Coherence", 0, 1), "coherence")},
		{"kernels", "kernels", complexKernels("Spectral density kernels")},
	}},
	"dynamic_fpca": {nil, []plot{
		{"filters", "filters", filters},
		{"scree", "variance_explained", dynamicScree},
		{"scores", "scores", dynamicScores},
		{"reconstruction", "reconstruction", crowd("Rebuilt from the components", "reconstruction")},
	}},
	"filter": {nil, []plot{
		{"curves", "values", crowd("Filtered curves", "values")},
		{"gain", "gain", byFrequency("Gain of the filter", labelled("Gain", 0), "gain")},
		{"kernels", "kernels", complexKernels("Frequency response kernels")},
	}},
	"lagged_regression": {nil, []plot{
		{"norms", "norms", operatorNorms},
		{"kernels", "kernels", kernelsByLag("Effect of x(s) on y(t), by lag", "lags")},
		{"fitted", "fitted", crowd("Fitted curves", "fitted")},
		{"predictions", "predictions", crowd("Predicted curves", "predictions")},
	}},
	"forecast_curves": {[]string{"x", "new_x", "partial"}, []plot{
		{"forecast", "forecast", curveForecast("Forecast", "", "x")},
		{"next", "next", curveForecast("Forecast after the new curves", "next.", "new_x")},
		{"predictions", "predictions", oneStepCurves},
		{"candidates", "candidates.1", forecasters},
	}},
	"stationarity": {nil, []plot{{"cusum", "cusum", cusum}}},
	"changepoint": {onlyX, []plot{
		{"levels", "levels", levels},
		{"means", "means", segmentMeans},
		{"cusum", "cusum", cusum},
	}},
}

var frequencyAxis = labelled("Frequency (radians per curve)")

func functionalACF(s *scene) chart.Figure {
	marks := []chart.Mark{s.byLag("acf")}
	if s.has("bound") {
		marks = append(marks, chart.Level(s.number("bound"), limitLine.Named(s.covering("bound for independent curves"))))
	}
	s.noteTest("White noise", "white_noise.p_value")
	if s.has("x_grid") {
		return single("Functional cross-correlation", lagAxis, labelled("Correlation", 0), marks...)
	}
	return single("Functional autocorrelation", lagAxis, labelled("Autocorrelation", 0), marks...)
}

func lagName(lag float64) string { return strings.Replace(fmt.Sprint("Lag ", int(lag)), "-", "−", 1) }

func (s *scene) byLag(field string) chart.Mark {
	order := ascending(s.vector("lags"))
	return chart.Bars(pick(s.vector("lags"), order), pick(s.vector(field), order), stems)
}

func operatorNorms(s *scene) chart.Figure {
	s.noteNumber("R² = %.3f", "r_squared")
	return single("Size of the effect at each lag", lagAxis, labelled("Hilbert-Schmidt norm", 0), s.byLag("norms"))
}

func kernelsByLag(title, lags string) func(*scene) chart.Figure {
	return func(s *scene) chart.Figure {
		kernels := s.matrix("kernels")
		if kernels.Rows > mostPanels {
			s.note("Showing the largest %d of %d kernels", mostPanels, kernels.Rows)
		}
		var panels []chart.Panel
		for _, k := range strongest(kernels.Data, kernels.Rows, mostPanels) {
			panels = append(panels, s.kernelMap(lagName(s.vector(lags)[k]), "x_grid", kernels.Row(k)))
		}
		return tiled(title, onOneScale(panels)...)
	}
}

func complexKernels(title string) func(*scene) chart.Figure {
	return func(s *scene) chart.Figure {
		var panels []chart.Panel
		frequencies := s.vector("kernel_frequencies")
		for k := range s.first(mostPanels/2, len(frequencies), "frequencies") {
			panels = append(panels, onOneScale([]chart.Panel{
				s.kernelMap(fmt.Sprintf("Real part at %.3g", frequencies[k]), "x_grid", s.matrix("kernels.re").Row(k)),
				s.kernelMap(fmt.Sprintf("Imaginary part at %.3g", frequencies[k]), "x_grid", s.matrix("kernels.im").Row(k)),
			})...)
		}
		return tiled(title, panels...)
	}
}

// overFrequencies draws values at the result's frequencies, which a client may give in any order.
func (s *scene) overFrequencies(values []float64, style chart.Style) []chart.Mark {
	order := ascending(s.vector("frequencies"))
	return joined(pick(s.vector("frequencies"), order), pick(values, order), style)
}

func byFrequency(title string, y chart.Axis, field string) func(*scene) chart.Figure {
	return func(s *scene) chart.Figure {
		return single(title, frequencyAxis, y, s.overFrequencies(s.vector(field), fitLine)...)
	}
}

func spectrum(s *scene) chart.Figure {
	marks, eigenvalues := s.overFrequencies(s.vector("trace"), meanLine.Named("Total power of x")), s.matrix("eigenvalues")
	for k := range s.first(5, eigenvalues.Cols, "eigenvalues") {
		marks = append(marks, s.overFrequencies(eigenvalues.Col(k), solid(chart.Hue(k)).Named(fmt.Sprint("Eigenvalue ", k+1)))...)
	}
	return single("Spectral density", frequencyAxis, powerAxis, marks...)
}

// filters shows each component's filter at the lags that carry most of it.
func filters(s *scene) chart.Figure {
	const mostLags = 5
	var panels []chart.Panel
	all, lags := s.matrix("filters"), s.vector("lags")
	shown := s.first(4, all.Rows, "components")
	if len(lags) > mostLags {
		s.note("Showing the %d strongest of %d lags", mostLags, len(lags))
	}
	// The same lags serve all panels, so that one legend does too.
	energy := make([]float64, len(lags))
	for i, v := range all.Slice(0, shown).Data {
		energy[i/(all.Cols/len(lags))%len(lags)] += v * v
	}
	chosen := strongest(energy, len(lags), mostLags)
	for k := range shown {
		p, filter := panel(s.componentName(k), gridAxis, labelled("Weight"), zeroLine), reshape(all.Row(k), len(lags))
		for place, lag := range chosen {
			p.Marks = append(p.Marks, chart.Line(s.vector("grid"), filter.Row(lag), solid(chart.Hue(place)).Named(lagName(lags[lag]))))
		}
		panels = append(panels, p)
	}
	return tiled("Filters by lag", panels...)
}

func dynamicScree(s *scene) chart.Figure {
	return comparison("Variance explained", labelled("Share of the variance (%)"),
		percents(s.vector("variance_explained")), "Dynamic components", percents(s.vector("static_variance_explained")), "Ordinary components")
}

func dynamicScores(s *scene) chart.Figure {
	var panels []chart.Panel
	scores := s.matrix("scores")
	time := s.clock("ids", scores.Rows)
	for k := range s.first(4, scores.Cols, "components") {
		panels = append(panels, panel(s.componentName(k), time.axis, labelled("Score"), zeroLine, chart.Line(time.at, scores.Col(k), seriesLine)))
	}
	return stacked("Dynamic scores", panels...)
}

// curveForecast shows the first leads, each before the last few curves of the input that it follows.
func curveForecast(title, prefix, role string) func(*scene) chart.Figure {
	const recent = 7
	return func(s *scene) chart.Figure {
		grid, forecast := s.vector("grid"), s.matrix(prefix+"forecast")
		var history []chart.Mark
		if x := s.inputs[role]; x != nil {
			for i := max(0, x.Rows()-recent); i < x.Rows(); i++ {
				history = append(history, chart.Line(grid, x.Values.Row(i), faintLine.Named("The latest curves")))
			}
		}
		var panels []chart.Panel
		for k := range s.first(mostPanels, forecast.Rows, "leads") {
			marks := append(slices.Clone(history),
				chart.Band(grid, s.matrix(prefix+"lower").Row(k), s.matrix(prefix+"upper").Row(k), fitBand.Named(s.covering(s.text("band")+" band"))),
				chart.Line(grid, forecast.Row(k), chart.Style{Name: "Forecast", Color: chart.Blue, Width: 2.25}))
			if partial := s.inputs["partial"]; partial != nil && k == 0 {
				marks = append(marks, chart.Line(grid, partial.Values.Row(0), meanLine.Named("Seen so far")))
			}
			panels = append(panels, panel(fmt.Sprint("Lead ", k+1), gridAxis, valueAxis, marks...))
		}
		return tiled(title, panels...)
	}
}

// oneStepCurves shows the last few one-step forecasts beside what happened.
func oneStepCurves(s *scene) chart.Figure {
	var panels []chart.Panel
	grid, predictions, actual, ids := s.vector("grid"), s.matrix("predictions"), s.inputs["new_x"], s.texts("new_ids")
	if predictions.Rows > mostPanels {
		s.note("Showing the last %d of %s curves", mostPanels, thousands(predictions.Rows))
	}
	for i := max(0, predictions.Rows-mostPanels); i < predictions.Rows; i++ {
		p := panel(fmt.Sprint("row ", i), gridAxis, valueAxis)
		if ids != nil {
			p.Title = ids[i]
		}
		if actual != nil {
			p.Marks = append(p.Marks, chart.Line(grid, actual.Values.Row(i), dataLine.Named("Observed")))
		}
		p.Marks = append(p.Marks, chart.Line(grid, predictions.Row(i), fitLine.Named("Forecast")))
		panels = append(panels, p)
	}
	s.noteNumber("RMSE %.4g", "rmse")
	return tiled("One-step forecasts of the new curves", panels...)
}

func forecasters(s *scene) chart.Figure {
	errors := s.column("candidates", "rmse")
	order := ascending(errors)
	var names []string
	for _, c := range pick(s.items("candidates"), order) {
		names = append(names, c.text("method"))
	}
	return ranking("The methods that were tried", "RMSE on the last quarter of x (lower is better)", names, pick(errors, order))
}
