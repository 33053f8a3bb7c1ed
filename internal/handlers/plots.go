package handlers

import (
	"cmp"
	"slices"

	"github.com/go-chi/chi/v5"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/jobs"
	"github.com/loeve-fda/loeve/internal/plot"
)

func (a *api) getPlot(c *call) error {
	job, err := a.Jobs.Job(c.ctx, c.owner, c.id())
	if err != nil {
		return err
	}
	request := plot.Request{
		Analysis: job.Analysis, Name: chi.URLParam(c.request, "name"), Format: chi.URLParam(c.request, "format"),
		Width: c.number("width"), Height: c.number("height"), Series: c.query("series"),
		Params: job.Params, Inputs: map[string]*dataset.Dataset{},
	}
	if job.Status == jobs.Succeeded && !slices.Contains(job.Plots, request.Name) {
		return fault.New(fault.NotFound, "#/path/name", "is %s, but this job's plots are: %s", fault.Quote(request.Name), fault.List(job.Plots))
	}
	// A canvas has 4 bytes a pixel at twice the CSS size, and its encoder as much again.
	const tallestAutomatic = 2400
	bytes := job.ResultBytes
	if request.Format == "png" {
		bytes += int64(32 * request.Width * cmp.Or(request.Height, min(3*request.Width, tallestAutomatic)))
	}
	roles := slices.DeleteFunc(slices.Clone(plot.Roles(job.Analysis)), func(role string) bool { return job.Inputs[role].Shape == nil })
	for _, role := range roles {
		bytes += job.Inputs[role].Shape.Bytes()
	}
	claim, err := a.Jobs.Budget.Transfers.ClaimSoon(c.ctx, bytes)
	if err != nil {
		return err
	}
	defer claim.Release()
	if request.Result, err = a.Jobs.Result(c.ctx, c.owner, job, nil); err != nil {
		return err
	}
	for _, role := range roles {
		switch data, err := a.Jobs.Input(c.ctx, c.owner, &job, role); {
		case err == nil:
			request.Inputs[role] = data
		case !fault.Is(err, fault.NotFound): // a plot does without an input that was deleted
			return err
		}
	}
	c.Header().Set("Content-Type", mediaTypes[request.Format])
	c.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox")
	return plot.Draw(c.ctx, c, request)
}
