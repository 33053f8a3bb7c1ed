package main

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/loeve-fda/loeve/client"
	"github.com/loeve-fda/loeve/internal/engine/catalogue"
	"github.com/loeve-fda/loeve/internal/spec"
)

func run(ctx context.Context, args []string) error {
	if len(args) == 0 || strings.HasPrefix(args[0], "-") {
		return wrong("name the analysis first, as in: loeve run fpca growth.csv. To list them: loeve analyses")
	}
	analysis, err := spec.Load().Analysis("", args[0])
	if err != nil {
		return err
	}
	f, roles := analysisFlags(analysis)
	out := newOutput(f, f.general("the analysis runs in this process and nothing is stored"))
	rest, fields, err := f.parse(args[1:])
	if err != nil {
		return err
	}
	fields.Set("analysis", analysis.Name)
	files, err := takeFiles(roles, rest, fields)
	if err != nil {
		return err
	}
	c, stop, err := connect(ctx, f)
	if err != nil {
		return err
	}
	defer stop()
	job, err := c.SubmitFiles(ctx, fields, files)
	if err != nil {
		return err
	}
	if job, err = await(ctx, c, job.ID, true); err != nil {
		return err
	}
	return out.deliver(ctx, c, job)
}

// analysisFlags makes a flag of each input and parameter that the spec describes.
func analysisFlags(analysis *spec.Analysis) (f *flags, roles []string) {
	f = newFlags(fmt.Sprintf("loeve run %s [FILE] [flags]\n\n%s\n%s", analysis.Name, analysis.Summary, wrap(analysis.Description)))
	entry := catalogue.Find(analysis.Name)
	inputs := f.section("Inputs: a file, - for standard input, or on a server a dataset's id or a job's (job_...:field). FILE is the first.")
	for _, role := range entry.Roles {
		f.field(inputs, role.Name, "FILE", analysis.Inputs.Properties[role.Name].Value.Description)
		roles = append(roles, role.Name)
	}
	params := f.section("Parameters")
	for _, name := range analysis.ParamOrder {
		schema := analysis.Params.Properties[name].Value
		if flag := f.field(params, name, placeholder(schema), describe(schema)); placeholder(schema) == "bool" {
			flag.NoOptDefVal = "true"
		}
	}
	if len(analysis.Bulky) > 0 {
		f.field(params, "include", "LIST", "Compute these even past a million numbers: "+strings.Join(analysis.Bulky, ", ")+".")
	}
	if entry.Reusable {
		f.field(params, "model", "JOB", "Apply the fit of this job on the server to --new-x.")
	}
	if len(roles) > 0 {
		f.readingOptions("Reading files. With a prefix, as in --x.layout, an option is for one input.", roles...)
	}
	return f, roles
}

// takeFiles opens the inputs that are files, and takes them out of the fields.
func takeFiles(roles, rest []string, fields url.Values) (map[string]client.File, error) {
	if len(rest) > 0 {
		if len(rest) > 1 || len(roles) == 0 || fields.Has(roles[0]) {
			return nil, wrong("%q is one argument too many: give further inputs by their flags, which --help lists", rest[len(rest)-1])
		}
		fields.Set(roles[0], rest[0])
	}
	files := map[string]client.File{}
	for _, role := range roles {
		path := fields.Get(role)
		_, statErr := os.Stat(path)
		if isID := strings.HasPrefix(path, "ds_") || strings.HasPrefix(path, "job_"); path == "" || isID && statErr != nil {
			continue
		}
		file, err := openFile(path)
		if err != nil {
			return nil, err
		}
		files[role] = file
		fields.Del(role)
	}
	return files, nil
}

// await follows a job to its end, and prints its warnings. If it is ours, an interrupt cancels it.
func await(ctx context.Context, c *client.Client, id string, ours bool) (*client.Job, error) {
	bar := newProgressBar()
	job, err := c.Wait(ctx, id, bar.show)
	bar.clear()
	if ctx.Err() != nil && ours {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
		defer cancel()
		if _, err := c.Cancel(ctx, id); err != nil {
			fmt.Fprintf(os.Stderr, "loeve: %s could not be canceled, and may still be running\n", printable(id))
		}
	}
	if job == nil {
		return nil, err
	}
	printWarnings(job.Warnings)
	if err != nil {
		return nil, jobFailed{err}
	}
	return job, nil
}
