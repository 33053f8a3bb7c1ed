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
	columns    = chart.Style{Color: chart.Blue, Width: 56}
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
