package plot

import (
	"image/color"
	"math"

	"github.com/loeve-fda/loeve/internal/plot/chart"
)

// The styles that mean the same in every plot.
var (
	dataLine   = chart.Style{Color: chart.Ink, Width: 1.1}
	faintLine  = chart.Style{Color: chart.Fade(chart.Grey, 0.7), Width: 1}
	meanLine   = chart.Style{Color: chart.Ink, Width: 2.25}
	fitLine    = solid(chart.Blue)
	seriesLine = chart.Style{Color: chart.Blue, Width: 1.25}
	guideLine  = chart.Style{Color: chart.Grey, Width: 1, Dashed: true}
	limitLine  = chart.Style{Color: chart.Red, Width: 1.25, Dashed: true}
	fitBand    = shade(chart.Blue)
	stems      = chart.Style{Color: chart.Blue, Width: 8}
	columns    = chart.Style{Color: chart.Fade(chart.Blue, 0.5), Width: 56}
	alertDots  = chart.Style{Color: chart.Red, Width: 3.5}
	zeroLine   = chart.Level(0, chart.Style{Color: chart.Grey, Width: 0.75})
)

// The axes that recur.
var (
	gridAxis      = chart.Axis{Label: "t"}
	valueAxis     = chart.Axis{Label: "Value"}
	powerAxis     = chart.Axis{Label: "Power (log scale)", Scale: chart.Log}
	rowAxis       = chart.Axis{Label: "Row", Scale: chart.Whole}
	stepAxis      = chart.Axis{Label: "Position in time", Scale: chart.Whole}
	leadAxis      = chart.Axis{Label: "Steps ahead", Scale: chart.Whole}
	lagAxis       = chart.Axis{Label: "Lag", Scale: chart.Whole}
	componentAxis = chart.Axis{Label: "Component", Scale: chart.Whole}
)

func solid(c color.NRGBA) chart.Style { return chart.Style{Color: c, Width: 1.75} }
func shade(c color.NRGBA) chart.Style { return chart.Style{Color: chart.Fade(c, 0.2)} }

func labelled(label string, include ...float64) chart.Axis {
	return chart.Axis{Label: label, Include: include}
}

func panel(title string, x, y chart.Axis, marks ...chart.Mark) chart.Panel {
	return chart.Panel{Title: title, X: x, Y: y, Marks: marks}
}

// single returns a figure of one panel.
func single(title string, x, y chart.Axis, marks ...chart.Mark) chart.Figure {
	return tiled(title, panel("", x, y, marks...))
}

func tiled(title string, panels ...chart.Panel) chart.Figure {
	return chart.Figure{Title: title, Panels: panels}
}

func stacked(title string, panels ...chart.Panel) chart.Figure {
	return chart.Figure{Title: title, Panels: panels, Stacked: true}
}

// joined returns a line with a dot at each point, while they are few.
func joined(x, y []float64, style chart.Style) []chart.Mark {
	marks := []chart.Mark{chart.Line(x, y, style)}
	if len(x) <= 40 {
		marks = append(marks, chart.Dots(x, y, chart.Style{Color: style.Color, Width: 3}))
	}
	return marks
}

// noteNumber remarks on a number of the result, unless it is missing.
func (s *scene) noteNumber(format, path string) {
	if v := s.number(path); !math.IsNaN(v) {
		s.note(format, v)
	}
}

// noteTest remarks on a p-value, unless it is missing.
func (s *scene) noteTest(test, path string) {
	if s.number(path) < 0.001 {
		s.note("%s: p < 0.001", test)
	} else {
		s.noteNumber(test+": p = %.2g", path)
	}
}

func envelope(grid []float64, edges node, style chart.Style) chart.Mark {
	return chart.Band(grid, edges.vector("lower"), edges.vector("upper"), style)
}

func twoErrors(x, estimate, standardError []float64) chart.Mark {
	return chart.Band(x, plus(estimate, -2, standardError), plus(estimate, 2, standardError), fitBand.Named("± 2 standard errors"))
}

// comparison shows a number for each component as bars, and another, if there is one, as a line.
func comparison(title string, y chart.Axis, bars []float64, barName string, line []float64, lineName string) chart.Figure {
	x := count(1, len(bars))
	y.Include = append(y.Include, 0)
	marks := []chart.Mark{chart.Bars(x, bars, columns.Named(barName))}
	if line != nil {
		marks = append(marks, joined(x, line, solid(chart.Red).Named(lineName))...)
	}
	return single(title, componentAxis, y, marks...)
}

// ranking shows a number for each name, from the top down.
func ranking(title, label string, names []string, values []float64) chart.Figure {
	return single(title, labelled(label), chart.Axis{Names: names}, chart.Dots(values, count(0, len(names)), chart.Style{Color: chart.Blue, Width: 4}))
}
