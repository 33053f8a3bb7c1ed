package handlers

import (
	"context"
	"encoding/json"
	"maps"
	"mime/multipart"
	"net/url"
	"slices"
	"strings"

	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/jobs"
	"github.com/loeve-fda/loeve/internal/spec"
)

// jobForm sorts the text fields of a form into a job request and the options for its files.
type jobForm struct {
	analysis       *spec.Analysis
	optionNames    []string
	doc            map[string]any
	inputs, params map[string]any
	options        map[string]url.Values // by the role of the file; "" for all files
}

// readJobForm reads a job whose inputs come as files, as curl -F sends them.
func (a *api) readJobForm(ctx context.Context, body *body, boundary string) (jobs.Request, error) {
	const inMemory = 1 << 20 // larger files wait on disk, since their options may come after them
	form, err := multipart.NewReader(body, boundary).ReadForm(inMemory)
	if err != nil && fault.Explain(err) == nil {
		err = fault.New(fault.Unreadable, "#", "the form cannot be read (%v): send it as curl -F does", err)
	}
	if err != nil {
		return jobs.Request{}, err
	}
	defer func() { _ = form.RemoveAll() }()
	f, err := a.sortFields(form)
	if err != nil {
		return jobs.Request{}, err
	}
	uploads, inline := map[string]jobs.Upload{}, engine.Inputs{}
	roles := slices.Sorted(maps.Keys(form.File))
	for _, role := range roles {
		if len(form.File[role]) > 1 || f.inputs[role] != nil {
			return jobs.Request{}, fault.At(fault.Child("#/inputs", role), "is given twice: give each input once")
		}
		if uploads[role], err = a.readPart(ctx, body, form.File[role][0], f.options[""], f.options[role]); err != nil {
			return jobs.Request{}, fault.Move(err, fault.Child("#/inputs", role))
		}
		inline[role] = uploads[role].Data
	}
	request, err := a.jobRequest(f.doc, inline)
	if err != nil {
		return request, err
	}
	for _, role := range roles {
		request.Inputs[role] = jobs.Source{ReadAs: uploads[role].ReadAs}
		for _, warning := range uploads[role].Warnings {
			warning.Pointer = fault.Child("#/inputs", role) + strings.TrimPrefix(warning.Pointer, "#")
			request.Warnings = append(request.Warnings, warning)
		}
	}
	return request, nil
}

func (a *api) readPart(ctx context.Context, body *body, part *multipart.FileHeader, shared, own url.Values) (jobs.Upload, error) {
	file, err := part.Open()
	if err != nil {
		return jobs.Upload{}, err
	}
	defer file.Close()
	options, contentType := url.Values{}, part.Header.Get("Content-Type")
	if strings.HasSuffix(strings.ToLower(part.Filename), ".json") {
		contentType = mediaTypes["json"]
	} else {
		maps.Copy(options, shared)
	}
	maps.Copy(options, own)
	return a.readData(ctx, body, file, part.Size, contentType, options)
}

func (a *api) sortFields(form *multipart.Form) (*jobForm, error) {
	if len(form.Value["analysis"]) == 0 {
		return nil, fault.At("#/analysis", "is required: add a field such as analysis=fpca")
	}
	analysis, err := a.Jobs.Spec.Analysis("#/analysis", form.Value["analysis"][0])
	if err != nil {
		return nil, err
	}
	f := &jobForm{analysis: analysis, inputs: map[string]any{}, params: map[string]any{}, options: map[string]url.Values{"": {}}}
	for _, option := range a.Jobs.Spec.ReadingOptions() {
		f.optionNames = append(f.optionNames, option.Name)
	}
	f.doc = map[string]any{"analysis": analysis.Name, "inputs": f.inputs, "params": f.params}
	for role := range form.File {
		f.options[role] = url.Values{}
	}
	for _, name := range slices.Sorted(maps.Keys(form.Value)) {
		if len(form.Value[name]) > 1 {
			return nil, fault.At(fault.Child("#", name), "is given twice: give it once, with commas between the items of a list")
		}
		if err := f.add(name, form.Value[name][0]); err != nil {
			return nil, err
		}
	}
	return f, nil
}

func (f *jobForm) add(name, value string) error {
	role, option, _ := strings.Cut(name, ".")
	switch {
	case name == "analysis":
	case name == "params":
		if json.Unmarshal([]byte(value), &f.params) != nil || f.params == nil {
			return fault.At("#/params", `must be a JSON object, such as {"components": 3}`)
		}
	case name == "include":
		var fields []any
		for _, field := range commaList(value) {
			fields = append(fields, field)
		}
		f.doc[name] = fields
	case name == "model" && (strings.HasPrefix(value, "job_") || f.analysis.Params.Properties[name] == nil):
		f.doc[name] = value
	case f.analysis.Inputs.Properties[name] != nil:
		return f.addReference(name, value)
	case f.analysis.Params.Properties[name] != nil:
		f.params[name] = spec.FromText(f.analysis.Params.Properties[name].Value, value)
	case slices.Contains(f.optionNames, name):
		f.options[""].Set(name, value)
	case f.options[role] != nil && slices.Contains(f.optionNames, option):
		f.options[role].Set(option, value)
	default:
		return fault.Unknown(fault.Child("#/params", name), "parameter or reading option", name, slices.Concat(f.analysis.ParamOrder, f.optionNames))
	}
	return nil
}

func (f *jobForm) addReference(role, value string) error {
	switch job, field, _ := strings.Cut(value, ":"); {
	case strings.HasPrefix(value, "ds_"):
		f.inputs[role] = map[string]any{"dataset": value}
	case strings.HasPrefix(value, "job_"):
		f.inputs[role] = map[string]any{"job": job, "field": field}
	default:
		return fault.Input(role, "is the text %s, but must be a file (%s=@path, with curl) or the id of a dataset or job", fault.Quote(value), role)
	}
	return nil
}
