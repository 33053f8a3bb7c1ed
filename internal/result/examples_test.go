package result

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/catalogue"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/format/wire"
	"github.com/loeve-fda/loeve/internal/spec"
	"github.com/loeve-fda/loeve/internal/tree"
)

func runExample(t *testing.T, analysis *engine.Analysis, a *spec.Analysis) tree.Object {
	request, _ := json.Marshal(a.Example)
	doc, inline, err := wire.ReadJob(bytes.NewReader(request), -1)
	if err != nil {
		t.Fatal(err)
	}
	params, _ := json.Marshal(doc["params"])
	_, done := enginetest.Run[struct{}](t, enginetest.Job{Analysis: analysis, Inputs: inline, Params: string(params)})
	return done.Result
}

// Every listed table exists, and is the same from the needed fields alone; every marked field chains.
func TestEveryExampleGivesItsTablesAndDatasets(t *testing.T) {
	for _, analysis := range catalogue.All {
		t.Run(analysis.Name, func(t *testing.T) {
			a := spec.Load().Analyses[analysis.Name]
			res := runExample(t, analysis, a)
			for _, field := range Tables(a, res) {
				want, err := Table(a, res, field)
				got, partErr := Table(a, needed(a, res, field), field)
				if err != nil || partErr != nil || asCSV(t, got) != asCSV(t, want) {
					t.Errorf("the table %s differs when read alone, or: %v, %v", field, err, partErr)
				}
				if _, err := Dataset(a, needed(a, res, field), field); err != nil && Chainable(a, field) == nil {
					t.Errorf("the input %s: %v", field, err)
				}
			}
			if Chainable(a, "") != nil {
				return
			}
			var text bytes.Buffer
			chained, err := Dataset(a, needed(a, res, ""), "")
			if err != nil || wire.Write(t.Context(), &text, res) != nil {
				t.Fatal(err)
			}
			if uploaded, err := wire.ReadDataset(&text, -1); err != nil || asJSON(t, uploaded) != asJSON(t, chained) {
				t.Errorf("the result differs as an upload and as an input, or: %v", err)
			}
		})
	}
}
