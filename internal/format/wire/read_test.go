package wire

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"testing"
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
