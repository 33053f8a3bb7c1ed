package table_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/url"
	"os"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/table"
	"github.com/loeve-fda/loeve/internal/format/wire"
	"github.com/loeve-fda/loeve/internal/tree"
)

func sourceOf(body io.Reader) table.Source {
	return table.Source{Body: body, Size: -1, Limit: 1 << 26, MaxCells: 1 << 24}
}

func readSource(t testing.TB, src table.Source, query string) (*table.Reading, error) {
	t.Helper()
	options, err := url.ParseQuery(query)
	if err != nil {
		t.Fatal(err)
	}
	return table.Read(t.Context(), src, options)
}

func read(t testing.TB, file, query string) (*table.Reading, error) {
	t.Helper()
	return readSource(t, sourceOf(strings.NewReader(file)), query)
}

func mustRead(t testing.TB, file, query string) *table.Reading {
	t.Helper()
	reading, err := read(t, file, query)
	if err != nil {
		t.Fatal(err)
	}
	return reading
}

// brief is a node as JSON without its quotes.
func brief(t testing.TB, node tree.Object) string {
	t.Helper()
	var text bytes.Buffer
	if err := wire.Write(t.Context(), &text, node); err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(strings.ReplaceAll(text.String(), `"`, ""))
}

func warningsOf(reading *table.Reading) (text string) {
	for _, w := range reading.Warnings {
		text += w.Code + ": " + w.Detail + "\n"
	}
	return text
}

// example is a file and what must come of it. Its lines are joined by " / ".
type example struct {
	file, query string
	want        string // the dataset, in brief
	warned      string // a part of the warnings; empty if there must be none
	refused     string // a part of the refusal, which begins with its pointer
}

func run(t *testing.T, examples map[string]example) {
	t.Helper()
	for name, e := range examples {
		t.Run(name, func(t *testing.T) { e.check(t, strings.ReplaceAll(e.file, " / ", "\n")) })
	}
}

func (e example) check(t *testing.T, file string) {
	t.Helper()
	reading, err := read(t, file, e.query)
	if e.refused != "" || err != nil {
		if e.refused == "" || fault.Explain(err) == nil || !strings.Contains(err.Error(), e.refused) {
			t.Fatalf("refusal = %v, want %q", err, e.refused)
		}
		return
	}
	if got := brief(t, reading.Dataset.Wire()); got != e.want {
		t.Errorf("dataset = %s\nwant      %s", got, e.want)
	}
	if got := warningsOf(reading); !strings.Contains(got, e.warned) || e.warned == "" && got != "" {
		t.Errorf("warnings = %q, want %q", got, e.warned)
	}
}

func TestReadingSaysHowItWasRead(t *testing.T) {
	reading := mustRead(t, "Meters\n\nsite;Date;Time;kWh;note\na;13.01.2025;00:00;1,5;ok\na;13.01.2025;12:00;2;ok\n", "cut=DAY&id=Site&zone=europe/paris")
	want := "{format:text,separator:semicolon,header:3,decimal:comma,date_order:dmy,layout:readings,id:site,time:Date,Time,value:kWh," +
		"cut:day,zone:Europe/Paris,stamp:start,absent:keep,unused:[note]}"
	if got := brief(t, reading.ReadAs); got != want {
		t.Errorf("read_as = %s\nwant      %s", got, want)
	}
}

func TestOptionsAreChecked(t *testing.T) {
	const wide = "id,1,2,3 / a,4,5,6"
	run(t, map[string]example{
		"unknown":        {file: wide, query: "decimals=comma", refused: `#/query/decimals: unknown option "decimals": did you mean "decimal"?`},
		"unknown value":  {file: wide, query: "decimal=dot", refused: `#/query/decimal: is "dot": give decimal=point or decimal=comma`},
		"unknown column": {file: wide, query: "labels=idd", refused: `#/query/labels: unknown column "idd"`},
		"unknown time":   {file: "a,b / 1,2", query: "time=c", refused: `#/query/time: unknown column "c"`},
		"unknown zone":   {file: wide, query: "zone=Local", refused: "#/query/zone"},
		"no effect":      {file: wide, query: "period=7", refused: "#/query/period: does not apply to layout=wide"},
		"sheet of text":  {file: wide, query: "sheet=A", refused: "#/query/sheet: does not apply"},
		"two roles":      {file: wide, query: "id=id&value=id", refused: "#/query/value: names column \"id\", which is taken"},
		"bad period":     {file: wide, query: "period=0", refused: "#/query/period"},
		"empty header":   {file: wide, query: "header=9", refused: "#/query/header: is 9"},
		"empty option":   {file: wide, query: "cut=", want: "{kind:curves,grid:[1,2,3],values:[[4,5,6]],ids:[a]}"},
	})
}

func TestErrorOfTheBodyIsWrapped(t *testing.T) {
	broken := errors.New("connection lost")
	for _, start := range []string{"", "id,1,2", "PK\x03\x04..", "\x93NUMPY", "PAR1\x15.", string(wideText(400, 100))} {
		for _, cause := range []error{broken, io.ErrUnexpectedEOF} {
			_, err := readSource(t, sourceOf(io.MultiReader(strings.NewReader(start), iotest.ErrReader(cause))), "")
			if !errors.Is(err, cause) {
				t.Errorf("after %d bytes: error = %v, want %v", len(start), err, cause)
			}
		}
	}
}

func TestCancelStopsReading(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := table.Read(ctx, sourceOf(strings.NewReader("id,1,2,3\na,4,5,6")), nil); !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v, want the context's", err)
	}
}

func TestTemporaryFilesAreRemoved(t *testing.T) {
	text, dir := string(wideText(400, 800)), t.TempDir()
	t.Setenv("TMPDIR", dir)
	for _, file := range []string{text, text + "\nx,1,oops", text + "\x00", "PK\x03\x04" + text, "PAR1\x15" + text, "\x93NUMPY" + text} {
		_, err := readSource(t, sourceOf(strings.NewReader(file)), "")
		if left, _ := os.ReadDir(dir); len(left) > 0 || (err == nil) != (file == text) {
			t.Errorf("error = %v, files left = %v", err, left)
		}
	}
}
