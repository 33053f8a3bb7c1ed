package handlers

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/table"
	"github.com/loeve-fda/loeve/internal/format/wire"
	"github.com/loeve-fda/loeve/internal/jobs"
)

func (a *api) uploadDataset(c *call) error {
	body, err := a.openBody(c)
	if err != nil {
		return err
	}
	defer body.claim.Release()
	options := c.request.URL.Query()
	options.Del("name")
	upload, err := a.readData(c.ctx, body, body, body.size, c.request.Header.Get("Content-Type"), options)
	if err != nil {
		return err
	}
	body.claim.Collect() // what reading took, while the dataset is written
	upload.Name = c.query("name")
	stored, err := a.Jobs.AddDataset(c.ctx, c.owner, upload, c.request.Header.Get("Idempotency-Key"))
	if err != nil {
		return err
	}
	c.Header().Set("Location", "/v1/datasets/"+stored.ID)
	return c.reply(http.StatusCreated, stored)
}

// readData reads a dataset from JSON or, under any other content type, from a file. R is the body, or a part of it.
func (a *api) readData(ctx context.Context, body *body, r io.Reader, size int64, contentType string, options url.Values) (jobs.Upload, error) {
	if isJSON(contentType) {
		if len(options) > 0 {
			return jobs.Upload{}, fault.At("#/query/"+slices.Min(slices.Collect(maps.Keys(options))),
				"is an option for reading files, and this is JSON: leave it out, or send the file under its own Content-Type")
		}
		body.holdsJSON = true
		if err := body.claimFor(nil); err != nil { // a form has been read already
			return jobs.Upload{}, err
		}
		data, err := wire.ReadDataset(r, size)
		return jobs.Upload{Data: data, ReadAs: json.RawMessage(`{"format":"json"}`)}, err
	}
	most := a.Jobs.Budget.Transfers.Most()
	reading, err := table.Read(ctx, table.Source{
		Body: r, ContentType: contentType, Size: size, Limit: min(a.MaxBody, most), MaxCells: most / bytesPerNumber, Reserve: body.reserve,
	}, options)
	if err != nil {
		return jobs.Upload{}, err
	}
	var readAs bytes.Buffer
	err = wire.Write(ctx, &readAs, reading.ReadAs)
	return jobs.Upload{Data: reading.Dataset, ReadAs: readAs.Bytes(), Warnings: reading.Warnings}, err
}

func isJSON(contentType string) bool {
	mediaType, _, _ := mime.ParseMediaType(contentType)
	return mediaType == mediaTypes["json"] || strings.HasSuffix(mediaType, "+json")
}

func (a *api) listDatasets(c *call) error {
	return replyPage(c, "datasets", a.Jobs.Datasets(c.ctx, c.owner, c.query("cursor")), func(d jobs.Dataset) string { return d.ID }, nil)
}

func (a *api) getDataset(c *call) error {
	described, err := a.Jobs.Dataset(c.ctx, c.owner, c.id())
	if err != nil {
		return err
	}
	return c.reply(http.StatusOK, described)
}

func (a *api) deleteDataset(c *call) error {
	return c.noContent(a.Jobs.DeleteDataset(c.ctx, c.owner, c.id()))
}
