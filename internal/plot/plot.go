// Package plot draws results.
package plot

import (
	"context"
	"encoding/json"
	"io"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/fault"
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

// Names lists the plots that can be drawn of a result.
func Names(string, tree.Object) []string { return nil }

// Roles lists the inputs that an analysis's plots draw, which are kept with its result.
func Roles(string) []string { return nil }

// Draw writes one of the plots that [Names] lists.
func Draw(_ context.Context, _ io.Writer, request Request) error {
	return fault.New(fault.NotFound, "#", "%s has no plots", request.Analysis)
}
