package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/loeve-fda/loeve/client"
)

var jobActions = map[string]action{
	"list": {"", "Lists jobs, the newest first.", func(f *flags, general *pflag.FlagSet) func(invocation) error {
		f.field(general, "status", "STATUS", "Only those that are queued, running, succeeded, failed or canceled.")
		f.field(general, "analysis", "NAME", "Only those of this analysis.")
		pageFlags(f, general)
		return listJobs
	}},
	"result": {"ID", "Waits for a job, then prints or writes its result.", func(f *flags, general *pflag.FlagSet) func(invocation) error {
		out := newOutput(f, general)
		return func(in invocation) error {
			job, err := await(in.ctx, in.client, in.argument, false)
			if err != nil {
				return err
			}
			return out.deliver(in.ctx, in.client, job)
		}
	}},
	"show":   {"ID", "Shows where a job stands.", withoutFlags(func(in invocation) error { return in.printJob(in.client.Job(in.ctx, in.argument)) })},
	"cancel": {"ID", "Stops a job.", withoutFlags(func(in invocation) error { return in.printJob(in.client.Cancel(in.ctx, in.argument)) })},
	"delete": {"ID", "Deletes a job and its result.", withoutFlags(func(in invocation) error { return in.client.DeleteJob(in.ctx, in.argument) })},
}

func listJobs(in invocation) error {
	page, err := in.client.Jobs(in.ctx, in.fields)
	if err != nil {
		return err
	}
	rows := [][]any{{"ID", "ANALYSIS", "STATUS", "CREATED"}}
	for _, job := range page.Jobs {
		rows = append(rows, []any{job.ID, job.Analysis, job.Status, job.CreatedAt.Local().Format(time.DateTime)})
	}
	return in.print(page, page.NextCursor, rows...)
}

func (in invocation) printJob(job *client.Job, err error) error {
	if err != nil {
		return err
	}
	printWarnings(job.Warnings)
	rows := [][]any{
		{"id", job.ID}, {"analysis", job.Analysis}, {"status", job.Status}, {"progress", fmt.Sprintf("%.0f%%", 100*job.Progress)},
		{"params", settings(job.Params)}, {"tables", strings.Join(job.Tables, " ")}, {"plots", strings.Join(job.Plots, " ")},
	}
	if job.Error != nil {
		rows = append(rows, []any{"error", job.Error.Detail})
	}
	return in.print(job, "", rows...)
}
