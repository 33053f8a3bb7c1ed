package handlers

import (
	"mime"
	"net/http"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/export"
	"github.com/loeve-fda/loeve/internal/format/wire"
	"github.com/loeve-fda/loeve/internal/jobs"
	"github.com/loeve-fda/loeve/internal/result"
	"github.com/loeve-fda/loeve/internal/tree"
)

func (a *api) getData(c *call) error {
	described, err := a.Jobs.Dataset(c.ctx, c.owner, c.id())
	if err != nil {
		return err
	}
	claim, err := a.Jobs.Budget.Transfers.ClaimSoon(c.ctx, described.Shape.Bytes())
	if err != nil {
		return err
	}
	defer claim.Release()
	data, err := a.Jobs.Data(c.ctx, c.owner, described)
	if err != nil {
		return err
	}
	if c.format() == "json" {
		return c.sendTree(data.Wire())
	}
	return c.sendTable(described.ID, export.Of(data))
}

func (a *api) getResult(c *call) error {
	const at = "#/query/fields"
	job, err := a.Jobs.Job(c.ctx, c.owner, c.id())
	if err != nil {
		return err
	}
	described, fields := a.Jobs.Spec.Analyses[job.Analysis], commaList(c.query("fields"))
	if c.format() == "json" {
		selection, err := result.Select(described, fields)
		if err != nil {
			return fault.Move(err, at)
		}
		stored, release, err := a.loadResult(c, job, selection.Needs)
		if err != nil {
			return err
		}
		defer release()
		return c.sendTree(selection.From(stored))
	}
	if len(fields) != 1 {
		return fault.At(at, "must name one table for this format: a job that has succeeded lists its tables")
	}
	field := fields[0]
	stored, release, err := a.loadResult(c, job, result.Needs(described, field))
	if err != nil {
		return err
	}
	defer release()
	table, err := result.Table(described, stored, field)
	if err != nil {
		return fault.Move(err, at)
	}
	return c.sendTable(job.Analysis+"-"+field, table)
}

func (a *api) getSummary(c *call) error {
	job, err := a.Jobs.Job(c.ctx, c.owner, c.id())
	if err != nil {
		return err
	}
	described := a.Jobs.Spec.Analyses[job.Analysis]
	stored, release, err := a.loadResult(c, job, result.SummaryNeeds(described))
	if err != nil {
		return err
	}
	defer release()
	summary, err := result.Summarize(described, stored, c.query("series"))
	if err != nil {
		return fault.Move(err, "#/query/series")
	}
	return c.sendTree(tree.ObjectFrom(summary))
}

// loadResult reads a result under a claim on memory, which release gives back.
func (a *api) loadResult(c *call, job jobs.Job, keep func(string) bool) (fields tree.Object, release func(), err error) {
	claim, err := a.Jobs.Budget.Transfers.ClaimSoon(c.ctx, job.ResultBytes)
	if err != nil {
		return nil, nil, err
	}
	if fields, err = a.Jobs.Result(c.ctx, c.owner, job, keep); err != nil {
		claim.Release()
	}
	return fields, claim.Release, err
}

func (c *call) sendTree(node tree.Object) error {
	c.begin(http.StatusOK, "json")
	return wire.Write(c.ctx, c, node)
}

// sendTable sends no header before the first bytes, so that a writer can still refuse.
func (c *call) sendTable(name string, table *export.Table) error {
	format := c.format()
	c.Header().Set("Content-Type", mediaTypes[format])
	c.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name + "." + format}))
	if format == "csv" {
		return export.CSV(c.ctx, c, table)
	}
	return export.NPY(c.ctx, c, table)
}
