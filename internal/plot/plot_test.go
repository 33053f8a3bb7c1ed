package plot

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"flag"
	"fmt"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/catalogue"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/wire"
	"github.com/loeve-fda/loeve/internal/spec"
)

var (
	keep      = flag.String("keep", "", "a directory to write every picture to, to look at")
	keepWidth = flag.Int("width", 720, "the width of the pictures to keep")
)

// run runs a job, and returns a request for its plots that lacks only a name and a format.
func run(t testing.TB, job enginetest.Job) (Request, *enginetest.Done) {
	t.Helper()
	done, err := job.Try(t)
	if err != nil {
		t.Fatal(err)
	}
	request := Request{Analysis: job.Analysis.Name, Width: 720, Params: done.Request.Params, Result: done.Result, Inputs: engine.Inputs{}}
	for _, role := range Roles(request.Analysis) {
		if data := job.Inputs[role]; data != nil {
			request.Inputs[role] = data
		}
	}
	return request, done
}

// jobOf reads a request whose inputs are inline, or name a sample file.
func jobOf(t *testing.T, text []byte) enginetest.Job {
	t.Helper()
	var request struct {
		Analysis string
		Inputs   map[string]json.RawMessage
		Params   json.RawMessage
		Include  []string
	}
	if err := json.Unmarshal(text, &request); err != nil {
		t.Fatal(err)
	}
	job := enginetest.Job{Analysis: catalogue.Find(request.Analysis), Inputs: engine.Inputs{}, Params: string(request.Params), Include: request.Include}
	for role, source := range request.Inputs {
		var sample struct{ File string }
		err := json.Unmarshal(source, &sample)
		if err != nil {
			t.Fatal(err)
		}
		if sample.File != "" {
			job.Inputs[role] = enginetest.Data(t, strings.TrimSuffix(sample.File, ".json"))
		} else if job.Inputs[role], err = wire.ReadDataset(bytes.NewReader(source), -1); err != nil {
			t.Fatal(err)
		}
	}
	return job
}

func draw(t testing.TB, request Request, name, format string) []byte {
	t.Helper()
	var picture bytes.Buffer
	request.Name, request.Format = name, format
	if err := Draw(t.Context(), &picture, request); err != nil {
		t.Fatalf("%s.%s: %v", name, format, err)
	}
	return picture.Bytes()
}

var notANumber = regexp.MustCompile(`\bNaN\b|[+-]Inf\b|%!`)

// words draws an SVG, checks that it is well formed, and returns its text.
func words(t *testing.T, request Request, name string) string {
	t.Helper()
	var text strings.Builder
	for decoder := xml.NewDecoder(bytes.NewReader(draw(t, request, name, "svg"))); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return text.String()
		} else if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		checked := ""
		switch token := token.(type) {
		case xml.CharData:
			checked = string(token)
			text.Write(token)
		case xml.StartElement:
			if token.Name.Local != "image" {
				checked = fmt.Sprint(token.Attr)
			}
		}
		if (strings.Contains(checked, "N") || strings.ContainsAny(checked, "I%")) && notANumber.MatchString(checked) {
			t.Errorf("%s holds %.200q", name, checked)
		}
	}
}

// drawAll draws each of a job's plots in both formats, and again without the inputs.
func drawAll(t *testing.T, request Request) {
	t.Helper()
	names := Names(request.Analysis, request.Result)
	if len(names) == 0 {
		t.Error("there are no plots")
	}
	for _, name := range names {
		words(t, request, name)
		small := request
		small.Width, small.Height = 240, 160
		if size, err := png.DecodeConfig(bytes.NewReader(draw(t, small, name, "png"))); err != nil || size.Width != 480 || size.Height != 320 {
			t.Errorf("%s.png is %d by %d, with the error %v", name, size.Width, size.Height, err)
		}
		if len(request.Inputs) > 0 {
			small.Name, small.Format, small.Inputs = name, "svg", nil
			if err := Draw(t.Context(), io.Discard, small); err != nil && !fault.Is(err, fault.Conflict) {
				t.Errorf("%s without the inputs: %v", name, err)
			}
		}
		if *keep != "" {
			save(t, request, name)
		}
	}
}

func save(t *testing.T, request Request, name string) {
	request.Width = *keepWidth
	for _, format := range []string{"svg", "png"} {
		path := filepath.Join(*keep, fmt.Sprintf("%s.%s.%s", filepath.Base(t.Name()), name, format))
		if err := os.WriteFile(path, draw(t, request, name, format), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// drawJob draws a job's plots, and those of a later job that applies its model to its new inputs.
func drawJob(t *testing.T, job enginetest.Job) {
	request, done := run(t, job)
	drawAll(t, request)
	if done.Model == nil {
		return
	}
	later := enginetest.Job{Analysis: job.Analysis, Inputs: engine.Inputs{}, Model: done}
	for _, role := range job.Analysis.Roles {
		if data := job.Inputs[role.Name]; data != nil && role.WithModel {
			later.Inputs[role.Name] = data
		} else if data := job.Inputs[strings.TrimPrefix(role.Name, "new_")]; data != nil && role.WithModel {
			later.Inputs[role.Name] = data
		}
	}
	if _, err := later.Try(t); err == nil { // covariates, for one, may not reach far enough
		t.Run(filepath.Base(t.Name())+"-applied", func(t *testing.T) {
			request, _ := run(t, later)
			drawAll(t, request)
		})
	}
}

func TestEveryExampleDraws(t *testing.T) {
	for name, analysis := range spec.Load().Analyses {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			text, err := json.Marshal(analysis.Example)
			if err != nil {
				t.Fatal(err)
			}
			drawJob(t, jobOf(t, text))
		})
	}
}

func TestEveryReferenceCaseDraws(t *testing.T) {
	paths, _ := filepath.Glob("../../tests/testdata/cases/*.json")
	if len(paths) == 0 {
		t.Fatal("there are no cases")
	}
	for _, path := range paths {
		var c struct{ Request, Refused json.RawMessage }
		text, err := os.ReadFile(path)
		if err = errors.Join(err, json.Unmarshal(text, &c)); err != nil {
			t.Fatal(err)
		}
		if c.Refused == nil {
			t.Run(strings.TrimSuffix(filepath.Base(path), ".json"), func(t *testing.T) {
				t.Parallel()
				drawJob(t, jobOf(t, c.Request))
			})
		}
	}
}
