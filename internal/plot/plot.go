// Package plot draws results. Each analysis declares its plots in the table of its family; a plot
// reads the stored result and some inputs, and returns a figure for package chart to lay out.
package plot

import (
	"context"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/plot/chart"
	"github.com/loeve-fda/loeve/internal/tree"
)

// Request asks for one picture of a job that has succeeded.
type Request struct {
	Analysis, Name string
	Format         string // "svg" or "png"
	Width, Height  int    // in CSS pixels; a height of 0 suits the plot
	Series         string // the id of one of many series; empty for the first

	Params json.RawMessage
	Result tree.Object
	Inputs map[string]*dataset.Dataset // those of [Roles] that still exist, as the client sent them
}

// gallery holds the plots of one analysis, the most telling first.
type gallery struct {
	roles []string // the inputs that they draw
	plots []plot
}

// plot is one picture. Several may share a name: the first that the result allows is drawn.
type plot struct {
	name string
	// needs lists the paths that must lead to something in the result, with spaces between them.
	// "scores.0.1" thus asks for a second component. A path after "!" must lead to nothing.
	needs string
	// draw returns no panels if it cannot do without an input that is gone.
	draw func(*scene) chart.Figure
}

var families = []map[string]gallery{curvePlots, groupPlots, curveSeriesPlots, seriesPlots}

func galleryOf(analysis string) gallery {
	for _, family := range families {
		if g, found := family[analysis]; found {
			return g
		}
	}
	return gallery{}
}

func (p plot) allowedBy(result node) bool {
	for need := range strings.FieldsSeq(p.needs) {
		if path, negated := strings.CutPrefix(need, "!"); result.has(path) == negated {
			return false
		}
	}
	return true
}

// Names lists the plots that can be drawn of a result: of many series, of the first that succeeded.
func Names(analysis string, result tree.Object) (names []string) {
	fields := node{result}
	for _, series := range fields.list("series") {
		if !(node{series}).has("error") {
			fields = withSeries(result, series)
			break
		}
	}
	for _, p := range galleryOf(analysis).plots {
		if !slices.Contains(names, p.name) && p.allowedBy(fields) {
			names = append(names, p.name)
		}
	}
	return names
}

// Roles lists the inputs that an analysis's plots draw, which are kept with its result.
func Roles(analysis string) []string { return galleryOf(analysis).roles }

// Draw writes one of the plots that [Names] lists. If it returns a fault, it has written nothing.
func Draw(ctx context.Context, w io.Writer, request Request) error {
	figure, err := compose(request)
	if err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return figure.Write(w, request.Format, request.Width, request.Height)
}

func compose(request Request) (chart.Figure, error) {
	s, err := newScene(request)
	if err != nil {
		return chart.Figure{}, err
	}
	g := galleryOf(request.Analysis)
	k := slices.IndexFunc(g.plots, func(p plot) bool { return p.name == request.Name && p.allowedBy(s.node) })
	if k < 0 {
		return chart.Figure{}, fault.New(fault.NotFound, "#/path/name", "is %s, but this result has no such plot", fault.Quote(request.Name))
	}
	figure := g.plots[k].draw(s)
	if len(figure.Panels) == 0 {
		return figure, fault.New(fault.Conflict, "#/path/name",
			"is %s, which draws the job's input, and that has been deleted; run the job again", fault.Quote(request.Name))
	}
	if s.seriesName != "" {
		figure.Title += ": " + s.seriesName
	}
	figure.Notes = s.notes
	return figure, nil
}
