package plot

import (
	"fmt"
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/plot/chart"
)

func structuralParts(s *scene) chart.Figure {
	var panels []chart.Panel
	time := s.clock("time", len(s.vector("components.level")))
	for _, part := range [][2]string{
		{"level", "Level"}, {"slope", "Slope"}, {"seasonal", "Season"}, {"cycle", "Cycle"}, {"regression", "Covariates"}, {"irregular", "Irregular"},
	} {
		if values := s.vector("components." + part[0]); values != nil {
			p := time.overTime(part[1], values, seriesLine)
			if errors := s.vector("component_standard_errors." + part[0]); errors != nil && part[0] != "irregular" {
				p.Marks = slices.Insert(p.Marks, 0, twoErrors(time.at, values, errors))
			}
			panels = append(panels, p)
		}
	}
	return stacked("Smoothed components", panels...)
}

func states(s *scene) chart.Figure {
	var panels []chart.Panel
	means, covariances := s.matrix("smoothed.mean"), s.matrix("smoothed.covariance")
	time := s.clock("time", means.Cols)
	for k := range s.first(mostPanels, means.Rows, "states") {
		p := panel(fmt.Sprint("State ", k), time.axis, chart.Axis{})
		if covariances.Rows > 0 {
			errors := apply(math.Sqrt, covariances.Col(k*means.Rows+k))
			p.Marks = append(p.Marks, twoErrors(time.at, means.Row(k), errors))
		}
		p.Marks = append(p.Marks, chart.Line(time.at, s.matrix("filtered.mean").Row(k), faintLine.Named("Filtered")), chart.Line(time.at, means.Row(k), fitLine.Named("Smoothed")))
		panels = append(panels, p)
	}
	return stacked("States", panels...)
}

func innovations(s *scene) chart.Figure {
	var panels []chart.Panel
	values := s.matrix("innovations")
	time := s.clock("time", values.Cols)
	for i := range s.first(mostPanels, values.Rows, "series") {
		panels = append(panels, panel(s.panelName(i, values.Rows), time.axis, labelled("Innovation"), zeroLine, chart.Line(time.at, values.Row(i), seriesLine)))
	}
	return stacked("Innovations", panels...)
}

func particleState(s *scene) chart.Figure {
	filtered := s.at("filtered")
	time := s.clock("time", len(filtered.vector("mean")))
	state := panel("Filtered state", time.axis, chart.Axis{},
		envelope(time.at, filtered, fitBand.Named(s.covering("interval"))), chart.Line(time.at, filtered.vector("mean"), seriesLine.Named("Mean")))
	if values := s.observed("x"); values != nil {
		return stacked("Particle filter", time.overTime("Observed", values, dataLine), state)
	}
	return stacked("Particle filter", state)
}

func effectiveSize(s *scene) chart.Figure {
	sizes := s.vector("ess")
	time := s.clock("time", len(sizes))
	least, _ := stats.Range(sizes)
	s.note("The least is %s", rounded(least))
	return single("Effective sample size", time.axis, labelled("Particles", 0), chart.Line(time.at, sizes, seriesLine))
}
