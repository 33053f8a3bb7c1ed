package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/spec"
)

var samples = []string{
	`{"kind":"curves","grid":[0,1],"values":[[1,null],[3,4e2]],"ids":["a",2],"labels":["x","x"]}`,
	`{"kind":"surfaces","axes":[[0,1],[2,3]],"values":[[1,2,3,4]]}`,
	`{"kind":"sparse_curves","curves":[{"id":"a","t":[2,1],"y":[null,1]}],"labels":[1]}`,
	`{"kind":"series","values":[[1,2]],"time":["2025-01","2025-02"],"period":12}`,
	`{"kind":"series","values":[[1],[2]],"time":[5]}`,
}

func FuzzReadJob(f *testing.F) {
	for _, text := range slices.Concat(samples, slices.Collect(maps.Keys(refusals))) {
		f.Add([]byte(`{"inputs":{"x":` + text + `}}`))
		f.Add([]byte(`{"params":` + text + `}`))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		doc, inline, err := ReadJob(bytes.NewReader(text), int64(len(text)))
		text = bytes.TrimPrefix(text, []byte("\uFEFF"))
		if err != nil {
			refused, ok := errors.AsType[*fault.Error](err)
			stricter := strings.Contains(err.Error(), "twice") || strings.Contains(err.Error(), "UTF-8")
			if !ok || refused.Kind == fault.Unreadable && json.Valid(text) && !stricter {
				t.Fatalf("refused with %v", err)
			}
			return
		}
		want := decoded(t, text)
		for role, d := range inline {
			inputs := want["inputs"].(map[string]any)
			sent, got := inputs[role].(map[string]any), decoded(t, written(t, d.Wire()))
			for _, name := range []string{"kind", "grid", "axes", "time", "period", "values"} {
				if !reflect.DeepEqual(got[name], sent[name]) {
					t.Fatalf("%s is read as %v, want %v", name, got[name], sent[name])
				}
			}
			delete(inputs, role)
		}
		if !reflect.DeepEqual(doc, want) {
			t.Fatalf("read as %v, want %v", doc, want)
		}
	})
}

// mutate changes one value somewhere in a decoded document, or removes it.
func mutate(r *rand.Rand, node any) any {
	switch node := node.(type) {
	case map[string]any:
		if names := slices.Sorted(maps.Keys(node)); r.IntN(8) > 0 {
			name := names[r.IntN(len(names))]
			if node[name] = mutate(r, node[name]); r.IntN(8) == 0 {
				delete(node, name)
			}
			return node
		}
	case []any:
		if i := r.IntN(len(node)); r.IntN(4) > 0 {
			node[i] = mutate(r, node[i])
			return node
		}
	}
	others := []any{nil, true, 0.0, -1.0, 0.5, 7.0, "", "7", "series", []any{}, []any{1.0}, []any{[]any{1.0, 2.0}}, map[string]any{}}
	return others[r.IntN(len(others))]
}

// The spec cannot tie one value to another, so the reader refuses more, but for those reasons alone.
func TestReaderAndSpecAcceptTheSameDocuments(t *testing.T) {
	beyondSpec := []string{
		"must increase", "the first row has", "each row needs one value", "give one a row", "repeats the id", "but t has",
		"as the first time is", "times must be numbers, or", "needs at least 2", "holds no observation", "does not belong",
	}
	schema, r := spec.Load().Schema("Data"), rand.New(rand.NewPCG(1, 2))
	for i := range 5000 {
		doc := mutate(r, decoded(t, []byte(samples[i%len(samples)])))
		text, _ := json.Marshal(doc)
		_, err := read(string(text))
		specErr := schema.VisitJSON(doc)
		excused := err != nil && slices.ContainsFunc(beyondSpec, func(words string) bool { return strings.Contains(err.Error(), words) })
		if (err == nil) != (specErr == nil) && !excused {
			t.Fatalf("%s: the reader says %v, the spec %v", text, err, specErr)
		}
	}
}
