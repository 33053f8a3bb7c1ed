package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/spec"
)

func written(t testing.TB, node any) []byte {
	t.Helper()
	var text bytes.Buffer
	if err := Write(t.Context(), &text, node); err != nil {
		t.Fatal(err)
	}
	return text.Bytes()
}

func decoded(t testing.TB, text []byte) (doc map[string]any) {
	t.Helper()
	if err := json.Unmarshal(text, &doc); err != nil {
		t.Fatalf("%v in %.200s", err, text)
	}
	return doc
}

func TestSampleFilesAreReadAsEncodingJSONReadsThem(t *testing.T) {
	paths, _ := filepath.Glob("../../../tests/testdata/data/*.json")
	if len(paths) == 0 {
		t.Fatal("no sample files")
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		d, err := ReadDataset(bytes.NewReader(text), int64(len(text)))
		if err != nil {
			t.Errorf("%s: %v", path, err)
		} else if !reflect.DeepEqual(decoded(t, written(t, d.Wire())), decoded(t, text)) {
			t.Errorf("%s changed on its way through", path)
		}
	}
}

func read(text string) (*dataset.Dataset, error) {
	return ReadDataset(strings.NewReader(text), int64(len(text)))
}

func TestAcceptedDatasets(t *testing.T) {
	for text, want := range map[string]string{
		"\uFEFF {\"values\" : [ [ 1 , null ] ,\r\n\t[ -0 , 2E+2 ] ], \"grid\": [0, 1], \"kind\": \"curves\"}\n": `{"kind":"curves","grid":[0,1],"values":[[1,null],[-0,200]]}`,

		`{"kind":"series","values":[[1],[2]],"ids":[7,"007"],"labels":[1.50,"\u00e9\"\\"]}`: `{"kind":"series","values":[[1],[2]],"ids":["7","007"],"labels":["1.50","é\"\\"]}`,
		`{"kind":"series","values":[[1,2]],"time":["2025-01","2025-02"],"period":12.0}`:     `{"kind":"series","time":["2025-01","2025-02"],"period":12,"values":[[1,2]]}`,
		`{"kind":"surfaces","axes":[[0,1],[2,3]],"values":[[1,2,3,4]]}`:                     `{"kind":"surfaces","axes":[[0,1],[2,3]],"values":[[1,2,3,4]]}`,
		`{"kind":"sparse_curves","curves":[{"y":[null,1],"t":[2,1]},{"t":[],"y":[]}]}`:      `{"kind":"sparse_curves","curves":[{"id":"0","t":[2,1],"y":[null,1]},{"id":"1","t":[],"y":[]}]}`,
		`{"kind":"sparse_curves","curves":[{"t":[1],"y":[2]}],"ids":["a"]}`:                 `{"kind":"sparse_curves","curves":[{"id":"a","t":[1],"y":[2]}]}`,
		`{"seed":1,"summary":{"mean":[1,null]},"kind":"series","values":[[1]]}`:             `{"kind":"series","values":[[1]]}`,
	} {
		d, err := read(text)
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := written(t, d.Wire()); string(got) != want {
			t.Errorf("%s\nis read as %s\nwant       %s", text, got, want)
		}
	}
}

type refusal struct {
	kind          fault.Kind
	pointer, word string
}

func (want refusal) check(t *testing.T, text string, err error) {
	t.Helper()
	got, ok := errors.AsType[*fault.Error](err)
	if !ok || got.Kind != want.kind || got.Pointer != want.pointer || !strings.Contains(got.Detail, want.word) {
		t.Errorf("%.120s\ngives %#v\nwant  %+v", text, err, want)
	}
}

