package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"

	"github.com/loeve-fda/loeve/client"
	"github.com/loeve-fda/loeve/internal/fault"
)

// output is what to do with a result.
type output struct {
	flags  *flags
	folder string
	png    bool
	fields []string
	table  string
}

func newOutput(f *flags, set *pflag.FlagSet) *output {
	out := &output{flags: f}
	set.StringVarP(&out.folder, "out", "o", "", "Write result.json, every table as CSV and every plot into this `FOLDER`.")
	set.BoolVar(&out.png, "png", false, "With --out, write plots as PNG instead of SVG.")
	set.StringSliceVar(&out.fields, "fields", nil, "Print only this `LIST` of fields, as JSON.")
	set.StringVar(&out.table, "csv", "", "Print this `TABLE` of the result as CSV.")
	return out
}

func (out *output) deliver(ctx context.Context, c *client.Client, job *client.Job) (err error) {
	if out.folder != "" {
		if err := out.save(ctx, c, job); err != nil {
			return err
		}
	}
	switch {
	case out.table != "":
		return c.WriteResult(ctx, os.Stdout, job.ID, "csv", out.table)
	case out.flags.json || out.fields != nil:
		defer fmt.Println()
		return c.WriteResult(ctx, os.Stdout, job.ID, "json", out.fields...)
	}
	name := job.Analysis
	if out.flags.server != "" {
		name += " " + job.ID
	}
	fmt.Printf("%s took %v\n\n", printable(name), job.FinishedAt.Sub(job.StartedAt).Round(100*time.Microsecond))
	if err := printSummary(ctx, c, job); err != nil {
		return err
	}
	made := fault.Count(len(job.Tables), "table") + " and " + fault.Count(len(job.Plots), "plot")
	if out.folder == "" {
		fmt.Printf("\n--out FOLDER writes the result, %s.\n", made)
	} else {
		fmt.Printf("\nWrote result.json, %s to %s\n", made, printable(out.folder))
	}
	return nil
}

// save writes the result's files, a few at a time. Their names are the server's, so they are held inside the folder.
func (out *output) save(ctx context.Context, c *client.Client, job *client.Job) error {
	if err := os.MkdirAll(out.folder, 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(out.folder)
	if err != nil {
		return err
	}
	defer root.Close()
	var downloads errgroup.Group
	downloads.SetLimit(4)
	write := func(name string, download func(io.Writer) error) {
		downloads.Go(func() error {
			file, err := root.Create(name)
			if err != nil {
				return err
			}
			if err := errors.Join(download(file), file.Close()); err != nil {
				return errors.Join(err, root.Remove(name)) // half a table must not pass for a whole one
			}
			return nil
		})
	}
	write("result.json", func(w io.Writer) error { return c.WriteResult(ctx, w, job.ID, "json") })
	for _, table := range job.Tables {
		write(table+".csv", func(w io.Writer) error { return c.WriteResult(ctx, w, job.ID, "csv", table) })
	}
	format := "svg"
	if out.png {
		format = "png"
	}
	for _, plot := range job.Plots {
		write(plot+"."+format, func(w io.Writer) error { return c.WritePlot(ctx, w, job.ID, plot, format) })
	}
	return downloads.Wait()
}
