package main

import (
	"os"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/pflag"

	"github.com/loeve-fda/loeve/client"
)

var datasetActions = map[string]action{
	"list": {"", "Lists datasets, the newest first.", func(f *flags, general *pflag.FlagSet) func(invocation) error {
		pageFlags(f, general)
		return listDatasets
	}},
	"add": {"FILE", "Uploads a file, and shows how it was read.", func(f *flags, general *pflag.FlagSet) func(invocation) error {
		f.field(general, "name", "NAME", "What to call it. Default: the file's name.")
		f.readingOptions("Reading the file")
		return addDataset
	}},
	"show": {"ID", "Describes a dataset.", withoutFlags(func(in invocation) error {
		return in.printDataset(in.client.Dataset(in.ctx, in.argument))
	})},
	"get": {"ID", "Prints a dataset as CSV, or as JSON.", withoutFlags(func(in invocation) error {
		return in.client.WriteData(in.ctx, os.Stdout, in.argument, map[bool]string{true: "json", false: "csv"}[in.json])
	})},
	"delete": {"ID", "Deletes a dataset.", withoutFlags(func(in invocation) error { return in.client.DeleteDataset(in.ctx, in.argument) })},
}

func listDatasets(in invocation) error {
	page, err := in.client.Datasets(in.ctx, in.fields)
	if err != nil {
		return err
	}
	rows := [][]any{{"ID", "KIND", "ROWS", "COLUMNS", "CREATED", "NAME"}}
	for _, d := range page.Datasets {
		rows = append(rows, []any{d.ID, d.Kind, d.Rows, d.Columns, d.CreatedAt.Local().Format(time.DateTime), d.Name})
	}
	return in.print(page, page.NextCursor, rows...)
}

func addDataset(in invocation) error {
	file, err := openFile(in.argument)
	if err != nil {
		return err
	}
	if !in.fields.Has("name") {
		in.fields.Set("name", file.Name)
	}
	return in.printDataset(in.client.Upload(in.ctx, file, in.fields))
}

func (in invocation) printDataset(d *client.Dataset, err error) error {
	if err != nil {
		return err
	}
	printWarnings(d.Warnings)
	return in.print(d, "", [][]any{
		{"id", d.ID}, {"name", d.Name}, {"kind", d.Kind}, {"rows", d.Rows}, {"columns", d.Columns}, {"missing", d.Missing},
		{"size", humanize.IBytes(uint64(d.Bytes))}, {"read as", settings(d.ReadAs)},
	}...)
}