var refusals = map[string]refusal{
	``:                                   {fault.Unreadable, "#", "ends"},
	`{"kind":"series","values":[[1,2`:    {fault.Unreadable, "#/values/0/1", "ends"},
	`{"kind":"series","values":[[1]]} x`: {fault.Unreadable, "#", "byte 34"},
	"{\"values\":[[1]]}\x00":             {fault.Unreadable, "#", "nothing after"},
	"{\"values\":\n[[1,\n2,]]}":          {fault.Unreadable, "#/values/0/2", "line 3"},
	`{"values":[[1],[01]]}`:              {fault.Unreadable, "#/values/1/0", "01"},
	`{"values":[[1.,2]]}`:                {fault.Unreadable, "#/values/0/0", "1."},
	`{"values":[[1,NaN]]}`:               {fault.Unreadable, "#/values/0/1", "null"},
	`{"values":[[-Infinity]]}`:           {fault.Unreadable, "#/values/0/0", "null"},
	`{"values":[[1]],"valu\u0065s":[]}`:  {fault.Unreadable, "#/values", "twice"},
	`{"summary":{"a/b":1,"a/b":2}}`:      {fault.Unreadable, "#/summary/a~1b", "twice"},
	`{kind:"series"}`:                    {fault.Unreadable, "#", "double quotes"},
	"{\"ids\":[\"caf\xe9\"]}":            {fault.Unreadable, "#/ids/0", "UTF-8"},
	`{"ids":["C:\data"]}`:                {fault.Unreadable, "#/ids/0", "escape"},
	`[[1,2]]`:                            {fault.Invalid, "#", "a list"},
	`{"values":[[1,2],[3],[4,5]]}`:       {fault.Invalid, "#/values/1", "first row has 2"},
	`{"values":[[1,2],[3,4],[]]}`:        {fault.Invalid, "#/values/2", "0 values"},
	`{"values":[[],[3]]}`:                {fault.Invalid, "#/values/1", "first row has 0"},
	`{"values":[[1,2],[3,1e999]]}`:       {fault.Invalid, "#/values/1/1", "1e999"},
	`{"values":[[1,2],["3",4]]}`:         {fault.Invalid, "#/values/1/0", `the text "3"`},
	`{"values":[[1,true]]}`:              {fault.Invalid, "#/values/0/1", "true"},
	`{"values":[1,2]}`:                   {fault.Invalid, "#/values/0", "[[1, 2, 3]]"},
	`{"values":[[1]]}`:                   {fault.Invalid, "#/kind", "missing"},
	`{"kind":"curve"}`:                   {fault.Invalid, "#/kind", "curves"},
	`{"label":[]}`:                       {fault.Invalid, "#/label", `"labels"`},
	`{"perod":1}`:                        {fault.Invalid, "#/perod", `"period"`},
	`{"period":0}`:                       {fault.Invalid, "#/period", "from 1"},
	`{"period":1.5}`:                     {fault.Invalid, "#/period", "whole"},
	`{"ids":["a",null]}`:                 {fault.Invalid, "#/ids/1", "null"},
	`{"time":[1,"2020"]}`:                {fault.Invalid, "#/time/1", "number"},
	`{"time":["2020",1]}`:                {fault.Invalid, "#/time/1", "date"},
	`{"axes":[[],[],[]]}`:                {fault.Invalid, "#/axes/2", "third"},
	`{"curves":[{"t":[1,2],"y":[1]}]}`:   {fault.Invalid, "#/curves/0/y", "t has 2"},
	`{"curves":[{"t":[1]}]}`:             {fault.Invalid, "#/curves/0/y", "missing"},
	`{"curves":[{"x":[1]}]}`:             {fault.Invalid, "#/curves/0/x", "unknown"},
	`{"kind":"curves","values":[[1]]}`:   {fault.Invalid, "#/grid", "missing"},
	`{"kind":"series","grid":[1,2]}`:     {fault.Invalid, "#/grid", "series"},
	`{"kind":"series","values":[[],[]]}`: {fault.Invalid, "#/values", "empty"},

	`{"kind":"curves","grid":[0,null],"values":[[1,2]]}`:    {fault.Invalid, "#/grid/1", "null"},
	`{"kind":"series","time":[],"values":[[1,2]]}`:          {fault.Invalid, "#/values/0", "time has 0"},
	`{"curves":[{"id":"a","t":[],"y":[]},{"t":[],"y":[]}]}`: {fault.Invalid, "#/curves/1/id", "missing"},
}

func TestRefusedDatasets(t *testing.T) {
	for text, want := range refusals {
		_, err := read(text)
		want.check(t, text, err)
	}
}

// endless repeats its text for ever.
type endless struct {
	text string
	read int
}

func (e *endless) Read(b []byte) (int, error) {
	for i := range b {
		b[i] = e.text[(e.read+i)%len(e.text)]
	}
	e.read += len(b)
	return len(b), nil
}

