package plot

import (
	"slices"

	"github.com/loeve-fda/loeve/internal/plot/chart"
)

var withNewX = []string{"x", "new_x"}

var seriesPlots = map[string]gallery{
	"acf": {nil, []plot{
		{"acf", "acf", correlogram("Autocorrelation", "acf")},
		{"pacf", "pacf", correlogram("Partial autocorrelation", "pacf")},
		{"cross_correlation", "cross_correlation", crossCorrelogram},
	}},
	"periodogram": {nil, []plot{{"periodogram", "power", periodogram}}},
	"decompose": {nil, []plot{
		{"decomposition", "trend", decomposition},
		{"adjusted", "adjusted", adjusted},
	}},
	"unit_root": {onlyX, []plot{{"series", "adf", differenced}}},
	"anomalies": {onlyX, []plot{
		{"anomalies", "expected", anomalies},
		{"scores", "scores", anomalyScores},
	}},
	"arima": {withNewX, []plot{
		{"forecast", "forecast", seriesForecast},
		{"fitted", "fitted", oneStepFit},
		{"residuals", "residuals", residuals},
		{"impulse_response", "psi.1", impulseResponse},
	}},
	"structural": {withNewX, []plot{
		{"forecast", "forecast", seriesForecast},
		{"components", "components", structuralParts},
		{"fitted", "fitted", oneStepFit},
		{"residuals", "residuals", residuals},
	}},
	"kalman": {onlyX, []plot{
		{"states", "smoothed.mean", states},
		{"forecast", "forecast", kalmanForecast},
		{"innovations", "innovations", innovations},
	}},
	"particle_filter": {onlyX, []plot{
		{"state", "filtered", particleState},
		{"ess", "ess", effectiveSize},
	}},
	"backtest": {onlyX, []plot{
		{"errors", "mae", errorsByLead},
		{"forecasts", "forecasts", rollingForecasts},
		{"origins", "errors", errorsByOrigin},
		{"coverage", "coverage", coverageByLead},
	}},
}

// correlogram leaves out lag 0, whose 1 says nothing and would dwarf the rest.
func correlogram(title, field string) func(*scene) chart.Figure {
	return func(s *scene) chart.Figure {
		s.noteTest("Ljung-Box", "ljung_box.p_value")
		return s.correlationsFrom(1, title, s.vector(field)[1:])
	}
}

func crossCorrelogram(s *scene) chart.Figure {
	return s.correlationsFrom(-s.number("lags"), "Correlation of x(t + lag) with y(t)", s.vector("cross_correlation"))
}

func (s *scene) correlationsFrom(lag float64, title string, values []float64) chart.Figure {
	bound, style := s.number("bound"), limitLine.Named(s.covering("bounds for white noise"))
	return single(title, lagAxis, labelled("Correlation"), zeroLine, chart.Bars(count(lag, len(values)), values, stems), chart.Level(bound, style), chart.Level(-bound, style))
}

func periodogram(s *scene) chart.Figure {
	x, peaks := s.vector("frequencies"), s.items("peaks")
	marks := []chart.Mark{
		chart.Line(x, s.vector("power"), faintLine.Named("Periodogram")),
		chart.Band(x, s.vector("lower"), s.vector("upper"), fitBand.Named(s.covering("interval"))),
		chart.Line(x, s.vector("smoothed"), fitLine.Named("Smoothed")),
	}
	for _, peak := range peaks[:min(3, len(peaks))] {
		frequency, power := peak.number("frequency"), peak.number("power")
		marks = append(marks, chart.Dots([]float64{frequency}, []float64{power}, alertDots.Named("Peak")),
			chart.Caption(frequency, power, "period "+rounded(peak.number("period"))))
	}
	return single("Periodogram", labelled("Frequency (radians per observation)"), powerAxis, marks...)
}

// recomposed returns the series that was decomposed, which spares keeping it.
func (s *scene) recomposed() []float64 {
	values, seasonal := slices.Clone(s.vector("adjusted")), s.vector("seasonal")
	for i := range values {
		if s.params.Type == "multiplicative" {
			values[i] *= seasonal[i]
		} else {
			values[i] += seasonal[i]
		}
	}
	return values
}

// overTime returns a panel of one line.
func (c clock) overTime(title string, values []float64, style chart.Style) chart.Panel {
	return panel(title, c.axis, chart.Axis{}, chart.Line(c.at, values, style))
}

