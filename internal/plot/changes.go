package plot

import (
	"slices"

	"github.com/loeve-fda/loeve/internal/plot/chart"
)

// changes marks the first observation after each change.
func (s *scene) changes(time clock) (marks []chart.Mark) {
	for _, location := range whole(s.column("changes", "location")) {
		marks = append(marks, chart.Moment(time.at[location], limitLine.Named("Change")))
	}
	return marks
}

// segments returns where each stretch between changes begins, and lastly n.
func (s *scene) segments(n int) []int {
	return slices.Concat([]int{0}, whole(s.column("changes", "location")), []int{n})
}

// noteConstantMean leaves out the test of the whole where it missed the changes that are drawn.
func (s *scene) noteConstantMean() {
	if found := s.column("changes", "p_value"); len(found) == 0 || slices.Contains(found, s.number("p_value")) {
		s.noteTest("Constant mean", "p_value")
	}
}

func cusum(s *scene) chart.Figure {
	values, path := s.vector("cusum"), "ids"
	if s.has("time") {
		path = "time"
	}
	time := s.clock(path, len(values))
	s.noteConstantMean()
	return single("Cumulative sum of the deviations", time.axis, labelled("Squared norm", 0), append(s.changes(time), chart.Line(time.at, values, fitLine))...)
}

func levels(s *scene) chart.Figure {
	time := s.clock("time", len(s.vector("cusum")))
	marks, ends := append(s.changes(time), chart.Line(time.at, s.observed("x"), faintLine.Named("Observed"))), s.segments(len(time.at))
	for k, level := range s.vector("levels") {
		marks = append(marks, chart.Line([]float64{time.at[ends[k]], time.at[ends[k+1]-1]}, []float64{level, level}, meanLine.Named("Mean")))
	}
	s.noteConstantMean()
	return single("Changes in the mean", time.axis, valueAxis, marks...)
}

func segmentMeans(s *scene) chart.Figure {
	var marks []chart.Mark
	means, ends := s.matrix("means"), s.segments(len(s.vector("cusum")))
	for k := range s.first(len(chart.Hues), means.Rows, "segments") {
		marks = append(marks, chart.Line(s.vector("grid"), means.Row(k), solid(chart.Hue(k)).Named(s.id(ends[k])+" to "+s.id(ends[k+1]-1))))
	}
	s.noteConstantMean()
	return single("Mean curve between changes", gridAxis, valueAxis, marks...)
}