func TestLimitsEndAnEndlessBody(t *testing.T) {
	for _, tc := range []struct{ start, repeated, word string }{
		{`{"params":`, `[`, "32 deep"},
		{`{"params":[`, `"abcdefghijklmnopqrstuvwxyz",`, "8 MiB"},
		{`{"params":`, ` `, "8 MiB"},
		{`{"params":"`, `a`, "65536 bytes"},
		{`{"inputs":{"x":{"ids":["`, `a`, "1024 bytes"},
		{`{"inputs":{"x":{"values":[[0.`, `1`, "1024 bytes"},
		{`{"inputs":{"x":{"summary":[`, `{"abcdefghijklmnopqrstuvwxyz":1},`, "8 MiB"},
	} {
		rest := &endless{text: tc.repeated}
		_, _, err := ReadJob(io.MultiReader(strings.NewReader(tc.start), rest), -1)
		if !fault.Is(err, fault.TooLarge) || !strings.Contains(err.Error(), tc.word) || rest.read > 9<<20 {
			t.Errorf("%s%s...: %v, after %d bytes", tc.start, tc.repeated, err, rest.read)
		}
	}
}

func TestIgnoredArraysDoNotCountAsPlain(t *testing.T) {
	row := "[" + strings.Repeat("0.1234567890123456,", 9) + "null],"
	if _, err := read(`{"kind":"series","values":[[1]],"summary":[` + strings.Repeat(row, 50_000) + `[]]}`); err != nil {
		t.Error(err)
	}
}

func TestTheReadersErrorIsKept(t *testing.T) {
	const text = `{"kind":"series","ids":["a"],"values":[[1.5e3,null]]}`
	for cut := range len(text) + 1 {
		_, err := ReadDataset(io.MultiReader(strings.NewReader(text[:cut]), iotest.ErrReader(io.ErrUnexpectedEOF)), -1)
		if !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("broken off after %d bytes: %v", cut, err)
		}
		if _, err := read(text[:cut]); cut < len(text) && !fault.Is(err, fault.Unreadable) {
			t.Errorf("ending after %d bytes: %v", cut, err)
		}
	}
}

func TestJobKeepsInlineDatasetsApart(t *testing.T) {
	const rest = `"y":{"job":"j","field":"scores"},"z":3,"w":{}},"params":{"a":[1,null,{"values":true}]}}`
	doc, inline, err := ReadJob(strings.NewReader(`{"inputs":{"x":{"seed":1,"values":[[1,2]],"kind":"series"},`+rest), -1)
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(doc, decoded(t, []byte(`{"inputs":{`+rest))) || len(inline) != 1 || inline["x"].Values.Cols != 2 {
		t.Errorf("doc = %v, inline = %v", doc, inline)
	}
	for text, want := range map[string]refusal{
		`{"inputs":{"x":{"kind":"curves","grid":[1,0],"values":[[1,2]]}}}`: {fault.Invalid, "#/inputs/x/grid/1", "increase"},
		`{"inputs":{"x":{"perod":1,"kind":"series"}}}`:                     {fault.Invalid, "#/inputs/x/perod", `"period"`},
		`{"inputs":{"x":{"values":[[1]]}}}`:                                {fault.Invalid, "#/inputs/x/kind", "missing"},
		`{"params":{"a":[1e999]}}`:                                         {fault.Invalid, "#/params/a/0", "1e999"},
	} {
		_, _, err := ReadJob(strings.NewReader(text), -1)
		want.check(t, text, err)
	}
}

// A result's own field must never be mistaken for that of another kind of dataset.
func TestResultsWithAKindUseDatasetFieldsAsDatasetsDo(t *testing.T) {
	for name, a := range spec.Load().Analyses {
		kind := a.Result.Properties["kind"]
		if kind == nil {
			continue
		}
		allowed := slices.Clone(shared)
		for _, value := range kind.Value.Enum {
			form := forms[dataset.Kind(value.(string))]
			allowed = slices.Concat(allowed, form.required, form.optional)
		}
		for field := range a.Result.Properties {
			if isMember(field) && !slices.Contains(allowed, field) {
				t.Errorf("the field %s keeps the result of %s from being uploaded", field, name)
			}
		}
	}
}
