package plot

import (
	"image/color"
	"math"
	"slices"
	"strings"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/plot/chart"
)

// The most that one panel shows.
const (
	mostCurves = 200
	mostDots   = 1500
)

// palette gives each row of a crowd its colour and its name in the legend.
type palette func(row int) (color.NRGBA, string)

func uniform(c color.NRGBA, name string) palette {
	return func(int) (color.NRGBA, string) { return c, name }
}

// byLabel colours rows by their labels, if there are colours enough.
func byLabel(labels []string) palette {
	otherwise := uniform(chart.Blue, "")
	var distinct []string
	for _, label := range labels {
		if !slices.Contains(distinct, label) {
			if distinct = append(distinct, label); len(distinct) > len(chart.Hues) {
				return otherwise
			}
		}
	}
	if distinct == nil {
		return otherwise
	}
	return func(row int) (color.NRGBA, string) {
		return chart.Hue(slices.Index(distinct, labels[row])), labels[row]
	}
}

// colorsOf colours the rows of a field by their labels, which new observations lack.
func (s *scene) colorsOf(field string) palette {
	if strings.HasPrefix(field, "new_") || field == "predictions" {
		return byLabel(nil)
	}
	return byLabel(s.texts("labels"))
}

// spread returns at most the given number of places among n, from the first to the last. Each is
// jittered within its stretch, because an even stride would meet one phase of a season only.
func spread(n, most int) []int {
	if n <= most {
		return whole(count(0, n))
	}
	places := make([]int, most)
	for k := range places {
		from, to := k*n/most, (k+1)*n/most
		_, jitter := math.Modf(float64(k) * math.Phi)
		places[k] = from + int(jitter*float64(to-from))
	}
	places[most-1] = n - 1
	return places
}

// curves draws the rows of a matrix: if they are many, a spread of them and the two that reach
// highest and lowest.
func (s *scene) curves(grid []float64, values array.Matrix, colors palette) []chart.Mark {
	return s.curvesUpTo(mostCurves, grid, values, colors)
}

func (s *scene) curvesUpTo(most int, grid []float64, values array.Matrix, colors palette) []chart.Mark {
	rows := spread(values.Rows, min(most, affordable(values)))
	if len(rows) < values.Rows {
		least, greatest := stats.Range(values.Data)
		for _, extreme := range []float64{least, greatest} {
			if row := max(0, slices.Index(values.Data, extreme)) / values.Cols; !slices.Contains(rows, row) {
				rows = append(rows, row)
			}
		}
		s.note("Showing %d of %s curves", len(rows), thousands(values.Rows))
	}
	style := chart.Style{Width: 1}
	if len(rows) <= 8 {
		style.Width = 1.5
	}
	opacity := max(0.22, min(0.9, 3/math.Sqrt(float64(len(rows)))))
	marks := make([]chart.Mark, len(rows))
	for k, row := range rows {
		hue, name := colors(row)
		style.Color = chart.Fade(hue, opacity)
		marks[k] = chart.Line(grid, values.Row(row), style.Named(name))
	}
	return marks
}

// affordable returns how many curves a panel shows. Long or rough ones take more ink, time and
// bytes each, and hide each other sooner.
func affordable(values array.Matrix) int {
	const (
		points     = 30_000 // in all
		crossings  = 600    // of the panel's height, in all
		fewest     = 10
		mostPoints = 1500 // that a line keeps
	)
	if values.Rows <= fewest {
		return fewest
	}
	sample := values.Pick(spread(values.Rows, fewest))
	travel := 0.0
	for i := range sample.Rows {
		for row, j := sample.Row(i), 1; j < len(row); j++ {
			if step := math.Abs(row[j] - row[j-1]); step > 0 {
				travel += step / fewest
			}
		}
	}
	most := min(mostCurves, points/min(values.Cols, mostPoints))
	if least, greatest := stats.Range(sample.Data); travel*float64(most) > crossings*(greatest-least) && travel > 0 {
		most = int(crossings * (greatest - least) / travel)
	}
	return max(most, fewest)
}

// scatter draws points: if they are many, a spread of them and every one that stands apart.
func (s *scene) scatter(x, y []float64, colors palette) (marks []chart.Mark) {
	rows := spread(len(x), mostDots)
	if len(rows) < len(x) {
		rows = withStragglers(x, y, rows)
		s.note("Showing %s of %s points", thousands(len(rows)), thousands(len(x)))
	}
	var styles []chart.Style
	members := map[chart.Style][]int{}
	for _, row := range rows {
		hue, name := colors(row)
		style := chart.Style{Name: name, Color: chart.Fade(hue, 0.8), Width: 3.25}
		if len(rows) > 300 {
			style.Color, style.Width = chart.Fade(hue, 0.55), 2
		}
		if members[style] == nil {
			styles = append(styles, style)
		}
		members[style] = append(members[style], row)
	}
	for _, style := range styles {
		marks = append(marks, chart.Dots(pick(x, members[style]), pick(y, members[style]), style))
	}
	return marks
}

// withStragglers adds to rows one point from each cell of a coarse grid that they leave empty.
func withStragglers(x, y []float64, rows []int) []int {
	const cells = 40
	xLeast, xGreatest := stats.Range(x)
	yLeast, yGreatest := stats.Range(y)
	step := func(v, least, greatest float64) int {
		if share := (v - least) / (greatest - least); share > 0 {
			return int(cells * share)
		}
		return 0
	}
	var taken [cells + 1][cells + 1]bool
	claim := func(row int) (free bool) {
		cell := &taken[step(x[row], xLeast, xGreatest)][step(y[row], yLeast, yGreatest)]
		free, *cell = !*cell, true
		return free
	}
	for _, row := range rows {
		claim(row)
	}
	for row := range x {
		if claim(row) {
			rows = append(rows, row)
		}
	}
	return rows
}
