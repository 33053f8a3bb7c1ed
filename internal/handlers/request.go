package handlers

import (
	"mime"

	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/wire"
	"github.com/loeve-fda/loeve/internal/jobs"
	"github.com/loeve-fda/loeve/internal/spec"
)

// readJob reads a job request from a form with files, or else from JSON.
func (a *api) readJob(c *call, body *body) (jobs.Request, error) {
	if mediaType, options, _ := mime.ParseMediaType(c.request.Header.Get("Content-Type")); mediaType == "multipart/form-data" {
		return a.readJobForm(c.ctx, body, options["boundary"])
	}
	body.mayHoldParams, body.holdsJSON = true, true
	doc, inline, err := wire.ReadJob(body, body.size)
	if err != nil {
		return jobs.Request{}, err
	}
	return a.jobRequest(doc, inline)
}

// jobRequest checks the part of a request that all analyses share. The rest is checked against the
// analysis's own schemas on submission.
func (a *api) jobRequest(doc map[string]any, inline engine.Inputs) (jobs.Request, error) {
	if err := spec.Check(a.Jobs.Spec.Schema("JobEnvelope"), doc, "#"); err != nil {
		return jobs.Request{}, err
	}
	request := jobs.Request{
		Analysis: member[string](doc, "analysis"), Model: member[string](doc, "model"), Params: member[map[string]any](doc, "params"),
		Inputs: map[string]jobs.Source{}, Inline: inline,
	}
	for _, field := range member[[]any](doc, "include") {
		request.Include = append(request.Include, field.(string))
	}
	for role := range inline {
		request.Inputs[role] = jobs.Source{}
	}
	for role, reference := range member[map[string]any](doc, "inputs") {
		source := jobs.Source{Dataset: member[string](reference, "dataset"), Job: member[string](reference, "job"), Field: member[string](reference, "field")}
		if (source.Dataset == "") == (source.Job == "") || source.Dataset != "" && source.Field != "" {
			return request, fault.At(fault.Child("#/inputs", role), `must be {"dataset": id}, {"job": id}, {"job": id, "field": name} or a dataset written inline`)
		}
		request.Inputs[role] = source
	}
	return request, nil
}

// member returns a member of a validated object, or zero if it is absent.
func member[T any](object any, name string) T {
	value, _ := object.(map[string]any)[name].(T)
	return value
}
