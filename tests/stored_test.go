package tests

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/loeve-fda/loeve/internal/engine/catalogue"
	"github.com/loeve-fda/loeve/internal/spec"
)

var keepStore = flag.String("keep-store", "", "first add a store of this build to testdata/stores, under this name")

// contents is what a kept store must still answer.
type contents struct {
	Reads      object   // path to reply
	Applied    []object // a request that applies a model, with its result
	Unfinished string   // a job's id
}

func TestStoresOfEarlierReleasesOpenWhole(t *testing.T) {
	if *keepStore != "" {
		writeStore(t, "testdata/stores/"+*keepStore+".zip")
	}
	archives, _ := filepath.Glob("testdata/stores/*.zip")
	if len(archives) == 0 {
		t.Fatal("no store is kept")
	}
	for _, path := range archives {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := zip.OpenReader(path)
			if err != nil {
				t.Fatal(err)
			}
			defer archive.Close()
			dir, want := t.TempDir(), contents{}
			unpacked := os.CopyFS(dir, archive)
			text, err := os.ReadFile(filepath.Join(dir, "contents.json"))
			if err = cmp.Or(unpacked, err, json.Unmarshal(text, &want)); err != nil {
				t.Fatal(err)
			}
			s := start(t, "--data-dir", dir)
			for path, reply := range want.Reads {
				checkHolds(t, path, s.get(path).is(http.StatusOK).json, reply, 0)
			}
			for _, applied := range want.Applied {
				r := s.post("/v1/jobs", applied["request"], "Prefer", "wait=60").has("status", "succeeded")
				checkHolds(t, r.text("analysis"), r.at("result"), applied["result"], 1e-8)
			}
			s.await(want.Unfinished).has("status", "succeeded")
		})
	}
}

// checkHolds lets got have members that want lacks, since a later release may add fields.
func checkHolds(t *testing.T, path string, got, want any, tolerance float64) {
	t.Helper()
	if members, ok := want.(object); ok {
		for name, member := range members {
			checkHolds(t, path+"."+name, pick(got, []string{name}), member, tolerance)
		}
		return
	}
	if list, _ := want.([]any); len(list) > 0 {
		if _, ok := list[0].(object); ok {
			for i, item := range list {
				checkHolds(t, path, pick(got, []string{strconv.Itoa(i)}), item, tolerance)
			}
			return
		}
	}
	value, _ := json.Marshal(want)
	if err := (rule{Value: value, Rtol: &tolerance, Atol: 1e-4 * tolerance}).check(got); err != nil {
		t.Errorf("%s %v", path, err)
	}
}

// writeStore runs every analysis's example on uploaded data, applies the models, and kills the server.
func writeStore(t *testing.T, path string) {
	dir, kept := t.TempDir(), contents{Reads: object{}}
	s := start(t, "--data-dir", dir)
	remember := func(path, content string) {
		kept.Reads[path], kept.Reads[path+content] = s.get(path).json, s.get(path+content).json
	}
	upload := func(data any) object {
		id := s.upload(data)
		remember("/v1/datasets/"+id, "/data")
		return object{"dataset": id}
	}
	upload(object{"kind": "series", "values": [][]int{slices.Repeat([]int{1, 2}, 10_000)}}) // a blob in a file of its own
	upload(object{"kind": "sparse_curves", "curves": []object{{"id": "a", "t": []int{1, 2}, "y": []int{4, 5}}}})
	upload(object{"kind": "surfaces", "axes": [][]int{{0, 1}, {0, 2}}, "values": [][]int{{1, 2, 3, 4}}})
	for _, analysis := range catalogue.All {
		request := maps.Clone(spec.Load().Analyses[analysis.Name].Example.(object))
		given, _ := request["inputs"].(object)
		inputs, again := object{}, object{}
		for role, data := range given {
			inputs[role] = upload(data)
		}
		request["inputs"] = inputs
		id := s.run(request)
		remember("/v1/jobs/"+id, "/result")
		for _, role := range analysis.Roles {
			if old, isNew := strings.CutPrefix(role.Name, "new_"); isNew && inputs[old] != nil {
				again[role.Name] = inputs[old]
			}
		}
		if analysis.Reusable {
			request = object{"analysis": analysis.Name, "model": id, "inputs": again}
			result := s.post("/v1/jobs", request, "Prefer", "wait=60").has("status", "succeeded").at("result")
			kept.Applied = append(kept.Applied, object{"request": request, "result": result})
		}
	}
	kept.Unfinished = s.submit(filterJob(2000))
	s.kill()

	text, _ := json.Marshal(kept)
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	err := cmp.Or(os.WriteFile(filepath.Join(dir, "contents.json"), text, 0o600), archive.AddFS(os.DirFS(dir)), archive.Close())
	if err = cmp.Or(err, os.WriteFile(path, packed.Bytes(), 0o644)); err != nil {
		t.Fatal(err)
	}
}
