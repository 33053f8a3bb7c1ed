package plot

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/plot/chart"
)

// history returns the chosen series over x and then new_x, n values in all, with gaps for an
// input that is gone.
func (s *scene) history(n int) []float64 {
	values, later := array.Missing(n), s.observed("new_x")
	copy(values, s.observed("x"))
	copy(values[max(0, n-len(later)):], later)
	if array.CountMissing(values) == n {
		return nil
	}
	return values
}

// fan returns a panel with a forecast and its interval, after enough of the past to judge it by.
func (s *scene) fan(title string, history, forecast, lower, upper []float64) chart.Panel {
	past, future := s.outlook(len(history), len(forecast))
	from := max(0, len(history)-max(120, 4*len(forecast)))
	if from > 0 {
		s.note("Showing the last %s of %s values", thousands(len(history)-from), thousands(len(history)))
	}
	p := panel(title, past.axis, valueAxis)
	if history != nil {
		p.Marks = append(p.Marks, chart.Line(past.at[from:], history[from:], dataLine.Named("Observed")))
		// The fan opens from the last value.
		last := len(history) - 1
		future = slices.Concat(past.at[last:], future)
		forecast, lower, upper = slices.Concat(history[last:], forecast), slices.Concat(history[last:], lower), slices.Concat(history[last:], upper)
	}
	p.Marks = append(p.Marks, chart.Band(future, lower, upper, fitBand.Named(s.covering("interval"))), chart.Line(future, forecast, fitLine.Named("Forecast")))
	return p
}

func seriesForecast(s *scene) chart.Figure {
	s.noteModel()
	return tiled("Forecast", s.fan("", s.history(len(s.vector("fitted"))), s.vector("forecast"), s.vector("lower"), s.vector("upper")))
}

func kalmanForecast(s *scene) chart.Figure {
	var panels []chart.Panel
	forecast, x := s.matrix("forecast"), s.analysed()
	for i := range s.first(mostPanels, forecast.Rows, "series") {
		var history []float64
		if x != nil {
			history = x.Values.Row(i)
		}
		panels = append(panels, s.fan(s.panelName(i, forecast.Rows), history, forecast.Row(i), s.matrix("lower").Row(i), s.matrix("upper").Row(i)))
	}
	return stacked("Forecast", panels...)
}

// noteModel names an ARIMA model as the textbooks do.
func (s *scene) noteModel() {
	orders := func(v []float64) string { return fmt.Sprintf("(%g,%g,%g)", v[0], v[1], v[2]) }
	if !s.has("order") {
		return
	}
	name := "ARIMA" + orders(s.vector("order"))
	if seasonal := s.vector("seasonal_order"); stats.MaxAbs(seasonal) > 0 {
		name += fmt.Sprintf("%s[%g]", orders(seasonal), s.number("period"))
	}
	s.note("%s", name)
}

func oneStepFit(s *scene) chart.Figure {
	fitted := s.vector("fitted")
	time, marks := s.clock("time", len(fitted)), []chart.Mark{}
	if history := s.history(len(fitted)); history != nil {
		marks = append(marks, chart.Line(time.at, history, faintLine.Named("Observed")))
	}
	s.noteModel()
	return single("One-step predictions", time.axis, valueAxis, append(marks, chart.Line(time.at, fitted, seriesLine.Named("Predicted")))...)
}

// leads returns how many steps after its origin each value of a backtest's forecasts lies.
func (s *scene) leads() []float64 { return count(float64(s.params.Gap+1), len(s.vector("mae"))) }

func errorsByLead(s *scene) chart.Figure {
	s.note("%s origins", thousands(len(s.vector("origins"))))
	s.noteNumber("MASE %.3g", "overall.mase")
	return single("Forecast error by lead", leadAxis, labelled("Error", 0), slices.Concat(
		joined(s.leads(), s.vector("rmse"), solid(chart.Red).Named("RMSE")), joined(s.leads(), s.vector("mae"), fitLine.Named("MAE")))...)
}

func coverageByLead(s *scene) chart.Figure {
	return single("Coverage of the intervals by lead", leadAxis, labelled("Values inside (%)", 0, 100),
		append(joined(s.leads(), percents(s.vector("coverage")), fitLine.Named("Found")), chart.Level(100*s.params.Level, limitLine.Named("Promised")))...)
}

// backtestClock covers the whole series, or without a time axis at least its first n values.
func (s *scene) backtestClock(n int) clock {
	return s.clock("time", cmp.Or(len(s.vector("time")), len(s.list("time")), n))
}

func errorsByOrigin(s *scene) chart.Figure {
	origins, errors := whole(s.vector("origins")), s.matrix("errors")
	time, means := s.backtestClock(slices.Max(origins)+1), make([]float64, errors.Rows)
	for i := range means {
		means[i] = math.Sqrt(stats.Mean(apply(func(e float64) float64 { return e * e }, errors.Row(i))))
	}
	time.axis.Label = "Origin"
	return single("Forecast error by origin", time.axis, labelled("RMSE over the leads", 0), joined(pick(time.at, origins), means, seriesLine)...)
}

// rollingForecasts lays the forecasts from each origin over the series.
func rollingForecasts(s *scene) chart.Figure {
	const mostOrigins = 60
	origins, forecasts, values := whole(s.vector("origins")), s.matrix("forecasts"), s.observed("x")
	time := s.backtestClock(max(len(values), slices.Max(origins)+s.params.Gap+forecasts.Cols))
	from := max(0, origins[0]-max(24, (len(time.at)-origins[0])/2))
	var marks []chart.Mark
	if values != nil {
		marks = append(marks, chart.Line(time.at[from:], values[from:], dataLine.Named("Observed")))
	}
	if forecasts.Cols == 1 {
		return single("Forecasts from each origin", time.axis, valueAxis,
			append(marks, chart.Line(pick(time.at[s.params.Gap:], origins), forecasts.Data, seriesLine.Named("Forecast")))...)
	}
	if len(origins) > mostOrigins {
		s.note("Showing %d of %s origins", mostOrigins, thousands(len(origins)))
	}
	for _, i := range spread(len(origins), mostOrigins) {
		style := chart.Style{Name: "Forecast", Color: chart.Fade(chart.Blue, 0.6), Width: 1.25}
		marks = append(marks, chart.Line(time.at[origins[i]+s.params.Gap:], forecasts.Row(i), style))
	}
	return single("Forecasts from each origin", time.axis, valueAxis, marks...)
}