func decomposition(s *scene) chart.Figure {
	time := s.clock("time", len(s.vector("trend")))
	s.noteNumber("Period %g", "period")
	s.noteNumber("Trend strength %.2f", "trend_strength")
	s.noteNumber("Seasonal strength %.2f", "seasonal_strength")
	return stacked("Decomposition", time.overTime("Observed", s.recomposed(), dataLine), time.overTime("Trend", s.vector("trend"), fitLine),
		time.overTime("Season", s.vector("seasonal"), seriesLine), time.overTime("Remainder", s.vector("remainder"), seriesLine))
}

func adjusted(s *scene) chart.Figure {
	time := s.clock("time", len(s.vector("adjusted")))
	return single("Seasonally adjusted series", time.axis, valueAxis,
		chart.Line(time.at, s.recomposed(), faintLine.Named("Observed")), chart.Line(time.at, s.vector("adjusted"), fitLine.Named("Adjusted")))
}

// differenced shows the series, and its differences as far as the tests ask for them.
func differenced(s *scene) chart.Figure {
	values := s.observed("x")
	if values == nil {
		return chart.Figure{}
	}
	time := node{s.inputs["x"].Wire()}.clock("time", len(values))
	panels := []chart.Panel{time.overTime("Observed", values, dataLine)}
	for _, title := range []string{"First differences", "Second differences"}[:int(s.number("differences"))] {
		values, time.at = plus(values[1:], -1, values), time.at[1:]
		panels = append(panels, time.overTime(title, values, seriesLine))
	}
	s.noteTest("Unit root (ADF)", "adf.p_value")
	switch p := s.number("kpss.p_value"); { // the table of KPSS ends at these
	case p <= 0.01:
		s.note("Stationary (KPSS): p ≤ 0.01")
	case p >= 0.1:
		s.note("Stationary (KPSS): p ≥ 0.1")
	default:
		s.noteTest("Stationary (KPSS)", "kpss.p_value")
	}
	return stacked("Unit root tests", panels...)
}

func anomalies(s *scene) chart.Figure {
	expected, found := s.vector("expected"), whole(s.vector("indices"))
	time, values := s.clock("time", len(expected)), s.observed("x")
	if values == nil {
		scales := s.vector("phase_scales")
		if len(scales) == 0 {
			scales = []float64{s.number("scale")}
		}
		misses := slices.Clone(s.vector("scores"))
		for t := range misses {
			misses[t] *= scales[t%len(scales)]
		}
		values = plus(expected, 1, misses)
	}
	s.note("Anomalies: %s of %s values", thousands(len(found)), thousands(len(values)))
	marks := []chart.Mark{chart.Line(time.at, values, faintLine.Named("Observed")), chart.Line(time.at, expected, seriesLine.Named("Expected"))}
	return single("Anomalies", time.axis, valueAxis, append(marks, s.alerts(time, values, found)...)...)
}

func (s *scene) alerts(time clock, values []float64, places []int) []chart.Mark {
	return s.scatter(pick(time.at, places), pick(values, places), uniform(chart.Red, "Anomaly"))
}

func anomalyScores(s *scene) chart.Figure {
	scores, threshold, style := s.vector("scores"), s.number("threshold"), limitLine.Named("Threshold")
	time := s.clock("time", len(scores))
	marks := []chart.Mark{chart.Line(time.at, scores, seriesLine), chart.Level(threshold, style), chart.Level(-threshold, style)}
	return single("Anomaly scores", time.axis, labelled("Robust standard deviations"), append(marks, s.alerts(time, scores, whole(s.vector("indices")))...)...)
}

func residuals(s *scene) chart.Figure {
	values := s.vector("residuals")
	time := s.clock("time", len(values))
	s.noteModel()
	s.noteTest("Ljung-Box", "ljung_box.p_value")
	return single("One-step errors", time.axis, labelled("Residual"), zeroLine, chart.Line(time.at, values, seriesLine))
}

func impulseResponse(s *scene) chart.Figure {
	psi := s.vector("psi")
	s.noteModel()
	return single("Response to one unit of noise", lagAxis, labelled("Response"), zeroLine, chart.Bars(count(0, len(psi)), psi, stems))
}
